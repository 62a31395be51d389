"""The notebooks that students have saved still run after an upgrade."""

import pytest

from lecture_utils.course.files import lessons, read_notebook
from lecture_utils.course.running import cell_places, execute
from tests.notebooks.reading import fill_in_solutions
from tests.released.test_promises import RELEASES


@pytest.mark.parametrize(
    "path",
    [path for release in RELEASES for path in lessons(release)],
    ids=lambda path: f"{path.parent.name}-{path.name[:2]}",
)
def test_a_released_notebook_runs_with_its_solutions(path, tmp_path):
    notebook = read_notebook(path)
    exercises = fill_in_solutions(notebook)
    execute(notebook, tmp_path, cell_places(notebook, path))
    for exercise in exercises:
        assert exercise.outputs[-1].data["text/plain"].startswith("Right."), exercise.source
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []
