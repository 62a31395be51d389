"""The lessons and the lecture as a static site, made from their stored outputs."""

import functools
import json
import re
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4, writes

from . import CourseError
from .deck import assemble
from .files import (
    FORMULAS,
    SHIPPED,
    TEMPLATES,
    lessons,
    mathjax_script,
    read_notebook,
    slide_type,
    tags_of,
    title_of,
)
from .other_widgets import freeze_other_widgets
from .prose import filters
from .publishing import Destination, Files
from .recordings import mark_outputs, record
from .running import for_each


def build_site(
    source: Path, target: Path, solutions: bool = True, paper: bool = False
) -> list[Path]:
    """Write a page for each lesson, with all that it needs beside it; return those pages."""
    notebooks = {path: read_notebook(path) for path in lessons(source)}
    if target.resolve() == source.resolve():
        raise CourseError(f"{target} holds the notebooks themselves; name another folder.")
    destination = Destination(target)
    destination.require_free(["index.html", *(f"downloads/{path.name}" for path in notebooks)])
    for notebook in notebooks.values() if not (paper and solutions) else []:
        _remove_the_instructors_own(notebook)
    assets = [*TEMPLATES.glob("*.*s"), *TEMPLATES.glob("*/*.*s"), mathjax_script()]
    files = {f"assets/{asset.name}": asset.read_bytes() for asset in assets}
    # A folder of its own, so that a download can never land on someone's working copy.
    files |= {f"downloads/{path.name}": writes(nb).encode() for path, nb in notebooks.items()}
    for_each(lambda path: freeze_other_widgets(notebooks[path], path), notebooks)
    pages = {path.stem: notebook for path, notebook in notebooks.items()}
    has_lecture = False
    if not paper:
        files |= _recordings(notebooks)
        for page in (FORMULAS, TEMPLATES / "site/get_the_lab.md"):
            cell = v4.new_markdown_cell(page.read_text(encoding="utf-8"))
            pages[page.stem] = v4.new_notebook(cells=[cell])
        cells = [cell for notebook in notebooks.values() for cell in notebook.cells]
        has_lecture = any("lecture" in tags_of(cell) for cell in cells)

    render = _Renderer(source, paper)
    if has_lecture:
        files["lecture.html"] = render("deck/index.html.j2", assemble(notebooks), static=True)
    contents = [{"stem": stem, "title": title_of(notebook)} for stem, notebook in pages.items()]
    contents += [{"stem": "lecture", "title": "The lecture, as slides"}] * has_lecture
    for here, (stem, notebook) in zip(contents, pages.items(), strict=False):
        if not solutions:
            notebook.cells = [cell for cell in notebook.cells if not _is_solution(cell)]
        is_lesson = f"downloads/{stem}.ipynb" in files
        files[f"{stem}.html"] = render(
            "site/page.html.j2", notebook, contents=contents, here=here, is_lesson=is_lesson
        )
    files["index.html"] = files[f"{contents[0]['stem']}.html"]
    destination.publish(files, prune=True)
    return [target / f"{path.stem}.html" for path in notebooks]


def _remove_the_instructors_own(notebook: NotebookNode) -> None:
    """Take out Notes cells, and put each exercise back to its blank."""
    notebook.cells = [cell for cell in notebook.cells if slide_type(cell) != "notes"]
    for cell in notebook.cells:
        if "exercise" in tags_of(cell) and cell.cell_type == "code":
            is_answered = any(
                o.get("data", {}).get("text/plain", "").startswith(("Right", "Not yet"))
                for o in cell.outputs
            )
            own = cell.source if "..." in cell.source and not is_answered else "# Your answer."
            blank = _blanks().get(_exercise_name(cell), own)
            if blank != cell.source:
                cell.update(source=blank, outputs=[], execution_count=None)


def _exercise_name(cell: NotebookNode) -> str:
    return "".join(re.findall(r"""check\(\s*["'](\w+)""", cell.source)[-1:])


@functools.cache
def _blanks() -> dict[str, str]:
    cells = [cell for path in lessons(SHIPPED) for cell in read_notebook(path).cells]
    return {_exercise_name(cell): cell.source for cell in cells if "exercise" in tags_of(cell)}


def _recordings(notebooks: dict[Path, NotebookNode]) -> Files:
    """A script for each widget, and the one that plays them. Marks their outputs to match."""
    print("Recording the widgets, which takes a minute or two.", flush=True)
    files = {}
    recorded = for_each(lambda path: record(notebooks[path], path), notebooks)
    for (path, notebook), by_cell in zip(notebooks.items(), recorded, strict=True):
        for position, recordings in by_cell.items():
            stem = re.sub(r"\W", "_", path.stem, flags=re.ASCII)
            names = [f"assets/recordings/{stem}_{position}_{i}.js" for i in range(len(recordings))]
            mark_outputs(notebook.cells[position], names)
            for name, recording in zip(names, recordings, strict=True):
                files[name] = f"klRecorded({json.dumps(recording['packed'])});".encode()
                files["assets/live.js"] = recording["script"].encode()
                files["assets/live.css"] = recording["style"].encode()
    return files


class _Renderer:
    def __init__(self, source: Path, paper: bool) -> None:
        self._source, self._paper, self._exporters = source, paper, dict[str, Any]()

    def __call__(self, template: str, notebook: NotebookNode, **resources: Any) -> bytes:
        from nbconvert import HTMLExporter  # Late: it is slow to import.

        if template not in self._exporters:
            self._exporters[template] = HTMLExporter(
                template_file=template,
                extra_template_paths=[str(TEMPLATES)],
                filters=filters(self._source),
            )
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        is_live = any("recording" in output.get("metadata", {}) for output in outputs)
        resources |= {"paper": self._paper, "is_live": is_live}
        html, _ = self._exporters[template].from_notebook_node(notebook, resources)
        # Paper has nowhere to link to; a page links to the other pages.
        link = "" if self._paper else r'href="\1.html'
        html = re.sub(r'href="(\d\d_[^"/]*)\.ipynb' + '[^"]*"' * self._paper, link, html)
        return html.encode()


def _is_solution(cell: NotebookNode) -> bool:
    return bool({"solution", "answer"} & set(tags_of(cell)))
