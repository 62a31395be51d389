"""Formulas that stay as they were written, so that a proof shows exactly what it checks.

SymPy would turn (Rx)ᵀ(Rx) into xᵀRᵀRx, and A⁻¹A into I, before any check could see them.
"""

from dataclasses import dataclass
from typing import Any

import sympy as sp

SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)


@dataclass(frozen=True, repr=False)
class Term:
    """An unevaluated SymPy expression with its TeX. Write it as in NumPy: `@`, `*`, `.T`."""

    expression: Any
    tex: str
    binding: int = ATOM

    def _tex_within(self, binding: int) -> str:
        return self.tex if self.binding >= binding else rf"\left({self.tex}\right)"

    def _joined(self, other: "Term", sign: int) -> "Term":
        left, right = self.expression, _times(sp.Integer(sign), other.expression)
        if left.is_Matrix != right.is_Matrix:
            raise TypeError("A scalar and a matrix cannot be added; multiply by identity(n).")
        tex = f"{self.tex} {'+' if sign > 0 else '-'} {other._tex_within(PRODUCT)}"
        return Term(sp.MatAdd(left, right) if left.is_Matrix else left + right, tex, SUM)

    def __add__(self, other: Any) -> "Term":
        return self._joined(as_term(other), 1)

    def __radd__(self, other: Any) -> "Term":
        return as_term(other) + self

    def __sub__(self, other: Any) -> "Term":
        return self._joined(as_term(other), -1)

    def __rsub__(self, other: Any) -> "Term":
        return as_term(other) - self

    def __neg__(self) -> "Term":
        return Term(_times(-sp.S.One, self.expression), f"-{self._tex_within(PRODUCT)}", SUM)

    def __mul__(self, other: Any) -> "Term":
        other = as_term(other)
        tex = rf"{self._tex_within(PRODUCT)}\,{other._tex_within(PRODUCT)}"
        return Term(_times(self.expression, other.expression), tex, PRODUCT)

    def __rmul__(self, other: Any) -> "Term":
        return as_term(other) * self

    def __truediv__(self, other: Any) -> "Term":
        other = as_term(other)
        value = _times(1 / other.expression, self.expression)
        if self.binding == ATOM and not value.is_Matrix:
            return Term(value, rf"\tfrac{{{self.tex}}}{{{other.tex}}}", FRACTION)
        return Term(value, rf"\tfrac{{1}}{{{other.tex}}}{self._tex_within(PRODUCT)}", PRODUCT)

    def __rtruediv__(self, other: Any) -> "Term":
        return as_term(other) / self

    def __matmul__(self, other: "Term") -> "Term":
        product = sp.MatMul(self.expression, other.expression)
        tex = f"{self._tex_within(PRODUCT)} {other._tex_within(FRACTION)}"
        # The trace of a 1×1 matrix is its entry, which makes xᵀy a scalar as in NumPy.
        return Term(sp.Trace(product) if product.shape == (1, 1) else product, tex, PRODUCT)

    def __pow__(self, power: int) -> "Term":
        value = (sp.MatPow if self.expression.is_Matrix else sp.Pow)(self.expression, power)
        return Term(value, f"{self._tex_within(ATOM)}^{{{power}}}", POWER)

    @property
    def T(self) -> "Term":
        return Term(sp.Transpose(self.expression), rf"{self._tex_within(ATOM)}^\top", POWER)

    def named(self, tex: str) -> "Term":
        """The same term under a short name. Checks still see all of it."""
        return Term(self.expression, tex)

    def _sympy_(self) -> Any:
        return self.expression

    _op_priority = 100  # A SymPy value on the left leaves the operation to this class.

    def _repr_latex_(self) -> str:
        return f"${self.tex}$"

    def __repr__(self) -> str:
        return self.tex


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    expression = sp.sympify(value, strict=True)
    is_sum = expression.is_Add or expression.could_extract_minus_sign()
    binding = SUM if is_sum else ATOM if expression.is_Atom else PRODUCT
    return Term(expression, sp.latex(expression), binding)


def scalar(name: str, positive: bool = False) -> Term:
    """A real number; `name` is TeX.

    >>> scalar("b") * vector("y", "n")
    b\\,y
    """
    return Term(sp.Symbol(name, positive=True) if positive else sp.Symbol(name, real=True), name)


def fraction(top: int, bottom: int) -> Term:
    """An exact fraction.

    >>> fraction(1, 2).expression
    1/2
    """
    return as_term(top) / bottom


def matrix(name: str, rows: str | int, columns: str | int) -> Term:
    """A real matrix. A size given as a letter stands for any size.

    >>> matrix("X", "n", "d").T @ vector("y", "n")
    X^\\top y
    """
    return Term(
        sp.MatrixSymbol(name, _size(rows), _size(columns)), name, POWER if "^" in name else ATOM
    )


def vector(name: str, size: str | int) -> Term:
    """A real column vector.

    >>> vector("w", "d").expression.shape
    (d, 1)
    """
    return matrix(name, size, 1)


def identity(size: str | int) -> Term:
    """The identity matrix.

    >>> identity("n")
    I
    """
    return Term(sp.Identity(_size(size)), "I")


def zeros(size: str | int) -> Term:
    """The zero vector.

    >>> zeros("n")
    0
    """
    return Term(sp.ZeroMatrix(_size(size), 1), "0")


def squared_norm(v: Term) -> Term:
    """‖v‖², which is vᵀv.

    >>> squared_norm(vector("w", "d"))
    \\lVert w\\rVert^2
    """
    return Term((v.T @ v).expression, rf"\lVert {v.tex}\rVert^2", POWER)


def _size(size: str | int) -> Any:
    # The same symbol as scalar(size, positive=True), so that n can be a size and a factor.
    return sp.Symbol(size, positive=True) if isinstance(size, str) else size


def _times(left: Any, right: Any) -> Any:
    if left.is_Matrix and right.is_Matrix:
        raise TypeError("Multiply two matrices with @, not with *.")
    return sp.MatMul(left, right) if left.is_Matrix or right.is_Matrix else left * right
