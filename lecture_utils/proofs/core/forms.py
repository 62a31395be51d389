"""The normal form of an expression: a sum of words, each with a scalar coefficient.

A word is a product of letters, such as XᵀXw. The empty word is the identity of any size, so a
scalar is a sum with only that word. A trace is a symbol, shared by all rotations and transposes.
"""

from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any, NamedTuple

import sympy as sp

from .errors import require

Word = tuple[int, ...]  # Positions in the list of letters.
Words = Mapping[Word, Any]
ONE = sp.S.One


class Letter(NamedTuple):
    """`parts` holds the vector of a diagonal matrix, or the factors of an entrywise product."""

    meaning: Any
    parts: tuple[Word, ...] = ()


def total(*sums: Words) -> Words:
    terms: dict[Word, list[Any]] = {}
    for word, coefficient in (term for summand in sums for term in summand.items()):
        terms.setdefault(word, []).append(coefficient)
    return {word: c for word, parts in terms.items() if (c := sp.Add(*parts)) != 0}


def minus(left: Words, right: Words) -> Words:
    return total(left, {word: -coefficient for word, coefficient in right.items()})


class Forms:
    def __init__(self) -> None:
        self.letters: list[Letter] = []
        self.word_of: dict[Any, Word] = {}  # For the symbol of each trace.
        self._positions: dict[Letter, int] = {}
        self._symbols: dict[Word, Any] = {}
        self._complex: set[Any] = set()  # The meanings of letters that may not be real.

    def _letter(self, meaning: Any, parts: tuple[Word, ...] = ()) -> Word:
        if (letter := Letter(meaning, parts)) not in self._positions:
            self._positions[letter] = len(self.letters)
            self.letters.append(letter)
        return (self._positions[letter],)

    def factors_of(self, word: Word) -> list[Any]:
        require(min(word, default=0) >= 0, "letters by their positions")
        return [self.letters[position].meaning for position in word]

    def meaning(self, word: Word, size: Any) -> Any:
        matrices = self.factors_of(word) or [sp.Identity(size)]
        return sp.MatMul(*matrices) if len(matrices) > 1 else matrices[0]

    def shape(self, *sums: Words) -> tuple[Any, Any] | None:
        """The one shape of them all; None for scalars, which fit any square."""
        words = {word for words in sums for word in words}
        products = [self.factors_of(word) for word in words if word]
        shapes = {(factors[0].rows, factors[-1].cols) for factors in products}
        require(all(A.cols == B.rows for p in products for A, B in pairwise(p)), "sizes that meet")
        require(len(shapes) < 2, "terms of one shape")
        require(() not in words or all(m == n for m, n in shapes), "a square beside the identity")
        return next(iter(shapes), None)

    def times(self, *sums: Words) -> Words:
        result: Words = {(): ONE}
        for other in sums:
            terms = [{a + b: x * y} for a, x in result.items() for b, y in other.items()]
            self.shape(*terms)
            result = total(*terms)
        return result

    def mirror(self, word: Word) -> Word:
        return tuple(self._transposed(*self.letters[position])[0] for position in reversed(word))

    def transposed(self, words: Words) -> Words:
        return {self.mirror(word): coefficient for word, coefficient in words.items()}

    def _transposed(self, meaning: Any, parts: tuple[Word, ...]) -> Word:
        if len(parts) > 1:
            return self._entrywise_letter([self.mirror(part) for part in parts], meaning.cols)
        if parts:
            return self._letter(meaning, parts)
        is_plain = isinstance(meaning, sp.MatrixBase | sp.OneMatrix) and not meaning.has(
            *self._complex
        )
        turned = meaning.arg if isinstance(meaning, sp.Transpose) else sp.Transpose(meaning)
        return self._letter(meaning.T if is_plain else turned)

    def cuts(self, word: Word) -> list[int]:
        """The places between letters, and at the ends, where the size is 1."""
        matrices = self.factors_of(word)
        sizes = [matrix.rows for matrix in matrices] + [matrix.cols for matrix in matrices[-1:]]
        return [place for place, size in enumerate(sizes) if size == 1]

    def diagonal(self, column: Word) -> Word:
        """diag of a column: diag(diag(u) v) = diag(u) diag(v), and diag of ones is I."""
        if not column or isinstance(self.meaning(column, 1), sp.OneMatrix):
            return ()
        if len(self.letters[column[0]].parts) == 1:
            return column[:1] + self.diagonal(column[1:])
        return self._letter(sp.DiagMatrix(self.meaning(column, 1)), (column,))

    def _entrywise(self, words: list[Word], rows: Any) -> Word:
        parts: list[Word] = []
        for word in words:
            inner = self.letters[word[0]].parts if len(word) == 1 else ()
            parts += inner if len(inner) > 1 else [word]
        parts = [part for i, part in enumerate(parts) if part or () not in parts[:i]]  # I ∘ I = I.
        if len(parts) == 1:
            return parts[0]
        for i, part in enumerate(parts):
            if cuts := self.cuts(part):  # (p qᵀ) ∘ B = diag(p) B diag(q).
                p, q = part[: cuts[0]], self.mirror(part[cuts[0] :])
                rest = self._entrywise(parts[:i] + parts[i + 1 :], rows)
                return self.diagonal(p) + rest + self.diagonal(q)
        return self._entrywise_letter(parts, rows)

    def _entrywise_letter(self, parts: list[Word], rows: Any) -> Word:
        meanings = [self.meaning(part, rows) for part in sorted(parts)]
        return self._letter(sp.HadamardProduct(*meanings), tuple(sorted(parts)))

    def multilinear(self, sums: list[Words], rows: Any) -> Words:
        """diag of one sum of words, or the entrywise product of several."""
        shape, terms = self.shape(*sums) or (rows, rows), []
        require(shape[0] == rows and (len(sums) > 1 or shape[1] == 1), "a column inside diag")
        for choice in product(*(words.items() for words in sums)):
            words, coefficients = map(list, zip(*choice, strict=True))
            word = self.diagonal(words[0]) if len(sums) == 1 else self._entrywise(words, rows)
            terms.append({word: sp.Mul(*coefficients)})
        return total(*terms)

    def trace_of(self, words: Words, size: Any = ONE) -> Any:
        """`size` is that of the identity, where no other word gives one."""
        rows, columns = self.shape(words) or (size, size)
        require(rows == columns, "a square inside a trace")
        return sp.Add(*(c * self._trace(word) if word else c * rows for word, c in words.items()))

    def _trace(self, word: Word) -> Any:
        cuts = [cut for cut in self.cuts(word) if cut < len(word)] or [0]
        pieces = [(2 * word)[start:end] for start, end in pairwise([*cuts, cuts[0] + len(word)])]
        return sp.Mul(*map(self._number, pieces))

    def spellings(self, word: Word) -> list[Word]:
        return sorted({w[i:] + w[:i] for w in (word, self.mirror(word)) for i in range(len(w))})

    def _number(self, word: Word) -> Any:
        factors = self.factors_of(word)
        if all(isinstance(factor, sp.OneMatrix) for factor in factors):
            return sp.Mul(*(factor.rows for factor in factors))
        if (first := self.spellings(word)[0]) not in self._symbols:
            is_real = not sp.Tuple(*factors).has(*self._complex)
            self._symbols[first] = sp.Dummy(f"t{len(self._symbols)}", real=is_real or None)
            self.word_of[self._symbols[first]] = word
        return self._symbols[first]
