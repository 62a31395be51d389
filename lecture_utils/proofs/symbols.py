"""Make the unknowns of a proof."""

import sympy as sp

from .core.terms import Term, as_size, as_term, named_symbol


def scalar(name: str, positive: bool = False) -> Term:
    """A real number, or a positive one; `name` is TeX.

    >>> scalar("b") * vector("y", "n")
    b\\,y
    """
    return named_symbol(sp.Symbol(name, positive=True) if positive else sp.Symbol(name, real=True))


def fraction(top: int, bottom: int) -> Term:
    """The exact fraction top / bottom.

    >>> fraction(1, 2).expression
    1/2
    """
    return as_term(top) / bottom


def matrix(name: str, rows: str | int, columns: str | int) -> Term:
    """A real matrix, with its name in TeX. `rows` or `columns` may be a letter, for any size.

    >>> matrix("X", "n", "d").T @ vector("y", "n")
    X^\\top y
    """
    return named_symbol(sp.MatrixSymbol(name, as_size(rows), as_size(columns)))


def vector(name: str, size: str | int) -> Term:
    """A real column vector, with its name in TeX. Its size is a number, or a letter for any.

    >>> vector("w", "d").expression.shape
    (d, 1)
    """
    return matrix(name, size, 1)
