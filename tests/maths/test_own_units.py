"""Years, prices and timestamps: every number is right, or refused."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from lecture_utils import (
    Gaussian,
    Linear,
    Pairwise,
    Polynomial,
    check,
    check_psd,
    fit_logistic,
    fit_nystrom_ridge,
    fit_ridge,
    fit_svm,
    probe_kernel,
    psd_factor,
    ridge_loo,
)
from lecture_utils.exercises import ValidOrNot
from tests.maths import sweep

YEARS = np.arange(1990.0, 2021)


@pytest.mark.slow
@pytest.mark.parametrize("first", [0, 40])
def test_no_fit_is_wrong_and_few_are_refused(first):
    outcomes = [outcome for seed in range(first, first + 40) for _, outcome in sweep.fits(seed)]
    assert set(outcomes) <= {"right", "refused", "refused, QR was lucky"}
    assert outcomes.count("right") > 0.6 * len(outcomes)


def test_a_large_mean_of_y_widens_no_tolerance():
    assert "wrong" not in dict(sweep.fits(122)).values()


def test_no_verdict_is_wrong():
    assert {outcome for seed in range(200) for _, outcome in sweep.verdicts(seed)} == {"right"}


@pytest.mark.parametrize(
    "kernel", [Polynomial(3, 1), (1 + Linear()) ** 3, Polynomial(3).on(lambda u: [u, 1])]
)
def test_a_cubic_in_years(kernel):
    y = (YEARS - 2005) ** 2
    model = fit_ridge(YEARS, y, kernel, 1, intercept=True)
    assert_allclose(model.predict([1990, 2005, 2020]), [224.58, 0.006, 225.39], atol=0.006)
    assert_allclose(ridge_loo(YEARS, y, kernel, [1e-6]), 0.10885853, rtol=1e-6)


def test_timestamps_beside_a_small_column():
    y = [10, 30, 15, 25, 12, 28]
    X = np.column_stack([1.7e9 + 86_400 * np.arange(6), y])
    assert_allclose(fit_ridge(X, y, Linear(), 1e-3, intercept=True).predict(X), y, atol=1e-3)


@pytest.mark.parametrize("fit", [fit_ridge, fit_nystrom_ridge])
def test_prices_do_not_drown_a_flag(fit):
    X = np.column_stack([np.linspace(1e5, 3e6, 1000), np.arange(1000) % 2])
    model = fit(X, 10 * X[:, 1], Linear(), 0.1)
    assert_allclose(model.predict(X[500:502]), [0.954, 8.494], atol=1e-3)


def test_alpha_and_b_still_give_the_predictions_at_a_tiny_lam():
    X = np.random.default_rng(0).normal(size=(30, 2))
    model = fit_ridge(X, np.sin(X[:, 0]), k := Polynomial(2, 1), 1e-15, intercept=True)
    assert_allclose(k(X) @ model.alpha + model.b, model.predict(X), atol=1e-9)


def test_a_prediction_that_the_data_do_not_decide_is_refused():
    rng = np.random.default_rng(0)
    prices, y = rng.uniform(1e6, 2e6, 50), rng.normal(size=50)
    model = fit_ridge(np.column_stack([prices, prices]), y, Linear(), 1e-9)
    assert_allclose(model.predict([[1e6, 1e6]]), 1e6 * prices @ y / (prices @ prices), rtol=1e-3)
    with pytest.raises(ValueError, match="prediction is not solved"):
        model.predict([[1e6, 2e6]])


@pytest.mark.parametrize("M", [np.diag([1e14, -1]), [[1e16, 0, 0], [0, 1, 2], [0, 2, 1]]])
def test_a_huge_entry_hides_no_failure(M):
    x = check_psd(M).witness
    assert x @ np.array(M) @ x == pytest.approx(-1)
    with pytest.raises(ValueError, match="not PSD"):
        psd_factor(M)


def test_a_huge_entry_hides_no_asymmetry():
    assert "not symmetric" in check_psd([[1e18, 0, 0], [0, 2, 1], [0, 0, 2]]).reason


@pytest.mark.parametrize("seed", range(20))
def test_what_centring_and_conditioning_leave_of_a_row_is_forgiven(seed):
    x = np.random.default_rng(seed).normal(size=(4, 2))
    x, H = np.vstack([x, x.mean(axis=0)]), np.eye(5) - 1 / 5
    assert check_psd(H @ Linear()(x) @ H)
    K = Gaussian(1)(np.append([0, 2, 4], 4 * np.random.default_rng(seed).random(30) + 2))
    assert check_psd(K - K[:, :3] @ np.linalg.solve(K[:3, :3], K[:3]))


def test_pandas_float32_is_known():
    K = Gaussian(1)(np.linspace(0, 1, 30))
    assert check_psd(pd.DataFrame(K).astype("Float32"))


@pytest.mark.parametrize("fit", [fit_ridge, fit_svm, fit_logistic, fit_nystrom_ridge, ridge_loo])
def test_years_do_not_hide_an_invalid_kernel(fit):
    X = np.column_stack([YEARS, YEARS % 2])
    with pytest.raises(ValueError, match="not valid"):
        fit(X, X[:, 1], Pairwise(lambda u, v: u[0] * v[0] - u[1] * v[1]), 1)


def test_a_float32_kernel_is_not_accused():
    x = np.linspace(0, 1, 30)
    model = fit_ridge(x, x, lambda X, Z: Gaussian(1)(X, Z).astype("f4"), 1e-3)
    assert_allclose(model.predict(x), fit_ridge(x, x, Gaussian(1), 1e-3).predict(x), atol=1e-3)


def test_large_values_do_not_hide_a_small_failure_from_a_certificate():
    exercise = ValidOrNot(f=lambda u, v: 2 ** (u @ v) - 3, points=range(1, 21))
    assert not check(exercise, (np.log(2) * Linear()).exp())
    assert check(exercise, [1]) and check(exercise, [1, 20])
    assert check(ValidOrNot(f=lambda u, v: np.exp(u @ v) - 2, dim=1), [0, 5])


@pytest.mark.parametrize(
    "f",
    [
        lambda u, v: np.cosh(u @ v) - 1,
        lambda u, v: np.cosh(u @ v / 1e4) - 1,
        lambda u, v: 0.3 * (np.exp(u @ v) - 1 - u @ v),
        lambda u, v: 1e20 * np.sin(np.pi * u[0]) * np.sin(np.pi * v[0]),
    ],
)
@pytest.mark.slow
def test_the_probe_does_not_accuse_a_cancellation(f):
    assert not probe_kernel(f, 1).refuted


def test_a_refutation_must_survive_a_nudge():
    assert not check("sine_of_sum", [np.pi]) and check("sine_of_sum", [2])
    box = ValidOrNot(f=lambda u, v: float(abs(u[0] - v[0]) <= 1), dim=1)
    assert check(box, [0, 1, 2]) and check(box, [0.1, 0.9, 1.7])
    assert "last digits" in check(box, [0.1, 1.1, 2.1]).message
