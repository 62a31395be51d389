"""One small class goes through nbgrader on set 1, and gets marks worked out beforehand."""

import html

import pytest

from lecture_utils.course.files import read_notebook
from lecture_utils.course.homework import lay_out_course
from tests.homework.course import cells_by_id, exported_marks, nbgrader, notebook_of, submit

pytestmark = pytest.mark.xdist_group("class")  # So that the class is marked only once.
SET = "set1"
# The written question's 12 points wait for a person, so 88 is the most that a test can give.
MARKS = {
    "full": 88,
    "blank": 0,
    "mistaken": 76,  # Loses 8 for the spectrum kernel and 4 for the ANOVA kernel's edge cases.
    "looping": 82,  # Loses 6 for the all-subsets kernel.
    "tampering": 85,  # Loses 3 for the smallest dimension.
    "absent": 0,
}
EDITS = {
    "full": {},
    "mistaken": {
        "spectrum": lambda source: source.replace("- k + 1", "- k"),
        "anova": lambda source: source.replace("return table[p]", "return table[p] * (p > 0)"),
    },
    # The visible check has one row in X, so only the marked test enters the loop.
    "looping": {
        "all_subsets": lambda source: source.replace(
            "    return", "    while len(X) > 1:\n        pass\n    return"
        )
    },
    "tampering": {
        "dimension": lambda _: "smallest_dimension = 2",
        "dimension_test": lambda _: "assert smallest_dimension == 2",
    },
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = tmp_path_factory.mktemp("class")
    lay_out_course(course)
    nbgrader(course, "generate_assignment", SET)
    for student, edits in EDITS.items():
        submit(course, SET, student, solved=True, edits=edits)
    submit(course, SET, "blank", solved=False)
    # nbgrader skips a folder with no notebook, so only the roster gets this student a row.
    nbgrader(course, "db", "student", "add", "absent")
    (course / "submitted/absent" / SET).mkdir(parents=True)
    # Long enough for a loaded machine to import scikit-learn. The loop waits it out once.
    nbgrader(course, "autograde", SET, "--Execute.timeout=25")
    nbgrader(course, "generate_feedback", SET)
    return course


def marked_cells(course, student):
    return cells_by_id(read_notebook(notebook_of(course / "autograded" / student / SET)))


def errors(cell):
    return [output.ename for output in cell.outputs if output.output_type == "error"]


def feedback(course, student):
    page = course / "feedback" / student / SET / "feature_maps.html"
    return html.unescape(page.read_text(encoding="utf-8"))


def test_each_student_gets_the_expected_marks(course):
    assert exported_marks(course, SET) == MARKS


def test_a_known_mistake_gets_its_hint_on_the_feedback_page(course):
    # Every page shows the test's source, so look for the hint as a verdict.
    verdict = "Not yet. You leave out the last window of each sequence."
    assert verdict in feedback(course, "mistaken")
    assert "Not yet." not in feedback(course, "full")


def test_an_endless_loop_stops_only_the_cell_that_enters_it(course):
    cells = marked_cells(course, "looping")
    failed = {id_ for id_, cell in cells.items() if cell.cell_type == "code" and errors(cell)}
    assert failed == {"all_subsets_test"}


def test_an_edited_test_cell_is_restored(course):
    restored = marked_cells(course, "tampering")["dimension_test"]
    assert restored.source == marked_cells(course, "full")["dimension_test"].source
    assert errors(restored) == ["NotRight"]
