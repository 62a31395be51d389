"""Assemble slides from the marked cells of the lessons."""

import copy
from pathlib import Path

from nbformat import NotebookNode, from_dict, v4

from . import CourseError
from .files import place_of, slide_type, tags_of, title_of
from .prose import definitions_in

SHOWN = ("slide", "subslide", "-", "fragment")


def is_in_lecture(cell: NotebookNode) -> bool:
    return "lecture" in tags_of(cell) and slide_type(cell) not in ("skip", "notes")


def _role(cell: NotebookNode, whole: bool) -> str:
    if not (is_in_lecture(cell) or (whole and slide_type(cell) in SHOWN)):
        return "hidden"
    is_heading = cell.cell_type == "markdown" and cell.source.lstrip().startswith("#")
    return str(slide_type(cell)) if slide_type(cell) in SHOWN else "slide" if is_heading else "-"


def assemble(notebooks: dict[Path, NotebookNode], whole: bool = False) -> NotebookNode:
    """The lecture, or else the `whole` of these lessons' slides, with the hidden cells needed."""
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    deck = v4.new_notebook(metadata={"kernelspec": kernel})
    for notebook in notebooks.values():
        is_first, title = True, title_of(notebook)
        for cell in copy.deepcopy(notebook.cells):
            role, tags = _role(cell, whole), tags_of(cell)
            is_run = cell.cell_type == "code" and (whole or bool({"lecture", "setup"} & set(tags)))
            if role == "hidden" and not is_run:
                if not (definitions := definitions_in(cell)):
                    continue
                cell = v4.new_markdown_cell(definitions)
            if role == "-" and is_first:
                role = "slide"
            is_first &= role == "hidden"
            details = {"role": role, "lesson": title, "shows_code": "show-code" in tags}
            known = [tag for tag in ("raises-exception", "skip-execution") if tag in tags]
            details["may_fail"] = "raises-exception" in tags
            cell.metadata = from_dict({"deck": details, "place": place_of(cell), "tags": known})
            cell.id = f"cell-{len(deck.cells)}"
            deck.cells.append(cell)
    if all(cell.metadata.deck["role"] == "hidden" for cell in deck.cells):
        mark = "a slide type" if whole else 'the tag "lecture"'
        folder = next(iter(notebooks)).parent
        raise CourseError(f"There are no slides: no cell in {folder} has {mark}.")
    return deck
