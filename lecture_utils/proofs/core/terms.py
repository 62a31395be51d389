"""Formulas that stay as they were written, so that a proof shows exactly what it checks.

SymPy would turn (Rx)ᵀ(Rx) into xᵀRᵀRx, and A⁻¹A into I, before any check could see them. It does
turn a/a into 1, so a term also remembers what its parts need in order to exist.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import sympy as sp

from .errors import Slip, TooLarge
from .statements import CALCULUS, TIDYING, TOO_LARGE, Statement, conditions, exact, shape_of

SUM, PRODUCT, FRACTION, POWER, ATOM = range(5)
LONGEST_TEX = 10_000
NORM = "Write ‖v‖² as squared_norm(v), and ‖v‖ as squared_norm(v) ** 0.5."


class Name(NamedTuple):
    """A symbol, or an abbreviation together with the TeX that it stands for."""

    tex: str
    expression: Any
    stands_for: str = ""


@dataclass(frozen=True, repr=False)
class Term:
    """An unevaluated SymPy expression with its TeX. Write it as in NumPy: `@`, `*`, `.T`."""

    expression: Any
    tex: str
    binding: int = ATOM
    needs: tuple[Statement, ...] = ()
    names: tuple[Name, ...] = ()

    def _within(self, binding: int) -> str:
        return self.tex if self.binding >= binding else rf"\left({self.tex}\right)"

    def _as_factor(self, other: "Term") -> str:
        """Beside another vector, xᵀy is bracketed: (xᵀy) z."""
        is_inner = isinstance(self.expression, sp.Trace) and other.expression.has(sp.MatrixExpr)
        return self._within(FRACTION if is_inner else PRODUCT)

    def _joined(self, other: "Term", sign: int) -> "Term":
        left, right = self.expression, _times(sp.Integer(sign), other.expression)
        if left.is_Matrix != right.is_Matrix:
            if left == 0 and sign > 0:  # As sum() starts.
                return other
            raise Slip("A scalar and a matrix cannot be added; multiply the scalar by identity(n).")
        if left.is_Matrix and left.shape != right.shape:
            raise Slip(f"The shapes do not conform: {_shape(self)} plus {_shape(other)}.")
        tex = f"{self.tex} {'+' if sign > 0 else '-'} {other._within(PRODUCT)}"
        return _made(
            sp.MatAdd(left, right) if left.is_Matrix else left + right, tex, SUM, self, other
        )

    def __add__(self, other: Any) -> "Term":
        return self._joined(as_term(other), 1)

    def __radd__(self, other: Any) -> "Term":
        return as_term(other) + self

    def __sub__(self, other: Any) -> "Term":
        return self._joined(as_term(other), -1)

    def __rsub__(self, other: Any) -> "Term":
        return as_term(other) - self

    def __neg__(self) -> "Term":
        return _made(_times(-sp.S.One, self.expression), f"-{self._within(PRODUCT)}", SUM, self)

    def __abs__(self) -> "Term":
        if self.expression.is_Matrix:
            raise Slip(NORM)
        return _made(
            sp.Abs(self.expression, evaluate=False), rf"\lvert {self.tex}\rvert", ATOM, self
        )

    def __mul__(self, other: Any) -> "Term":
        other = as_term(other)
        left, right = self._as_factor(other), other._as_factor(self)
        # Side by side, 2 and 3 would read as 23, and 2 and ½ as two and a half.
        is_number = (
            right[:1].isdigit() or right.startswith((r"\tfrac", r"\frac")) and left[-1].isdigit()
        )
        tex = left + (r" \cdot " if is_number else r"\,") + right
        return _made(_times(self.expression, other.expression), tex, PRODUCT, self, other)

    def __rmul__(self, other: Any) -> "Term":
        return as_term(other) * self

    def __truediv__(self, other: Any) -> "Term":
        other = as_term(other)
        if other.expression.is_Matrix:
            raise Slip("One cannot divide by a matrix; multiply by its inverse, K**-1.")
        reciprocal = other**-1
        value = _times(reciprocal.expression, self.expression)
        if not value.is_Matrix and (self.binding == ATOM or len(other.tex) > 8):
            return _made(value, rf"\tfrac{{{self.tex}}}{{{other.tex}}}", FRACTION, self, reciprocal)
        tex = rf"\tfrac{{1}}{{{other.tex}}}{self._within(PRODUCT)}"
        return _made(value, tex, PRODUCT, self, reciprocal)

    def __rtruediv__(self, other: Any) -> "Term":
        return as_term(other) / self

    def __matmul__(self, other: Any) -> "Term":
        other = as_term(other)
        left, right = self.expression, other.expression
        if not (left.is_Matrix and right.is_Matrix):  # As in x @ (x.T @ y).
            return self * other
        if left.cols != right.rows:
            is_inner = left.cols == 1 and left.rows == right.rows
            advice = "A vector is a column, so write u.T @ v." if is_inner else "Is a .T missing?"
            raise Slip(f"The shapes do not conform: {_shape(self)} times {_shape(other)}. {advice}")
        product, tex = sp.MatMul(left, right), f"{self._within(PRODUCT)} {other._within(FRACTION)}"
        # The trace of a 1×1 matrix is its entry, which makes xᵀy a scalar as in NumPy.
        value = sp.Trace(product) if product.shape == (1, 1) else product
        return _made(value, tex, PRODUCT, self, other)

    def __rmatmul__(self, other: Any) -> "Term":
        return as_term(other) @ self

    def __pow__(self, exponent: Any) -> "Term":
        power, base = as_term(exponent), self.expression
        p = power.expression
        if p.is_Matrix or base.is_Matrix and not p.is_Integer:
            raise Slip("A matrix has only whole powers. For a root S of M, assume S @ S = M.")
        if base.is_Matrix and base.rows != base.cols:
            advice = NORM if base.cols == 1 else ""
            raise Slip(f"{_shape(self)} is not square, so it has no powers. {advice}".strip())
        unevaluated = sp.MatPow(base, p) if base.is_Matrix else sp.Pow(base, p, evaluate=False)
        for tidy in TIDYING:  # It may be too large to work out.
            tidy(unevaluated)
        if base == 0 and p.is_negative:
            raise Slip("This divides by 0.")
        tex = f"{self._within(ATOM)}^{{{power.tex}}}"
        if p == sp.S.Half:
            is_norm = self.binding == POWER and self.tex.endswith(r"\rVert^2")
            tex = self.tex.removesuffix("^2") if is_norm else rf"\sqrt{{{self.tex}}}"
        needs = Term(p, "", needs=tuple(conditions(unevaluated, real=True)))
        return _made(unevaluated if base.is_Matrix else base**p, tex, POWER, self, power, needs)

    def __rpow__(self, base: Any) -> "Term":
        return as_term(base) ** self

    @property
    def T(self) -> "Term":
        value = sp.Transpose(self.expression) if self.expression.is_Matrix else self.expression
        return _made(value, rf"{self._within(ATOM)}^\top", POWER, self)

    def named(self, tex: str) -> "Term":
        """The same term under a short name. A proof shows what the name stands for."""
        name = Name(tex, self.expression, self.tex)
        return Term(self.expression, tex, _binding_of_name(tex), self.needs, (*self.names, name))

    def _sympy_(self) -> Any:
        return self.expression

    _op_priority = 100  # A SymPy value on the left leaves the operation to this class.


def as_term(value: Any) -> Term:
    if isinstance(value, Term):
        return value
    if isinstance(value, bool):
        raise Slip(
            "This is True or False, not a formula. Write a = b as start(a).equals(b, reason)."
        )
    if value is ...:
        raise Slip("A ... is left inside a formula; replace it.")
    expression = exact(value, "A part of this formula")
    is_sum = expression.is_Add or expression.has(*CALCULUS) or expression.could_extract_minus_sign()
    is_atom = expression.is_Atom and not (expression.is_Rational and expression.q > 1)
    is_atom |= isinstance(expression, sp.MatrixBase | sp.MatrixSymbol)
    symbols = sorted(expression.free_symbols, key=str)
    return Term(
        expression,
        sp.latex(expression),
        SUM if is_sum else ATOM if is_atom else PRODUCT,
        tuple(conditions(expression, real=True)),
        tuple(Name(symbol.name, symbol) for symbol in symbols),
    )


def squared_norm(v: Term) -> Term:
    """‖v‖² for a vector v, which is vᵀv.

    >>> squared_norm(sp.MatrixSymbol("w", 2, 1))
    \\lVert w\\rVert^2
    """
    v = as_term(v)
    rows, columns = shape_of(v.expression)
    if rows != 1 != columns:
        raise Slip(f"{_shape(v)} is no vector. The sum of its squared entries is trace(A.T @ A).")
    if v.expression.has(sp.I) or not all(
        s.is_real for s in v.expression.atoms(sp.Symbol) - v.expression.atoms(sp.Dummy)
    ):
        raise Slip("squared_norm takes only what is real. Make a symbol with scalar(name).")
    value = v.T @ v if columns == 1 else v @ v.T
    return _made(value.expression, rf"\lVert {v.tex}\rVert^2", POWER, v)


def trace(A: Term) -> Term:
    """The sum of the diagonal of the square matrix A.

    >>> trace(sp.MatrixSymbol("K", 2, 2))
    \\operatorname{tr}\\left(K\\right)
    """
    A = as_term(A)
    rows, columns = shape_of(A.expression)
    if rows != columns:
        raise Slip(f"{_shape(A)} is not square, so it has no trace.")
    value = sp.Trace(A.expression) if A.expression.is_Matrix else A.expression
    return _made(value, rf"\operatorname{{tr}}\left({A.tex}\right)", POWER, A)


def diag(v: Term) -> Term:
    """The diagonal matrix of a vector. It is PSD exactly when no entry of v is negative.

    >>> diag(sp.Matrix([1, 2])).expression.shape
    (2, 2)
    """
    v = as_term(v)
    if not v.expression.is_Matrix or v.expression.cols != 1:
        raise Slip(f"diag makes a matrix of a column vector, but this is {_shape(v)}.")
    return _made(
        sp.DiagMatrix(v.expression), rf"\operatorname{{diag}}\left({v.tex}\right)", ATOM, v
    )


def hadamard(A: Term, B: Term) -> Term:
    """The entrywise product of A and B, two matrices or vectors of one shape.

    >>> hadamard(sp.MatrixSymbol("A", 2, 2), sp.MatrixSymbol("B", 2, 2))
    A \\circ B
    """
    A, B = as_term(A), as_term(B)
    if shape_of(A.expression) != shape_of(B.expression):
        raise Slip(f"The shapes do not conform: {_shape(A)} against {_shape(B)}.")
    if not (A.expression.is_Matrix and B.expression.is_Matrix):
        return A * B
    tex = rf"{A._within(POWER)} \circ {B._within(POWER)}"
    return _made(sp.HadamardProduct(A.expression, B.expression), tex, SUM, A, B)


def _made(expression: Any, tex: str, binding: int, *parts: Term) -> Term:
    if len(tex) > LONGEST_TEX:
        raise TooLarge(TOO_LARGE)
    if isinstance(expression, sp.Trace) and not expression.has(sp.MatrixSymbol, sp.MatrixBase):
        sizes = [sp.latex(M.rows) for M in expression.atoms(sp.Identity, sp.OneMatrix)]
        tex = rf"\left({tex}\right)_{{{', '.join(sorted(set(sizes)))}}}"  # Nothing else shows them.
    needs = dict.fromkeys(need for part in parts for need in part.needs)
    names = dict.fromkeys(name for part in parts for name in part.names)
    return Term(expression, tex, binding, tuple(needs), tuple(names))


def named_symbol(symbol: Any) -> Term:
    return Term(
        symbol, symbol.name, _binding_of_name(symbol.name), (), (Name(symbol.name, symbol),)
    )


def _binding_of_name(tex: str) -> int:
    """A name such as u + v must be bracketed like the sum that it looks like."""
    depth = 0
    for character in tex:
        depth += (character in "({[") - (character in ")}]")
        if depth == 0 and character in "+-":
            return SUM
    return POWER if "^" in tex else ATOM


def as_size(size: str | int) -> Any:
    # The same symbol as scalar(size, positive=True), so that n can be a size and a factor.
    value = sp.Symbol(size, positive=True) if isinstance(size, str) else as_term(size).expression
    if not value.is_positive or value.is_number and not value.is_Integer:
        raise Slip(f'A size is a letter such as "n", or a positive whole number, not {size!r}.')
    return value


def _shape(term: Term) -> str:
    rows, columns = shape_of(term.expression)
    return f"${term.tex}$ ({rows}×{columns})"


def _times(left: Any, right: Any) -> Any:
    if left.is_Matrix and right.is_Matrix:
        raise Slip(
            "Multiply two matrices with @, or entry by entry with hadamard(A, B); not with *."
        )
    return sp.MatMul(left, right) if left.is_Matrix or right.is_Matrix else left * right
