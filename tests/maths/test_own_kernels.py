"""A user's kernel, on any kind of input, through the rules, the fits and scikit-learn."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.linalg import norm
from numpy.testing import assert_allclose
from sklearn.svm import SVC

from lecture_utils import (
    Gaussian,
    Laplacian,
    Linear,
    Pairwise,
    Polynomial,
    check_psd,
    datasets,
    fit_logistic,
    fit_nystrom_ridge,
    fit_ridge,
    fit_svm,
    kmer_counts,
    ridge_loo,
    samples,
)

MODELS = [fit_svm, fit_logistic, fit_ridge, fit_nystrom_ridge]
DNA, LABELS = samples.dna(24)


def pairs(s):
    return [s[i : i + 2] for i in range(len(s) - 1)]


def spectrum(s, t):
    assert type(s) is type(t) is str
    in_t = pairs(t)
    return sum(in_t.count(word) for word in pairs(s))


def bend(u):
    return np.array([np.sin(u[0]), u[0] * u[1] / 4])


def weight(u):
    return u[0] - 0.5


def normalised(f):
    return lambda u, v: f(u, v) / math.sqrt(f(u, u) * f(v, v)) if f(u, u) * f(v, v) else 0


# Each kernel is drawn together with its formula for two points.
simple = st.sampled_from(
    [
        (Linear(), lambda u, v: u @ v),
        (Polynomial(2, 0.5), lambda u, v: (u @ v + 0.5) ** 2),
        (Gaussian(0.7), lambda u, v: math.exp(-(norm(u - v) ** 2) / 0.98)),
        (Laplacian(2), lambda u, v: math.exp(-norm(u - v) / 2)),
        (Pairwise(lambda u, v: np.cos(u[0] - v[0])), lambda u, v: np.cos(u[0] - v[0])),
    ]
)
RULES = {
    "sum": lambda k, f, k2, f2: (k + k2, lambda u, v: f(u, v) + f2(u, v)),
    "product": lambda k, f, k2, f2: (k * k2, lambda u, v: f(u, v) * f2(u, v)),
    "numbers": lambda k, f, *_: (1 + 3 * k / 4, lambda u, v: 1 + 0.75 * f(u, v)),
    "power": lambda k, f, *_: (k**3, lambda u, v: f(u, v) ** 3),
    "exp": lambda k, f, *_: (k.normalised().exp(), lambda u, v: math.exp(normalised(f)(u, v))),
    "on": lambda k, f, *_: (k.on(bend), lambda u, v: f(bend(u), bend(v))),
    "scaled": lambda k, f, *_: (k.scaled(weight), lambda u, v: weight(u) * f(u, v) * weight(v)),
    "normalised": lambda k, f, *_: (k.normalised(), normalised(f)),
}
built = st.builds(lambda r, a, b: RULES[r](*a, *b), st.sampled_from(list(RULES)), simple, simple)


@pytest.mark.parametrize("rule", RULES)
@given(st.integers(0, 10**6), simple | built, simple | built)
def test_each_rule_follows_its_formula_and_keeps_psd(rule, seed, first, second):
    kernel, formula = RULES[rule](*first, *second)
    X, Z = np.split(np.random.default_rng(seed).uniform(-1, 1, (8, 2)), [5])
    X[0] = 0
    assert_allclose(kernel(X, Z), [[formula(u, v) for v in Z] for u in X], rtol=1e-9, atol=1e-12)
    assert check_psd(kernel(X))
    assert np.linalg.matrix_rank(kernel(X)) <= kernel._dimension(2)


def scores(fit, X, kernel, Z):
    model = fit(X, LABELS, kernel, 0.5)
    return getattr(model, "decision_function", model.predict)(Z)


@pytest.mark.parametrize("fit", MODELS)
@pytest.mark.parametrize(
    "container", [list, tuple, np.array, pd.Series, lambda s: pd.DataFrame({"dna": s})]
)
def test_a_string_kernel_fits_as_its_explicit_features_do(fit, container):
    fresh = samples.dna(5, seed=1)[0]
    expected = scores(fit, kmer_counts(DNA, 2), Linear(), kmer_counts(fresh, 2))
    kernel = Linear().on(lambda s: kmer_counts(s, 2))
    assert_allclose(scores(fit, container(DNA), kernel, container(fresh)), expected, atol=1e-5)


@pytest.mark.parametrize("fit", MODELS)
def test_pairwise_on_strings_and_one_bare_string(fit):
    expected = scores(fit, kmer_counts(DNA, 2), Linear(), kmer_counts("ACGTT", 2))
    assert_allclose(scores(fit, DNA, Pairwise(spectrum), "ACGTT"), expected, atol=1e-5)


def test_leave_one_out_and_scikit_learn_take_strings():
    counts, kernel = kmer_counts(DNA, 2), Pairwise(spectrum)
    assert_allclose(ridge_loo(DNA, LABELS, kernel, [1]), ridge_loo(counts, LABELS, Linear(), [1]))
    ours = SVC(kernel=kernel).fit(DNA, LABELS).decision_function(DNA[:3])
    assert_allclose(ours, SVC(kernel="linear").fit(counts, LABELS).decision_function(counts[:3]))


@pytest.mark.parametrize(
    "items",
    [
        [{1, 2}, {2}, set()],
        [["a", "b"], ["b", "c"], ["c", "d"]],
        [("a", 1), ("b", 2), ("a", 2)],
        [{"a": 1}, {"b": 2}, {}],
        ["01", "10", "nan"],
        [np.eye(2), np.ones((2, 2)), np.eye(3)],
    ],
)
def test_items_arrive_unchanged(items):
    seen = []
    Pairwise(lambda u, v: seen.append(u) or 0)(items, items[:1])
    assert [(type(item), repr(item)) for item in seen] == [(type(x), repr(x)) for x in items]


@pytest.mark.parametrize(
    "points", [[1, 2], range(1, 3), [[1], [2]], pd.Series([1, 2]), [[1], [2, 3]], [(1, 0), (2, 0)]]
)
def test_numbers_arrive_as_arrays_of_floats(points):
    kernel = Pairwise(lambda u, v: (u.ndim, u.dtype) == (1, float) and u[0] * v[0])
    assert kernel(points).tolist() == [[1, 2], [2, 4]]


def test_a_feature_map_may_mix_numbers_and_arrays():
    kernel = Linear().on(lambda u: [1, 2**0.5 * u, u**2])
    assert_allclose(kernel([1, 2, 3]), Polynomial(2, 1)([1, 2, 3]))


@pytest.mark.parametrize("fit", [*MODELS, ridge_loo])
@pytest.mark.parametrize(
    ("X", "f"),
    [
        (DNA[:2], spectrum),
        (np.eye(2), lambda u, v: u @ v),
        (np.eye(2), lambda u, v: np.exp(-((u - v) ** 2))),
        ([1, 2], lambda u, v: min(u, v)),
        ([1, 2], lambda u, v: np.exp(-norm(u - v))),
    ],
)
def test_a_bare_function_of_two_points_is_sent_to_pairwise(fit, X, f):
    with pytest.raises(ValueError, match="Pairwise"):
        fit(X, [1, -1], f, 1)


@pytest.mark.parametrize(
    ("attempt", "message"),
    [
        (lambda: Gaussian(1) + spectrum, r"Pairwise\(spectrum\)"),
        (lambda: spectrum * Gaussian(1), r"Pairwise\(spectrum\)"),
        (lambda: Gaussian(1) - Linear(), "need not be valid"),
        (lambda: Linear() ** 0.5, "positive integer"),
        (lambda: Linear() ** -1, "at least 0"),
        (lambda: Linear().on(3), "give a function"),
        (lambda: Gaussian(1)(DNA), "X has text"),
        (lambda: Pairwise(spectrum)(["AC", None]), "missing value at row 1"),
        (lambda: Pairwise(spectrum)(pd.Series(["AC", np.nan])), "missing value at row 1"),
        (lambda: Pairwise(np.dot)([[1, 2], [np.nan, 1]]), "NaN.*row 1, column 0"),
        (lambda: Pairwise(lambda u, v: u / v)([1, 0], [0])[0], r"no value at u = \(0\), v = \(0\)"),
        (lambda: Pairwise(lambda s, t: s[2] == t[2])(["abc", "a"]), "IndexError.*v = 'a'"),
        (lambda: Linear().on(lambda s: [1] * len(s))(["a", "bc"]), "1 features.*but 2"),
        (lambda: Linear().exp()([1, 30]), "overflows"),
        (lambda: fit_svm([1, 2], [1, -1], Pairwise(max) + Linear() / 99, 1), "not PSD"),
        (lambda: fit_svm(*datasets.ring(6), Pairwise(np.dot), 1).predict([1, 2]), "1 features"),
    ],
)
def test_mistakes_are_named(attempt, message):
    with pytest.raises((TypeError, ValueError), match=message):
        attempt()
