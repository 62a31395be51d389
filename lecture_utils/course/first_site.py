"""Recognise the files of a site that the first release built, which left no record of them."""

import hashlib
import html
import re
from pathlib import Path

from . import CourseError
from .files import mathjax_script, read_notebook

ASSET_DIGESTS = {
    "cells.css": "f52374bad732d197d81542def24985fe1baaa7265e4f97cbd3b248c2e7f17693",
    "site.css": "df7c01b481d82c1f6b688b6fb5635170340e54177a0ff7bb3686f192bc7d5c79",
    "maths.js": "73f1c7dd90bc47f99d974e349f83b19c2a9134afa29950fb3134f53d22aa3bb0",
}
NOTICE = '<p class="notice">The pictures here are stills. For the sliders and the exercise checks,'
# The parts of Markdown that a page does not show: addresses, pictures, and a code block's language.
UNSHOWN = re.compile(r"\]\(.*?\)|<img[^>]*>|```\w*")


def files_in(site: Path) -> list[str]:
    pages = {
        path: text
        for path in site.glob("[0-9][0-9]_*.html")
        if path.is_file() and NOTICE in (text := path.read_text("utf-8", errors="replace"))
    }
    names = [path.name for path in pages] + (_assets_in(site) if pages else [])
    index = site / "index.html"
    if index.is_file() and index.read_text("utf-8", errors="replace") in pages.values():
        names.append(index.name)
    downloads = {f"downloads/{path.stem}.ipynb": text for path, text in pages.items()}
    return names + [name for name, text in downloads.items() if _is_on_page(site / name, text)]


def _assets_in(site: Path) -> list[str]:
    """Those that nobody has restyled."""
    mathjax = mathjax_script().with_name("tex-svg.js")
    digests = ASSET_DIGESTS | {mathjax.name: _digest(mathjax)}
    return [
        f"assets/{n}" for n, digest in digests.items() if _digest(site / "assets" / n) == digest
    ]


def _digest(path: Path) -> str:
    """The same for a clone that has Windows' line ends."""
    content = path.read_bytes() if path.is_file() else b""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _is_on_page(path: Path, page: str) -> bool:
    """Whether the page shows all that the notebook holds, so that nobody has worked in it since."""
    try:
        cells = read_notebook(path).cells
    except (CourseError, OSError):
        return False
    # Highlighting cuts code into tags, and Markdown changes all of the prose but its words.
    shown_code = _without_spaces(html.unescape(re.sub(r"<[^>]*>", "", page)))
    shown_words = _words(html.unescape(page))
    return all(
        _without_spaces(cell.source) in shown_code
        if cell.cell_type == "code"
        else _words(UNSHOWN.sub("", cell.source)) <= shown_words
        for cell in cells
    )


def _without_spaces(text: str) -> str:
    return "".join(text.split())


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]{3,}", text))
