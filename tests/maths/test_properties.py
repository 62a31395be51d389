import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from lecture_utils import (
    Gaussian,
    Linear,
    Polynomial,
    check_psd,
    feature_count,
    fit_logistic,
    fit_ridge,
    fit_svm,
    polynomial_features,
    psd_factor,
)
from tests.maths.peers import clarabel_svm

generators = st.integers(0, 10**6).map(np.random.default_rng)
simple_kernels = st.one_of(
    st.just(Linear()),
    st.builds(Polynomial, st.integers(1, 4), st.sampled_from([0, 0.5, 1])),
    st.builds(Gaussian, st.floats(0.1, 10)),
)
kernels = st.recursive(
    simple_kernels,
    lambda inner: st.one_of(
        st.builds(lambda a, b: a + b, inner, inner),
        st.builds(lambda a, b: a * b, inner, inner),
        st.builds(lambda a, k: np.float64(a) * k, st.floats(0, 5), inner),
    ),
    max_leaves=4,
)
sizes = st.integers(2, 30)


def labelled(rng, n):
    return rng.uniform(-1, 1, (n, 2)).round(1), np.append([1, -1], rng.choice([1, -1], n - 2))


@pytest.mark.parametrize("d", range(1, 6))
@pytest.mark.parametrize("degree", range(1, 7))
@pytest.mark.parametrize("c", [0, 0.7])
def test_features_give_the_kernel(d, degree, c):
    X = np.random.default_rng(d * degree).normal(size=(7, d))
    features, expected = polynomial_features(X, degree, c), (X @ X.T + c) ** degree
    assert features.shape == (7, feature_count(d, degree, homogeneous=c == 0))
    assert_allclose(features @ features.T, expected, atol=1e-13 * expected.max())
    assert_allclose(Polynomial(degree, c)(X), expected, atol=1e-13 * expected.max())


@given(generators, kernels, sizes)
def test_combined_kernels_have_psd_gram_matrices(rng, kernel, n):
    K = kernel(rng.normal(size=(n, 2)))
    assert check_psd(K).is_psd
    R = psd_factor(K)
    assert_allclose(R.T @ R, K, atol=1e-12 * K.max() + 1e-300)


@given(generators, simple_kernels, simple_kernels)
def test_sums_and_products_are_entrywise(rng, a, b):
    X, Z = rng.normal(size=(4, 2)), rng.normal(size=(3, 2))
    assert_allclose((3 * a * b + sum([a, 1]))(X, Z), 3 * a(X, Z) * b(X, Z) + a(X, Z) + 1)


@given(generators, sizes, st.integers(-30, 30))
def test_every_witness_refutes(rng, n, exponent):
    A = rng.normal(size=(n, n))
    A[0, 0] = -1
    M = (A + A.T) * 10.0**exponent
    report = check_psd(M)
    assert not report.is_psd
    assert report.witness @ M @ report.witness < 0


@given(generators, sizes, st.integers(1, 4), st.floats(1e-4, 10))
def test_primal_and_dual_ridge_agree(rng, n, degree, lam):
    X, Z, y = rng.normal(size=(n, 2)), rng.normal(size=(5, 2)), rng.normal(size=n)
    F = polynomial_features(X, degree, 1)
    w = np.linalg.solve(F.T @ F + n * lam * np.eye(F.shape[1]), F.T @ y)
    dual = fit_ridge(X, y, Polynomial(degree, 1), lam).predict(Z)
    assert_allclose(dual, polynomial_features(Z, degree, 1) @ w, atol=1e-6, rtol=1e-6)


def test_an_alpha_at_the_box_is_exactly_there():
    X, y = labelled(np.random.default_rng(316766), 19)
    assert set(fit_svm(X, y, Linear(), 13 / 128).alpha) == {0, 13 / 128 / 19}


@given(generators, simple_kernels, sizes, st.floats(0.1, 1000))
def test_svm_is_optimal_and_agrees_with_clarabel(rng, kernel, n, C):
    X, y = labelled(rng, n)
    model = fit_svm(X, y, kernel, C)
    alpha, margins = model.alpha, y * model.decision_function(X)
    assert alpha.min() >= 0
    assert alpha.max() <= C / n
    assert abs(alpha @ y) < 1e-9 * C
    assert np.all(margins[alpha < C / n] >= 1 - 1e-5)
    assert np.all(margins[alpha > 0] <= 1 + 1e-5)

    peer = clarabel_svm(X, y, kernel, C)
    assert model.dual_objective == pytest.approx(-peer.obj_val, rel=1e-6, abs=1e-7)


@given(generators, simple_kernels, sizes)
def test_reordering_the_points_changes_no_prediction(rng, kernel, n):
    (X, y), order, Z = labelled(rng, n), rng.permutation(n), rng.uniform(-1, 1, (5, 2))
    for fit, parameter, method in [
        (fit_svm, 10, "decision_function"),
        (fit_logistic, 0.01, "decision_function"),
        (fit_ridge, 0.01, "predict"),
    ]:
        first, second = (fit(X[rows], y[rows], kernel, parameter) for rows in (slice(None), order))
        assert_allclose(getattr(first, method)(Z), getattr(second, method)(Z), atol=1e-4)
