"""The scripts and the style that a page needs. `link.js` joins the modules in the browser."""

import json
import re
from pathlib import Path

FOLDER = Path(__file__).with_name("scripts")


def _read(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")


def _with_imports(name: str) -> dict[str, str]:
    sources = {name: _read(name)}
    for other in re.findall(r'from "\./(.+?)"', sources[name]):
        sources |= _with_imports(other)
    return sources


def _importing(entry: str) -> str:
    """An expression that promises the module."""
    return f"({_read('link.js')})({json.dumps(_with_imports(entry))}, {json.dumps(entry)})"


def widget_module() -> str:
    """It waits for nothing, since anywidget gives up on a module after two seconds."""
    render = "async (widget) => (await linked).default.render(widget)"
    return f"const linked = {_importing('from_kernel.js')};\nexport default {{ render: {render} }};"


def player_script() -> str:
    return f"window.klPlayer = {_importing('from_recording.js')};"


def style() -> str:
    return _read("view.css")
