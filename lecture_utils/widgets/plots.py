"""Still pictures, so that a lesson need not spend lines on axes. Each takes its alt text."""

import textwrap
from collections.abc import Callable
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from ..maths.svm import SVMModel
from ..maths.validation import Array
from .pictures import Still
from .psd import SIGNED
from .regions import U1, U2, Regions
from .style import GOLD, GREEN, GREY, INK, PURPLE, Scatter, as_plane, log_axis, new_figure, styled
from .svm import DualPicture

__all__ = ["boundaries", "curves", "examples", "matrices", "points", "support_vectors"]


@styled
def points(X: Array, y: Array, alt: str, triangle: Array | None = None) -> Still:
    """Labelled points X (n, 2), and optionally a triangle (3, 2) over them."""
    figure = new_figure(3.6, layout="constrained")
    ax = figure.subplots()
    as_plane(ax)
    Scatter(ax).show(X, y)
    if triangle is not None:
        ax.fill(*triangle.T, fc=GOLD + "33", ec=INK, lw=1.5, label="three ring points")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return Still.of(figure, alt)


@styled
def boundaries(X: Array, y: Array, scores: dict[str, Callable[[Array], Array]], alt: str) -> Still:
    """A titled panel for each function that scores points (m, 2), shaded by its sign."""
    figure = new_figure(3.8 if len(scores) < 3 else 3, layout="constrained")
    grid = np.column_stack([U1.ravel(), U2.ravel()])
    for ax, (title, score) in zip(_panels(figure, len(scores)), scores.items(), strict=True):
        as_plane(ax)
        Regions(ax).show(score(grid).reshape(U1.shape))
        Scatter(ax, size=5, animated=True).show(X, y)
        ax.set_title(f"{title}: {np.mean(y * score(X) > 0):.0%}")
    return Still.of(figure, alt)


@styled
def support_vectors(model: SVMModel, y: Array, C: float, alt: str) -> Still:
    """A fitted SVM in the plane with its three kinds of point, for labels y of ±1."""
    picture = DualPicture(size=7)
    picture.show(model, y, C)
    return Still.of(picture.figure, alt)


@styled
def curves(
    x: ArrayLike,
    series: dict[str, ArrayLike],
    xlabel: str,
    ylabel: str,
    alt: str,
    log: str = "",
    data: tuple[Array, Array] | None = None,
) -> Still:
    """Named curves over x, where a single number is a level line, and `data` as dots.

    `log` names the logarithmic axes: "x", "y" or "xy".
    """
    figure = new_figure(3.6, layout="constrained")
    ax = figure.subplots()
    looks = cycle([(PURPLE, "o", "-"), (GOLD, "s", "--"), (GREEN, "D", "-."), (INK, "v", ":")])
    if data is not None:
        ax.plot(*data, "o", color=GREEN, mec="white", ms=7.5, zorder=3, label="data")
    for name, values in series.items():
        if np.ndim(values) == 0:
            ax.axhline(np.asarray(values).item(), color=GREY, ls="--", lw=1.5, label=name)
        else:
            colour, marker, dashes = next(looks)
            few = np.size(values) < 20
            ax.plot(x, values, marker + "-" if few else dashes, color=colour, label=name)
    for which in log:
        log_axis(ax, which)
    if "x" in log and np.size(x) < 10:
        ax.set_xticks(x)
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return Still.of(figure, alt)


@styled
def matrices(named: dict[str, Array], alt: str) -> Still:
    """Titled heat maps: blue is positive and vermilion negative, each on its own scale."""
    figure = new_figure(3.4 if len(named) < 3 else 2.8, layout="constrained")
    for ax, (title, M) in zip(_panels(figure, len(named)), named.items(), strict=True):
        reach = np.abs(M).max()
        ax.imshow(M, cmap=SIGNED, vmin=-reach, vmax=reach, interpolation="nearest")
        ax.set(title=title, xticks=[], yticks=[])
        ax.spines[:].set_visible(True)
    return Still.of(figure, alt)


@styled
def examples(inputs: dict[str, Any], features: ArrayLike, xlabel: str, alt: str) -> Still:
    """A row for each named input (text, samples or an image), beside its row of `features`."""
    rows = np.asarray(features)
    figure = new_figure(1.35 * len(inputs) + 0.6, layout="constrained")
    axes = figure.subplots(len(inputs), 2, width_ratios=[2, 3], squeeze=False)
    for (left, right), (name, value), row in zip(axes, inputs.items(), rows, strict=True):
        left.set_axis_off()
        left.set_title(name, weight="bold", size=11)
        if isinstance(value, str):
            lines = textwrap.wrap(value, 34)
            shown = "\n".join(lines[:4]) + "…" * (len(lines) > 4)
            left.text(0.5, 0.5, shown, ha="center", va="center", family="DejaVu Sans Mono", size=10)
        elif np.ndim(value) == 1:
            left.plot(value, color=GREY, lw=0.4)
        else:
            left.imshow(value, cmap="gray_r", interpolation="nearest")
        floor = min(0, rows.min())
        right.bar(range(len(row)), row - floor, 0.8 if len(row) < 70 else 1, floor, color=GREEN)
        right.set(xlim=(-1, len(row)), ylim=(floor, rows.max() + 0.05 * np.ptp(rows)))
        right.xaxis.set_major_locator(MaxNLocator(8, integer=True))
    axes[0, 1].set_title("φ(input)", weight="bold", size=11)
    axes[-1, 1].set_xlabel(xlabel)
    return Still.of(figure, alt)


def _panels(figure: Any, count: int) -> Any:
    return figure.subplots(1, count, squeeze=False)[0]
