"""Give nbgrader a clean copy of each hand-in: no links, the right names, and sound notebooks."""

import copy
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode, v4
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.coursedir import CourseDirectory

from .. import CourseError
from ..files import read_notebook, write_notebook
from .confinement import Marking, require_confinement
from .parts import NOTES, UNMARKED, marks_of
from .restoring import Cells, masters_of, restored
from .suspicion import suspicions

CLUTTER = (".ipynb_checkpoints", "__pycache__", "__MACOSX", ".git")


class Intake(NotebookExporter):
    """`autograde` makes its exporter once, before it runs, copies or deletes anything.

    No other point of its configuration comes so early, and may also stop it.
    """

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        command: Any = self.parent
        course = command.coursedir
        try:
            if not Marking(parent=self).give_students_my_files_and_network:
                require_confinement(Path(course.root))
        except CourseError as error:
            command.log.error("%s", error)
            raise NbGraderException(str(error)) from None
        self._stage = tempfile.TemporaryDirectory(prefix=".marking-", dir=course.root)
        command.coursedir = staged = copy.copy(course)  # Formgrader goes on using the original.
        staged.submitted_directory = Path(self._stage.name).name
        with Gradebook(course.db_url) as gradebook:
            for assignment in gradebook.assignments:
                if Path(assignment.name).match(course.assignment_id):
                    _stage(assignment, course, staged)
        if not any(Path(self._stage.name).iterdir()):
            command.log.error(message := "Nothing is handed in, or the set was never generated.")
            raise NbGraderException(message)
        command.init_notebooks()


def hand_ins(course: CourseDirectory, name: str, students: str = "*") -> dict[str, Path]:
    """Each student's folder for a set, unless it is empty."""
    found = {}
    for student in sorted(Path(course.root, course.submitted_directory).glob(students)):
        folder = Path(course.format_path(course.submitted_directory, student.name, name))
        if folder.is_symlink() or (folder.is_dir() and any(folder.iterdir())):
            found[student.name] = folder
    return found


def _stage(assignment: Any, course: CourseDirectory, staged: CourseDirectory) -> None:
    source = Path(course.format_path(course.source_directory, ".", assignment.name))
    masters, given = {}, set[str]()
    for notebook in assignment.notebooks:
        path = source / f"{notebook.name}.ipynb"
        cells = read_notebook(path).cells if path.is_file() else []
        order = [marks_of(cell).get("grade_id", "") for cell in cells]
        given |= {cell.source for cell in cells}
        masters[notebook.name] = masters_of(notebook, order)
    for student, folder in hand_ins(course, assignment.name, course.student_id).items():
        target = Path(staged.format_path(staged.submitted_directory, student, assignment.name))
        target.mkdir(parents=True)
        notes: list[str] = []
        found = _copy_files(folder, target, notes)
        for name, cells in masters.items():
            (theirs, doubt), notebook = _chosen(name, cells, given, found), v4.new_notebook()
            notebook.cells = restored(theirs, cells, given)
            notebook.metadata[NOTES] = notes + [doubt] * bool(doubt) + suspicions(notebook.cells)
            notebook.metadata[UNMARKED] = "" if theirs else doubt
            write_notebook(target / f"{name}.ipynb", notebook)


def _copy_files(folder: Path, target: Path, notes: list[str]) -> dict[str, list[NotebookNode]]:
    """Copy all but the notebooks, and return the cells of those by file name."""
    found = {}
    for path in [folder] if folder.is_symlink() else sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        if set(name.parts) & set(CLUTTER) or (path.is_dir() and not path.is_symlink()):
            continue
        if path.is_symlink() or not path.is_file():
            notes.append(f"{path.name!r} is a link or a special file, and was not opened")
            continue
        try:
            if ".ipynb" in path.name.lower():
                found[name.as_posix()] = read_notebook(path).cells
            else:
                (target / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target / name)
        except (CourseError, OSError, RecursionError):
            notes.append(f"{name.as_posix()!r} cannot be read")
        if path.suffix in (".py", ".pyc", ".so"):
            notes.append(f"it comes with code in {name.as_posix()!r}")
    return found


def _chosen(
    name: str, masters: Cells, given: set[str], found: dict[str, list[NotebookNode]]
) -> tuple[list[NotebookNode], str]:
    """The cells of the file that holds the work, whatever it is called; and any doubt of it."""

    def work_in(cells: list[NotebookNode]) -> str:
        sources = [cell.source for cell in restored(cells, masters, given)]
        return json.dumps([text.strip() for text in sources if text.strip() and text not in given])

    def is_version(cells: list[NotebookNode]) -> bool:
        prose = {master.source for master in masters.values()}
        return len(prose & {cell.source for cell in cells}) > len(prose) / 5

    proper = f"{name}.ipynb"
    versions = {file: c for file, c in found.items() if file == proper or is_version(c)}
    if len(versions) > 1:
        by_work = {work_in(cells): file for file, cells in versions.items()}
        by_work.pop(work_in(list(masters.values())), None)  # The notebook as it was handed out.
        versions = {file: versions[file] for file in by_work.values()} or {"": []}
    if len(versions) == 1:
        return next(iter(versions.values())), ""
    if proper in versions:
        return versions[proper], f"{proper!r} was marked, of the unlike versions {[*versions]}"
    if versions:
        return [], f"nothing was marked, as it is not plain which of {[*versions]} is meant"
    return [], f"nothing was marked, as no file is a readable version of {proper!r}"
