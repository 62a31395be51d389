"""Notebooks 07 and 09: kernel ridge as a sum of bumps, and its leave-one-out map."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.lines import Line2D

from ..maths import datasets
from ..maths.kernels import Gaussian
from ..maths.ridge import fit_ridge, ridge_loo
from .controls import chosen_kernel, kernel_controls, log_slider
from .dragging import Chooser, EditablePoints
from .live import LiveFigure
from .style import BLUE, GREEN, GREY, INK, VERMILION, log_axis, new_figure, styled, two_panels

U = np.linspace(-2.4, 2.4, 321)


def _regression_axes(ax: Axes) -> tuple[Line2D, Line2D]:
    ax.set(xlim=(-2.4, 2.4), ylim=(-2.4, 2.4), xlabel="x", yticks=range(-2, 3))
    ax.set_ylabel("y", rotation=0)
    ax.plot(U, datasets.wave_truth(U), "--", color=GREY, lw=1.3)
    (fit,) = ax.plot([], [], color=INK, lw=2.8, zorder=3, animated=True)
    return fit, ax.plot([], [], "o", color=GREEN, mec="white", ms=7.5, zorder=4, animated=True)[0]


@styled
def ridge_explorer() -> LiveFigure:
    """Kernel ridge by kernel, degree, σ and λ, with points to drag and add."""
    figure = new_figure()
    ax = figure.add_axes((0.07, 0.135, 0.73, 0.76))
    fit, dots = _regression_axes(ax)
    bumps = [
        ax.plot([], [], color=c, lw=0.9, alpha=0.6, animated=True)[0] for c in (BLUE, VERMILION)
    ]
    keys = [
        Line2D([], [], color=c, ls=s)
        for c, s in [(INK, "-"), (BLUE, "-"), (VERMILION, "-"), (GREY, "--")]
    ]
    names = ["the fit: sum\nof the bumps", "bump, αᵢ > 0", "bump, αᵢ < 0", "truth"]
    figure.legend(keys, names, loc="upper left", bbox_to_anchor=(0.8, 0.9))
    figure.text(0.82, 0.16, "drag a point\nclick to add one", size=10, color=GREY)
    X, y = datasets.wave(20)
    editable = EditablePoints(ax, np.column_stack([X, y]), np.ones(len(y)))
    fresh_X, fresh_y = datasets.wave(300, seed=1)

    def update(kernel: str, degree: int, sigma: float, lam: float) -> str:
        x, y = editable.points.T
        k = chosen_kernel(kernel, degree, sigma)
        model = fit_ridge(x, y, k, lam)
        terms = model.alpha[:, None] * k(x, U)
        for line, chosen in zip(bumps, (model.alpha > 0, model.alpha <= 0), strict=True):
            rows = np.column_stack([terms[chosen], np.full(chosen.sum(), np.nan)])
            line.set_data(np.tile([*U, np.nan], chosen.sum()), rows.ravel())
        fit.set_data(U, terms.sum(axis=0))
        dots.set_data(x, y)
        training, held_out = (
            np.mean((model.predict(a) - b) ** 2) for a, b in [(x, y), (fresh_X, fresh_y)]
        )
        return f"Mean squared error:  training {training:.3f},  held-out {held_out:.3f}"

    controls = kernel_controls(0.3, 0.03, 3) | {"lam": log_slider("penalty λ", 0.02, 1e-6, 10, 0.1)}
    alt = "A kernel ridge fit to noisy points, drawn with the bumps whose sum it is."
    return LiveFigure(figure, update, controls, alt, draggable=editable)


@styled
def loo_explorer() -> LiveFigure:
    """The leave-one-out error over σ and λ, beside the fit at the chosen place."""
    figure, chart, side = two_panels(gap=0.13)
    chart.set_position((0.1, 0.135, 0.34, 0.76))
    X, y = datasets.wave(40)
    sigmas, lams = np.geomspace(0.03, 3, 41), np.geomspace(1e-7, 1, 36)
    errors = np.array([ridge_loo(X, y, Gaussian(sigma), lams) for sigma in sigmas]).T
    cells = chart.pcolormesh(sigmas, lams, errors, cmap="cividis_r", norm=LogNorm(errors.min(), 1))
    scale = figure.add_axes((0.448, 0.135, 0.012, 0.76))
    figure.colorbar(cells, scale, ticks=[0.1, 0.3, 1], format="%g").minorticks_off()
    row, column = np.unravel_index(errors.argmin(), errors.shape)
    chart.plot(sigmas[column], lams[row], "*", color=INK, ms=13)
    log_axis(chart, "x")
    log_axis(chart, "y")
    chart.set(xlim=sigmas[[0, -1]], ylim=lams[[0, -1]], xlabel="width σ", ylabel="penalty λ")
    look: dict[str, Any] = {"ms": 14, "mfc": "none", "clip_on": False, "animated": True}
    rings = [
        chart.plot([], [], "o", mec=c, mew=w, **look)[0] for c, w in [(INK, 5), ("white", 2.5)]
    ]
    fit, dots = _regression_axes(side)
    dots.set(data=(X[:, 0], y), markersize=6)

    def update(sigma: float, lam: float) -> str:
        model = fit_ridge(X, y, Gaussian(sigma), lam)
        fit.set_data(U, model.predict(U))
        for ring in rings:
            ring.set_data([sigma], [lam])
        training, loo = (
            np.mean((model.predict(X) - y) ** 2),
            ridge_loo(X, y, Gaussian(sigma), lam)[0],
        )
        return f"Leave-one-out error {loo:.3f}  (★ {errors.min():.3f})     training {training:.3f}"

    controls = {
        "sigma": log_slider("width σ", 0.1, 0.03, 3, 0.05),
        "lam": log_slider("penalty λ", 1e-4, 1e-7, 1, 0.2),
    }

    def choose(sigma: float, lam: float) -> None:
        controls["sigma"].value, controls["lam"].value = sigma, lam

    alt = "A map of leave-one-out error over σ and λ, beside the fit at the chosen place."
    return LiveFigure(figure, update, controls, alt, draggable=Chooser(chart, choose))
