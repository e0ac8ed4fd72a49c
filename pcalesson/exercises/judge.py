"""Try an answer, and say what is right or wrong with it."""

import copy
import traceback
import warnings
from contextlib import nullcontext
from dataclasses import dataclass
from types import CodeType
from typing import Any, Literal, NamedTuple

import numpy as np

from .barred import watching
from .compare import Unreadable, numbers, up_to_sign
from .inputs import SIZES
from .lazy import sp
from .model import Exercise, Function, Mistake, Table, Unmet

Status = Literal["passed", "not attempted", "mistake", "wrong", "error", "barred"]


@dataclass(frozen=True)
class Verdict:
    """The result of judging an answer. Every field is plain text.

    ``mistake`` is the short name of a known mistake, and is empty unless the status is "mistake".
    """

    status: Status
    message: str
    mistake: str = ""


class _Case(NamedTuple):
    arguments: tuple[Any, ...]
    expected: Any
    edge: str = ""


class _Outcome(NamedTuple):
    value: Any = None
    error: BaseException | None = None
    changed: str = ""  # the name of an argument that the call altered
    barred: str = ""


def judge(exercise: Exercise, answer: Any, *, seed: int = 0, variant: int = 0) -> Verdict:
    """Judge an answer. Nothing that the answer raises escapes, except KeyboardInterrupt.

    Parameters
    ----------
    answer
        What the learner bound to ``exercise.name``, or ``...`` if they bound nothing.
    seed
        Chooses the inputs on which a function is tried: 0 to 2**32 - 1.
    variant
        Chooses the learner's data, as in ``load``: 0 to 2**32 - 1.

    >>> from pcalesson.exercises.catalog import find
    >>> judge(find("spread_along"), lambda X, w: np.var(X @ w) / (w @ w)).mistake
    'n for n − 1'
    """
    if answer is ... or answer is None or _is_the_stub(exercise, answer):
        return _not_attempted(exercise)
    if exercise.inputs and not callable(answer):
        return Verdict("wrong", f"`{exercise.name}` must be a function, not the result of a call.")
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        cases = _cases(exercise, seed, variant)
        if exercise.inputs:
            outcomes = [_call(exercise, answer, case, watch=True) for case in cases]
        else:
            outcomes = [_Outcome(answer)]
        return _verdict(exercise, cases, outcomes)


def arguments_of_value(exercise: Exercise, variant: int) -> tuple[Any, ...]:
    """Return what a value is worked out from: a student's data as arrays, or what is given."""
    if exercise.data:
        data = exercise.draw(variant)
        return tuple(each.values if isinstance(each, Table) else each for each in data)
    given: dict[str, Any] = {"np": np, "sp": sp}
    exec(exercise.given, given)
    return tuple(given[name] for name in exercise.parameters)


def _cases(exercise: Exercise, seed: int, variant: int) -> list[_Case]:
    if exercise.inputs:
        rng = np.random.RandomState(seed)
        drawn = [("", exercise.inputs(rng, size)) for size in SIZES]
        drawn += [
            (edge, tuple(np.array(a, float) if isinstance(a, list) else a for a in arguments))
            for edge, arguments in exercise.edges.items()
        ]
    else:
        drawn = [("", arguments_of_value(exercise, variant))]
    return [_Case(args, exercise.solution(*copy.deepcopy(args)), edge) for edge, args in drawn]


def _call(exercise: Exercise, function: Function, case: _Case, watch: bool = False) -> _Outcome:
    arguments = copy.deepcopy(case.arguments)
    value = error = None
    with watching(exercise.barred) if watch else nullcontext(list[str]()) as called:
        try:
            value = function(*arguments)
        except (Exception, SystemExit) as raised:
            error = raised
    changed = [
        name
        for name, before, after in zip(exercise.parameters, case.arguments, arguments, strict=True)
        if isinstance(before, np.ndarray) and not np.array_equal(before, after, equal_nan=True)
    ]
    return _Outcome(value, error, next(iter(changed), ""), next(iter(called), ""))


def _verdict(exercise: Exercise, cases: list[_Case], outcomes: list[_Outcome]) -> Verdict:
    if all(each.value is ... or isinstance(each.error, NotImplementedError) for each in outcomes):
        return _not_attempted(exercise)
    for outcome in outcomes:
        if outcome.barred:
            return Verdict("barred", f"It calls {outcome.barred}, which does the job for you.")
    faults = [_fault(exercise, *pair) for pair in zip(cases, outcomes, strict=True)]
    trials = list(zip(cases, outcomes, faults, strict=True))
    for outcome in outcomes:
        if outcome.changed:
            return Verdict(
                "wrong",
                f"It changes its argument `{outcome.changed}`, and so the caller's data. "
                "`-=`, `/=` and assigning to a slice all work in place: make a new array instead.",
            )
    failed = [trial for trial in trials if trial[2]]
    # On some data a mistake falls within the room that is left for rounding the right answer, or
    # another mistake. An answer that agrees with it to six digits was not merely rounded.
    if exercise.data and (exact := _exact_mistake(exercise, cases[0], outcomes[0].value)):
        return Verdict("mistake", exact.hint, exact.name)
    if not failed:
        inputs = f" It passed on {len(cases)} inputs." if exercise.inputs else ""
        return Verdict("passed", f"Correct.{inputs}")
    case, outcome, fault = failed[0]
    assert fault
    # Where the random inputs show the fault, edge cases only blur it: ties leave free choices.
    telling = trials if case.edge else [trial for trial in trials if not trial[0].edge]
    for mistake in exercise.mistakes:
        if all(_explains(exercise, mistake, *trial) for trial in telling):
            found = "" if exercise.parts else fault.found  # the hint says which part, and why
            return Verdict("mistake", f"{mistake.hint} {found}".strip(), mistake.name)
    return Verdict("error" if outcome.error else "wrong", _report(exercise, case, outcome, fault))


def _fault(exercise: Exercise, case: _Case, outcome: _Outcome) -> Unmet | None:
    """Return what is wrong with one result, or None if it is right."""
    if outcome.error:
        return Unmet(f"It raised {type(outcome.error).__name__}: {str(outcome.error)[:300]}")
    if outcome.value is None:
        return Unmet("It returned nothing. Is a `return` missing?")
    try:
        if exercise.verify:
            return exercise.verify(outcome.value, *case.arguments)
        assert exercise.compare
        if exercise.compare(outcome.value, case.expected):
            return None
    except Unreadable as problem:
        return Unmet(str(problem))
    except Exception as problem:  # an answer can be any object at all
        return Unmet(f"I cannot read this answer ({type(problem).__name__}).")
    if _has_nan(outcome.value):
        return Unmet("It holds a NaN. Look for 0/0, or the root of a negative number.")
    condition = "The result is not right." if exercise.inputs else "That is not the right value."
    return Unmet(condition, _parts_that_are_off(exercise, outcome.value, case.expected))


def _parts_that_are_off(exercise: Exercise, value: Any, expected: Any) -> str:
    """Put each part in turn into the right answer, and name those that spoil it."""
    if not exercise.parts or not exercise.compare:
        return ""
    got = value if isinstance(value, tuple | list) else np.ravel(value)
    if len(got) != len(exercise.parts):  # wrapped in one list too many
        return ""
    off = [
        name
        for i, name in enumerate(exercise.parts)
        if not exercise.compare([*expected[:i], got[i], *expected[i + 1 :]], expected)
    ]
    rest = " The rest is right." if len(off) < len(got) else ""
    return f"Look again at {' and '.join(off)}.{rest}" if off else ""


def _exact_mistake(exercise: Exercise, case: _Case, value: Any) -> Mistake | None:
    """Return the known mistake whose result this is, unless it is also the solution's."""

    def equals(result: Any) -> bool:
        assert exercise.compare
        return exercise.compare(value, result) and up_to_sign(value, result)

    try:
        if equals(case.expected):
            return None
        return next((m for m in exercise.mistakes if equals(m.answer(*case.arguments))), None)
    except Exception:  # an answer can be any object at all
        return None


def _explains(
    exercise: Exercise, mistake: Mistake, case: _Case, outcome: _Outcome, fault: Unmet | None
) -> bool:
    """Does a known mistake do what the answer did on this case?"""
    theirs = _call(exercise, mistake.answer, case)
    their_fault = _fault(exercise, case, theirs)
    if not fault or not their_fault:
        return not fault and not their_fault
    if outcome.error or theirs.error:
        return type(outcome.error) is type(theirs.error)
    if not exercise.compare:
        return fault.condition == their_fault.condition
    try:
        return exercise.compare(outcome.value, theirs.value)
    except Exception:
        return False


def _report(exercise: Exercise, case: _Case, outcome: _Outcome, fault: Unmet) -> str:
    """Show the smallest input that fails. The right value of a value exercise is not given away."""
    lines = [f"{fault.condition} {fault.found}".strip()]
    if outcome.error:
        steps = traceback.extract_tb(outcome.error.__traceback__)
        own = [step.line for step in steps[1:] if step.filename == steps[1].filename and step.line]
        lines += [f"The line was: {line}" for line in own[-1:]]
    if exercise.inputs:
        lines.append(f"It fails on {case.edge or 'this input'}:")
        lines += map(_show, exercise.parameters, case.arguments, strict=True)
        lines.append(_show("one right answer" if exercise.verify else "expected", case.expected))
    if not outcome.error:
        lines.append(_show("got", outcome.value))
    return "\n".join(lines)


def _show(name: str, value: Any) -> str:
    start = f"    {name} = "
    if isinstance(value, np.ndarray | np.generic | float):
        text = np.array2string(np.asarray(value), 100, 6, True, ", ", start, threshold=60)
    elif isinstance(value, tuple) and 0 < len(value) <= 4:
        return "\n".join(_show(f"{name}[{i}]", each) for i, each in enumerate(value))
    elif callable(value) and getattr(value, "__doc__", None) and hasattr(value, "__code__"):
        text = str(value.__doc__)
    else:
        try:
            text = str(value) if hasattr(value, "free_symbols") else repr(value)
        except Exception:
            text = type(value).__name__
    return start + (text if len(text) <= 1000 else f"{text[:1000]} …")


def _has_nan(value: Any) -> bool:
    try:
        return bool(np.isnan(numbers(value)).any())
    except Unreadable:
        return False


def _not_attempted(exercise: Exercise) -> Verdict:
    if exercise.kind == "find the bug":
        return Verdict("not attempted", "Find the bug, mend it, and run the cell again.")
    return Verdict("not attempted", "Put your answer in place of the three dots.")


def _is_the_stub(exercise: Exercise, answer: Any) -> bool:
    """Is this the faulty code that was handed out, unchanged but for comments and layout?"""
    if exercise.kind != "find the bug" or not hasattr(answer, "__code__"):
        return False
    # Python compiles `np.f(x)` differently when the same cell imports `np`.
    for preamble in ("", "import numpy as np\n"):
        namespace: dict[str, Any] = {}
        exec(preamble + exercise.stub, namespace)
        if _essence(answer.__code__) == _essence(namespace[exercise.name].__code__):
            return True
    return False


def _essence(code: CodeType) -> tuple[Any, ...]:
    constants = [_essence(c) if isinstance(c, CodeType) else c for c in code.co_consts]
    return code.co_code, code.co_names, constants
