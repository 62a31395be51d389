"""A picture that a user's function draws afresh for each frame, in the user's own style."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib._pylab_helpers import Gcf
from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from ..maths.refusals import bad_value, own_lines
from .engine.cells import LOCK
from .engine.controls import Controls, Values
from .engine.picture import Picture
from .engine.still import STILL_WIDTH, pixels
from .engine.style import HEIGHT_INCHES, WIDTH_INCHES, new_figure, styled
from .engine.whole_figures import Operations, recorded

SIZE = WIDTH_INCHES, 0.91 * HEIGHT_INCHES  # The caption has the rest.
MARGINS = {"left": 0.11, "right": 0.94, "bottom": 0.16, "top": 0.89, "wspace": 0.35, "hspace": 0.6}
USE_THE_AXES = (
    "draw must use the axes that it is given, and not {}: write ax.plot(…), ax.set_title(…) "
    "or ax.figure.colorbar(…). For several axes, give live panels=2."
)


def refuse_pyplot(figure: Figure) -> None:
    sys.modules["matplotlib.pyplot"].close(figure)
    raise bad_value(USE_THE_AXES.format("plt"))


def _is_on_another_figure(returned: Any, ours: Figure) -> bool:
    if isinstance(returned, list | tuple):
        return any(_is_on_another_figure(part, ours) for part in returned)
    # A subfigure's own `figure` is the whole one.
    return isinstance(returned, Artist) and getattr(returned.figure, "figure", ours) is not ours


class Sketch(Picture):
    makes_artists, most_recorded = True, 100

    def __init__(
        self, draw: Callable[..., Any], controls: Controls, panels: tuple[int, int]
    ) -> None:
        super().__init__(styled(new_figure)(), draw, controls, None, None, "")
        self._panels, self._width, self._ticks = panels, STILL_WIDTH, dict[Any, Operations]()
        self._style = dict(dict.items(matplotlib.rcParams))  # type: ignore[arg-type]
        self._style.pop("backend")
        self._style |= {"figure.hooks": [f"{__name__}:refuse_pyplot"], "interactive": False}

    @contextmanager
    def _in_their_style(self) -> Iterator[None]:
        with LOCK, matplotlib.rc_context():
            dict.update(matplotlib.rcParams, self._style)  # They are valid, and checking is slow.
            # With a figure open, `plt` would draw on that one, and never be refused.
            open_figures, Gcf.figs = Gcf.figs, type(Gcf.figs)()
            try:
                yield
            finally:
                Gcf.figs = open_figures

    def draw(self, values: Values) -> str:
        with self._in_their_style():
            self._drawn = Figure(SIZE, dpi=100)
            FigureCanvasAgg(self._drawn)
            margins = None if self._drawn.get_layout_engine() else MARGINS
            caption = self.update(
                self._drawn.subplots(*self._panels, gridspec_kw=margins), **values
            )
            if _is_on_another_figure(caption, self._drawn):
                raise bad_value(USE_THE_AXES.format("a figure of its own"))
            self._drawn.set_size_inches(SIZE)
            self._drawn.set_dpi(100)
            self._set_by_draw: Any = {
                name: value
                for name, value in dict.items(matplotlib.rcParams)
                if name != "backend" and value != self._style.get(name)
            }
        return caption.replace("\n", " ") if isinstance(caption, str) else ""

    def operations(self) -> Operations:
        with self._in_their_style(), matplotlib.rc_context(self._set_by_draw):
            return recorded(self._drawn, self._width, {} if self._set_by_draw else self._ticks)

    def background(self, width: int) -> str:
        self._width = width
        return super().background(width)

    def image(self, values: Values, width: int) -> Image.Image:
        with LOCK:
            whole = self._captioned(self.draw(values), values, width)
            with self._in_their_style(), matplotlib.rc_context(self._set_by_draw):
                theirs = pixels(self._drawn, width, [])
        whole.paste(theirs, (0, whole.height - theirs.height))
        return whole

    def explained(self, error: Exception) -> str:
        return "\n".join([*own_lines(error)[-3:], super().explained(error)])
