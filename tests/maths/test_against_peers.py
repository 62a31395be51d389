import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_diabetes
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sklearn.svm import SVC

from lecture_utils import (
    Gaussian,
    Linear,
    Polynomial,
    datasets,
    fit_logistic,
    fit_nystrom_ridge,
    fit_ridge,
    fit_svm,
    ridge_loo,
)

CELLS, DIAGNOSIS = load_breast_cancer(return_X_y=True)
CELLS = scale(CELLS)
PATIENTS, PROGRESS = load_diabetes(return_X_y=True)


@pytest.mark.parametrize(
    ("kernel", "options"),
    [
        (Linear(), {"kernel": "linear"}),
        (Polynomial(2, 1), {"kernel": "poly", "degree": 2, "coef0": 1, "gamma": 1}),
        (Gaussian(5), {"gamma": 1 / 50}),
    ],
)
def test_svm_on_breast_cancer(kernel, options):
    ours = fit_svm(CELLS, DIAGNOSIS, kernel, C=200)
    theirs = SVC(C=200 / len(CELLS), tol=1e-9, **options).fit(CELLS, DIAGNOSIS)
    expected = theirs.decision_function(CELLS)
    assert_allclose(ours.decision_function(CELLS), expected, atol=1e-4, rtol=1e-4)
    assert set(ours.support) == set(theirs.support_)


def test_ridge_on_diabetes():
    penalty = len(PATIENTS) * 1e-3
    ours = fit_ridge(PATIENTS, PROGRESS, Gaussian(0.3), 1e-3)
    theirs = KernelRidge(alpha=penalty, kernel="rbf", gamma=1 / 0.18).fit(PATIENTS, PROGRESS)
    assert_allclose(ours.predict(PATIENTS), theirs.predict(PATIENTS), rtol=1e-9)
    ours = fit_ridge(PATIENTS + 1, PROGRESS, Linear(), 1e-3, intercept=True)
    theirs = Ridge(alpha=penalty).fit(PATIENTS + 1, PROGRESS)
    assert_allclose(ours.predict(PATIENTS), theirs.predict(PATIENTS), rtol=1e-7)


def test_logistic_on_breast_cancer():
    ours = fit_logistic(CELLS, DIAGNOSIS, Linear(), 0.01)
    theirs, penalty = LogisticRegression(tol=1e-12, max_iter=1000), 2 * len(CELLS) * 0.01
    theirs.set_params(**{"alpha": penalty} if hasattr(theirs, "alpha") else {"C": 1 / penalty})
    expected = theirs.fit(CELLS, DIAGNOSIS).decision_function(CELLS)
    assert_allclose(ours.decision_function(CELLS), expected, atol=1e-4)


def test_kernel_logistic_has_zero_gradient():
    X, y = datasets.moons(80)
    model = fit_logistic(X, y, Gaussian(0.7), 1e-3)
    slopes = -y / (1 + np.exp(y * model.decision_function(X))) / len(y)
    assert_allclose(Gaussian(0.7)(X) @ (slopes + 2e-3 * model.alpha), 0, atol=1e-8)
    assert abs(slopes.sum()) < 1e-8


def test_kernels_survive_grid_search_cloning_and_pickling():
    X, y = datasets.ring(60)
    combined = 2 * Gaussian(1) + Polynomial(2) * Linear()
    search = GridSearchCV(SVC(), {"kernel": [Linear(), combined]}).fit(X, y)
    assert search.best_params_["kernel"] == combined
    assert clone(search.best_estimator_).kernel == combined
    assert list(pickle.loads(pickle.dumps(search)).predict(X)) == list(y)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(3, 1), Gaussian(0.5)])
def test_leave_one_out_equals_refitting(kernel):
    (X, y), n, lams = datasets.wave(15), 15, [1e-6, 1e-2, 3]
    expected = np.zeros(3)
    for column, lam in enumerate(lams):
        for i in range(n):
            model = fit_ridge(np.delete(X, i, 0), np.delete(y, i), kernel, lam * n / (n - 1))
            expected[column] += (model.predict(X[[i]])[0] - y[i]) ** 2 / n
    assert_allclose(ridge_loo(X, y, kernel, lams), expected, rtol=1e-6)


@pytest.mark.parametrize("kernel", [Linear(), Polynomial(4, 1), Gaussian(0.3), Gaussian(20)])
@pytest.mark.parametrize("lam", [1e-9, 1e-2])
def test_nystrom_with_every_point_as_a_centre_is_exact(kernel, lam):
    X, y = datasets.wave(400)
    X, y = np.vstack([X, X]), np.append(y, y)  # Repeats make the centres' Gram matrix singular.
    approximate = fit_nystrom_ridge(X, y, kernel, lam, centers=800).predict(X)
    assert_allclose(approximate, fit_ridge(X, y, kernel, lam).predict(X), atol=1e-4)
