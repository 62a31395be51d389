import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from lecture_utils import (
    Gaussian,
    Linear,
    Pairwise,
    Polynomial,
    check_psd,
    datasets,
    feature_count,
    fit_logistic,
    fit_nystrom_ridge,
    fit_ridge,
    fit_svm,
    kmer_counts,
    polynomial_features,
    psd_factor,
    ridge_loo,
)

REFUSAL = (ValueError, TypeError)
CLASSIFIERS = [fit_svm, fit_logistic]
MODELS = [*CLASSIFIERS, fit_ridge, fit_nystrom_ridge]
FITS = [*MODELS, ridge_loo]
X, Y = datasets.ring(12)


def test_large_offset_small_differences():
    row = Gaussian(1)(1.7e9 + np.arange(4))[0]
    assert_allclose(row, [1, 0.60653066, 0.13533528, 0.01110900], atol=1e-8)


def test_narrow_types_do_not_wrap():
    assert Linear()(np.array([[200, 200]], dtype=np.uint8)) == 80000
    assert Linear()([[True, True]]) == 2
    assert polynomial_features(np.array([[200]], dtype=np.uint8), 2) == 40000


def test_unscaled_columns_are_never_silently_wrong():
    rng = np.random.default_rng(0)
    people = rng.normal([170, 1980], [10, 15], (60, 2))
    tall = people[:, 0] + rng.normal(0, 5, 60) > 170
    with pytest.raises(ValueError, match="not solved.*Scale the columns"):
        fit_svm(people, tall, Polynomial(3, 1), C=10)
    assert fit_svm(people, tall, Linear(), C=10).duality_gap < 1e-6
    unknown = Pairwise(lambda u, v: (u @ v + 1) ** 3)  # It has no features to fall back on.
    for fit in (fit_ridge, ridge_loo, fit_nystrom_ridge, fit_logistic):
        with pytest.raises(ValueError, match="not solved.*Scale the columns"):
            fit(people, tall, unknown, 0.01)


@pytest.mark.parametrize("fit", FITS)
def test_overflow_is_refused(fit):
    with pytest.raises(ValueError, match="overflows.*scale"):
        fit([1000, 1001], [1, -1], Polynomial(200), 1)
    with pytest.raises(ValueError, match="overflows.*scale"):
        polynomial_features([1000, 1001], 200)


@pytest.mark.parametrize("lam", [1e-8, 1e-12, 1e-16, 1e-300])
@pytest.mark.parametrize("fit", [fit_ridge, fit_nystrom_ridge])
def test_repeated_inputs_with_tiny_lam_give_least_squares(fit, lam):
    assert_allclose(fit([1, 1, 2], [0, 2, 2], Linear(), lam).predict([1, 2]), [1, 2], atol=1e-6)
    assert_allclose(fit([1, 1, 2], [0, 2, 5], Gaussian(1), lam).predict([1, 2]), [1, 5], atol=1e-5)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("value", [0, -1, np.nan, np.inf, "1", None, 1j])
def test_bad_penalties_are_refused(fit, value):
    with pytest.raises(REFUSAL, match="lam|C must"):
        fit(X, Y, Linear(), value)


@pytest.mark.parametrize(
    ("build", "name"),
    [
        (lambda: Polynomial(0), "degree"),
        (lambda: Polynomial(2.5), "degree"),
        (lambda: Polynomial(2, -1), "c must"),
        (lambda: Gaussian(0), "sigma"),
        (lambda: -1 * Linear(), "at least 0"),
        (lambda: fit_svm(X, Y, "rbf", 1), "kernel is 'rbf'"),
        (lambda: fit_svm(X, Y, Linear, 1), r"Linear\(\)"),
        (lambda: fit_svm(X, Y, lambda u, v: u @ v, 1), "Pairwise"),
        (lambda: fit_svm(X, Y[1:], Linear(), 1), "X has 12 rows"),
        (lambda: fit_svm(X, Y, Linear(), 1).predict([1, 2]), r"shape \(1, 2\)"),
    ],
)
def test_bad_arguments_are_named(build, name):
    with pytest.raises(REFUSAL, match=name):
        build()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_nearly_singular_psd(dtype):
    K = Gaussian(1)(np.linspace(0, 1, 30)).astype(dtype)
    assert check_psd(K).is_psd
    R = psd_factor(K)
    assert_allclose(R.T @ R, K, atol=100 * np.finfo(dtype).eps)


@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_scale_does_not_hide_a_negative_eigenvalue(scale):
    M = scale * np.array([[1, 2], [2, 1]])
    report = check_psd(M)
    assert not report.is_psd
    assert report.witness @ M @ report.witness < 0
    with pytest.raises(ValueError, match="not PSD"):
        psd_factor(M)


def test_asymmetry_and_misleading_minors():
    report = check_psd([[1, -4], [0, 1]])
    assert (report.is_psd, report.witness) == (False, None)
    assert "symmetric" in report.reason
    assert_allclose(check_psd(np.diag([0, -1])).witness, [0, 1])
    assert check_psd(np.zeros((2, 2))).is_psd


BAD_TABLES = [
    ([[1, 2], [np.nan, 1]], "NaN.*row 1, column 0"),
    ([[1, np.inf], [2, 1]], "inf.*row 0, column 1"),
    ([[1, 2], [2, 1j]], "complex.*row 1, column 1"),
    ([[1, 2], [2, None]], "missing.*row 1, column 1"),
    ([[1, 2], [2, "a"]], "text.*row 1, column 1"),
    ([], "empty"),
    ([[1, 2], [3]], "ragged at row 1"),
    (np.ma.masked_equal([[1, 2], [3, 4]], 3), "row 1, column 0"),
    (pd.DataFrame({"mass": [1, 2], "island": ["a", "b"]}), "text.*'island'"),
    (pd.DataFrame({"a": [1, 2], "mass": pd.array([1, None], "Int64")}), "missing.*row 1.*'mass'"),
    (pd.DataFrame({"a": [1, 2], "day": pd.to_datetime(["2020", "2021"])}), "not a number.*'day'"),
]


@pytest.mark.parametrize(("table", "message"), BAD_TABLES)
def test_bad_entries_are_located(table, message):
    for fit in FITS:
        with pytest.raises(REFUSAL, match=f"^X .*{message}"):
            fit(table, [1, -1], Linear(), 1)
    with pytest.raises(REFUSAL, match=f"^M .*{message}"):
        check_psd(table)


@pytest.mark.parametrize("fit", FITS)
@pytest.mark.parametrize("bad", [np.nan, np.inf, None])
def test_bad_targets_are_located(fit, bad):
    with pytest.raises(REFUSAL, match="^y .*row 2"):
        fit([1, 2, 3], [1, -1, bad], Linear(), 1)


@pytest.mark.parametrize("fit", MODELS)
def test_containers_and_shapes_give_the_same_fit(fit):
    expected = fit(X, Y, Gaussian(1), 0.1).alpha
    for points, targets in [
        (X.tolist(), Y.tolist()),
        (X, Y[:, None]),
        (sparse.csr_matrix(X), Y),
        (pd.DataFrame(X, index=range(50, 62)), pd.Series(Y)),
        (pd.DataFrame(X).convert_dtypes(), pd.DataFrame(Y)),
    ]:
        assert_allclose(fit(points, targets, Gaussian(1), 0.1).alpha, expected)
    assert_allclose(fit(X[:, 0], Y, Linear(), 1).alpha, fit(X[:, :1], Y, Linear(), 1).alpha)


def test_columns_are_matched_by_name_and_inputs_are_copied():
    table = pd.DataFrame(X, columns=["a", "b"])
    model = fit_ridge(table, Y, Gaussian(1), 0.1)
    assert_allclose(model.predict(table[["b", "a"]]), model.predict(X))
    with pytest.raises(ValueError, match=r"lacks the columns \['b'\]"):
        model.predict(table.rename(columns={"b": "c"}))
    assert not np.shares_memory(fit_ridge(X, Y, Linear(), 1).points, X)


@pytest.mark.parametrize("fit", CLASSIFIERS)
@pytest.mark.parametrize("labels", [(0, 1), (False, True), ("cat", "dog")])
def test_other_labels(fit, labels):
    y = [labels[0]] * 2 + [labels[1]] * 2
    for container in (list, pd.Series, pd.Categorical):
        model = fit([0, 1, 3, 4], container(y), Linear(), 1)
        assert model.predict([0, 4]).tolist() == list(labels)
        assert model.decision_function([4]) > 0


@pytest.mark.parametrize("fit", CLASSIFIERS)
def test_wrong_number_of_classes_lists_the_labels(fit):
    with pytest.raises(ValueError, match="holds 1: 'a'"):
        fit([1, 2], ["a", "a"], Linear(), 1)
    with pytest.raises(ValueError, match="holds 3: 1, 2, 5"):
        fit([1, 2, 3], [5, 1, 2], Linear(), 1)
    with pytest.raises(ValueError, match="row 1"):
        fit([1, 2], ["a", np.nan], Linear(), 1)


@pytest.mark.parametrize("fit", FITS)
def test_invalid_kernel_is_refused(fit):
    with pytest.raises(ValueError, match="Gram matrix on X is not PSD"):
        fit([1, 2], [1, -1], lambda A, B: np.tanh(A @ B.T), 1)


def test_too_large_is_refused_before_allocating():
    many, wide = np.zeros((300_000, 1)), np.ones((1, 27))
    signs = np.resize([1, -1], 300_000)
    tracemalloc.start()
    for fit in (fit_ridge, fit_svm, fit_logistic, ridge_loo):
        with pytest.raises(ValueError, match="720 GB.*fit_nystrom_ridge"):
            fit(many, signs, Linear(), 1)
    with pytest.raises(ValueError, match="720 GB.*fit_nystrom_ridge"):
        Gaussian(1)(many)
    with pytest.raises(ValueError, match="2.79 GB.*Polynomial"):
        polynomial_features(wide, 10, c=1)
    with pytest.raises(ValueError, match="smaller k"):
        kmer_counts(["ACGT"], 20)
    with pytest.raises(ValueError, match="centers asks for 50,000.*20 GB"):
        fit_nystrom_ridge(many, signs, Linear(), 1, centers=50_000)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6


def test_a_few_thousand_points_work():
    points, labels = datasets.moons(2000)
    assert fit_svm(points, labels, Gaussian(0.5), 1000).duality_gap < 1e-8


def test_a_streamed_fit_can_be_interrupted_and_started_again():
    points, targets = datasets.sensors(3000)
    calls = []

    def interrupted(A, B):
        calls.append(len(A))
        if len(calls) == 3:
            raise KeyboardInterrupt
        return A @ B.T

    with pytest.raises(KeyboardInterrupt):
        fit_nystrom_ridge(points, targets, lambda A, B: interrupted(A, B) + Gaussian(0.1)(A, B), 1)
    assert max(calls) <= 1000
    model = fit_nystrom_ridge(points, targets, interrupted, 1e-3)
    exact = fit_ridge(points, targets, Linear(), 1e-3)
    assert_allclose(model.predict(points), exact.predict(points), atol=1e-6)


@pytest.mark.parametrize(
    ("start", "step"), [(1e5, 1), (738_000, 1), (20_240_101, 1), (1.7e9, 1), (1.7e9, 86_400)]
)
def test_logistic_regression_ignores_an_offset(start, step):
    x, later = step * np.arange(30), np.arange(30) >= 15
    model = fit_logistic(start + x, later, Linear(), 0.01)
    assert np.array_equal(model.predict(start + x), later)
    expected = fit_logistic(x, later, Linear(), 0.01).decision_function(x)
    assert_allclose(model.decision_function(start + x), expected, rtol=1e-3)


def test_an_offset_that_swamps_another_column_in_the_gram_matrix_changes_nothing():
    table = np.column_stack([1.7e9 + np.arange(30), np.resize([1, -1], 30)])
    near = table - [1.7e9, 0]
    for fit, parameter in [(fit_logistic, 0.01), (fit_svm, 10)]:
        far, wanted = (
            fit(X, table[:, 1], Linear(), parameter).decision_function(X) for X in (table, near)
        )
        assert_allclose(far, wanted, rtol=1e-5)


def spoilt_ones(dtype, entries, value):
    M = np.ones((1000, 1000), dtype)
    M[entries] = value
    return M


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8"])
def test_no_tolerance_hides_a_plain_failure(dtype):
    assert "not symmetric" in check_psd(spoilt_ones(dtype, (3, 7), 0.9)).reason
    for M in (
        -np.eye(1000, dtype=dtype),
        spoilt_ones(dtype, (3, 3), 0.9),
        spoilt_ones(dtype, np.diag_indices(1000), 0.9),
    ):
        x = check_psd(M).witness
        assert x @ M.astype(float) @ x < -0.05


@pytest.mark.parametrize("dtype", ["f2", "f4"])
def test_rounding_to_a_narrow_type_is_forgiven(dtype):
    points = np.random.default_rng(0).normal(size=(400, 3))
    for K in (Linear()(points), Gaussian(3)(points), Linear()(np.tile(points[:4], (100, 1)))):
        assert check_psd(K.astype(dtype)).is_psd


@pytest.mark.parametrize("container", [sparse.csr_matrix, sparse.coo_array, pd.DataFrame, list])
def test_float32_is_known_in_any_container(container):
    assert check_psd(container(Gaussian(1)(np.linspace(0, 1, 30)).astype("f4"))).is_psd


@pytest.mark.parametrize(
    "text",
    [">cat tag\nAAAA", [">cat tag\n", "AAAA\n"], "AAAA\r\n>cat tag", "\ufeff>cat tag", "@cat tag"],
)
def test_a_header_is_not_counted_as_bases(text):
    with pytest.raises(ValueError, match="header '.cat tag'"):
        kmer_counts(text, 3)


def test_absurd_feature_maps_are_refused_before_any_work():
    with pytest.raises(ValueError, match="too long.*Polynomial"):
        polynomial_features([[1.0]], 10**9)
    with pytest.raises(ValueError, match="digits"):
        polynomial_features(np.ones((1, 10**6)), 10**6)
    with pytest.raises(ValueError, match="digits"):
        feature_count(10**6, 10**6)
    assert feature_count(2, 10**9) == 10**9 + 1


def test_a_large_sparse_table_is_made_dense_a_block_at_a_time():
    n, d = 300_000, 1000
    columns = np.arange(n) % 5
    table = sparse.coo_matrix((np.ones(n), (np.arange(n), columns)), (n, d))
    tracemalloc.start()
    predictions = fit_nystrom_ridge(table, columns, Linear(), 1e-9, centers=50).predict(table)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_allclose(predictions, columns, atol=1e-6)
    assert peak < 300e6
    table.data[123_456] = np.nan
    with pytest.raises(ValueError, match="row 123456, column 1"):
        fit_nystrom_ridge(table, columns, Linear(), 1)


@pytest.mark.parametrize("kernel", [Gaussian(0.5), Gaussian(0.01), Linear(), Polynomial(5, 1)])
@pytest.mark.parametrize("C", [0.01, 100, 1e5])
def test_a_large_svm_meets_the_kkt_conditions_with_true_zeros(kernel, C):
    points, labels = datasets.moons(500)
    points[:50] = points[50:100]
    model = fit_svm(points, labels, kernel, C)
    margins = labels * model.decision_function(points)
    assert model.duality_gap < 1e-8 and abs(model.alpha @ labels) < 1e-10 * C
    assert np.all(model.alpha[margins > 1 + 1e-6] == 0)
    assert np.all(model.alpha[margins < 1 - 1e-6] == C / 500)


@pytest.mark.parametrize("degree", [3, 8])
def test_a_large_unscaled_svm_ends_with_advice(degree):
    people = np.random.default_rng(0).normal([170, 1980], [10, 15], (500, 2))
    with pytest.raises(ValueError, match="not solved.*Scale the columns"):
        fit_svm(people, np.resize([1, -1], 500), Polynomial(degree, 1), C=10)


@pytest.mark.parametrize(("kernel", "lam"), [(Gaussian(1), 1e-9), (Gaussian(5), 1e-11)])
def test_nystrom_with_every_point_a_centre_is_exact_at_tiny_lam(kernel, lam):
    points, targets = datasets.sensors(400)
    fresh = datasets.sensors(50, seed=1)[0]
    expected = fit_ridge(points, targets, kernel, lam).predict(fresh)
    assert_allclose(
        fit_nystrom_ridge(points, targets, kernel, lam).predict(fresh), expected, atol=1e-3
    )


@pytest.mark.parametrize("sigma", [0.1, 3, 100])
def test_the_gaussian_keeps_its_digits_in_many_dimensions(sigma):
    points = 1.7e9 + np.random.default_rng(0).integers(0, 2, (6, 12))
    expected = np.exp(-np.sum((points[:4, None] - points) ** 2, axis=2) / (2 * sigma**2))
    assert_allclose(Gaussian(sigma)(points[:4], points), expected, atol=1e-14)


def test_an_svm_whose_path_starts_at_a_dual_value_of_0():
    model = fit_svm([-3, -1, 1, 3], [-1, -1, 1, 1], Linear(), 1)
    assert_allclose(model.decision_function([1]), 0.5)
