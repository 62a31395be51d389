"""Notebooks 04 and 05: quadratic forms, Gram matrices and their spectra."""

import math

import numpy as np
from matplotlib.colors import LinearSegmentedColormap

from ..maths import datasets
from ..maths.features import feature_count
from ..maths.psd import check_psd, relative_rounding
from .controls import chosen_kernel, kernel_controls, slider, whole_slider
from .live import LiveFigure
from .regions import PALE_BLUE, PALE_VERMILION, U1, U2, Regions
from .style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LIGHT,
    PURPLE,
    VERMILION,
    as_plane,
    log_axis,
    short_number,
    styled,
    two_panels,
)

SIGNED = LinearSegmentedColormap.from_list("signed", [VERMILION, "white", BLUE], N=255)


@styled
def quadratic_form_explorer() -> LiveFigure:
    """The form xᵀMx of a symmetric 2×2 matrix, with its eigenvectors."""
    figure, plane, side = two_panels()
    as_plane(plane, names=("s", "t"))
    regions, angle = Regions(plane), np.linspace(0, np.pi, 181)
    half_circle = np.array([np.cos(angle), np.sin(angle)])
    (levels,) = plane.plot([], [], color=GREY, lw=1, animated=True)
    colours = (GREEN, PURPLE)
    arrows = [
        plane.plot([], [], "-o", color=c, lw=3, markevery=[1], animated=True)[0] for c in colours
    ]
    side.axhspan(0, 4.4, color=PALE_BLUE, lw=0)
    side.axhspan(-4.4, 0, color=PALE_VERMILION, lw=0)
    side.set(xlim=(0, 180), ylim=(-4.4, 4.4), xticks=range(0, 181, 45))
    side.set(xlabel="direction of the unit vector x (°)", ylabel="xᵀMx")
    (curve,) = side.plot([], [], color=INK, animated=True)
    dots = [side.plot([], [], "o", color=c, ms=9, animated=True, clip_on=False)[0] for c in colours]

    def update(a: float, b: float, c: float) -> str:
        M = np.array([[a, b], [b, c]]).round(9)
        regions.show(M[0, 0] * U1**2 + 2 * M[0, 1] * U1 * U2 + M[1, 1] * U2**2 + 1e-9)
        form = np.sum(half_circle * (M @ half_circle), axis=0)
        curve.set_data(np.degrees(angle), form)
        unit = half_circle / np.sqrt(np.where(form > 1e-3, form, np.nan))
        gap = np.full((2, 1), np.nan)
        levels.set_data(*np.hstack([part for r in (1, -1, 2, -2) for part in (r * unit, gap)]))
        eigenvalues, Q = np.linalg.eigh(M)
        for mu, q, arrow, dot in zip(eigenvalues, Q.T, arrows, dots, strict=True):
            direction = np.arctan2(q[1], q[0]) % np.pi
            arrow.set_data([0, np.cos(direction)], [0, np.sin(direction)])
            dot.set_data([np.degrees(direction)], [mu])
        low, high = (f"{mu:z.2f}".replace("-", "−") for mu in eigenvalues)
        verdict = "PSD" if check_psd(M) else "not PSD, as xᵀMx < 0 in the orange directions"
        return f"Eigenvalues {low} and {high}:  {verdict}"

    controls = {
        "a": slider("M₁₁", 1.5, -2, 2, 0.1),
        "b": slider("M₁₂, M₂₁", 0.5, -2, 2, 0.1),
        "c": slider("M₂₂", 1, -2, 2, 0.1),
    }
    alt = "Level curves and eigenvectors of a quadratic form, beside its value in each direction."
    return LiveFigure(figure, update, controls, alt)


def gram_points() -> np.ndarray:
    """The ring's points in order of angle, then the cluster's."""
    X, y = datasets.ring(56)
    return 0.6 * X[np.lexsort([np.arctan2(X[:, 1], X[:, 0]), -y])]


@styled
def gram_explorer() -> LiveFigure:
    """A Gram matrix and its eigenvalues, by kernel, degree and σ."""
    figure, square, side = two_panels(gap=0.15)
    X = gram_points()
    n, noise = len(X), relative_rounding(len(X))
    cells = square.pcolormesh(np.zeros((n, n)), cmap=SIGNED, vmin=-1, vmax=1, animated=True)
    square.set(ylim=(n, 0), xlabel="K, divided by its largest entry")
    square.set_xticks([n / 4, 3 * n / 4], ["ring", "cluster"])
    square.set_yticks([n / 4, 3 * n / 4], ["ring", "cluster"], rotation=90, va="center")
    square.tick_params(length=0)
    square.spines[:].set_visible(True)
    figure.colorbar(cells, figure.add_axes((0.463, 0.135, 0.012, 0.76)), ticks=[-1, 0, 1])
    side.axhspan(1e-18, noise, color=LIGHT, lw=0, alpha=0.6)
    side.text(n, 2e-15, "rounding", color=GREY, ha="right", va="center")
    log_axis(side, "y")
    side.set(xlim=(0, n + 1), ylim=(1e-18, 5), yticks=10.0 ** np.arange(-16, 1, 4))
    side.set(xlabel="index i", ylabel="eigenvalue μᵢ / μ₁")
    (dots,) = side.plot([], [], "o", color=PURPLE, ms=4.5, animated=True)

    def update(kernel: str, degree: int, sigma: float) -> str:
        K = chosen_kernel(kernel, degree, sigma)(X)
        cells.set_array(K / K.max())
        eigenvalues = np.linalg.eigvalsh(K)[::-1]
        dots.set_data(np.arange(1, n + 1), np.maximum(eigenvalues / eigenvalues[0], 3e-18))
        D = {"Gaussian": "∞", "linear": 2, "polynomial": feature_count(2, degree, False)}[kernel]
        rank = np.sum(eigenvalues > noise * eigenvalues[0])
        return f"n = {n},  D = {D},  eigenvalues above rounding: {rank}"

    alt = "A Gram matrix as a heat map, beside its eigenvalues on a log scale."
    return LiveFigure(figure, update, kernel_controls(0.5, 0.01, 100), alt)


@styled
def series_explorer() -> LiveFigure:
    """The Gaussian kernel on the line, from the first few of its infinitely many features."""
    figure, left, right = two_panels()
    u, most = np.linspace(-4, 4, 161), 30

    def features(x: np.ndarray) -> np.ndarray:
        powers = [x**j / math.sqrt(math.factorial(j)) for j in range(most)]
        return np.exp(-(x**2) / 2) * np.array(powers)

    at_u = features(u)
    left.set(
        xlim=(-4, 4), ylim=(-0.75, 1.1), xlabel="u", yticks=[0, 1], ylabel="the features φⱼ(u)"
    )
    (earlier,) = left.plot([], [], color=GREY, lw=0.6, animated=True)
    (newest,) = left.plot([], [], color=PURPLE, animated=True)
    right.set(xlim=(-4, 4), ylim=(-0.3, 1.45), xlabel="u", yticks=[0, 1])
    (exact,) = right.plot([], [], color=LIGHT, lw=6, label="k(u, v)")
    (partial,) = right.plot([], [], color=PURPLE, label="Σ φⱼ(u) φⱼ(v)")
    right.legend(loc="upper center", ncols=2, columnspacing=1, borderaxespad=0)
    exact.set_animated(True)
    partial.set_animated(True)

    def update(terms: int, v: float) -> str:
        shown = np.column_stack([at_u[:terms, ::2], np.full(terms, np.nan)])
        earlier.set_data(np.tile([*u[::2], np.nan], terms), shown.ravel())
        newest.set_data(u, at_u[terms - 1])
        kernel, series = np.exp(-((u - v) ** 2) / 2), features(np.array(v))[:terms] @ at_u[:terms]
        exact.set_data(u, kernel)
        partial.set_data(u, series)
        error = short_number(float(f"{np.abs(kernel - series).max():.2g}"))
        return f"The first {terms} of infinitely many features:  largest error {error}"

    controls = {
        "terms": whole_slider("features", 4, 1, most),
        "v": slider("point v", 1.5, -3, 3, 0.1),
    }
    alt = "The first features of the Gaussian kernel, and how near their inner product comes to it."
    return LiveFigure(figure, update, controls, alt)
