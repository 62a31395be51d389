"""What can be claimed of SymPy expressions, and what must hold for one to have a value."""

from collections.abc import Callable
from typing import Any, NamedTuple

import sympy as sp
from sympy.core.function import Application, AppliedUndef
from sympy.core.symbol import Str
from sympy.matrices.expressions.matexpr import MatrixElement

from .errors import Slip, Unsupported

TIDYING: list[Callable[[Any], Any]] = []  # Not trusted: what is shown is what they give.
TOO_LARGE = "This expression is too large to check. Use smaller powers, or a letter."
SMOOTH = (sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh)
WITH_CORNERS = (sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.Max, sp.Min, sp.re, sp.im, sp.conjugate)
NO_POLES = (*SMOOTH, *WITH_CORNERS, AppliedUndef)
ZERO_AT_POLES = {sp.tan: sp.cos, sp.sec: sp.cos, sp.cot: sp.sin, sp.csc: sp.sin, sp.tanh: sp.cosh}
CALCULUS = (sp.Sum, sp.Product, sp.Derivative, sp.Integral)
UNDERSTOOD = (
    *(sp.Add, sp.Mul, sp.Pow, sp.Symbol, sp.Rational, sp.NumberSymbol, type(sp.I), Application),
    *(sp.MatrixSymbol, sp.MatrixBase, sp.Identity, sp.ZeroMatrix, sp.OneMatrix, sp.Transpose),
    *(sp.MatPow, sp.HadamardProduct, sp.DiagMatrix, sp.Trace, sp.Determinant, MatrixElement),
    *(sp.Indexed, sp.IndexedBase, sp.Tuple, Str, *CALCULUS),
)


class Statement(NamedTuple):
    """`left` = `right`, `left` ≥ `right`, or a property of `left`, such as not being 0."""

    relation: str  # "=", "≥", ">", "psd", "definite", "invertible" or "finite".
    left: Any
    right: Any = sp.S.Zero

    def conditions(self) -> list["Statement"]:
        return conditions(self.left) + conditions(self.right)

    def swapped(self, swaps: Any) -> "Statement":
        return Statement(self.relation, self.left.xreplace(swaps), self.right.xreplace(swaps))


def conditions(expression: Any, real: bool = False) -> list[Statement]:
    """What each part needs in order to exist, innermost first. `real` rules out √−1 as well."""
    found = []
    for node in sp.postorder_traversal(expression):
        if isinstance(node, sp.Pow | sp.MatPow):  # An Inverse is a MatPow too.
            if not node.exp.is_nonnegative:
                found.append(Statement("invertible", node.base))
            if real and not node.exp.is_integer:
                found.append(Statement("≥", node.base))
        elif isinstance(node, sp.log):
            found.append(Statement("invertible", node.args[0]))
            found += [Statement("≥", node.args[0])] * real
        elif type(node) in ZERO_AT_POLES:
            found.append(Statement("invertible", ZERO_AT_POLES[type(node)](node.args[0])))
        elif isinstance(node, Application) and not (isinstance(node, NO_POLES) or node.is_finite):
            found.append(Statement("finite", node))
    return list(dict.fromkeys(found))


def exact(value: Any, name: str) -> Any:
    """The value as a SymPy expression, tidied."""
    try:
        expression = sp.sympify(value, strict=True)
    except sp.SympifyError:
        expression = None
    if not isinstance(expression, sp.Expr):
        raise Slip(f"{name} is {value!r:.60}; give a formula, a SymPy expression or a number.")
    if expression.has(sp.nan, sp.zoo):
        raise Slip(f"{name} is {value!r:.60}, which has no value. Does it divide by 0?")
    for tidy in TIDYING:
        expression = tidy(expression)
    return expression


def require_understood(expression: Any) -> None:
    for node in sp.preorder_traversal(expression):
        if not isinstance(node, UNDERSTOOD):
            raise Unsupported(f"the checker does not understand {type(node).__name__}")
        if node.is_Symbol and not (node.is_commutative and node.is_finite is not False):
            raise Unsupported(f"{node} is no ordinary number; for a matrix use MatrixSymbol")
        if isinstance(node, Application) and any(part.is_Matrix for part in node.args):
            raise Unsupported(f"the checker does not understand {node.func} of a matrix")
        if isinstance(node, sp.MatPow) and not node.exp.is_Integer:
            raise Unsupported("the checker understands only whole powers of a matrix")
        if isinstance(node, sp.Derivative) and node.has(*WITH_CORNERS):
            raise Unsupported("the checker does not differentiate a function with corners")


def shape_of(expression: Any) -> tuple[Any, Any]:
    """(1, 1) for a scalar. Sizes with different letters never conform, as SymPy would let them."""
    parts = [part for part in expression.args if isinstance(part, sp.Expr | sp.Tuple)]
    shapes = [shape for part in parts if (shape := shape_of(part)) and part.is_Matrix]
    if isinstance(expression, sp.MatMul):
        for first, second in zip(shapes, shapes[1:], strict=False):
            if first[1] != second[0]:
                raise Slip(f"the shapes do not conform: {_by(first)} times {_by(second)}")
    elif isinstance(expression, sp.MatAdd | sp.HadamardProduct):
        for other in shapes:
            require_same_shape(shapes[0], other)
    elif isinstance(expression, sp.MatPow | sp.Trace | sp.Determinant) and len({*shapes[0]}) > 1:
        raise Slip(f"the shapes do not conform: {_by(shapes[0])} is not square")
    return tuple(expression.shape) if expression.is_Matrix else (sp.S.One, sp.S.One)


def size_symbols(expression: Any) -> list[Any]:
    shapes = sp.Tuple(*(sp.Tuple(*M.shape) for M in expression.atoms(sp.MatrixExpr)))
    return sorted(shapes.free_symbols, key=str)


def require_conforming(statement: Statement) -> None:
    relation, left, right = statement
    shapes = shape_of(left), shape_of(right)
    if relation == "=" and sp.S.Zero not in (left, right):
        require_same_shape(*shapes)
    if relation != "=" and (
        shapes[0][0] != shapes[0][1] or relation in "≥>" and {*shapes} != {(1, 1)}
    ):
        raise Slip(f"the shapes do not conform: {_by(shapes[0])} is not square")


def require_same_shape(first: tuple[Any, Any], second: tuple[Any, Any]) -> None:
    if first != second:
        raise Slip(f"the shapes do not conform: {_by(first)} against {_by(second)}")


def _by(shape: tuple[Any, Any]) -> str:
    return f"{shape[0]}×{shape[1]}"
