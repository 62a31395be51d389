"""Drive nbgrader on a laid-out course, with the commands that the manual gives."""

import csv
import os
import subprocess
import sys
from pathlib import Path

from lecture_utils.course.files import HOMEWORK, read_notebook

SETS = sorted(path.name for path in (HOMEWORK / "source").iterdir())


def run(folder, *arguments, **environment):
    # Validate starts its kernel as "python", which must be this one.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path} | environment
    command = [sys.executable, "-m", *arguments]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def nbgrader(folder, *arguments):
    done = run(folder, "nbgrader", *arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def notebook_of(folder):
    (path,) = folder.glob("*.ipynb")
    return path


def cells_by_id(notebook):
    return {c.metadata.nbgrader.grade_id: c for c in notebook.cells if "nbgrader" in c.metadata}


def points(name, automatic=True):
    """The marks of each test cell, or else of each written answer."""
    cells = cells_by_id(read_notebook(notebook_of(HOMEWORK / "source" / name)))
    marks = {id_: cell.metadata.nbgrader for id_, cell in cells.items()}
    return {id_: m.points for id_, m in marks.items() if m.grade and m.solution != automatic}


def solved(course, name, source=None):
    """The students' version, with the model's answers."""
    notebook = read_notebook(notebook_of(course / "release" / name))
    model = cells_by_id(read_notebook(notebook_of((source or course) / "source" / name)))
    for id_, cell in cells_by_id(notebook).items():
        if cell.metadata.nbgrader.solution and id_ in model:
            cell.source = model[id_].source
    return notebook


def exported_marks(course, name):
    nbgrader(course, "export", "--to", "marks.csv")
    with (course / "marks.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["assignment"] == name]
    return {row["student_id"]: float(row["score"]) for row in rows}
