"""What an exercise is: a reference solution, the inputs to try, and the ways to get it wrong."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import source
from .barred import Routines, for_the_checker
from .compare import Compare, close

type Matrix = NDArray[Any]
type Vector = NDArray[Any]
type Function = Callable[..., Any]
# NumPy promises that RandomState draws the same numbers in every release. Generator does not.
type Random = np.random.RandomState
type Kind = Literal[
    "write a function",
    "find the bug",
    "derive in SymPy",
    "build a counter-example",
    "analyze a data set",
]


class Table(NamedTuple):
    """Data for an exercise: a DataFrame to the learner, and a bare array to the checker."""

    values: Matrix
    columns: tuple[str, ...]


class Unmet(NamedTuple):
    """A condition of the task that an answer does not meet, and what was found instead."""

    condition: str
    found: str = ""


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give, a few words that name it, and what to tell them."""

    name: str
    hint: str
    answer: Function


@dataclass(frozen=True, eq=False)
class Exercise:
    """An exercise that is checked by running it.

    The answer is a function if the exercise has ``inputs``, and otherwise a value.

    Attributes
    ----------
    solution
        The reference solution. Its name is the name that the learner defines, and its docstring is
        the task, in Markdown. For a value, its parameters name the data or the given symbols.
    points
        1 for a warm-up, 2 for a standard exercise, 3 for a hard one.
    hint, explanation
        Markdown: a nudge before the attempt, and the reasoning that goes with the solution.
    inputs
        ``inputs(rng, size)`` draws the arguments of one call. Size 0 is small enough to print.
    edges
        Arguments that random draws would miss, by a description of what is special about them.
    data
        ``data(rng)`` draws one table or array for each parameter of the solution.
    given
        Code that the learner runs first. It defines the parameters of the solution.
    compare
        ``compare(got, expected)`` says whether two results are the same answer.
    parts
        What to call each part of a result that has several, so as to say which one is off.
    verify
        For a task with many right answers: ``verify(got, *arguments)`` returns the first condition
        that is not met, or None. With ``compare=None``, a mistake is known by that condition.
    """

    solution: Function
    title: str
    kind: Kind
    points: int
    hint: str
    explanation: str
    inputs: Callable[[Random, int], tuple[Any, ...]] | None = None
    edges: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)
    data: Callable[[Random], tuple[Table | Matrix, ...]] | None = None
    given: str = ""
    compare: Compare | None = close
    parts: tuple[str, ...] = ()
    verify: Callable[..., Unmet | None] | None = None
    barred: tuple[Routines, ...] = ()
    mistakes: list[Mistake] = field(default_factory=list)
    id: str = ""

    def mistake(self, name: str, hint: str) -> Callable[[Function], Function]:
        """Register a known mistake. In "find the bug", the first is the code that is handed out."""

        def register(answer: Function) -> Function:
            self.mistakes.append(Mistake(name, " ".join(hint.split()), answer))
            return answer

        return register

    @property
    def name(self) -> str:
        """The name that the learner's notebook must define."""
        return self.solution.__name__

    @property
    def parameters(self) -> tuple[str, ...]:
        """The names of the arguments, the data or the given symbols."""
        return tuple(inspect.signature(self.solution).parameters)

    @property
    def task(self) -> str:
        """The task, in Markdown. A function's one-line summary is left to its stub."""
        text = inspect.cleandoc(self.solution.__doc__ or "")
        return text.partition("\n\n")[2] if self.inputs else text

    @property
    def stub(self) -> str:
        """The code that the learner starts from."""
        if not self.inputs:
            return f"{self.name} = ..."
        if self.kind == "find the bug":
            return source.as_function(self.solution, source.body(self.mistakes[0].answer))
        return source.as_function(self.solution, "return ...")

    @property
    def solution_source(self) -> str:
        """The reference solution, as a learner would type it in place of the stub."""
        if not self.inputs:
            return source.as_assignment(self.solution)
        return source.as_function(self.solution, source.body(self.solution))

    def draw(self, variant: int) -> tuple[Table | Matrix, ...]:
        """Return the data of one variant, from 0 to 2**32 - 1. The book shows variant 0."""
        if not self.data:
            raise ValueError(f"Exercise {self.id}, {self.name}, has no data to load.")
        return self.data(np.random.RandomState([variant, *self.name.encode()]))


@dataclass(frozen=True)
class Written:
    """A question that is answered in words and marked by a person.

    The rubric lists what a full answer says, for one point each. All the text is Markdown.
    """

    title: str
    task: str
    hint: str
    model_answer: str
    rubric: tuple[str, ...]
    id: str = ""

    @property
    def points(self) -> int:
        """The most that an answer can earn."""
        return len(self.rubric)


def exercise(
    title: str, kind: Kind, *, points: int, hint: str, explanation: str, **how: Any
) -> Callable[[Function], Exercise]:
    """Turn a reference solution into an :class:`Exercise`, whose attributes are the arguments."""
    hint, explanation = inspect.cleandoc(hint), inspect.cleandoc(explanation)

    def make(solution: Function) -> Exercise:
        reference = solution if "inputs" in how else for_the_checker(solution)
        return Exercise(reference, title, kind, points, hint, explanation, **how)

    return make


def written(title: str, *, task: str, hint: str, model_answer: str, rubric: list[str]) -> Written:
    """Make a :class:`Written` question from indented text."""
    task, hint, model_answer = map(inspect.cleandoc, (task, hint, model_answer))
    return Written(title, task, hint, model_answer, tuple(rubric))
