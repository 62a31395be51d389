"""Explicit feature maps of the polynomial kernels."""

import math

import numpy as np
from numpy.typing import ArrayLike

from .refusals import bad_value
from .validation import Array, as_points, positive, positive_integer, require_room

MOST_PRODUCTS = 10**10  # About a minute's work.
MOST_DIGITS = 20_000


def feature_count(d: int, degree: int, homogeneous: bool = True) -> int:
    """The number of monomials in d variables of exactly this degree.

    `homogeneous=False` counts the lower degrees too, as a kernel with c > 0 has them.

    >>> feature_count(2, 2), feature_count(27, 10, homogeneous=False)
    (3, 348330136)
    """
    d, degree = positive_integer(d, "d"), positive_integer(degree, "degree")
    variables = d - bool(homogeneous)
    fewer = min(variables, degree)  # C(m, k) is at least (m/k)^k.
    if fewer and fewer * math.log10((variables + degree) / fewer) > MOST_DIGITS:
        raise bad_value(
            f"With d = {d:,} and degree {degree:,}, the count has over {MOST_DIGITS:,} digits; "
            "lower one of them."
        )
    return math.comb(variables + degree, degree)


def polynomial_features(X: ArrayLike, degree: int, c: float = 0) -> Array:
    """Map X (n, d) to (n, D) so that inner products of rows are (⟨u, v⟩ + c)^degree.

    Each column is a monomial times the root of its multinomial coefficient.

    >>> polynomial_features([[1, 3]], degree=2).round(3)
    array([[1.   , 4.243, 9.   ]])
    """
    points, degree = as_points(X), positive_integer(degree, "degree")
    if positive(c, "c", or_zero=True):
        # ⟨u, v⟩ + c is a plain inner product once every point has a last coordinate √c.
        points = np.column_stack([points, np.full(len(points), math.sqrt(c))])
    n, d = points.shape
    way_out = "Use the kernel Polynomial(degree, c), which never forms them."
    count = feature_count(d, degree)
    require_room(n, count, f"The features of X at degree {degree}", way_out)
    # Each degree is a pass, and even an empty pass costs as much as thousands of products.
    if (degree - 1) * (n * count // d + 20_000 * d) > MOST_PRODUCTS:
        raise bad_value(f"The features of X at degree {degree:,} would take too long. {way_out}")

    # A monomial of degree p is u_j times one of degree p − 1 in u_j and later variables. If u_j
    # then has the exponent e, the multinomial coefficient has grown by the factor p/e. So each
    # column is recorded with its first variable, and with that variable's exponent.
    features, first, exponent = points.copy(), np.arange(d), np.ones(d)
    for p in range(2, degree + 1):
        from_j_on = [slice(start, None) for start in np.searchsorted(first, range(d))]
        blocks, exponents = [], []
        with np.errstate(over="ignore", invalid="ignore"):
            for j, columns in enumerate(from_j_on):
                e = np.where(first[columns] == j, exponent[columns] + 1, 1)
                blocks.append(points[:, [j]] * features[:, columns] * np.sqrt(p / e))
                exponents.append(e)
        features, exponent = np.hstack(blocks), np.concatenate(exponents)
        first = np.repeat(np.arange(d), [len(e) for e in exponents])
    if not np.isfinite(features).all():
        raise bad_value(f"X overflows at degree {degree}; scale X to about 1, or lower the degree.")
    return features
