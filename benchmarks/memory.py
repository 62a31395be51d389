"""A kernel's memory over a long sitting."""

from collections.abc import Iterator

from nbformat import NotebookNode, v4

from lecture_utils.course.files import SHIPPED
from lecture_utils.course.running import cell_places, execute

from .report import Row, verdict

MEGABYTES = "print(psutil.Process().memory_info().rss / 1e6)"


def _run(notebook: NotebookNode) -> NotebookNode:
    execute(notebook, SHIPPED, cell_places(notebook, SHIPPED))
    return notebook


def _of(*sources: str) -> NotebookNode:
    return v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])


def long_sitting() -> Iterator[Row]:
    start = "import psutil, random\nfrom lecture_utils import widgets"
    moves = "for _ in range(500): svm.controls['sigma'].value = random.uniform(0.1, 3)"
    for measure, first, half in [
        ("after 1,000 moves, against 500", "svm = widgets.svm_explorer()\nsvm", [moves]),
        ("after 50 runs of a cell, against 25", "", ["widgets.svm_explorer()"] * 25),
    ]:
        cells = _run(_of(start, first, *half, MEGABYTES, *half, MEGABYTES)).cells
        halfway, end = (float(c.outputs[0].text) for c in cells if c.source == MEGABYTES)
        judged = verdict("level, within 5%", end < 1.05 * halfway)
        yield Row(measure, f"{end:.0f} MB", f"{halfway:.0f} MB", f"{end / halfway:.2f}", judged)
