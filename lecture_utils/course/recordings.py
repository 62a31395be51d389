"""Run a notebook's widgets, and collect their frames for pages that have no Python behind them."""

import re
from pathlib import Path

from nbformat import NotebookNode

from .running import rerun
from .stills import is_live

MIME = "application/vnd.kernel-lab.recording+json"
OPENING = """import os; os.environ['KERNEL_LAB_RECORD'] = '1'; del os
from lecture_utils import widgets"""


async def record(notebook: NotebookNode, path: Path) -> dict[int, list[dict[str, str]]]:
    """Each live figure's recording, by its cell's position. If a cell fails, the stills stay."""
    code = {i: cell for i, cell in enumerate(notebook.cells) if cell.cell_type == "code"}
    live = [i for i, cell in code.items() if any(map(is_live, cell.outputs))]
    if not live:
        return {}
    # A bare call such as widgets.lift_explorer() needs nothing from the cells above it.
    reach = max([i for i in live if not _is_bare_call(code[i].source)], default=-1)
    chosen = [i for i in code if i <= reach or i in live]
    cells = (await rerun(notebook, chosen, path, OPENING)).cells
    found = {i: [o.data[MIME] for o in cells[i].outputs if MIME in o.get("data", {})] for i in live}
    return {i: recordings for i, recordings in found.items() if recordings}


def _is_bare_call(source: str) -> bool:
    return re.fullmatch(r"widgets\.\w+\(\)", source.strip()) is not None


def mark_outputs(cell: NotebookNode, addresses: list[str]) -> None:
    """Note on each of the cell's live outputs where the page finds its recording."""
    live = list(filter(is_live, cell.outputs))
    for output, address in zip(live[-len(addresses) :], addresses, strict=False):
        output.metadata["recording"] = address
