"""Notebook 13's widgets, against values worked out by hand or with scikit-learn."""

import numpy as np
import pytest
from matplotlib.patches import Polygon
from numpy.testing import assert_allclose
from scipy.linalg import sqrtm
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, Matern

from lecture_utils import widgets
from tests.widgets.probes import (
    caption_of,
    stroke,
)
from tests.widgets.test_known_values import Seen


def half_widths(widget, count):
    outlines = [a.get_xy()[:, 1] for a in widget._picture.artists if isinstance(a, Polygon)]
    return [(heights[:count] - heights[count : 2 * count][::-1]) / 2 for heights in outlines]


def test_prior_explorer():
    seen, u = Seen("prior_explorer", kernel="Laplacian", sigma=2, seed=3), np.linspace(-2, 2, 161)
    R = sqrtm(np.exp(-abs(u[:, None] - u) / 2))
    for f in (R @ np.random.default_rng(3).standard_normal((161, 3))).T:
        assert seen.has_line(u, f)
    assert_allclose(seen.numbers[2::2], np.exp([-0.25, -0.5]), atol=0.005)


def test_periodic_draws_repeat_and_a_product_with_a_line_makes_them_grow():
    for line in Seen("prior_explorer", kernel="periodic").lines:
        assert_allclose(line[40:, 1], line[:-40, 1], atol=1e-5)
        assert np.ptp(line[:, 1]) > 0.1
    seen = Seen("prior_explorer", kernel="linear × periodic")
    for u, f in (line.T for line in seen.lines):
        assert_allclose(f[40:] * u[:-40], f[:-40] * u[40:], atol=1e-4)
    assert_allclose(half_widths(seen.widget, 161)[0], 2 * abs(u), atol=1e-9)


@pytest.mark.parametrize("name, kernel", [("Gaussian", RBF(1)), ("Laplacian", Matern(1, nu=0.5))])
def test_posterior_explorer(name, kernel):
    seen = Seen("posterior_explorer", kernel=name, sigma=1, noise=0.1)
    (x, y), u = seen.widget._picture.draggable.of().places.T, np.linspace(-3, 3, 241)
    model = GaussianProcessRegressor(kernel, alpha=0.01, optimizer=None).fit(x[:, None], y)
    mean, deviation = model.predict(u[:, None], return_std=True)
    of_f, of_y = 2 * deviation, 2 * np.hypot(deviation, 0.1)
    assert seen.has_line(u, mean)
    assert_allclose(half_widths(seen.widget, 241), [of_y, of_f], atol=1e-6)
    assert_allclose(seen.numbers, [0.5, mean[140], of_f[140], of_y[140]], atol=0.005)


def test_the_band_ignores_y_and_narrows_at_a_new_point():
    widget = widgets.posterior_explorer()
    caption, before = caption_of(widget), half_widths(widget, 241)[1]
    x, y = widget._picture.draggable.of().places[7]
    stroke(widget, [x, y], [x, 2.5])
    assert caption_of(widget) != caption
    assert_allclose(half_widths(widget, 241)[1], before, atol=1e-9)
    stroke(widget, [0.5, -2])
    after = half_widths(widget, 241)[1]
    assert (after <= before + 1e-9).all() and after[140] < 0.5 < before[140]
