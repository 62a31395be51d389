"""Notebook 11's widgets, against closed forms, quadrature and scikit-learn."""

import numpy as np
import pytest
from scipy.integrate import quad
from sklearn.kernel_ridge import KernelRidge

from lecture_utils import datasets
from tests.widgets.probes import (
    caption_of,
)
from tests.widgets.test_known_values import Seen

PROFILES = {
    "Gaussian": lambda t: np.exp(-2 * t**2),
    "Laplacian": lambda t: np.exp(-2 * abs(t)),
    "triangle": lambda t: max(0, 1 - 2 * abs(t)),
    "box": lambda t: float(abs(t) <= 0.5),
}


def test_bump_explorer():
    seen, height = Seen("bump_explorer", sigma=1), 2 - 2 * np.exp(-2)
    assert seen.numbers == pytest.approx([4 * height, 8, 4 * np.exp(-0.5)], abs=0.005)
    assert seen.has_line([-1, 0, 1], [height, 0, -height])


@pytest.mark.parametrize(("end", "cost"), [((-1, -2), 0), ((-1, 2), 16)])
def test_bumps_dragged_together_cancel_or_add(end, cost):
    widget = Seen("bump_explorer").widget
    ax = widget._picture.draggable.ax
    start, end = (ax.transData.transform([(1, -2), end]) / ax.figure.bbox.size).tolist()
    widget._picture.draggable.follow({"id": 1, "start": start, "end": end, "shift": False}, {})
    assert f"aᵀKa = {cost:.2f} " in caption_of(widget)


@pytest.mark.parametrize("name", PROFILES)
def test_bochner_explorer(name):
    seen, h = Seen("bochner_explorer", kernel=name, sigma=0.5), np.vectorize(PROFILES[name], "d")
    omega, u = [0, 2, 9], np.array([-1.0, 0, 1])
    q = [quad(lambda t, w=w: h(t) * np.cos(w * t), 0, 12, points=[0.5])[0] for w in omega]
    assert seen.has_line([0, 0.3, 1], h([0, 0.3, 1]))
    assert seen.has_line(omega, np.divide(q, q[0]))
    X, y = datasets.wave(20)
    K = h(X - X.T)
    assert seen.numbers[-1] == pytest.approx(np.linalg.eigvalsh(K)[0], abs=0.005)
    assert ("not valid" in seen.caption) == (name == "box") == (seen.numbers[-1] < 0)
    if name != "box":
        model = KernelRidge(alpha=0.2, kernel="precomputed").fit(K, y)
        assert seen.has_line(u, model.predict(h(u[:, None] - X.T)))
