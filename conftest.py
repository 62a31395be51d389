"""nbval runs each lesson once, and the folded solutions are tried in that same kernel."""

import pytest

from tests.notebooks.reading import solution_code

# The lesson goes on with its exercise blank, as a student may leave it.
REMEMBER = "_names_before = dict(globals())"
FORGET = "(lambda now, before: now.clear() or now.update(before))(globals(), _names_before)"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    yield
    cell = getattr(item, "cell", None)
    if cell and "exercise" in cell.metadata.get("tags", []):
        cells, client = item.parent.nb.cells, item.parent.kernel.kc
        solution = solution_code(cells[cells.index(cell) + 1])
        for code in (REMEMBER, f"{solution}{cell.source.splitlines()[-1]}.require()", FORGET):
            reply = client.execute_interactive(code, silent=True, timeout=300)["content"]
            if reply["status"] != "ok":
                item.raise_cell_error(f"Its solution fails: {reply['ename']}: {reply['evalue']}")
