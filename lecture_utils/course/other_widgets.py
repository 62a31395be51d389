"""Show an instructor's own ipywidgets, such as `interact`, where no Python is behind the page."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, from_dict, v4

from .running import rerun
from .stills import WIDGET_VIEW

WIDGET_STATE = "application/vnd.jupyter.widget-state+json"
# All that a saved notebook keeps of a box of widgets, or of an area for their output.
STORED_AS = re.compile(r"\w+\(children=\(|Output\(")
NOTE = "*The controls of this widget work only in the notebook and on live slides.*"


async def freeze_other_widgets(notebook: NotebookNode, path: Path) -> None:
    """Replace each one, in place, by the values that it opens with and what it then shows."""
    cells = notebook.cells
    holders = [i for i, cell in enumerate(cells) if any(map(_is_other, cell.get("outputs", [])))]
    if not holders:
        return
    code = [i for i, cell in enumerate(cells[: holders[-1] + 1]) if cell.cell_type == "code"]
    run = await rerun(notebook, code, path)
    models = run.metadata.get("widgets", {}).get(WIDGET_STATE, {}).get("state", {})
    for i in holders:
        fresh = run.cells[i].outputs
        views = (o.data[WIDGET_VIEW].model_id for o in fresh if _is_other(o))
        shown: list[NotebookNode] = []
        for output in cells[i].outputs:
            shown += _opening(next(views, ""), models) if _is_other(output) else [output]
        cells[i].outputs = [*shown, v4.new_output("display_data", {"text/markdown": NOTE})]


def _is_other(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return set(data) <= {"text/plain", WIDGET_VIEW} and bool(
        STORED_AS.match(data.get("text/plain", ""))
    )


def _opening(model_id: str, models: dict[str, Any]) -> Iterator[NotebookNode]:
    """A line for each control of a widget, and the outputs that it holds, in their order."""
    state = models.get(model_id, {}).get("state", {})
    if state.get("description") and (readings := _readings(state)):
        yield v4.new_output("stream", text=f"{state['description']} = {', '.join(readings)}")
    yield from map(from_dict, state.get("outputs", []))
    for child in state.get("children", []):
        yield from _opening(child.removeprefix("IPY_MODEL_"), models)


def _readings(state: dict[str, Any]) -> list[str]:
    """What a control shows. A range or a multiple choice has several values."""
    labels = state.get("_options_labels")
    held = state.get("index" if labels else "value")
    values = held if isinstance(held, list | tuple) else [] if held is None else [held]
    if labels:
        return [labels[index] for index in values]
    return [f"{value:.10g}" if isinstance(value, float) else str(value) for value in values]
