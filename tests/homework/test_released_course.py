"""A course folder that a release laid out and marked keeps its marks."""

import shutil

import pytest

from lecture_utils.course.homework import lay_out_course
from tests.homework.course import exported_marks, nbgrader
from tests.released.test_promises import RELEASES

COURSES = [release / "course" for release in RELEASES if (release / "course").is_dir()]


@pytest.mark.parametrize("released", COURSES, ids=lambda path: path.parent.name)
def test_marking_again_gives_the_released_marks(released, tmp_path):
    course = shutil.copytree(released, tmp_path / "course")
    lay_out_course(course)
    nbgrader(course, "autograde", "set1", "--force")
    assert exported_marks(course, "set1") == {"mistaken": 85}  # Of which 9 were given by hand.
    assert (course / "marks.csv").read_text() == (released / "marks.csv").read_text()
