"""Notebook 02: type an input and watch its vector."""

import itertools
import re

import ipywidgets as ipw
import numpy as np

from ...maths.featurizers import kmer_counts
from ...maths.validation import Array
from ..engine.live import LiveFigure
from ..engine.style import GREEN, VERMILION, drawable, new_figure, styled
from ..parts.plane import short_name

VOCABULARY = ["the", "a", "dog", "cat", "man", "bites", "sees", "is", "not", "good", "bad", "and"]


class _CountChart:
    """A bar for each count, with its number on top. The scale follows the tallest."""

    def __init__(self, labels: list[str]) -> None:
        self.figure = new_figure()
        ax = self.figure.add_axes((0.05, 0.12, 0.93, 0.7), ylabel="count")
        ax.set(xlim=(-0.6, len(labels) - 0.4), ylim=(0, 1.1), yticks=[])
        ax.set_xticks(range(len(labels)), labels, size=12)
        (self._bars,) = ax.plot([], [], color=GREEN, lw=22, solid_capstyle="butt", animated=True)
        self._numbers = [ax.text(i, 0, "", ha="center", animated=True) for i in range(len(labels))]
        self._remark = self.figure.text(0.5, 0.86, "", ha="center", color=VERMILION, animated=True)
        self._labels = labels

    def show(self, counts: Array, what: str, left_out: list[str]) -> str:
        """Draw the counts, name `what` was `left_out` of them, and return the caption."""
        listed = short_name(" ".join(dict.fromkeys(left_out)), 40)
        remark = f"Not counted, {what}: {listed}" if left_out else ""
        self._remark.set(text=drawable(remark), label=remark)
        heights = counts / max(counts.max(), 4)
        places = np.repeat(range(len(counts)), 3)
        self._bars.set_data(places, np.outer(heights, [0, 1, np.nan]).ravel())
        for number, count, height in zip(self._numbers, counts, heights, strict=True):
            number.set(y=height + 0.02, text=f"{count:.0f}")
        for number, label, count in zip(self._numbers, self._labels, counts, strict=True):
            number.set_label(f"{label}: {count:.0f}." if count else "")
        return "φ = (" + ", ".join(f"{count:.0f}" for count in counts) + ")"


@styled
def text_explorer() -> LiveFigure:
    """The word counts of a sentence, over a vocabulary of twelve words."""
    chart = _CountChart(VOCABULARY)

    def update(text: str) -> str:
        words = re.findall(r"\w+", text.lower())
        counts = np.array([words.count(word) for word in VOCABULARY], dtype=float)
        unknown = [word for word in words if word not in VOCABULARY]
        vector = chart.show(counts, "as outside the vocabulary", unknown)
        return f"{vector}     unknown words: {len(unknown)}"

    controls = {"text": ipw.Text("The dog bites the man and the cat", description="sentence")}
    return LiveFigure(
        chart.figure, update, controls, "A bar for the count of each word in a sentence."
    )


@styled
def sequence_explorer() -> LiveFigure:
    """The 2-mer counts of a DNA sequence."""
    chart = _CountChart(["".join(pair) for pair in itertools.product("ACGT", repeat=2)])

    def update(sequence: str) -> str:
        try:
            counts = kmer_counts([sequence], 2)[0]
        except ValueError:  # The box has no lines, so nothing tells where a header ends.
            return chart.show(
                np.zeros(16), "until you delete the header", [short_name(sequence, 20)]
            )
        others = re.findall(r"[^ACGTU\s]", sequence.upper())
        return chart.show(counts, "any pair that holds", others)

    controls = {"sequence": ipw.Text("GATTACATATAATGCGC", description="DNA")}
    return LiveFigure(chart.figure, update, controls, "A bar for the count of each pair of bases.")
