"""The lessons with their stored outputs as a static site, and as PDF handouts."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from nbformat import NotebookNode

from . import CourseError
from .files import TEMPLATES, lessons, mathjax_script, read_notebook, title_of

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
OFFLINE = ["--disable-background-networking", "--disable-component-update", "--no-first-run"]


def build_site(
    source: Path, target: Path, solutions: bool = True, paper: bool = False
) -> list[Path]:
    """Write a page for each lesson, with all that it needs beside it; return the pages."""
    from nbconvert import HTMLExporter  # Late: it is slow to import.
    from nbconvert.filters.markdown_mistune import IPythonRenderer

    notebooks = {path: read_notebook(path) for path in lessons(source)}
    if target.resolve() == source.resolve():
        raise CourseError(f"{target} holds the notebooks themselves; name another folder.")
    (target / "assets").mkdir(parents=True, exist_ok=True)
    for asset in [*TEMPLATES.glob("*.css"), *TEMPLATES.glob("*.js"), TEMPLATES / "site/site.css"]:
        shutil.copy(asset, target / "assets")
    shutil.copy(mathjax_script(), target / "assets")

    exporter = HTMLExporter(
        template_file="site/page.html.j2", extra_template_paths=[str(TEMPLATES)]
    )
    # For the whole page. The exporter's own option goes tag by tag, and closes <details> too soon.
    embed_images = IPythonRenderer(escape=False, embed_images=True, path=str(source)).block_html
    contents = [{"stem": path.stem, "title": title_of(nb)} for path, nb in notebooks.items()]
    pages = []
    for index, (path, notebook) in enumerate(notebooks.items()):
        if not solutions:
            notebook.cells = [cell for cell in notebook.cells if not _is_solution(cell)]
        resources = {"contents": contents, "index": index, "paper": paper}
        html, _ = exporter.from_notebook_node(notebook, resources)
        # Paper has nowhere to link to; a page links to the other pages.
        link = "" if paper else r'href="\1.html'
        html = re.sub(r'href="(\d\d_[^"/]*)\.ipynb' + ('[^"]*"' if paper else ""), link, html)
        pages.append(target / f"{path.stem}.html")
        pages[-1].write_text(embed_images(html), encoding="utf-8")
        # A folder of its own, so that a download can never land on someone's working copy.
        (target / "downloads").mkdir(exist_ok=True)
        shutil.copy(path, target / "downloads")
    shutil.copy(pages[0], target / "index.html")
    return pages


def _is_solution(cell: NotebookNode) -> bool:
    return bool({"solution", "answer"} & set(cell.metadata.get("tags", [])))


def build_handouts(source: Path, target: Path, solutions: bool, browser: str | None) -> list[Path]:
    """Print each lesson to a PDF with Chromium, Chrome or Edge; return the files."""
    program = next(filter(None, map(shutil.which, [browser] if browser else BROWSERS)), None)
    if program is None:
        raise CourseError(
            f"Handouts need {browser or 'Chromium, Chrome or Edge'}, which is not on PATH. "
            "Install one, or give its place with --browser."
        )
    target.mkdir(parents=True, exist_ok=True)
    handouts = []
    # Inside the target, since a browser installed as a snap cannot see the system's /tmp.
    with tempfile.TemporaryDirectory(dir=target.resolve()) as scratch:
        for page in build_site(source, Path(scratch), solutions, paper=True):
            _print_to_pdf(program, page)
            handouts.append(target / f"{page.stem}{'_solutions' * solutions}.pdf")
            page.with_suffix(".pdf").replace(handouts[-1])
    return handouts


def _print_to_pdf(program: str, page: Path) -> None:
    pdf = page.with_suffix(".pdf")
    command = [program, "--headless", *OFFLINE, f"--user-data-dir={page.parent / 'profile'}"]
    command += ["--no-pdf-header-footer", "--virtual-time-budget=60000", f"--print-to-pdf={pdf}"]
    if getattr(os, "geteuid", None) and os.geteuid() == 0:
        command.append("--no-sandbox")  # Chromium will not start as root otherwise.
    result = subprocess.run([*command, page.as_uri()], capture_output=True, errors="replace")
    if not pdf.exists():
        raise CourseError(f"{program} did not print {page.stem}:\n{result.stderr[-800:]}")
