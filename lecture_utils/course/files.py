"""Find, read and write notebook files."""

import re
import uuid
from importlib.metadata import distribution
from pathlib import Path

import nbformat
from boltons.fileutils import atomic_save
from nbformat import NotebookNode

from . import CourseError

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the notebooks inside the package; a checkout keeps them beside it.
SHIPPED = (PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent) / "notebooks"
HOMEWORK, FORMULAS = SHIPPED.parent / "homework", SHIPPED.parent / "docs" / "formulas.md"
TEMPLATES = PACKAGE / "course" / "templates"
NUMBERED = "[0-9][0-9]_*.ipynb"
COPY_ENDING = re.compile(r"(-Copy\d*| - Copy| copy( \d+)?| ?\(\d+\))+$")


def mathjax_script() -> Path:
    """MathJax and its TeX extensions as one file, which needs no fonts and no network."""
    package = distribution("django-static-mathjax")
    return Path(str(package.locate_file("mathjax/static/mathjax/es5/tex-svg-full.js")))


def lessons(folder: Path) -> list[Path]:
    """The numbered notebooks of a folder, in order, without their duplicates."""
    paths = sorted(set(folder.glob(NUMBERED)) - set(duplicates(folder)))
    if not paths:
        raise CourseError(f"There are no notebooks named like 01_title.ipynb in {folder}.")
    return paths


def duplicates(folder: Path) -> list[Path]:
    """What JupyterLab, Finder, Explorer or a browser made as a copy of a notebook that is there."""
    paths = sorted(folder.glob(NUMBERED))
    return [
        path
        for path in paths
        if (stem := COPY_ENDING.sub("", path.stem)) != path.stem and path.with_stem(stem) in paths
    ]


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook = nbformat.reads(
            path.read_text(encoding="utf-8-sig"), 4, capture_validation_error={}
        )
        nbformat.validate(notebook, relax_add_props=True)
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError) as error:
        cause = getattr(error, "message", error)
        raise CourseError(f"{path} is not a readable notebook: {cause!s:.200}") from error
    return notebook


def tags_of(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def slide_type(cell: NotebookNode) -> str | None:
    return cell.metadata.get("slideshow", {}).get("slide_type")


def title_of(notebook: NotebookNode) -> str:
    """The first line of the first cell, which is its heading."""
    return notebook.cells[0].source.partition("\n")[0].strip("# ") if notebook.cells else ""


def write_notebook(path: Path, notebook: NotebookNode) -> None:
    write_whole(path, f"{nbformat.writes(notebook)}\n".encode())


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that an interruption leaves either the old content or the new."""
    with atomic_save(str(path), part_file=f".{uuid.uuid4().hex}.partial") as file:
        file.write(content)
