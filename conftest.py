"""nbval runs each lesson once, and what else needs a lesson that has run shares that kernel."""

import pytest
from nbformat import v4
from nbval.plugin import IPyNbFile

from tests.notebooks.reading import LESSONS, fill_in_solutions, solution_code

# The lesson goes on with its exercise blank, as a student may leave it.
REMEMBER = "_names_before = dict(globals())"
FORGET = "(lambda now, before: now.clear() or now.update(before))(globals(), _names_before)"


def outputs_of(code, lesson, silent=False):
    """What the code shows in that lesson's kernel. It may neither raise nor warn."""
    messages = []
    reply = lesson.kernel.kc.execute_interactive(
        code, silent=silent, timeout=120, output_hook=messages.append
    )["content"]
    assert reply["status"] == "ok", f"{reply['ename']}: {reply['evalue']}\n\nin\n\n{code}"
    # A widget such as `interact` catches an error, and shows it in an output of its own.
    assert [each["content"]["evalue"] for each in messages if each["msg_type"] == "error"] == []
    shown = ("stream", "execute_result", "display_data")
    outputs = [v4.output_from_msg(each) for each in messages if each["msg_type"] in shown]
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []
    return outputs


def printed(outputs):
    return "".join(output.text for output in outputs if output.get("name") == "stdout")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    cell = getattr(item, "cell", None)
    if cell and "exercise" in cell.metadata.get("tags", []):
        cells = item.parent.nb.cells
        solution = solution_code(cells[cells.index(cell) + 1])
        for code in (REMEMBER, f"{solution}{cell.source.splitlines()[-1]}.require()", FORGET):
            outputs_of(code, item.parent, silent=True)


class SolvedAndRunBackwards(pytest.Item):
    """After Run All, each cell meets whatever the solutions and the later cells leave behind."""

    def runtest(self):
        exercises = fill_in_solutions(self.parent.nb)
        for exercise in exercises:
            outputs_of(exercise.source.rpartition("\n")[0], self.parent)
        for cell in [cell for cell in self.parent.nb.cells if cell.cell_type == "code"][::-1]:
            outputs = outputs_of(cell.source, self.parent)
            assert printed(outputs) == printed(cell.outputs), cell.source
            if cell in exercises:
                assert outputs[-1].data["text/plain"].startswith("Right."), cell.source

    def reportinfo(self):
        return self.path, 0, self.name


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and collector.path in LESSONS:
        item = SolvedAndRunBackwards.from_parent(collector, name="solved, and run backwards")
        item.add_marker("slow")
        report.result.append(item)
    return report
