"""Lay out the problem sets as an nbgrader course."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

from . import CourseError
from .files import HOMEWORK, write_whole

# By name: installing the extra from a clone would put a frozen copy in place of the clone.
NBGRADER = "nbgrader>=0.9.6,<0.10"


def lay_out_course(folder: Path) -> str:
    """Copy each file that `folder` lacks, and say what was done and what comes next."""
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file; name a folder for the course.")
    added, kept = [], []
    for original in [HOMEWORK / "nbgrader_config.py", *sorted(HOMEWORK.glob("source/*/*.ipynb"))]:
        name = original.relative_to(HOMEWORK)
        target = folder / name
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            write_whole(target, original.read_bytes())
            added.append(name.as_posix())
        elif not target.is_file() or target.read_bytes() != original.read_bytes():
            kept.append(name.as_posix())
    lines = [f"The course is in {folder}."]
    if added:
        lines.append(f"Copied: {', '.join(added)}.")
    if kept:
        lines.append(f"Kept, though ours differs: {', '.join(kept)}.")
    if find_spec("nbgrader") is None:
        lines.append(f'It needs nbgrader: "{sys.executable}" -m pip install "{NBGRADER}"')
    lines.append("source/ holds the solutions. For the students' version, run in that folder:")
    return "\n".join([*lines, "    nbgrader generate_assignment set1"])
