"""The students' version of a notebook: no Notes, and nothing that was typed as an answer."""

import copy
import functools
import re
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode, from_dict

from . import CourseError, tell
from .files import SHIPPED, lessons, place_of, read_notebook, slide_type, tags_of, write_notebook

PLACEHOLDERS = {"code": "# Your answer.", "markdown": "*Your answer.*", "raw": "Your answer."}


def hide_answers(notebook: NotebookNode, keep_solutions: bool) -> bool:
    """Change it in place. Says whether its stored outputs had to go, as any may repeat an answer.

    A cell that looks blank may hold `X[..., 0]`, or have been run while it was filled in.
    """
    notebook.metadata.pop("widgets", None)  # Saved widgets hold outputs too.
    before = _code_cells(notebook)
    notebook.cells = [
        cell
        for cell in notebook.cells
        if slide_type(cell) != "notes" and (keep_solutions or not _is_solution(cell))
    ]
    for cell in filter(_is_exercise, notebook.cells):
        _blank(cell)
    if not any(
        _is_exercise(cell) or (_is_solution(cell) and not keep_solutions) for cell in before
    ):
        return False
    code = _code_cells(notebook)
    sources = [cell.source for cell in code]
    ours = next((cells for cells in _shipped() if [c.source for c in cells] == sources), None)
    for position, cell in enumerate(code):
        cell.outputs = copy.deepcopy(ours[position].outputs) if ours else []
        cell.execution_count = ours[position].execution_count if ours else None
    return ours is None


def blank_all_in(scratch: Path) -> None:
    """Blank the code exercises of each notebook in a copied folder, since one may run another."""
    for path in scratch.rglob("*.ipynb"):
        with suppress(CourseError, OSError):  # What we cannot read, no cell can run.
            notebook = read_notebook(path)
            exercises = filter(_is_exercise, _code_cells(notebook))
            if typed := [cell for cell in exercises if cell.source not in _blanks().values()]:
                for cell in typed:
                    _blank(cell)
                write_notebook(path, notebook)


def _blank(cell: NotebookNode) -> None:
    blank = _blanks().get(_exercise_name(cell)) if cell.cell_type == "code" else None
    if blank is None and place_of(cell):
        tell(f"{place_of(cell)} is an exercise of your own, so a placeholder stands for it.")
    cell.source = blank or PLACEHOLDERS[cell.cell_type]
    cell.pop("attachments", None)
    kept = {
        key: cell.metadata[key] for key in ("tags", "slideshow", "place") if key in cell.metadata
    }
    cell.metadata = from_dict(kept)


def _is_exercise(cell: NotebookNode) -> bool:
    return "exercise" in _loose_tags(cell)


def _is_solution(cell: NotebookNode) -> bool:
    return bool({"solution", "answer"} & _loose_tags(cell))


def _loose_tags(cell: NotebookNode) -> set[str]:
    """A capital or a plural must not be what gives an answer away."""
    return {str(tag).strip().lower().removesuffix("s") for tag in tags_of(cell)}


def _code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _exercise_name(cell: NotebookNode) -> str:
    return "".join(re.findall(r"""check\(\s*["'](\w+)""", cell.source)[-1:])


@functools.cache
def _shipped() -> list[list[NotebookNode]]:
    """The code cells of each of our lessons."""
    return [_code_cells(read_notebook(path)) for path in lessons(SHIPPED)]


@functools.cache
def _blanks() -> dict[str, str]:
    cells = [cell for cells in _shipped() for cell in cells if _is_exercise(cell)]
    return {_exercise_name(cell): cell.source for cell in cells}
