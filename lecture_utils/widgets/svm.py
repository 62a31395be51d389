"""Notebook 06: the SVM's boundary beside its dual variables."""

import numpy as np
from matplotlib.axes import Axes

from ..maths import datasets
from ..maths.kernels import Linear
from ..maths.svm import SVMModel, fit_svm
from ..maths.validation import Array
from .controls import chosen_kernel, kernel_controls, log_slider, menu
from .dragging import EditablePoints
from .feature_maps import accuracy
from .live import LiveFigure
from .regions import Regions, svm_on_grid
from .style import GOLD, GREY, INK, LIGHT, Scatter, as_plane, short_number, styled, two_panels

WIDEST_MARGIN = 3


class DualPicture:
    """The plane with its three kinds of point, and each point's α against its margin."""

    def __init__(self, hint: str = "", size: float = 5) -> None:
        self.figure, self.plane, side = two_panels()
        as_plane(self.plane)
        self._regions = Regions(self.plane, margins=True)
        self._in_plane, self._in_side = (self._kinds(ax, size) for ax in (self.plane, side))
        side.plot([-1, 1, 1, WIDEST_MARGIN], [1, 1, 0, 0], color=LIGHT, lw=3)
        side.set(xlim=(-1.15, WIDEST_MARGIN + 0.15), ylim=(-0.08, 1.25), xlabel="margin yᵢ f(xᵢ)")
        side.set_xticks([-1, 0, 1, 2, 3], ["≤ −1", "0", "1", "2", "≥ 3"])
        side.set_yticks([0, 1], ["0", "C/n"])
        side.set_ylabel("αᵢ", rotation=0, labelpad=-10)
        side.text(-0.05, 1.08, "at the bound", ha="center", size=11)
        side.text(0.82, 0.5, "free:\non the margin", ha="right", va="center", size=11)
        side.text(2.15, 0.08, "no influence", ha="center", size=11)
        side.text(WIDEST_MARGIN + 0.15, 1.22, hint, ha="right", va="top", size=10, color=GREY)
        self._halos = [
            ax.plot([], [], "o", ms=17, mfc="none", mec=GOLD, mew=2.5, animated=True, zorder=5)[0]
            for ax in (self.plane, side)
        ]

    @staticmethod
    def _kinds(ax: Axes, size: float) -> list[Scatter]:
        return [
            Scatter(ax, size=size, alpha=0.7, mew=0, animated=True),
            Scatter(ax, size=size + 1, mfc="white", mec=None, mew=1.5, animated=True),
            Scatter(ax, size=size + 3, mec=INK, mew=1.5, animated=True),
        ]

    def show(self, model: SVMModel, y: Array, C: float, held: int | None = None) -> None:
        X, box = model.points, C / len(y)
        self._regions.show(svm_on_grid(model, y))
        margins = (y * model.decision_function(X)).clip(-1, WIDEST_MARGIN)
        places = np.column_stack([margins, model.alpha / box])
        kinds = [model.alpha == 0, model.alpha == box, (model.alpha > 0) & (model.alpha < box)]
        for kind, in_plane, in_side in zip(kinds, self._in_plane, self._in_side, strict=True):
            in_plane.show(X[kind], y[kind])
            in_side.show(places[kind], y[kind])
        for halo, points in zip(self._halos, (X, places), strict=True):
            halo.set_data(*points[[] if held is None else [held]].T)


HINT = "drag a point\nclick: add +1\nShift-click: add −1"


@styled
def svm_explorer() -> LiveFigure:
    """An SVM by kernel, degree, σ, C and data set, with points to drag and add."""
    picture = DualPicture(HINT)
    editable = EditablePoints(picture.plane, *datasets.ring())
    controls = kernel_controls(0.7, narrowest=0.05, widest=5)
    controls |= {"data": menu("data", datasets.PLANAR), "C": log_slider("cost C", 100, 1, 1e4, 0.1)}
    controls["data"].observe(lambda change: editable.load(*datasets.PLANAR[change.new]()), "value")

    def update(kernel: str, degree: int, sigma: float, data: str, C: float) -> str:
        model = fit_svm(editable.points, editable.labels, chosen_kernel(kernel, degree, sigma), C)
        picture.show(model, editable.labels, C, editable.held)
        held_out = accuracy(model, *datasets.PLANAR[data](400, seed=1))
        gap = "< 10⁻¹²" if model.duality_gap < 1e-12 else short_number(model.duality_gap)
        count = len(model.support)
        return f"{count} support vectors     held-out accuracy {held_out:.0%}     duality gap {gap}"

    alt = (
        "An SVM's boundary, margins and support vectors, beside each point's α against its margin."
    )
    return LiveFigure(picture.figure, update, controls, alt, draggable=editable)


@styled
def dual_explorer() -> LiveFigure:
    """A linear SVM on a few points: drag one, and see when the boundary notices."""
    picture = DualPicture(HINT, size=8)
    y = np.resize([1.0, -1.0], 14)
    # Well apart, with a large C: a point that reaches the margin must then push the boundary.
    X = y[:, None] * [1.1, 0.95] + np.random.default_rng(5).uniform(-0.75, 0.75, (14, 2))
    editable = EditablePoints(picture.plane, X, y)

    def update(C: float) -> str:
        model = fit_svm(editable.points, editable.labels, Linear(), C)
        picture.show(model, editable.labels, C, editable.held)
        w = (model.alpha * editable.labels) @ editable.points
        held = (
            ""
            if editable.held is None
            else f"     your point has α = {model.alpha[editable.held]:.3f}"
        )
        return f"w = ({w[0]:z.3f}, {w[1]:z.3f})     b = {model.b:z.3f}{held}".replace("-", "−")

    alt = "A linear SVM on fourteen points that can be dragged, beside each point's α."
    controls = {"C": log_slider("cost C", 100, 1, 1000, 0.1)}
    return LiveFigure(picture.figure, update, controls, alt, draggable=editable)
