"""What people draw with Matplotlib. Each takes a number t from 1 to 3, on which it depends."""

import numpy as np
import pandas as pd
from matplotlib import patheffects
from matplotlib.patches import Circle

x = np.linspace(0.1, 6, 80)
U, V = np.meshgrid(np.linspace(-2, 2, 40), np.linspace(-2, 2, 40))
cloud = np.random.default_rng(0).normal(size=(2, 400))


def lines(ax, t):
    ax.plot(x, t * np.sin(t * x), "-", x, np.cos(x), "--", x[::9], x[::9] / 6, "s:")
    ax.set(title=f"t = {t}", xlabel="time", ylabel=rf"$\sqrt{{x^{t}}}$")
    ax.legend(["one", "two", "three"])


def same_limits_other_ticks(ax, t):
    ax.plot([0, 1], [0, 1])
    ax.xaxis.set_major_formatter(lambda value, _: f"{t * value:.1f}")
    ax.tick_params("y", colors="red" if t == 2 else "black")
    ax.grid(t == 3, lw=3)


def changed_ticks(ax, t):
    ax.plot([0, 1], [0, 1])
    if t == 2:
        ax.get_xticklabels()[2].set(color="red", size=30)
    ax.set_xlabel("x", size=10 * t)


def scatter(ax, t):
    ax.scatter(*cloud[:, : 130 * t], c=cloud[0, : 130 * t], s=30, alpha=0.6)


def bars(ax, t):
    ax.bar(["a", "b", "c"], [1, t, 2], hatch="//" if t == 2 else None, ec="k")


def histogram(ax, t):
    ax.hist(cloud[0], 6 * t)
    ax.twinx().plot([-3, 3], [0, t], "r", ls=(4 * (t - 1), (8, 8)), lw=4)


def errors_and_band(ax, t):
    ax.errorbar(x[::9], np.sin(x[::9]), 0.2 * t, fmt="o", capsize=5)
    ax.fill_between(x, np.sin(x) - t, np.sin(x) + t, alpha=0.3)
    if t == 3:
        ax.axvspan(-1e12, 1, color="C2", alpha=0.5)
    ax.set_xlim(0, 6)


def contours(ax, t):
    ax.figure.colorbar(ax.contourf(U, V, np.sin(t * U) * V))
    ax.contour(U, V, U**2 + V**2, colors="k")


def image(ax, t):
    ax.plot([0, 39], [0, 39], "r", lw=8, zorder=-1)
    shown = ax.imshow(
        np.sin(t * U) + V, alpha=0.5, interpolation=["none", "nearest", "bicubic"][t - 1]
    )
    if t == 2:
        shown.set_clip_path(Circle((20, 20), 15, transform=ax.transData))


def mesh(ax, t):
    ax.pcolormesh(U, V, np.cos(t * U * V), shading="gouraud" if t == 2 else "auto")


def arrows(ax, t):
    ax.quiver(U[::5, ::5], V[::5, ::5], -t * V[::5, ::5], U[::5, ::5])
    note = ax.annotate(
        "here", (0, 0), (t - 2, 1.5), arrowprops={"arrowstyle": "->"}, bbox={"fc": "y"}
    )
    note.set_path_effects([patheffects.withStroke(linewidth=3, foreground="w")])


def logarithmic(ax, t):
    ax.loglog(x, x**t)


def frame(ax, t):
    days = pd.date_range("2020-01-01", periods=80)
    pd.DataFrame({"a": np.sin(t * x), "b": x / 6}, days).plot(ax=ax)


def polar(ax, t):
    ax.set_axis_off()
    ax.figure.add_subplot(projection="polar").plot(x, 1 + np.sin(t * x))


DRAWINGS = [lines, same_limits_other_ticks, changed_ticks, scatter, bars, histogram]
DRAWINGS += [errors_and_band, contours, image, mesh, arrows, logarithmic, frame, polar]


def any_of_them(ax, drawing, t):
    drawing(ax, t)
