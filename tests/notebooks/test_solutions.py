import pytest
from nbformat import v4

from lecture_utils.course.files import read_placed
from lecture_utils.course.running import execute
from tests.notebooks.reading import each_lesson, fill_in_solutions


@pytest.mark.slow
@each_lesson
def test_solutions_pass_and_any_cell_may_run_again_after_run_all(path):
    notebook = read_placed(path)
    exercises = fill_in_solutions(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    stored = [_printed(cell) for cell in code]
    # Backwards, each cell meets whatever the later ones have left behind.
    notebook.cells = [v4.new_code_cell(cell.source) for cell in code] + code[::-1]

    execute(notebook, path.parent)

    for exercise in exercises:
        assert exercise.outputs[-1].data["text/plain"].startswith("Right."), exercise.source
    assert [_printed(cell) for cell in code] == stored
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []


def _printed(cell):
    return "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
