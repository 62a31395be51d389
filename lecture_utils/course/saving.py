"""What a saved notebook keeps of outputs that die with their kernel."""

import base64
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_runtime_dir

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_stills(notebook: dict[str, Any]) -> None:
    """Drop, in place, empty outputs and widget views; a widget's picture and text stay."""
    notebook["metadata"].pop("widgets", None)
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [output for output in cell["outputs"] if output.get("data") != {}]
            for output in cell["outputs"]:
                view = output.get("data", {}).pop(WIDGET_VIEW, None)
                if view and "image/png" in output["data"] and (png := _on_screen(view)):
                    output["data"]["image/png"] = base64.b64encode(png).decode()


def _on_screen(view: dict[str, Any]) -> bytes | None:
    """The picture that a live figure leaves here once it has been moved."""
    name = str(view.get("model_id"))
    path = Path(jupyter_runtime_dir()) / "kernel-lab-stills" / f"{name}.png"
    return path.read_bytes() if name.isalnum() and path.is_file() else None


def pre_save_hook(model: dict[str, Any], **_: Any) -> None:
    """A `ContentsManager.pre_save_hook`: a saved notebook reopens with its pictures."""
    if model.get("type") == "notebook":
        keep_stills(model["content"])
