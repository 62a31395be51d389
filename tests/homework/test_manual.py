"""The manual's steps for adding a problem and for studying alone, followed from the top."""

import re
import textwrap

from nbformat import v4

from lecture_utils.course.files import FORMULAS, read_notebook, write_notebook
from lecture_utils.course.homework import lay_out_course
from tests.homework.course import cells_by_id, nbgrader

MANUAL = FORMULAS.with_name("homework.md").read_text(encoding="utf-8")


def cell(make, source, name, **marks):
    plain = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    return make(textwrap.dedent(source), metadata={"nbgrader": plain | marks | {"grade_id": name}})


def test_a_new_problem_gives_its_hint_to_someone_who_studies_alone(tmp_path):
    answer, test = re.findall(r"```python\n(.*?)\n *```", MANUAL, re.S)
    cells = [
        cell(v4.new_markdown_cell, "## The mean", "question", locked=True),
        cell(v4.new_code_cell, answer, "answer", solution=True),
        cell(v4.new_code_cell, test, "test", grade=True, locked=True, points=5),
    ]
    lay_out_course(tmp_path)
    (tmp_path / "source/set5").mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "", "language": "python"}}
    write_notebook(
        tmp_path / "source/set5/new.ipynb", v4.new_notebook(cells=cells, metadata=kernel)
    )
    assert "Success" in nbgrader(tmp_path, "validate", "source/set5/new.ipynb")

    alone = MANUAL.partition("## Studying alone")[2].split("```")[1].replace("set1", "set5")
    for program, *arguments in map(str.split, alone.splitlines()[1:]):
        if program == "nbgrader":
            nbgrader(tmp_path, *arguments)
        else:
            mine = read_notebook(path := tmp_path / "submitted/me/set5/new.ipynb")
            cells_by_id(mine)["answer"].source = "mean_length = lambda K: K.mean()"
            write_notebook(path, mine)
    page = (tmp_path / "feedback/me/set5/new.html").read_text(encoding="utf-8")
    assert "6, the length of the mean: 0 of 5" in page and "That is the squared length." in page
    assert "K.sum()" not in page
