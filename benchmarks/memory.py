"""Notebooks in a fresh kernel: the time of Run All, and memory over a long sitting."""

from collections.abc import Iterator

import numpy as np
from nbformat import NotebookNode, v4

from lecture_utils.course.files import SHIPPED, lessons, read_notebook
from lecture_utils.course.running import cell_places, execute

from .report import Row, duration, seconds, verdict

IMPORTS = "import numpy, matplotlib.pyplot, ipywidgets, sympy"
MEGABYTES = "print(psutil.Process().memory_info().rss / 1e6)"


def _run(notebook: NotebookNode) -> NotebookNode:
    execute(notebook, SHIPPED, cell_places(notebook, SHIPPED))
    return notebook


def _of(*sources: str) -> NotebookNode:
    return v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])


def run_all() -> Iterator[Row]:
    for path in lessons(SHIPPED):
        times = [
            [seconds(_run, read_notebook(path)), seconds(_run, _of(IMPORTS))] for _ in range(3)
        ]
        ours, start = np.median(times, axis=0)
        judged = verdict("under 8", ours < 8 * start) if path.name < "09" else ""
        yield Row(path.name[:2], duration(ours), duration(start), f"{ours / start:.1f}", judged)


def memory() -> Iterator[Row]:
    start = "import psutil, random\nfrom lecture_utils import widgets"
    moves = "for _ in range(500): svm._frame(svm._values() | {'sigma': random.uniform(0.1, 3)})"
    for measure, first, half in [
        ("after 1,000 moves, against 500", "svm = widgets.svm_explorer()\nsvm", [moves]),
        ("after 50 runs of a cell, against 25", "", ["widgets.svm_explorer()"] * 25),
    ]:
        cells = _run(_of(start, first, *half, MEGABYTES, *half, MEGABYTES)).cells
        halfway, end = (float(c.outputs[0].text) for c in cells if c.source == MEGABYTES)
        judged = verdict("level, within 5%", end < 1.05 * halfway)
        yield Row(measure, f"{end:.0f} MB", f"{halfway:.0f} MB", f"{end / halfway:.2f}", judged)
