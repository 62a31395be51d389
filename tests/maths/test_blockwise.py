"""A vectorised kernel, or a Gram matrix that one has, inside the rules and the fits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist

from lecture_utils import (
    Blockwise,
    Laplacian,
    Linear,
    check,
    datasets,
    fit_logistic,
    fit_ridge,
    fit_svm,
    probe_kernel,
)

X, y = datasets.moons(130)
MINE = Blockwise(lambda X, Z: np.exp(-cdist(X, Z)))


def looked_up(K):
    return Blockwise(lambda i, j: K[i.astype(int), j.astype(int).T])


@pytest.mark.parametrize(
    "rule",
    [
        lambda k: (k + Linear()).normalised(),
        lambda k: (2 * k**2).exp(),
        lambda k: k.on(lambda u: u[0]).scaled(lambda u: u[1]),
    ],
)
def test_the_rules_treat_it_as_one_of_ours(rule):
    assert_allclose(rule(MINE)(X, X[:7]), rule(Laplacian(1))(X, X[:7]), atol=1e-7)


@pytest.mark.parametrize("fit", [fit_ridge, fit_svm, fit_logistic])
def test_a_gram_matrix_is_fitted_by_its_row_numbers(fit):
    rows = np.arange(len(X))
    by_rows = fit(rows[:90], y[:90], looked_up(Laplacian(1)(X)), 2.0)
    by_points = fit(X[:90], y[:90], Laplacian(1), 2.0)
    assert_allclose(by_rows.alpha, by_points.alpha, atol=1e-9)
    assert_allclose(by_rows.predict(rows[90:]), by_points.predict(X[90:]), atol=1e-9)


def test_it_is_never_taken_on_trust():
    with pytest.raises(ValueError, match="PSD|negative eigenvalue"):
        fit_ridge([0, 1], [1, 2], looked_up(np.array([[1, 2], [2, 1]])), 0.1)
    assert "Not" in repr(probe_kernel(Blockwise(cdist), dim=1))
    assert check("cosine_of_difference", Blockwise(lambda X, Z: np.cos(X - Z.T))).status == "wrong"


def test_a_function_of_two_points_is_sent_to_pairwise():
    with pytest.raises(ValueError, match="pass Pairwise"):
        Blockwise(lambda u, v: u @ v)(X[:2])
