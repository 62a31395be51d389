"""The one visual language: colours, type and the shape of a figure."""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

import matplotlib.style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font

# From the Okabe–Ito palette. Blue means +1 or positive, and vermilion −1 or negative.
BLUE, VERMILION, GREEN, PURPLE, GOLD = "#0072b2", "#d55e00", "#009e73", "#aa4499", "#e69f00"
INK, GREY, LIGHT = "#1d2330", "#6b7280", "#d5d9e0"
WIDTH_INCHES, HEIGHT_INCHES = 8, 4
CAPTION_HEIGHT, CAPTION_POINTS = 0.955, 12.5

RC: dict[Any, Any] = {
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "font.family": "DejaVu Sans",
    "font.size": 12,
    "axes.titlesize": 12,
    "xtick.labelsize": 11,
    "ytick.labelsize": 11,
    "legend.fontsize": 11,
    "legend.frameon": False,
    "legend.handletextpad": 0.4,
    "legend.handlelength": 1.5,
    "text.color": INK,
    "text.parse_math": False,  # Mathtext is slow and not thread-safe; labels are Unicode.
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "xtick.color": GREY,
    "ytick.color": GREY,
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "lines.linewidth": 2.2,
}
P = ParamSpec("P")
R = TypeVar("R")


def styled(function: Callable[P, R]) -> Callable[P, R]:
    """Make artists in our style, whatever the user's own settings are, and then restore those.

    Settings are global, so this is for a cell's own thread. Answering the page makes no artist.
    """

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        with matplotlib.style.context(["default", RC]):
            return function(*args, **kwargs)

    return wrapper


def drawable(text: str) -> str:
    """A user's text, with □ for each character that our font lacks."""
    font = get_font(findfont(RC["font.family"]))
    return "".join(letter if font.get_char_index(ord(letter)) else "□" for letter in text)


def new_figure(height: float = HEIGHT_INCHES, **options: Any) -> Figure:
    figure = Figure((WIDTH_INCHES, height), dpi=100, **options)
    FigureCanvasAgg(figure)
    return figure
