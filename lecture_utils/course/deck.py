"""Assemble slides from the marked cells of the lessons, and serve them live with Voila."""

import copy
import os
import secrets
import webbrowser
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_runtime_dir, secure_write
from nbformat import NotebookNode, v4
from tornado.ioloop import PeriodicCallback
from traitlets.config import Config

from . import CourseError
from .files import TEMPLATES, lessons, mathjax_script, read_notebook, slide_type, tags_of, title_of
from .prose import filters
from .running import WakefulClient, cell_places, execute

SHOWN = ("slide", "subslide", "-", "fragment")


def assemble(notebooks: dict[Path, NotebookNode], whole: bool = False) -> NotebookNode:
    """The lecture, or else the `whole` of these lessons' slides, with the hidden code they need."""
    cells: list[NotebookNode] = []
    for path, notebook in copy.deepcopy(notebooks).items():
        for cell, place in zip(notebook.cells, cell_places(notebook, path), strict=True):
            tags, kind = tags_of(cell), slide_type(cell)
            if whole:
                shown, needed = kind in SHOWN, True
            else:
                shown = "lecture" in tags and kind not in ("skip", "notes")
                needed = "lecture" in tags or "setup" in tags
            if shown or (needed and cell.cell_type == "code"):
                role = "hidden" if not shown else kind if kind in SHOWN else "slide"
                cell.metadata.deck = {"role": role, "place": place, "lesson": title_of(notebook)}
                cell.metadata.deck["may_fail"] = "raises-exception" in tags
                cell.id = f"cell-{len(cells)}"
                cells.append(cell)
    if all(cell.metadata.deck["role"] == "hidden" for cell in cells):
        mark = "a slide type" if whole else 'the tag "lecture"'
        folder = next(iter(notebooks)).parent
        raise CourseError(f"There are no slides: no cell in {folder} has {mark}.")
    kernel = {"name": "python3", "language": "python", "display_name": "Python 3"}
    return v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})


def _chosen(folder: Path, number: str | None) -> list[Path]:
    paths = lessons(folder)
    if number is None:
        return paths
    chosen = [path for path in paths if number.zfill(2) in (path.name[:2], path.stem, path.name)]
    if not chosen:
        numbers = ", ".join(dict.fromkeys(path.name[:2] for path in paths))
        raise CourseError(f"There is no notebook {number} in {folder}. Choose from {numbers}.")
    return chosen[:1]


def _lasting_token() -> str:
    """The same after a restart, so that reloading the open page is all that it takes."""
    path = Path(jupyter_runtime_dir()) / "kernel-lab-slides-token"
    if not (path.is_file() and path.stat().st_size):
        path.parent.mkdir(parents=True, exist_ok=True)
        with secure_write(os.fspath(path)) as file:
            file.write(secrets.token_hex(24))
    return path.read_text(encoding="utf-8")


def present(folder: Path, number: str | None, port: int | None, browser: bool) -> None:
    """Rehearse the deck once, so that a failing cell shows up here, then serve it."""
    from voila.app import Voila  # Late: it is slow to import.

    def current_deck() -> NotebookNode:
        notebooks = {path: read_notebook(path) for path in _chosen(folder, number)}
        return assemble(notebooks, whole=number is not None)

    def on_each_load(request: Any, **_: Any) -> NotebookNode:
        """So a reload shows the latest edits."""
        # Reading it sets the cookie that a closing page needs in order to stop its kernel.
        _cookie = request.xsrf_token
        deck = current_deck()
        for cell in deck.cells:  # Or Voila would stop at a failing cell, and drop the later slides.
            cell.metadata.tags = [*tags_of(cell), "raises-exception"]
        return deck

    class Deck(Voila):
        def launch_browser(self) -> None:
            """Voila calls this once it has its port. Its own would leave out the token."""
            # A kernel that is stopped as soon as it has started may print an error.
            if any(cell.cell_type == "code" and cell.source.strip() for cell in rehearsal.cells):
                print("Checking that every cell runs.", flush=True)
                places = [cell.metadata.deck["place"] for cell in rehearsal.cells]
                execute(rehearsal, folder, places)
            url = f"http://127.0.0.1:{self.port}/?token={self.identity_provider.token}"
            print(f"The slides are at {url}\nPress Ctrl+C here to stop.", flush=True)
            if browser:
                webbrowser.open(url)
            PeriodicCallback(lambda: None, 500).start()  # Windows heeds Ctrl+C only on waking.

        def exit(self, exit_status: int | str | None = 0) -> None:
            """Voila calls this when it has found no port."""
            raise CourseError(
                f"Cannot use port {self.port}: it is in use or barred. Choose another with --port."
            )

    rehearsal, config = current_deck(), Config()
    config.Voila.update(ip="127.0.0.1", token=_lasting_token())
    if port is not None:
        config.Voila.update(port=port, port_retries=0)
    config.Voila.update(open_browser=True, log_level="ERROR", root_dir=str(folder.resolve()))
    config.VoilaConfiguration.update(
        prelaunch_hook=on_each_load,
        file_allowlist=[],  # Voila would serve these without the token.
        show_tracebacks=True,
        strip_sources=False,
        allow_template_override="NO",
    )
    config.TemplateExporter.filters = filters(folder)
    config.MappingKernelManager.update(cull_idle_timeout=1800)  # For a browser that crashed.
    config.KernelManager.client_factory = WakefulClient
    config.KernelSpecManager.kernel_dirs = []
    server = Deck(config=config)
    server.initialize([str(_chosen(folder, number)[0].resolve())])
    server.template_paths = [str(TEMPLATES / "deck"), str(TEMPLATES), *server.template_paths]
    server.static_paths += [str(TEMPLATES / "deck"), str(TEMPLATES), str(mathjax_script().parent)]
    server.start()
