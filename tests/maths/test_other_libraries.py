"""Objects of pandas, SciPy and scikit-learn give the right numbers, or a clear refusal."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse
from sklearn.decomposition import KernelPCA
from sklearn.gaussian_process.kernels import Matern
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC

from lecture_utils import Gaussian, Laplacian, Linear, Pairwise, datasets, fit_ridge, probe_kernel

X, Y = datasets.moons(30)
TABLE = pd.DataFrame(X, columns=["a", "b"])
DAYS = pd.Series(pd.to_datetime(["2020-01-01", "2020-01-03"]))


def test_columns_are_matched_by_name():
    one, turned = pd.DataFrame({"a": [1], "b": [2]}), TABLE[["b", "a"]]
    assert Linear()(one, one[["b", "a"]]) == 5
    for model in (fit_ridge(TABLE, Y, Linear(), 1), SVC(kernel=Linear()).fit(TABLE, Y)):
        assert_allclose(model.predict(turned), model.predict(TABLE))
    model = fit_ridge([TABLE.iloc[0], turned.iloc[1]], [1, 2], Linear(), 1)
    assert_allclose(model.points, X[:2])
    assert_allclose(model.predict([turned.iloc[5]]), model.predict(X[5:6]))
    for other in (one[["a"]], one.assign(c=3), one.rename(columns={"b": "c"})):
        with pytest.raises(ValueError, match="lacks the columns"):
            Linear()(one, other)


def test_a_kernel_that_edits_its_arguments_changes_no_data():
    def of_sets(A, B):
        A *= 2
        return A @ B.T

    def of_lists(s, t):
        s.pop()
        return len(s) * (len(t) - 1)

    def of_sound(sound):
        sound[0][:] += 1
        return sound[0].sum()

    mine = X.copy()
    model = fit_ridge(mine, Y, of_sets, 1)
    assert_allclose(model.predict(mine), fit_ridge(X, Y, 2 * Linear(), 1).predict(X))
    assert np.array_equal(mine, X)
    words, sounds = [["a", "b"], ["a", "b", "c"]], [(np.zeros(2), 8000), (np.zeros(3), 8000)]
    assert Pairwise(of_lists)(words).tolist() == [[1, 2], [2, 4]] and len(words[0]) == 2
    assert Linear().on(of_sound)(sounds)[0, 1] == 6 and not sounds[0][0].any()


@pytest.mark.parametrize("container", [pd.Series, np.array, list, pd.DataFrame])
def test_dates_and_durations_need_a_function(container):
    spans = DAYS - DAYS[0] + pd.Timedelta(days=1)
    for values in (spans, spans.to_numpy().astype("m8[D]")):
        with pytest.raises(TypeError, match="duration.*divide it by a unit"):
            Linear()(container(values))
        in_days = Linear().on(lambda span: span / np.timedelta64(1, "D"))
        assert in_days(container(values)).tolist() == [[1, 3], [3, 9]]
    assert Linear().on(lambda day: pd.Timestamp(day).day)(container(DAYS))[0].tolist() == [1, 3]
    with pytest.raises(ValueError, match="missing value at row 1"):
        Linear().on(lambda day: 1)(container(DAYS.where([True, False])))


def test_pandas_dates_arrive_as_timestamps():
    assert Linear().on(lambda day: day.day)(DAYS)[1, 1] == 9


@pytest.mark.parametrize("kernel", [Linear(), Pairwise(np.dot)])
def test_a_list_of_masked_rows_keeps_its_mask(kernel):
    with pytest.raises(ValueError, match="missing.*row 1, column 0"):
        kernel(list(np.ma.masked_equal([[1, 2], [3, 4]], 3)))


def test_flat_sparse_arrays_and_numpys_strings():
    flat = np.array([0.0, 2, 3])
    if sparse.coo_array(flat).ndim == 1:  # SciPy has them from 1.13, and NumPy its strings from 2.
        model = fit_ridge(sparse.coo_array(flat), sparse.coo_array(flat), Linear(), 1e-9)
        assert_allclose(model.predict(sparse.coo_array(flat)), flat, atol=1e-6)
    words = np.array(["ab", "abc"], getattr(np.dtypes, "StringDType", np.str_))
    assert Linear().on(len)(words)[0, 1] == 6


def test_scikit_learns_kernels_go_on_the_right():
    assert_allclose((Gaussian(1) + Matern())(X), Gaussian(1)(X) + Matern()(X))
    for rule in (lambda a, b: a + b, lambda a, b: a * b):
        with pytest.raises(ValueError, match="write ours first"):
            rule(Matern(), Gaussian(1))(X)


def test_a_grid_search_takes_a_list_of_kernels():
    search = GridSearchCV(SVC(), {"kernel": [Gaussian(0.5), Linear() * 0]}, cv=2).fit(X, Y)
    assert search.best_params_["kernel"] == Gaussian(0.5)
    assert pd.DataFrame(search.cv_results_)["param_kernel"][0] == Gaussian(0.5)


def test_the_precomputed_recipe():
    k, Z = Gaussian(1), X[:5] + 0.1
    theirs = KernelRidge(kernel="precomputed", alpha=len(X) * 0.01).fit(k(X), Y)
    assert_allclose(theirs.predict(k(Z, X)), fit_ridge(X, Y, k, 0.01).predict(Z))
    components = KernelPCA(2, kernel="precomputed").fit(k(X)).transform(k(Z, X))
    assert_allclose(components, KernelPCA(2, kernel="rbf", gamma=0.5).fit(X).transform(Z))


@pytest.mark.parametrize("offset", [0, 30, 1.7e9])
def test_a_normalised_exponential_is_a_gaussian(offset):
    assert_allclose(Linear().exp().normalised()(offset + X), Gaussian(1)(offset + X))


def test_the_power_0_is_1():
    assert (Linear() ** 0)([0, 2]).tolist() == [[1, 1], [1, 1]]


def test_the_advice_after_a_difference_works():
    with pytest.raises(TypeError) as refusal:
        Gaussian(1) - Linear()
    advised = str(refusal.value).split("`")[1]
    assert probe_kernel(eval(advised, {"k1": Gaussian(1), "k2": Linear()}), dim=2).refuted
    valid = eval(advised, {"k1": Gaussian(1) + Linear(), "k2": Linear()})
    assert_allclose(fit_ridge(X, Y, valid, 1).alpha, fit_ridge(X, Y, Gaussian(1), 1).alpha)


@pytest.mark.parametrize("kernel", [Gaussian(0.01), Laplacian(0.01)])
def test_far_clusters_keep_their_digits_in_many_dimensions(kernel):
    rng = np.random.default_rng(0)
    points = 1e9 * rng.integers(3, size=(300, 1)) + 0.002 * rng.normal(size=(300, 40))
    distances = np.linalg.norm(points[:, None] - points, axis=2) / 0.01
    wanted = np.exp(-(distances**2) / 2 if isinstance(kernel, Gaussian) else -distances)
    assert_allclose(kernel(points), wanted, atol=1e-14)
    assert_allclose(kernel(points[:2], points), wanted[:2], atol=1e-14)
