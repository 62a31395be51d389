"""Markdown and HTML as pages need them: with each of the user's pictures inside."""

import mimetypes
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

Attachments = dict[str, dict[str, str]] | None
mimetypes.add_type("image/webp", ".webp")


def filters(folder: Path) -> dict[str, Callable[..., Any]]:
    """The templates' filters, for notebooks in this folder."""
    from bs4 import BeautifulSoup  # Late: these are slow to import.
    from nbconvert.filters.markdown_mistune import IPythonRenderer, markdown2html_mistune

    def embedded(markup: str, attachments: Attachments = None) -> str:
        page = BeautifulSoup(markup, "html.parser")
        for tag in page.select(":is(img, video, audio, source)[src]:not([src^='data:'])"):
            name = unquote(str(tag["src"])).removeprefix("attachment:").partition("?")[0]
            path = folder / name
            if name in (attachments or {}) or path.is_file():
                renderer = IPythonRenderer(
                    embed_images=True, path=str(path.parent), attachments=attachments
                )
                address = f"attachment:{name}" if name in (attachments or {}) else path.name
                tag["src"] = renderer._embed_image_or_attachment(address)
        return str(page)

    def prose(markdown: str, attachments: Attachments = None) -> str:
        # Without its prefix, an attachment passes through Markdown as any other picture does.
        return embedded(markdown2html_mistune(markdown.replace("](attachment:", "](")), attachments)

    return {"embedded": embedded, "prose": prose}
