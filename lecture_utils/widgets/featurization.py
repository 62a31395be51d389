"""Notebook 02: type an input and watch its vector."""

import itertools
import re

import ipywidgets as ipw
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..maths.featurizers import kmer_counts
from ..maths.validation import Array
from .live import LiveFigure
from .style import GREEN, new_figure, styled

VOCABULARY = ["the", "a", "dog", "cat", "man", "bites", "sees", "is", "not", "good", "bad", "and"]
TALLEST = 8


def _count_chart(labels: list[str]) -> tuple[Figure, Axes, Line2D]:
    figure = new_figure()
    ax = figure.add_axes((0.08, 0.12, 0.9, 0.76), ylabel="count")
    ax.set(xlim=(-0.6, len(labels) - 0.4), ylim=(0, TALLEST), yticks=range(0, TALLEST + 1, 2))
    ax.set_xticks(range(len(labels)), labels, size=12)
    return figure, ax, ax.plot([], [], color=GREEN, lw=22, solid_capstyle="butt", animated=True)[0]


def _show_counts(bars: Line2D, counts: Array) -> str:
    bars.set_data(np.repeat(range(len(counts)), 3), np.outer(counts, [0, 1, np.nan]).ravel())
    return "φ = (" + ", ".join(f"{count:.0f}" for count in counts) + ")"


@styled
def text_explorer() -> LiveFigure:
    """The word counts of a sentence, over a vocabulary of twelve words."""
    figure, _, bars = _count_chart(VOCABULARY)

    def update(text: str) -> str:
        words = re.findall(r"\w+", text.lower())
        counts = np.array([words.count(word) for word in VOCABULARY], dtype=float)
        return f"{_show_counts(bars, counts)}     unknown words: {len(words) - counts.sum():.0f}"

    controls = {"text": ipw.Text("The dog bites the man and the cat", description="sentence")}
    return LiveFigure(figure, update, controls, "A bar for the count of each word in a sentence.")


@styled
def sequence_explorer() -> LiveFigure:
    """The 2-mer counts of a DNA sequence."""
    figure, _, bars = _count_chart(["".join(pair) for pair in itertools.product("ACGT", repeat=2)])

    def update(sequence: str) -> str:
        return _show_counts(bars, kmer_counts([sequence], 2)[0])

    controls = {"sequence": ipw.Text("GATTACATATAATGCGC", description="DNA")}
    return LiveFigure(figure, update, controls, "A bar for the count of each pair of bases.")
