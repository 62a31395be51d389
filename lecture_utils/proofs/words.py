"""Matrix algebra at any size.

An expression is multiplied out into a sum of words, such as 2·XᵀXw − nλ·w. Hypotheses rewrite
words, and SymPy compares the coefficients. Every move is valid whatever the sizes are.
"""

from functools import reduce
from typing import Any

import sympy as sp

from .instances import Unsupported

Word = tuple[Any, ...]  # Of matrix symbols and their transposes; the empty word is the identity.
Words = dict[Word, Any]
MOST_REWRITES = 500


class Algebra:
    def __init__(self, equations: list[tuple[Any, Any]], invertible: list[Any]) -> None:
        self._rules: list[tuple[Word, Words]] = []
        self._inverses: dict[frozenset[Any], Any] = {}
        self._numbers: dict[Word, Any] = {}
        self._known_scalars: dict[Any, Any] = {}
        for transposed in (False, True):
            for A in invertible:
                words = self._expand(A, transposed)
                name = sp.MatrixSymbol(str(sp.Dummy().dummy_index), *A.shape)
                inverse = {(self._inverses.setdefault(_key(words), name),): sp.S.One}
                self._add_rule(_product(inverse, words), {(): sp.S.One})
                self._add_rule(_product(words, inverse), {(): sp.S.One})
        for left, right in equations:
            if left.is_Matrix or isinstance(left, sp.Trace):
                left = _inside_trace(left) if isinstance(left, sp.Trace) else left
                _require_same_shape(left, right)
                self._add_rule(self._expand(left), self._expand(right))
                if self._expand(left, True) != self._expand(right):  # Or Sᵀ = S would undo itself.
                    self._add_rule(self._expand(left, True), self._expand(right, True))
            else:
                self._known_scalars[left] = right

    def is_invertible(self, A: Any) -> bool:
        return _key(self._expand(A)) in self._inverses

    def equal(self, lhs: Any, rhs: Any) -> bool:
        _require_same_shape(lhs, rhs)
        for _ in range(2):  # Where two rules overlap, the order in which they apply can matter.
            difference = _total([self._expand(lhs), _product({(): -sp.S.One}, self._expand(rhs))])
            coefficients = (c.subs(self._known_scalars) for c in self._reduce(difference).values())
            if all(sp.expand(c) == 0 or sp.simplify(c) == 0 for c in coefficients):
                return True
            self._rules.reverse()
        return False

    def _expand(self, term: Any, transposed: bool = False) -> Words:
        if not term.is_Matrix:
            return _total([{(): self._scalar(term)}])
        if isinstance(term, sp.MatrixSymbol):
            return {(sp.Transpose(term) if transposed else term,): sp.S.One}
        if isinstance(term, sp.Identity | sp.ZeroMatrix):
            return {(): sp.S.One} if term.is_Identity else {}
        if isinstance(term, sp.Transpose):
            return self._expand(term.arg, not transposed)
        if isinstance(term, sp.MatAdd):
            for summand in term.args:
                _require_same_shape(term, summand)
            return _total([self._expand(summand, transposed) for summand in term.args])
        if isinstance(term, sp.MatMul):
            matrices = [factor for factor in term.args if factor.is_Matrix]
            if any(A.cols != B.rows for A, B in zip(matrices, matrices[1:], strict=False)):
                raise Unsupported
            factors = term.args[::-1] if transposed else term.args
            return reduce(_product, [self._expand(factor, transposed) for factor in factors])
        if isinstance(term, sp.MatPow) and term.exp.is_Integer and term.rows == term.cols:
            base = self._expand(term.base, transposed)
            if term.exp < 0:
                if _key(base) not in self._inverses:
                    raise Unsupported
                base = {(self._inverses[_key(base)],): sp.S.One}
            return reduce(_product, [base] * abs(int(term.exp)), {(): sp.S.One})
        raise Unsupported

    def _scalar(self, term: Any) -> Any:
        traces = {t: self._reduce(self._expand(_inside_trace(t))) for t in term.atoms(sp.Trace)}
        term = term.xreplace({trace: words.get((), sp.S.Zero) for trace, words in traces.items()})
        if term.atoms(sp.MatrixExpr):
            raise Unsupported
        return term

    def _add_rule(self, left: Words, right: Words) -> None:
        """Solve left = right for the longest word on the left."""
        difference = _total([left, _product({(): -sp.S.One}, right)])
        word = max(left, key=lambda word: (len(word), str(word)), default=())
        if word and difference.get(word, sp.S.Zero).is_zero is False:
            scale = -1 / difference.pop(word)
            self._rules.append((word, _product({(): scale}, difference)))

    def _reduce(self, words: Words) -> Words:
        done: list[Words] = []
        pending = list(words.items())
        for _ in range(MOST_REWRITES):
            if not pending:
                return _total(done)
            word, coefficient = pending.pop()
            rewritten = self._rewrite(word)
            if rewritten is None:
                done.append({word: coefficient})
            else:
                pending += _product({(): coefficient}, rewritten).items()
        raise Unsupported

    def _rewrite(self, word: Word) -> Words | None:
        for pattern, replacement in self._rules:
            for start in range(len(word)):
                if word[start : (end := start + len(pattern))] == pattern:
                    return {word[:start] + new + word[end:]: c for new, c in replacement.items()}
        # A 1×1 piece is a number: it commutes with everything, and equals its own transpose.
        starts = [i for i, letter in enumerate(word) if letter.rows == 1]
        for end in range(starts[-1] + 1, len(word) + 1) if starts else ():
            if word[end - 1].cols == 1:
                piece = word[starts[-1] : end]
                mirror = tuple(self._transposed(letter) for letter in reversed(piece))
                number = self._numbers.get(piece, self._numbers.get(mirror, sp.Dummy(real=True)))
                self._numbers[piece] = number
                return {word[: starts[-1]] + word[end:]: number}
        return None

    def _transposed(self, letter: Any) -> Any:
        is_symmetric = ((letter.T,), {(letter,): 1}) in self._rules
        return letter if is_symmetric else letter.T


def _inside_trace(trace: Any) -> Any:
    if trace.arg.shape != (1, 1):
        raise Unsupported
    return trace.arg


def _require_same_shape(left: Any, right: Any) -> None:
    shapes = {side.shape if side.is_Matrix else (1, 1) for side in (left, right) if side != 0}
    if len(shapes) > 1:
        raise Unsupported


def _key(words: Words) -> frozenset[Any]:
    return frozenset(words.items())


def _product(left: Words, right: Words) -> Words:
    return _total([{a + b: x * y} for a, x in left.items() for b, y in right.items()])


def _total(summands: list[Words]) -> Words:
    total: Words = {}
    for summand in summands:
        for word, coefficient in summand.items():
            total[word] = sp.expand(total.get(word, 0) + coefficient)
    return {word: coefficient for word, coefficient in total.items() if coefficient != 0}
