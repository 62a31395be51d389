"""Turn a figure into PNG bytes: once for a still, or again and again by blitting."""

import base64
import struct
import zlib
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from .style import WIDTH_INCHES

SHOWN_WIDTH, STILL_WIDTH = 800, 1400


def encode(figure: Figure, compression: int) -> bytes:
    """A PNG with unfiltered rows: Pillow tries each filter, and takes three times as long."""
    canvas: Any = figure.canvas
    width, height = canvas.get_width_height()
    pixels = Image.frombuffer("RGBA", (width, height), canvas.buffer_rgba())
    # Each row is padded with a zero, which the format reads as "no filter" for the next.
    rows = b"\0" + pixels.tobytes("raw", "RGB", 3 * width + 1)[:-1]
    chunks = [
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 2, 0, 0, 0),  # 8-bit RGB
        b"IDAT" + zlib.compress(rows, compression),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(c) - 4) + c + struct.pack(">I", zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


class Blitter:
    """Draws the artists marked `animated` over a cached picture of all the others."""

    def __init__(self, figure: Figure) -> None:
        self.figure = figure
        animated = figure.findobj(lambda artist: artist.get_animated())
        self._artists = sorted(animated, key=lambda artist: artist.get_zorder())
        self._background = None

    def draw(self, width: int) -> None:
        figure, canvas = self.figure, self.figure.canvas
        if figure.dpi != width / WIDTH_INCHES:
            figure.set_dpi(width / WIDTH_INCHES)
        # Only a change to an artist that is not animated makes a figure stale.
        if figure.stale:
            canvas.draw()
            self._background = canvas.copy_from_bbox(figure.bbox)  # type: ignore[attr-defined]
        else:
            canvas.restore_region(self._background)  # type: ignore[attr-defined]
        for artist in self._artists:
            figure.draw_artist(artist)
        figure.stale = False


class Still:
    """A finished picture with its description, as a cell's output."""

    def __init__(self, png: bytes, alt: str) -> None:
        self.png, self.alt = png, alt

    @classmethod
    def of(cls, figure: Figure, alt: str) -> "Still":
        Blitter(figure).draw(STILL_WIDTH)
        return cls(encode(figure, 6), alt)

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        data = {"image/png": base64.b64encode(self.png).decode(), "text/plain": self.alt}
        return data, {"image/png": {"width": SHOWN_WIDTH, "alt": self.alt}}

    def __repr__(self) -> str:
        return self.alt
