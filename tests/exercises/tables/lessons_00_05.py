"""Answers to the exercises of notebooks 00 to 05, as students would write them."""

import math
from collections import Counter

import numpy as np
import sympy as sp
from numpy.linalg import eigh, norm
from scipy.spatial.distance import cdist

from lecture_utils import Gaussian, Linear, widgets
from lecture_utils.proofs import Proof, diag, hadamard, matrix, scalar, squared_norm, trace, vector
from tests.exercises.tables.proof_forms import Later

u, v = sp.IndexedBase("u"), sp.IndexedBase("v")
i, j, s, t = sp.symbols("i j s t")
a, b, p, q = (scalar(name) for name in "abst")
A, K, Phi = matrix("A", "n", "n"), matrix("K", "n", "n"), matrix(r"\Phi", "n", "D")
x, y, z, f, g = (vector(name, "n") for name in "xuvab")
w, r2, r3, T = vector("w", "D"), sp.sqrt(2), sp.sqrt(3), np.arange(1, 51)
L, TOTIENTS = Linear(), np.array([int(sp.totient(n)) for n in range(1, 51)])
FORM, BOUND = a**2 + 4 * a * b + 5 * b**2, 2 * y.T @ A @ y + 2 * z.T @ A @ z
REST = Phi @ Phi.T - Phi @ w @ w.T @ Phi.T
ff, fg, gg = f.T @ K @ f, f.T @ K @ g, g.T @ K @ g
B, K1, K2 = (matrix(name, "n", "n") for name in ("B", "K_1", "K_2"))
F = diag(vector("f", "n"))


def roots(M):
    return np.sqrt(eigh(M)[0].clip(0))


def vectors(M):
    return eigh(M)[1]


def above(left, middle, right, proof=None):
    return (proof or Proof("")).start(left).equals(middle).at_least(right)


def parallelogram(gap):
    proof = Proof("").psd(A).start((y + z).T @ A @ (y + z))
    return proof.equals(BOUND - gap.T @ A @ gap).at_most(BOUND)


def projected(rest, weights=x):
    proof = Proof("").assume(w.T @ w, 1).start(weights.T @ REST @ weights)
    return proof.equals(squared_norm(rest)).at_least(0)


def concluded(rest, weights=x):
    return projected(rest, weights).hence_psd(REST)


def parabola(least):
    proof = Proof("").psd(K).invertible(gg).start(ff * gg)
    return proof.equals(fg**2 + gg * (least.T @ K @ least)).at_least(fg**2)


def sandwich(outer, inner):
    R = (proof := Proof("").psd(A).psd(B)).factor(outer)
    return proof.start(trace(A @ B)).equals(trace(R @ inner @ R.T)).at_least(0)


def two_factors():
    proof = Proof("").psd(A).psd(B)
    W = proof.factor(A, "R") @ proof.factor(B, "S").T
    return proof.start(trace(A @ B)).equals(trace(W.T @ W)).at_least(0)


def supposing(*grams):
    proof = Proof("")
    for gram in grams:
        proof.psd(gram)
    return proof


def by_definition(gram, form, *given):
    return above(x.T @ gram @ x, form, 0, supposing(*given)).hence_psd(gram)


def quoted(gram, *given):
    return supposing(*given).hence_psd(gram)


def schur(first, second):
    proof = supposing(K1, K2)
    W = proof.factor(first, "R") @ diag(x) @ proof.factor(second, "S").T
    return above(x.T @ hadamard(K1, K2) @ x, trace(W.T @ W), 0, proof).hence_psd(hadamard(K1, K2))


# fmt: off
# For each exercise: right answers, and wrong ones that are not among its known mistakes.
LINE = np.array([-2, -1, 0, 1, 1.5, 2, 3, 4])


def slider(draw, ends=(-2.0, 4.0)):
    return Later(lambda: widgets.live(draw, centre=ends))


def dots(ax, centre):
    ax.scatter(LINE, (LINE - centre) ** 2)
    ax.axhline(1)


ANSWERS = {
    "own_slider": (
        [slider(dots), slider(lambda ax, centre: ax.plot(LINE, (centre - LINE) ** 2, "o"))],
        [dots, slider(dots, (-2, 4)), slider(dots, (0.0, 1.0))]
        + [slider(lambda ax, centre: None), slider(lambda ax, centre: ax.scatter(LINE, LINE**2))],
    ),
    "first_inner_product": ([11, 11.0, np.dot([1, 2], [3, 4])], [11.01, 24, [3, 8]]),
    "ring_features": (
        [lambda X: [[c * c, math.sqrt(2) * c * d, d * d] for c, d in X],
         lambda X: np.c_[X[:, 0] ** 2, 2**0.5 * X[:, 0] * X[:, 1], X[:, 1] ** 2]],
        [lambda X: [[c * c, 2**0.5 * abs(c * d), d * d] for c, d in X],
         lambda X: [[c * c, 2**0.5 * c * d, d * d] for c, d in X[:4]]]),
    "ring_threshold": ([(2, 0, 2, -2), [0.1, 0, 0.1, -0.1]],
                       [[1, 0, 2, -1], [1, 0, 1, 0], [1e-10, 1e-10, 1e-10, -1e-10]]),
    "shifted_circle": ([(-2, -4, 4), np.array([-2.0, -4, 4])], [[-4, -2, 4], [-2, -4, 4.005]]),
    "equal_inputs": (["c", "(C)"], ["d", "none"]),
    "count_words": (
        [lambda text, V: [Counter(text.lower().split())[k] for k in V],
         lambda text, V: np.array([sum(m.lower() == k for m in text.split(" ")) for k in V])],
        [lambda text, V: [text.lower().split().count(k) for k in sorted(V)],
         lambda text, V: [min(2, text.lower().split().count(k)) for k in V]]),
    "unit_length": (
        [lambda F: [row / norm(row) for row in F], lambda F: (F.T / np.sqrt((F**2).sum(1))).T],
        [lambda F: F / F.max(1)[:, None], lambda F: [F[0] / norm(F[0]), F[1] / norm(F[1])]]),
    "louder_sound": (["a", "A."], ["d", 1]),
    "kmer_sizes": ([(4**3, 98), [64.0, 98]], [[98, 64], [64, 99]]),
    "square_of_a_sum": ([sp.Sum(u[i] * v[i], (i, 1, 2)), v[2] * u[2] + v[1] * u[1]],
                        [u[1] * v[1], u[1] * v[2] + u[2] * v[1]]),
    "product_of_sums": ([(v[i] * u[i], v[j] * u[j]), [u[i] * v[i], u[j] * v[j]]],
                        [[u[i] * v[j], u[j] * v[i]], [u[i], v[j]]]),
    "double_sum": ([u[i] * v[i] * u[j] * v[j], (u[j] * u[i]) * (v[j] * v[i])],
                   [u[i] * v[j], 2 * u[i] * v[i] * u[j] * v[j]]),
    "quadratic_map": (
        [[u[m] * u[n] for m in (1, 2) for n in (1, 2)], (u[2] ** 2, u[1] ** 2, r2 * u[1] * u[2])],
        [[u[1], u[2]], [(u[1] + u[2]) ** 2]]),
    "cubic_map": (
        [[u[k] * u[m] * u[n] for k in (1, 2) for m in (1, 2) for n in (1, 2)],
         [u[1] ** 3, u[2] ** 3, r3 * u[1] * u[2] ** 2, -r3 * u[2] * u[1] ** 2]],
        [[u[1] ** 3, u[2] ** 3], [u[1] ** 3, r3 * u[1] * u[2], u[2] ** 3]]),
    "count_features": ([(math.comb(12, 3), 286), [220.0, 286.0]], [[220, 220], [220, 287]]),
    "feature_distance": (
        [lambda K, i, j: K[i][i] + K[j][j] - K[i][j] - K[j][i],
         lambda K, i, j: np.array([1, -1]) @ K[np.ix_([i, j], [i, j])] @ [1, -1]],
        [lambda K, i, j: K[i, i] + K[j, j], lambda K, i, j: K[0, 0] + K[-1, -1] - 2 * K[0, -1]]),
    "unique_map": (["b", " B "], ["d", "ab"]),
    "distance_is_a_square": (
        [Later(above, p**4 + q**4, 2 * p**2 * q**2 + gap, 2 * p**2 * q**2)
         for gap in ((q**2 - p**2) ** 2, (p - q) ** 2 * (p + q) ** 2)],
        [Proof("").start(p**4 + q**4).at_least(0)]),
    "quadratic_form": ([(s - t) ** 2 + (s - 2 * t) ** 2, s * (2 * s - 3 * t) + t * (5 * t - 3 * s)],
                       [5 * s**2 - 6 * s * t + 2 * t**2, 2 * s - 6 * s * t + 5 * t]),
    "find_a_witness": ([(-3, 2), [2e-9, -1e-9]], [[1, 0], [0.3, -0.1], [2.1, -0.7], [5, -1]]),
    "factor_a_matrix": (
        [lambda M: (vectors(M) * roots(M)).T, lambda M: vectors(M) * roots(M) @ vectors(M).T,
         lambda M: (roots(M)[:, None] * vectors(M).T)[roots(M) > 1e-6]],
        [lambda M: np.linalg.cholesky(M).T, lambda M: vectors(M).T]),
    "misleading_minors": (
        [[[0, 0, 0], [0, 1, 2], [0, 2, 1]], np.fliplr(np.diag([1, 0, 1])),
         [[0.1, 0.3, 0.1], [0.3, 0.9, 0.3], [0.1, 0.3, 0]]],
        [np.eye(3), np.zeros((3, 3)), [[1, 2, 0], [2, 1, 0], [0, 0, 1e7]]]),
    "rounding_or_not": (["b", "(b)"], ["e", 2]),
    "sum_of_squares": (
        [Later(above, FORM, (a + 2 * b) ** 2 + b**2, 0),
         Later(above, FORM, (5 * b + 2 * a) ** 2 / 5 + a**2 / 5, 0)],
        [Proof("").start(FORM).equals((a + 2 * b) ** 2 + b**2), Proof("").start(a**2).at_least(0)]),
    "length_of_a_sum": ([Later(parallelogram, y - z), Later(parallelogram, z - y)],
                        [Proof("").psd(A).start(BOUND).at_least(0)]),
    "trace_of_a_product": (
        [Later(sandwich, A, B), Later(sandwich, B, A), Later(two_factors)],
        [Later(supposing, A, B, trace(A @ B)),
         Later(lambda: supposing(A, B).start(trace(A)).at_least(0))]),
    "gaussian_gram": (
        [lambda X, s: np.exp(-0.5 * cdist(X / s, X / s, "sqeuclidean")),
         lambda X, s: [[math.exp(-norm(c - d) ** 2 / 2 / s / s) for c in X] for d in X]],
        [lambda X, s: np.exp(-cdist(X, X, "cityblock") ** 2 / (2 * s**2)),
         lambda X, s: Gaussian(s)(X[:, :3])]),
    "gram_rank": ([15.0, math.comb(6, 2)], [16, 15.01]),
    "which_is_valid": (["c", "C"], ["e", "exp"]),
    "refute_the_box": ([[0.4, 0.9, 1.4], (1, 0, 0.5), [100.1, 100.6, 101.1]],
                       [[0.4, 1.4, 1.5], [0, 0.5, 0.999999], [0, 0, 3]]),
    "remove_a_direction": (
        [Later(concluded, Phi.T @ x - w @ w.T @ Phi.T @ x),
         Later(concluded, Phi.T @ f - w @ w.T @ Phi.T @ f, f),
         Later(concluded, (w.T @ Phi.T @ x) * w - Phi.T @ x)],
        [Later(projected, Phi.T @ x - w @ w.T @ Phi.T @ x), Proof("").psd(REST)]),
    "kernel_cauchy_schwarz": ([Later(parabola, f - fg / gg * g), Later(parabola, fg / gg * g - f)],
                              [Proof("").psd(K).start(ff * gg).at_least(0)]),
    "two_to_the_product": ([(np.log(2) * L).exp(), (L / (1 / math.log(2))).exp()],
                           [L.exp(), [0, 1, 2], [10, 11, 12]]),
    "squared_difference": ([[0, 1], (3, -2, 5)], [[1], L.on(lambda u: u**2)]),
    "cosine_of_sum": ([[1], [0, 0.5]], [[0], L.on(lambda u: [np.cos(u), np.sin(u)])]),
    "cosine_of_difference": ([L.on(np.cos) + L.on(np.sin), L.on(lambda u: [np.sin(u), np.cos(u)])],
                             [L.on(np.cos), [0, np.pi], [0, 1, 2, 3]]),
    "larger_of_two": ([[0, 1], np.array([2.5, 7])], [[-1], [2, 2], L]),
    "product_over_roots": ([L.on(lambda u: u / np.hypot(1, u)),
                            L.scaled(lambda u: (1 + u @ u) ** -0.5)],
                           [L.normalised(), (L + 1).normalised(), [-1, 1, 2]]),
    "smaller_of_two": ([L.on(lambda u: 1.0 * (u >= T)), L.on(lambda u: u > T - 1)],
                       [L.on(lambda u: 1.0 * (u > T)), [-1], range(1, 51)]),
    "log_of_product": ([[1, 2], [0.5, 10]], [[0, 1], [-0.5, 1], L]),
    "sine_of_sum": ([[-0.5], [0, 1]], [[0.5], L.on(np.sin)]),
    "common_divisor": (
        [L.on(lambda u: np.sqrt(TOTIENTS) * (u % T == 0)),
         L.on(lambda u: np.repeat(1.0 * (u % T == 0), TOTIENTS))],
        [L.on(lambda u: 1.0 * (u % T == 0)), [2, 3, 6], [2.5, 5]]),
    "difference_of_kernels": (
        [{K1: [[0]], K2: [[1]]}, {K1: np.eye(2), K2: np.ones((2, 2))}],
        [{K1: [[2]], K2: [[1]]}, {K1: [[-1]], K2: [[1]]}, Later(supposing, K1, K2, K1 - K2)]),
    "sum_of_kernels": (
        [Later(by_definition, K1 + K2, x.T @ K1 @ x + x.T @ K2 @ x, K1, K2)],
        [Later(quoted, K1 + K2, K1, K2), {K1: [[1]], K2: [[-2]]}, {K1: [[1]], K2: [[2]]}]),
    "rescaled_kernel": (
        [Later(by_definition, F @ K1 @ F, (F @ x).T @ K1 @ (F @ x), K1)],
        [Later(quoted, F @ K1 @ F, K1), {K1: [[1, 1], [1, 1]], "f": [1, -1]}]),
    "multiple_of_a_kernel": (
        [{K1: [[1]], p: -1}, {K1: np.eye(2), "s": -0.5}],
        [{K1: [[0]], p: -1}, {K1: [[-1]], p: 1}, Later(quoted, p * K1, K1, p)]),
    "product_of_kernels": (
        [Later(schur, K1, K2), Later(schur, K2, K1)],
        [Later(supposing, K1, K2, hadamard(K1, K2)),
         {K1: [[1, -1], [-1, 1]], K2: np.ones((2, 2))}]),
}
SLIPS = [
    ("count_words", lambda text, V: Counter(text.split()), "one count for each word"),
    ("first_inner_product", 1 * 4 + 2 * 3, "first by first"),
    ("count_words", lambda text, V: [text.count(k) for k in V], "whole words, of any case"),
    ("unit_length", lambda F: F / np.sqrt((F**2).sum(axis=1)), "keepdims"),
    ("quadratic_map", [u[0] ** 2, r2 * u[0] * u[1], u[1] ** 2], "There is no u[0]"),
    ("find_a_witness", [0.3, -0.1], "gives 0"),
    ("factor_a_matrix", lambda M: roots(M) * vectors(M).T, "scales the columns"),
    ("factor_a_matrix", lambda M: vectors(M) * roots(M), "diagonal matrix of eigenvalues"),
    ("factor_a_matrix", lambda M: np.diag(roots(M)), "diagonal matrix of eigenvalues"),
    ("gaussian_gram", lambda X, s: 1 / Gaussian(s)(X), "minus sign"),
    ("refute_the_box", [0.4, 1.4, 2.4], "identity"),
]
# fmt: on
