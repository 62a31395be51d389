"""A kernel's memory over a long sitting."""

from collections.abc import Iterator

from nbformat import v4

from lecture_utils.course.files import SHIPPED
from lecture_utils.course.running import execute

from .report import Row, verdict

MEGABYTES = "print(psutil.Process().memory_info().rss / 1e6)"


def long_sitting() -> Iterator[Row]:
    start = "import psutil, random\nfrom lecture_utils import widgets"
    moves = "for _ in range(500): svm.controls['sigma'].value = random.uniform(0.1, 3)"
    sources = [start, "svm = widgets.svm_explorer()", moves, MEGABYTES, moves, MEGABYTES]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    execute(notebook, SHIPPED)
    halfway, end = (float(c.outputs[0].text) for c in notebook.cells if c.source == MEGABYTES)
    judged, ratio = verdict("level, within 5%", end < 1.05 * halfway), f"{end / halfway:.2f}"
    yield Row("after 1,000 moves, against 500", f"{end:.0f} MB", f"{halfway:.0f} MB", ratio, judged)
