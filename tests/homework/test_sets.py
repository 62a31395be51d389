"""Each problem set, through nbgrader."""

import re

import pytest

from lecture_utils.course.files import HOMEWORK, read_notebook
from lecture_utils.course.homework import lay_out_course
from tests.homework.course import (
    SETS,
    cells_by_id,
    exported_marks,
    nbgrader,
    notebook_of,
    points,
    submit,
)

SECRET = r"BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)[ =]*\n(.*?)\n[ #=]*END \1"
# A set's tests stay on one core, so that it is released only once.
GROUPED = [pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in SETS]


@pytest.fixture(scope="module", params=GROUPED)
def released(request, tmp_path_factory):
    course = tmp_path_factory.mktemp("course") / "mon cours"
    lay_out_course(course)
    nbgrader(course, "generate_assignment", request.param)
    return course, request.param


@pytest.mark.parametrize("name", SETS)
def test_a_set_has_proofs_an_algorithm_and_a_written_question(name):
    notebook = read_notebook(notebook_of(HOMEWORK / "source" / name))
    cells, tests, written = cells_by_id(notebook), points(name), points(name, automatic=False)
    assert sum(tests.values()) + sum(written.values()) == 100 and len(tests) >= 10
    for kind in ("Theorem(", "Function("):
        assert sum(kind in cells[id_].source for id_ in tests) >= 2
    assert written and all("BEGIN MARK SCHEME" in cells[id_].source for id_ in written)
    # A test that merely showed its feedback would earn full marks for any answer.
    assert all(".require()\n### END HIDDEN TESTS" in cells[id_].source for id_ in tests)
    assert not any(cell.get("outputs") for cell in notebook.cells)


def test_the_students_version_holds_no_solution_and_no_hidden_test(released):
    course, name = released
    source, release = (
        read_notebook(notebook_of(course / step / name)) for step in ("source", "release")
    )
    public = "\n".join(re.sub(SECRET, "", cell.source, flags=re.S) for cell in source.cells)
    shown = "\n".join(cell.source for cell in release.cells)
    secrets = [found[1] for cell in source.cells for found in re.findall(SECRET, cell.source, re.S)]
    lines = {line.strip() for secret in secrets for line in secret.splitlines()}
    hidden = [line for line in lines if len(line) > 15 and line not in public]
    assert len(hidden) > 40 and [line for line in hidden if line in shown] == []
    assert "BEGIN " not in shown and ".require()" not in shown
    assert not re.search(r"right=(?!\[)", shown), "a visible check holds a method or an answer"


def test_the_model_earns_every_automatic_mark_and_a_blank_none(released):
    course, name = released
    submit(course, name, "model", solved=True)
    submit(course, name, "blank", solved=False)
    nbgrader(course, "autograde", name)
    marked = read_notebook(notebook_of(course / "autograded/model" / name))
    outputs = [output for cell in marked.cells for output in cell.get("outputs", [])]
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    assert [o for o in outputs if o.get("data", {}).get("text/plain", "").startswith("Not ")] == []
    assert exported_marks(course, name) == {"model": sum(points(name).values()), "blank": 0}
