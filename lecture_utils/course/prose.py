"""Markdown and HTML as pages need them: with each of the user's pictures inside."""

import base64
import html
import mimetypes
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote

SOURCE = re.compile(
    r"""(<(?:img|video|audio|source)\b[^>]*?\bsrc\s*=\s*)("[^"]*"|'[^']*'|[^\s>]+)""", re.I
)
mimetypes.add_type("image/webp", ".webp")


def filters(folder: Path) -> dict[str, Callable[..., Any]]:
    """The templates' filters, for notebooks in this folder."""

    def embedded(markup: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
        def inline(match: re.Match[str]) -> str:
            address = html.unescape(match[2].strip("\"'"))
            if address.startswith("data:"):
                return match[0]
            name = unquote(address)
            for kind, content in (
                (attachments or {}).get(name.removeprefix("attachment:"), {}).items()
            ):
                return (
                    f'{match[1]}"data:{html.escape(kind)};base64,{html.escape("".join(content))}"'
                )
            path = folder / name.partition("?")[0]
            kind = mimetypes.guess_type(path.name)[0] or ""
            if not (kind.startswith(("image/", "video/", "audio/")) and path.is_file()):
                return match[0]
            return f'{match[1]}"data:{kind};base64,{base64.b64encode(path.read_bytes()).decode()}"'

        return SOURCE.sub(inline, markup)

    def prose(markdown: str, attachments: dict[str, dict[str, str]] | None = None) -> str:
        from nbconvert.filters import markdown2html_mistune  # Late: it is slow to import.

        # Without its prefix, an attachment passes through Markdown as any other picture does.
        return embedded(
            markdown2html_mistune(re.sub(r"(\]\(<?)attachment:", r"\1", markdown)), attachments
        )

    return {"embedded": embedded, "prose": prose}
