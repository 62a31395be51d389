"""A copy of a user's folder for their code to run in, so that what it writes harms nothing."""

import contextlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from . import CourseError

PREFIX = "kernel-lab-scratch-"
NO_DATA = {".git", ".ipynb_checkpoints", "__pycache__", "node_modules"}
ENVIRONMENT_MARKS = ("pyvenv.cfg", "conda-meta")
MOST_BYTES, MOST_FILES = 5 * 10**9, 100_000
# A path that starts with "..", in quotes or on a line for the shell.
UPWARD = re.compile(r"""["'](\.\.(?:[/\\][^"'\n]*)?)["']|\s(\.\.[/\\]\S*)""")


@contextlib.contextmanager
def private_folder(within: Path | None = None) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=PREFIX, dir=within, ignore_cleanup_errors=True) as name:
        yield Path(name).resolve()


def mirror(folder: Path, notebook: NotebookNode, scratch: Path) -> Path:
    """Copy the folder, and what the code names above it, into `scratch`. Returns the folder's copy.

    The copy lies as deep as the original, so that no relative path leads out of `scratch`.
    """
    folder = folder.resolve()

    def copy_of(path: Path) -> Path:
        return scratch.joinpath(*path.parts[1:])

    named = sorted({folder, *_named_above(folder, notebook)})
    roots = [path for path in named if not set(path.parents) & set(named)]
    paths, size = [], 0
    for root in roots:
        for path in _contents(root, ()):
            paths.append(path)
            size += path.stat().st_size
            if size > MOST_BYTES or len(paths) > MOST_FILES:
                raise CourseError(
                    f"Notebooks run in a copy of their files, and {root} holds over "
                    f"{MOST_BYTES // 10**9} GB or {MOST_FILES:,} of them. Move what is large to "
                    "another folder, and open it by its absolute path."
                )
    for place in [folder, *filter(Path.is_dir, (path.parent for path in named))]:
        copy_of(place).mkdir(parents=True, exist_ok=True)
    for path in paths:
        if path.is_dir():
            copy_of(path).mkdir(exist_ok=True)
        else:
            with contextlib.suppress(PermissionError):  # The code could not read it either.
                shutil.copy2(path, copy_of(path))
    return copy_of(folder)


def _named_above(folder: Path, notebook: NotebookNode) -> Iterator[Path]:
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    for quoted, bare in UPWARD.findall(code):
        fixed = re.sub(r"[^/\\]*[*?{%].*", "", quoted or bare)  # Of a pattern, take its folder.
        yield Path(os.path.normpath(folder / fixed))


def _contents(path: Path, around: tuple[Path, ...]) -> Iterator[Path]:
    """A file, or a folder and all within it. Links are followed, so that none leads back out."""
    if os.path.isfile(path):  # noqa: PTH113  Path's own raises where permission is lacking.
        yield path
    elif os.path.isdir(path) and os.access(path, os.R_OK | os.X_OK):  # noqa: PTH112
        is_environment = any((path / mark).exists() for mark in ENVIRONMENT_MARKS)
        is_needless = is_environment or path.name in NO_DATA or path.name.startswith(PREFIX)
        if not (around and is_needless) and path.resolve() not in around:
            yield path
            for child in path.iterdir():
                yield from _contents(child, (*around, path.resolve()))
