"""What each widget says and draws, against values worked out by hand or with scikit-learn."""

import re
from pathlib import Path

import numpy as np
import pytest
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.text import Text
from numpy.testing import assert_allclose
from sklearn.kernel_ridge import KernelRidge
from sklearn.svm import SVC

from lecture_utils import datasets, widgets
from tests.widgets.probes import (
    FACTORIES,
    caption_of,
)


class Seen:
    """A widget at some values: its caption, and its moving texts, lines and bars."""

    def __init__(self, name, **values):
        self.widget = getattr(widgets, name)()
        for control, value in values.items():
            self.widget.controls[control].value = value
        self.caption, artists = caption_of(self.widget), self.widget._picture.artists
        self.numbers = [
            float(x) for x in re.findall(r"-?\d+\.?\d*", self.caption.replace("−", "-"))
        ]
        self.texts = [a.get_text().strip() for a in artists if isinstance(a, Text)]
        self.lines = [a.get_xydata() for a in artists if isinstance(a, Line2D)]
        self.bars = [a.get_width() for a in artists if isinstance(a, Rectangle)]

    def has_line(self, x, y, atol=1e-6):
        """Whether some line passes through these places."""
        curves = (line for line in self.lines if len(line) and not np.isnan(line).any())
        return any(np.allclose(np.interp(x, *line.T), y, atol=atol) for line in curves)


def svc_accuracies(data, C, **kernel):
    model = SVC(C=C / 200, tol=1e-7, **kernel).fit(*data())
    return model, [model.score(*data()), model.score(*data(400, seed=1))]


def test_spiral_preview():
    seen = Seen("spiral_preview", sigma=2)
    assert_allclose(seen.bars, svc_accuracies(datasets.spiral, 1000, gamma=1 / 8)[1])
    assert seen.texts == [f"{share:.0%}" for share in seen.bars]


def test_line_explorer():
    seen, (X, y) = Seen("line_explorer", angle=270, b=0.5), datasets.ring()
    right = (X[:, 1] < 0.5) == (y > 0)
    assert seen.caption.startswith("w = (0.00, −1.00),  b = 0.50")
    assert_allclose(seen.bars, [right[y > 0].mean(), right[y < 0].mean(), right.mean()])
    assert any(np.array_equal(line, X[~right]) for line in seen.lines)


def test_degree_explorer():
    seen = Seen("degree_explorer", data="off-centre ring", degree=2, terms="degree exactly p")
    options = {"kernel": "poly", "degree": 2, "gamma": 1}
    assert seen.caption.endswith("D = 3 features")
    assert_allclose(seen.bars, svc_accuracies(datasets.off_centre_ring, 1000, **options)[1])
    assert Seen("degree_explorer", data="off-centre ring", degree=2).bars == [1, 1]


def test_lift_explorer():
    seen, (X, y) = Seen("lift_explorer", height=2, tilt=0), datasets.ring()
    share = np.mean((np.sum(X**2, axis=1) > 2) == (y > 0))
    assert seen.caption.endswith(f"= 2.00  classifies {share:.0%} correctly")
    scene = seen.widget._picture.scene
    frames = np.array(next(item for item in scene.fixed if item["kind"] == "dots")["frames"])
    assert_allclose(frames[0], np.pad(X[y > 0], [(0, 0), (0, 1)]), atol=1e-3)
    # φ, however it is turned, has the inner products ⟨u, v⟩².
    assert_allclose(frames[-1] @ frames[-1].T, (X[y > 0] @ X[y > 0].T) ** 2, atol=0.01)
    assert_allclose(np.array(scene.moving[0]["frames"])[..., 2], 2 / np.sqrt(2), atol=1e-3)
    assert "%" not in Seen("lift_explorer", lift=0).caption


def test_text_explorer():
    seen = Seen("text_explorer", text="The " * 34 + "dog " * 8 + "fox")
    assert seen.texts[:4] == ["34", "0", "8", "0"] and seen.caption.endswith("unknown words: 1")
    heights = seen.lines[0][1::3, 1]
    assert (
        heights[0] / heights[2] == 34 / 8
        and heights[0] <= seen.widget._picture.figure.axes[0].get_ylim()[1]
    )


def test_sequence_explorer():
    seen = Seen("sequence_explorer", sequence="aaacGT")
    assert seen.caption == "φ = (2, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0)"


def test_feature_cost_explorer():
    seen = Seen("feature_cost_explorer", d=10, degree=2)
    assert seen.caption.endswith("D = 55") and seen.texts == ["440 bytes", "24.2 kB"]
    assert_allclose(seen.bars, np.log10([440, 24_200]))


def test_feature_map_explorer():
    seen = Seen("feature_map_explorer", d=2, degree=3, c="0")
    assert seen.texts[0].splitlines() == ["u₁³", "√3 u₁²u₂", "√3 u₁u₂²", "u₂³"]
    assert seen.texts[-1].endswith("0  ✓") and "D = 4" in seen.caption


def test_quadratic_form_explorer():
    seen = Seen("quadratic_form_explorer", a=1, b=2, c=1)
    assert seen.caption.startswith("Eigenvalues −1.00 and 3.00:  not PSD")
    assert seen.has_line([0, 45, 135], [1, 3, -1])
    assert Seen("quadratic_form_explorer", a=1, b=-1, c=1).caption.endswith("2.00:  PSD")


def test_gram_explorer():
    seen = Seen("gram_explorer", kernel="polynomial", degree=3)
    assert seen.caption == "n = 56,  D = 10,  eigenvalues above rounding: 10"
    X = 0.6 * datasets.ring(56)[0]
    spectrum = np.linalg.eigvalsh((X @ X.T + 1) ** 3)[::-1]
    assert seen.has_line(range(1, 11), spectrum[:10] / spectrum[0])


def test_series_explorer():
    seen, u = Seen("series_explorer", terms=2, v=1), np.array([-1, 0, 2])
    assert seen.has_line(u, np.exp(-(u**2 + 1) / 2) * (1 + u))
    assert seen.has_line(u, np.exp(-((u - 1) ** 2) / 2))


def test_dual_explorer():
    y = np.resize([1, -1], 14)
    X = y[:, None] * [1.1, 0.95] + np.random.default_rng(5).uniform(-0.75, 0.75, (14, 2))
    model = SVC(kernel="linear", C=5 / 14, tol=1e-9).fit(X, y)
    assert_allclose(
        Seen("dual_explorer", C=5).numbers, [*model.coef_[0], *model.intercept_], atol=1e-3
    )


def test_svm_explorer():
    seen = Seen("svm_explorer", data="moons", sigma=0.5, C=37)
    model, (_, held_out) = svc_accuracies(datasets.moons, 37, gamma=2)
    assert seen.numbers[:2] == [len(model.support_), round(100 * held_out)]


def test_ridge_explorer():
    seen, (X, y) = Seen("ridge_explorer", sigma=0.5, lam=0.01), datasets.wave(20)
    model, (Z, t) = KernelRidge(alpha=0.2, kernel="rbf", gamma=2).fit(X, y), datasets.wave(300, 1)
    errors = [np.mean((model.predict(X) - y) ** 2), np.mean((model.predict(Z) - t) ** 2)]
    assert_allclose(seen.numbers, errors, atol=6e-4)
    assert seen.has_line(X[:, 0], model.predict(X), atol=1e-3)


def test_loo_explorer():
    (X, y), model = datasets.wave(40), KernelRidge(alpha=0.4, kernel="rbf", gamma=2)
    left_out = [
        model.fit(np.delete(X, i, 0), np.delete(y, i)).predict(X[[i]])[0] for i in range(40)
    ]
    seen = Seen("loo_explorer", sigma=0.5, lam=0.01)
    assert seen.numbers[0] == pytest.approx(np.mean((left_out - y) ** 2), abs=6e-4)


def test_span_explorer():
    for off in (0, 1):
        seen = Seen("span_explorer", off=off, along=0)
        assert_allclose(seen.bars, [2.85, 0.45, (1.85**2 + 1.55**2) / 2, 2.25 + off])


def test_penalty_explorer():
    lasso = Seen("penalty_explorer", penalty="‖w‖₁ (Lasso)", lam=1)
    assert lasso.caption.endswith("(0.000, 0.375) lies off the span")
    assert_allclose(lasso.bars, [7 / 16, 51 / 100])
    ridge = Seen("penalty_explorer", lam=1)
    assert ridge.caption.endswith("(0.167, 0.333) lies in the span")
    assert_allclose(ridge.bars, [1 / 6, 1 / 6])


def test_fourier_explorer():
    seen, gaps = Seen("fourier_explorer", frequencies=3, sigma=2, seed=4), np.array([0, 1, 3])
    omega = np.random.default_rng(4).standard_normal(3, np.float32) / 2
    assert seen.has_line(gaps, np.cos(np.outer(gaps, omega)).mean(axis=1), atol=1e-5)
    assert seen.has_line(gaps, np.exp(-(gaps**2) / 8), atol=1e-5)
    assert seen.caption.startswith("m = 3, so D = 6")


def test_every_widget_has_a_known_value_test():
    tests = "".join(
        path.read_text("utf-8") for path in Path(__file__).parent.glob("test_known_*.py")
    )
    assert [name for name in FACTORIES if f"def test_{name}(" not in tests] == []
