"""Write exercises as notebook cells, for the book and for assignments alike.

Cells are plain dictionaries in notebook format 4.5, and use only Markdown that every notebook
viewer shows. A cell's id is its exercise's id and its role, such as ``1-3-answer``. The roles are
task, given, answer, check and solution.
"""

import re
from collections.abc import Iterable
from typing import Any

from .model import Exercise, Written

type Cell = dict[str, Any]

HOW_TO = (
    "Write each answer in place of the three dots and run its cell, then run the `check` cell "
    "below it. Keep the names as they are. `check` tries a function on new random inputs every "
    "time, and tells you what went wrong if it can. A function is given its tables and vectors as "
    "NumPy arrays. It must leave them unchanged, and must not round its result. As in the book, "
    "rows are observations, and variances divide by $n - 1$."
)
_LEVELS = {1: "Warm-up", 2: "Standard", 3: "Hard"}
_LABEL = r"[#*_ ]*Your answer to "
_PLACEHOLDER = "*Double-click here, and write your answer in place of this sentence.*"


def markdown_cell(cell_id: str, text: str) -> Cell:
    """Return a Markdown cell."""
    return {"cell_type": "markdown", "id": cell_id, "metadata": {}, "source": text}


def code_cell(cell_id: str, code: str) -> Cell:
    """Return a code cell that has not been run."""
    unrun: Cell = {"cell_type": "code", "execution_count": None, "outputs": []}
    return markdown_cell(cell_id, code) | unrun


def notebook(cells: Iterable[Cell]) -> dict[str, Any]:
    """Return a notebook of the cells, ready for ``json.dump`` or ``nbformat.from_dict``."""
    metadata = {
        "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
        "language_info": {"name": "python"},
    }
    return {"cells": list(cells), "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def setup_cell(items: Iterable[Exercise | Written]) -> Cell:
    """Return the cell that imports what these exercises need, and nothing slower."""
    exercises = [item for item in items if isinstance(item, Exercise)]
    code = "\n".join(each.given + each.solution_source for each in exercises)
    lines = ["import numpy as np"]
    if re.search(r"\bsp\.", code):
        lines.append("import sympy as sp")
    lines.append("")
    if re.search(r"\bpca\(", code):
        lines.append("from pcalesson import pca")
    load = ", load" if any(each.data for each in exercises) else ""
    return code_cell("setup", "\n".join([*lines, f"from pcalesson.exercises import check{load}"]))


def cell_id(item: Exercise | Written, role: str) -> str:
    """Return the id of the cell that plays a role in an exercise."""
    return f"{item.id.replace('.', '-')}-{role}"


def cells(item: Exercise | Written, *, variant: int = 0, solved: bool = False) -> list[Cell]:
    """Return the cells of an exercise or a written question.

    Parameters
    ----------
    variant
        The student's data. It is written in the notebook, so derive it from a secret by a hash.
    solved
        Put the solution in place of the stub, and follow it with the explanation or the rubric.
    """
    made = [markdown_cell(cell_id(item, "task"), _task(item))]
    if isinstance(item, Written):
        answer = item.model_answer if solved else _PLACEHOLDER
        made.append(markdown_cell(cell_id(item, "answer"), f"{_label(item)}\n\n{answer}"))
    else:
        if given := _given(item, variant):
            made.append(code_cell(cell_id(item, "given"), given))
        answer = item.solution_source if solved else item.stub
        made.append(code_cell(cell_id(item, "answer"), answer))
        made.append(code_cell(cell_id(item, "check"), f"check({item.name})"))
    if solved:
        why = _rubric(item) if isinstance(item, Written) else item.explanation
        made.append(markdown_cell(cell_id(item, "solution"), why))
    return made


def worked_solution(item: Exercise | Written) -> str:
    """Return the solution with its explanation, or the model answer and rubric, in Markdown."""
    if isinstance(item, Written):
        return f"{item.model_answer}\n\n{_rubric(item)}"
    return f"```python\n{item.solution_source}\n```\n\n{item.explanation}"


def written_answer(question_id: str, task: str, submitted: Iterable[str]) -> str:
    """Return what a student wrote, found by the text of the cells alone; "" if they wrote nothing.

    That is everything from the end of the task's hint to the next exercise, and from any copy of
    the answer's cell to the next exercise. Labels, the placeholder and exact repeats are left out.

    >>> written_answer("1.6", "Why?", ["Above.\\n\\n**Your answer to 1.6**\\n\\nBelow.", "Below."])
    'Above.\\n\\nBelow.'
    """
    number = rf"{re.escape(question_id)}(?!\d)"
    label = re.compile(rf"^{_LABEL}{number}[.:]?[*_]*:?", flags=re.IGNORECASE | re.MULTILINE)
    # Cells that the student has merged are taken apart again at the exercises' headings.
    texts = [text for cell in submitted for text in re.split(r"\n(?=## Exercise [\d.]+: )", cell)]
    pieces: list[str] = []
    inside = False
    for text in texts:
        if re.match(rf"#+ Exercise {number}", text):
            inside = True
            # The student may have deleted the hint, or the task as well.
            end = next((end for end in ("</details>", task) if end and end in text), "\n")
            text = text.partition(end)[2]
        elif re.match(r"#+ (Exercise|Chapter) \d", text):
            inside = False
        elif re.match(rf"{_LABEL}\d", text, flags=re.IGNORECASE):
            inside = bool(label.match(text))
        if inside:
            pieces += label.split(text)
        elif label.search(text):
            # A cell of another exercise is ours only from our label on.
            above, *below = label.split(text)
            theirs = re.match(rf"#+ Exercise \d|{_LABEL}\d", above, flags=re.IGNORECASE)
            pieces += below if theirs else [above, *below]
            inside = True
    kept = (piece.replace(_PLACEHOLDER, "").strip() for piece in pieces)
    return "\n\n".join(dict.fromkeys(filter(None, kept)))


def _task(item: Exercise | Written) -> str:
    points = f"{item.points} point{'s' * (item.points != 1)}"
    if isinstance(item, Written):
        about, rules = f"In words · {points}", ""
    else:
        about, rules = f"{_LEVELS[item.points]} · {item.kind} · {points}", _rules(item)
    hint = f"<details>\n<summary>Hint</summary>\n\n{item.hint}\n\n</details>"
    heading = f"## Exercise {item.id}: {item.title}"
    return "\n\n".join(filter(None, [heading, f"*{about}*", item.task, rules, hint]))


def _rules(exercise: Exercise) -> str:
    if exercise.barred:
        return f"Do it without: {'; '.join(each.label for each in exercise.barred)}."
    if exercise.data:
        return "Use any routine. If you type a number in, give at least three significant digits."
    return "Use any routine."


def _given(exercise: Exercise, variant: int) -> str:
    if not exercise.data:
        return exercise.given
    which = f", variant={variant}" if variant else ""
    first = exercise.parameters[0]
    return f'{", ".join(exercise.parameters)} = load("{exercise.name}"{which})\n{first}.head(3)'


def _label(question: Written) -> str:
    return f"**Your answer to {question.id}**"


def _rubric(question: Written) -> str:
    return "One point for each of these:\n\n" + "\n".join(f"- {line}" for line in question.rubric)
