import math

import numpy as np
import pytest
from numpy.linalg import norm

from lecture_utils import Gaussian, Laplacian, Linear, Pairwise, probe_kernel


def arc_cosine(u, v):
    lengths = norm(u) * norm(v)
    angle = np.arccos(np.clip(u @ v / lengths, -1, 1)) if lengths else 0
    return lengths * (np.sin(angle) + (np.pi - angle) * np.cos(angle))


def fejer(u, v):
    d = norm(u - v)
    return (1 - np.cos(d)) / d**2 if d else 0.5


def overwrites_its_argument(u, v):
    u -= v
    return np.exp(-u @ u)


VALID = {
    "linear": (lambda u, v: u @ v, 3),
    "zero": (lambda u, v: 0, 1),
    "degree 40": (lambda u, v: (u @ v + 1) ** 40, 2),
    "exponential, overflowing": (lambda u, v: np.exp(u @ v), 2),
    "exponential, raising": (lambda u, v: math.exp(u @ v), 1),
    "wide Gaussian": (lambda u, v: np.exp(-(norm(u - v) ** 2) / 1e6), 2),
    "Gaussian, cancelling": (lambda u, v: np.exp(-(u @ u + v @ v - 2 * u @ v)), 3),
    "Gaussian, factored": (lambda u, v: np.exp(-u @ u / 2) * np.exp(u @ v) * np.exp(-v @ v / 2), 1),
    "Gaussian, float32": (lambda u, v: np.exp(-np.float32(norm(u - v) ** 2)), 2),
    "Gaussian, tiny": (lambda u, v: 1e-30 * np.exp(-((u - v) ** 2)), 1),
    "Laplace, cancelling": (lambda u, v: np.exp(-np.sqrt(abs(u @ u + v @ v - 2 * u @ v))), 2),
    "cosine": (lambda u, v: np.cos(50 * (u - v)), 1),
    "triangle on the line": (lambda u, v: max(0, 1 - norm(u - v)), 1),
    "Brownian": (lambda u, v: norm(u) + norm(v) - norm(u - v), 2),
    "conditioned": (lambda u, v: np.exp(-((u - v) ** 2)) - np.exp(-(u**2)) * np.exp(-(v**2)), 1),
    "same cell": (lambda u, v: np.floor(u[0]) == np.floor(v[0]), 1),
    "delta": (lambda u, v: np.array_equal(u, v), 2),
    "arc cosine": (arc_cosine, 2),
    "Fejér": (fejer, 1),
    "overwrites": (overwrites_its_argument, 2),
}
INVALID = {
    "tanh": (lambda u, v: np.tanh(u @ v), 1),
    "tanh, shifted": (lambda u, v: np.tanh(0.01 * u @ v + 1), 5),
    "negative c": (lambda u, v: (u @ v - 1) ** 2, 1),
    "slightly negative c": (lambda u, v: (u @ v - 1e-3) ** 2, 2),
    "power 4": (lambda u, v: np.exp(-(norm(u - v) ** 4)), 1),
    "power 2.01": (lambda u, v: np.exp(-(norm(u - v) ** 2.01)), 1),
    "power 4, wide": (lambda u, v: np.exp(-(norm((u - v) / 3000) ** 4)), 2),
    "power 4, narrow": (lambda u, v: np.exp(-(norm((u - v) * 300) ** 4)), 2),
    "distance": (lambda u, v: norm(u - v), 2),
    "box": (lambda u, v: float(norm(u - v) < 1), 1),
    "Epanechnikov": (lambda u, v: max(0, 1 - norm(u - v) ** 2), 1),
    "triangle in the plane": (lambda u, v: max(0, 1 - norm(u - v)), 2),
    "cosine of distance": (lambda u, v: np.cos(norm(u - v)), 2),
    "absolute inner product": (lambda u, v: abs(u @ v), 2),
    "min, with negatives": (lambda u, v: min(u, v), 1),
    "Gaussian less a little": (lambda u, v: np.exp(-(norm(u - v) ** 2)) - 0.02, 1),
    "max norm": (lambda u, v: np.exp(-np.abs(u - v).max()), 3),
    "tiny": (lambda u, v: 1e-30 * np.tanh(u @ v), 1),
}


@pytest.mark.parametrize("name", VALID)
@pytest.mark.slow
def test_valid_kernels_are_not_accused(name):
    result = probe_kernel(*VALID[name])
    assert not result.refuted, result
    assert result.tries > 100
    assert "not a proof" in repr(result)


@pytest.mark.parametrize("name", INVALID)
@pytest.mark.slow
def test_invalid_kernels_are_refuted_by_a_true_witness(name):
    f, dim = INVALID[name]
    result = probe_kernel(f, dim)
    assert result.refuted
    assert result.points.shape[1] == dim
    K = np.array([[np.squeeze(f(u, v)) for v in result.points] for u in result.points])
    x = result.witness
    assert x @ K @ x < -1e-10 * (np.abs(x) @ np.abs(K) @ np.abs(x))


def test_counterexamples_are_small():
    assert len(probe_kernel(*INVALID["tanh"]).points) == 2
    assert len(probe_kernel(*INVALID["power 4"]).points) == 3


def test_slight_asymmetry_is_caught():
    def f(u, v):
        return np.exp(-(norm(u - 1.001 * v) ** 2))

    result = probe_kernel(f, 2)
    u, v = result.points
    assert result.witness is None
    assert f(u, v) != f(v, u)


def test_domain():
    assert not probe_kernel(lambda u, v: min(u, v), 1, domain=(0, np.inf)).refuted
    assert probe_kernel(lambda u, v: max(u, v), 1, domain=(0, 1)).points.min() >= 0


@pytest.mark.parametrize(
    ("f", "message"),
    [
        (lambda u, v: u[5], "raised IndexError"),
        (lambda u, v: None, "returned None"),
        (lambda u, v: "1", "returned '1'"),
        (lambda u, v: u * v, "returned array"),
        (lambda u, v: 1j, "returned 1j"),
        (lambda u, v: np.sin(norm(u - v)) / norm(u - v), "returned nan"),
        (lambda u, v: u @ np.ones(3), "raised ValueError"),
        (lambda u, v: 1 / norm(u - v), "returned inf"),
    ],
)
def test_a_faulty_function_is_shown_its_input(f, message):
    with pytest.raises((ValueError, TypeError), match=rf"{message}.* at u = \(.*\), v = \("):
        probe_kernel(f, 2)


def chi_squared(u, v):
    return np.sum(2 * u * v / (u + v))


@pytest.mark.parametrize(
    ("f", "domain"),
    [
        (lambda u, v: u @ v / (norm(u) * norm(v)), None),
        (lambda u, v: float(u @ v) / math.hypot(*u) / math.hypot(*v), None),
        (lambda u, v: np.sqrt(u[0]) * np.sqrt(v[0]), None),
        (chi_squared, (0, np.inf)),
        (Pairwise(chi_squared).normalised() + Linear(), (0, np.inf)),
    ],
)
@pytest.mark.slow
def test_points_without_a_value_are_passed_over_and_reported(f, domain):
    result = probe_kernel(f, 2, domain)
    assert not result.refuted and result.tries > 100
    assert "Passed over points" in repr(result) and " at u = (" in repr(result)


def test_a_gap_does_not_hide_a_failure():
    assert probe_kernel(lambda u, v: math.log(1 + u @ v), 1).refuted
    assert probe_kernel(chi_squared, 1).refuted


def test_the_witness_fits_a_blackboard():
    assert repr(probe_kernel(*INVALID["tanh"])).splitlines()[1:] == [
        "points  (1), (2)",
        "K       [[0.762 0.964]",
        "         [0.964 0.999]]",
        "a       (1, -1)",
        "aᵀKa    -0.167",
    ]


def test_kernels_and_functions_of_sets_are_probed():
    assert "built by the rules" in repr(probe_kernel(Gaussian(1) + Laplacian(2) ** 2, 2))
    assert probe_kernel(Linear() / 9 + Pairwise(INVALID["tanh"][0]), 1).refuted
    assert probe_kernel(lambda A, B: np.tanh(A[:, :1] @ B[:, :1].T), 1).refuted
    assert "rules" not in repr(probe_kernel(Pairwise(np.dot), 1))


def test_your_own_points_are_the_only_ones_tried():
    def on_whole_numbers(f):
        return probe_kernel(lambda u, v: f(int(u[0]), int(v[0])), points=range(1, 51))

    assert not on_whole_numbers(math.gcd).refuted
    assert on_whole_numbers(math.lcm).points.tolist() == [[1], [2]]
    only_late = on_whole_numbers(lambda a, b: (a == b) + 2 * ({a, b} == {31, 48}))
    assert only_late.points.tolist() == [[31], [48]]
    overlap = probe_kernel(lambda s, t: bool(set(s) & set(t)), points=["a", "ab", "b", "c"])
    assert overlap.points.tolist() == ["a", "ab", "b"]
    assert overlap.witness @ overlap.gram @ overlap.witness < 0


@pytest.mark.parametrize("where", [{}, {"dim": 1, "points": [1]}, {"dim": ["a", "b"]}])
def test_the_place_to_search_must_be_clear(where):
    with pytest.raises(TypeError, match="points"):
        probe_kernel(Linear(), **where)
