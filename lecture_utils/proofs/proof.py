"""A proof as chains of steps, each shown with its reason and its evidence."""

import functools
import numbers
from collections.abc import Callable
from typing import Any, NamedTuple, Self, TypeVar, cast

import numpy as np
import sympy as sp

from .checker import Verdict, decide, require_conforming
from .display import Step, as_markdown
from .errors import ProofError, Slip
from .instances import size_symbols
from .statements import Statement, plain, shape_of
from .terms import Name, Term, as_term

SIGNS = {"=": "=", "≥": r"\ge", "≤": r"\le"}
DECLARED = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": r"\ge 0",
    "nonpositive": r"\le 0",
    "nonzero": r"\ne 0",
}
Method = TypeVar("Method", bound=Callable[..., Any])


class Result(NamedTuple):
    """Something that was proved, as the checker reads it and as it is shown."""

    statement: Statement
    tex: str


class Chain(NamedTuple):
    first: Term
    last: Term
    relation: str = "="
    is_new: bool = True
    is_conditional: bool = False  # Some step holds only where a denominator is not 0.


def _unless_blank(method: Method) -> Method:
    """A `...` marks the place where a student has yet to write, and the proof stops there."""

    @functools.wraps(method)
    def wrapper(proof: "Proof", *arguments: Any, **options: Any) -> Any:
        proof._is_blank |= any(argument is ... for argument in arguments[:1])
        return proof if proof._is_blank else method(proof, *arguments, **options)

    return cast(Method, wrapper)


class Proof:
    """Build a proof one call at a time; the last call in a cell displays it.

    `title` and each `reason` are text with mathematics between dollar signs, and are not checked.
    A step that does not follow raises an error.

    >>> from lecture_utils.proofs import matrix, squared_norm, vector
    >>> R, x = matrix("R", "m", "n"), vector("x", "n")
    >>> proof = Proof("A quadratic form").start(x.T @ R.T @ R @ x)
    >>> proof.equals(squared_norm(R @ x), "regroup").at_least(0, "a squared length")
    Proof: A quadratic form (2 any size)
    """

    def __init__(self, title: str) -> None:
        self._title = title
        self._steps: list[Step] = []
        self._given: list[Statement] = []
        self._results: list[Result] = []
        self._chain: Chain | None = None
        self._stated_names: list[Name] = []
        self._shown_names: dict[str, Name] = {}
        self._unchecked: list[str] = []
        self._is_blank = False

    # Hypotheses.

    @_unless_blank
    def assume(self, left: Any, right: Any, reason: str = "") -> Self:
        """Take left = right as given. `reason` is shown beside it."""
        left, right = as_term(left), as_term(right)
        statement = Statement("=", left.expression, right.expression)
        return self._suppose(statement, f"{left.tex} = {right.tex}", reason, left, right)

    @_unless_blank
    def invertible(self, A: Term, reason: str = "") -> Self:
        """A has an inverse `A**-1`, or a scalar is not 0: checked if evident, else a hypothesis.

        `reason` is shown beside the step, and is not checked.
        """
        A = as_term(A)
        tex = rf"{A.tex} \text{{ is invertible}}" if A.expression.is_Matrix else rf"{A.tex} \ne 0"
        return self._state(Statement("invertible", A.expression), tex, reason, A)

    @_unless_blank
    def psd(self, M: Term, reason: str = "") -> Self:
        """M is PSD, or a scalar is at least 0: checked if evident, and otherwise a hypothesis.

        It is also checked once a chain has rewritten M as evidently PSD; or has shown xᵀMx ≥ 0,
        if M is symmetric and no hypothesis mentions x.
        `reason` is shown beside the step, and is not checked.
        """
        M = as_term(M)
        if not M.expression.is_Matrix:
            return self._state(Statement("≥", M.expression), rf"{M.tex} \ge 0", reason, M)
        return self._state(Statement("psd", M.expression), rf"{M.tex} \text{{ is PSD}}", reason, M)

    def _state(self, statement: Statement, tex: str, reason: str, term: Term) -> Self:
        self._require_conforming(statement, reason)
        verdict = self._decide(statement, term, explain=False)
        for relation, *sides in (result.statement for result in self._results):
            if not verdict and relation == "=" and statement.left in sides:
                rewritten = statement._replace(left=sides[sides[0] == statement.left])
                if rewritten.left.is_Matrix == statement.left.is_Matrix:
                    verdict = self._decide(rewritten, term, explain=False) or verdict
        if verdict.verdict == "undecided" and statement.relation == "psd":
            verdict = self._psd_by_definition(term)
        if verdict.verdict == "refuted" and not sp.Tuple(*statement[1:]).free_symbols:
            raise self._refusal(reason, repr(verdict))
        if not verdict:
            return self._suppose(statement, tex, reason, term)
        self._introduce(term)
        self._results.append(Result(statement, tex))
        return self._add(Step(tex, reason, _scope(statement, verdict), True))

    def _psd_by_definition(self, term: Term) -> Verdict:
        M = term.expression
        tied = sp.Tuple(M, *(side for stated in self._given for side in stated[1:])).free_symbols
        bounded = sp.Tuple(
            *(r.statement.left for r in self._results if r.statement.relation == "≥")
        )
        for x in sorted(bounded.atoms(sp.MatrixSymbol) - tied, key=str):
            form = (
                Statement("≥", sp.Trace(sp.MatMul(x.T, M, x))) if x.shape == (M.rows, 1) else None
            )
            if form and self._decide(form, term, explain=False):
                return self._decide(Statement("=", sp.Transpose(M), M), term, term, explain=False)
        return Verdict("undecided", "")

    def _suppose(self, statement: Statement, tex: str, reason: str, *terms: Term) -> Self:
        self._require_conforming(statement, reason)
        self._introduce(*terms)
        self._stated_names += [name for term in terms for name in term.names]
        self._given += [*(need for term in terms for need in term.needs), statement]
        return self._add(Step(tex, reason, "hypothesis"))

    def _require_conforming(self, statement: Statement, reason: str) -> None:
        try:
            require_conforming(statement)
        except Slip as error:
            raise self._refusal(reason, f"refused: {error}") from None

    def define(self, name: str, term: Term, reason: str = "") -> Term:
        """Return the term under a short name in TeX. Checks still see all of it.

        `reason` is shown beside the step, and is not checked.
        """
        named = as_term(term).named(name)
        self._introduce(as_term(term))
        self._shown_names[name] = named.names[-1]
        self._add(Step(f"{name} := {as_term(term).tex}", reason, "definition"))
        return named

    # Chains.

    @_unless_blank
    def start(self, expression: Any, name: str = "") -> Self:
        """Begin a chain. `name`, in TeX, is defined to be the expression, in a line of its own."""
        term, self._chain = as_term(expression), None
        self._introduce(term)
        if name:
            self._add(Step(f"{name} := {term.tex}", "", "definition"))
        self._chain = Chain(term, term)
        return self

    @_unless_blank
    def equals(self, expression: Any, reason: str = "") -> Self:
        """Continue the chain with = expression, once that is proved.

        `reason` is shown beside the step, and is not checked.
        """
        return self._link("=", as_term(expression), reason)

    @_unless_blank
    def at_least(self, term: Any, reason: str = "") -> Self:
        """Continue the chain with ≥ term. What is dropped must be evidently not negative.

        `reason` is shown beside the step, and is not checked.
        """
        return self._link("≥", as_term(term), reason)

    @_unless_blank
    def at_most(self, term: Any, reason: str = "") -> Self:
        """Continue the chain with ≤ term. What is added must be evidently not negative.

        `reason` is shown beside the step, and is not checked.
        """
        return self._link("≤", as_term(term), reason)

    def _link(self, relation: str, term: Term, reason: str) -> Self:
        if self._chain is None:
            raise ProofError("There is no chain to continue; call start first.")
        first, last, so_far, is_new, is_conditional = self._chain
        if {relation, so_far} == {"≥", "≤"}:
            raise self._refusal(reason, "refused: a chain cannot go both up and down; start anew")
        if relation != "=" and (last.expression.is_Matrix or term.expression.is_Matrix):
            raise self._refusal(
                reason, "refused: only scalars compare; for matrices use psd(A - B)"
            )
        self._require_one_meaning(term)
        step = _statement(relation, last, term)
        verdict = self._decide(step, last, term)
        if not verdict:
            raise self._refusal(reason, repr(verdict))

        lead = last.tex if is_new else r"\quad"
        self._introduce(term)
        if is_new and len(lead) + len(term.tex) > 190:
            self._add(Step(lead, "", ""))
            lead = r"\quad"
        so_far = so_far if relation == "=" else relation
        self._chain = Chain(first, term, so_far, False, is_conditional or bool(verdict._provided))
        if not self._chain.is_conditional:
            tex = f"{first.tex} {SIGNS[so_far]} {term.tex}"
            self._results.append(Result(_statement(so_far, first, term), tex))
        return self._add(
            Step(f"{lead} {SIGNS[relation]} {term.tex}", reason, _scope(step, verdict), True)
        )

    def _decide(self, goal: Statement, *sides: Term, explain: bool = True) -> Verdict:
        left, right, *_ = [side.needs for side in sides] + [(), ()]
        lemmas = [result.statement for result in self._results]
        return decide(goal, self._given, lemmas, left, right, explain)

    def _refusal(self, reason: str, why: str) -> ProofError:
        number = 1 + sum(step.evidence not in ("", "definition") for step in self._steps)
        return ProofError(f"Step {number}{f' “{plain(reason)}”' if reason else ''} is {why}.")

    # Lemmas.

    @_unless_blank
    def use(self, other: "Proof", where: dict[Term, Any] | None = None) -> Self:
        """Take over all that the `other` proof has checked. Its hypotheses must hold in this one.

        `where` puts terms in place of its symbols, as in `use(lemma, {x: u - v})`.
        """
        if not isinstance(other, Proof) or not other._results or other._is_blank:
            raise Slip(f"use takes a finished Proof with a checked step, not {other!r:.60}.")
        terms = {as_term(old): as_term(new) for old, new in (where or {}).items()}
        swaps = {old.expression: new.expression for old, new in terms.items()}

        def swapped(statement: Statement) -> Statement:
            return Statement(statement.relation, *(side.xreplace(swaps) for side in statement[1:]))

        statements = other._given + [result.statement for result in other._results]
        sizes = size_symbols(
            sp.Tuple(*(side for statement in statements for side in statement[1:]))
        )
        required = [need for old, new in terms.items() for need in _to_stand_for(old, new, sizes)]
        for hypothesis in required + [swapped(stated) for stated in other._given]:
            if not self._decide(hypothesis, explain=False):
                why = f"refused: the lemma needs that {hypothesis}. State or prove that first"
                raise self._refusal(other._title, why)
        self._introduce(*terms.values())
        shown = other._results[-1].tex
        shown += "".join(rf",\; {old.tex} \to {new.tex}" for old, new in terms.items())
        self._results += [Result(swapped(result.statement), shown) for result in other._results]
        self._unchecked += other._unchecked
        return self._add(Step(shown, other._title, "lemma", True))

    # Words.

    def numerical(self, holds: Any, statement: str) -> Self:
        """A statement that was tested on numbers: `holds` is the test's result, or several."""
        results = np.array(holds, dtype=object).ravel()
        if len(results) == 0 or not all(map(_is_truth_value, results)):
            raise Slip(f"holds is {holds!r:.60}; give True or False, as from np.allclose(a, b).")
        if not all(results):
            raise self._refusal(statement, "false on these numbers")
        return self._say(statement, "numerical")

    def argue(self, statement: str) -> Self:
        """A `statement` for the reader to check. No later step relies on it."""
        return self._say(statement, "argued")

    def cite(self, statement: str) -> Self:
        """The `statement` of a known theorem. To rely on it, `assume` what it gives."""
        return self._say(statement, "cited")

    def _say(self, statement: str, evidence: str) -> Self:
        self._unchecked.append(evidence)
        return self._add(Step("", statement, evidence))

    # What is shown.

    def _require_one_meaning(self, *terms: Term) -> None:
        """Two things under one name would make a true step read as a false one."""
        chain = [self._chain.first, self._chain.last] if self._chain else []
        meanings: dict[str, Any] = {}
        for name in self._stated_names + [n for term in [*chain, *terms] for n in term.names]:
            if meanings.setdefault(name.tex, name.expression) != name.expression:
                raise Slip(f"Two different things are both called {plain(name.tex)}; rename one.")

    def _introduce(self, *terms: Term) -> None:
        """Show what each new abbreviation stands for."""
        self._require_one_meaning(*terms)
        for name in (name for term in terms for name in term.names):
            if name.stands_for and self._shown_names.get(name.tex) != name:
                self._add(Step(f"{name.tex} := {name.stands_for}", "", "definition"))
            self._shown_names[name.tex] = name

    def _add(self, step: Step) -> Self:
        self._steps.append(step)
        return self

    def _repr_markdown_(self) -> str:
        declarations = []
        for tex, symbol, stands_for in self._shown_names.values():
            if symbol.is_Symbol and not stands_for:
                facts = [sign for fact, sign in DECLARED.items() if getattr(symbol, f"is_{fact}")]
                facts = facts[:1] + [r"\in \mathbb{Z}"] * bool(symbol.is_integer)
                declarations += [f"{tex} {fact}" for fact in facts]
        return as_markdown(self._title, declarations, self._steps)

    def __repr__(self) -> str:
        kinds = [step.evidence for step in self._steps if step.evidence]
        counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds))
        return f"Proof: {self._title} ({counts})"


def _statement(relation: str, left: Term, right: Term) -> Statement:
    if relation == "≤":
        return Statement("≥", right.expression, left.expression)
    return Statement("=" if relation == "=" else "≥", left.expression, right.expression)


def _scope(statement: Statement, verdict: Verdict) -> str:
    """For which sizes and values the step was proved."""
    if verdict._provided:
        return "if " + " and ".join(map(str, verdict._provided))
    matrices = sp.Tuple(*statement[1:]).atoms(sp.MatrixExpr)
    is_fixed = any(sp.S(size).is_number and size != 1 for M in matrices for size in M.shape)
    sizes = ", ".join(map(str, size_symbols(sp.Tuple(*matrices))))
    if sizes:
        return f"any {sizes}" if is_fixed else "any size"
    return "this size only" if matrices else "exact"


def _to_stand_for(old: Term, new: Term, sizes: list[Any]) -> list[Statement]:
    """What must be shown of a term before it takes a symbol's place."""
    symbol, value = old.expression, new.expression
    kinds = [sp.Symbol(str(symbol), real=True), sp.Symbol(str(symbol), positive=True)]
    if not (isinstance(symbol, sp.MatrixSymbol) or symbol in kinds) or symbol in sizes:
        raise Slip(f"where can replace a scalar, vector or matrix, but not {plain(old.tex)}.")
    if (symbol.is_Matrix, shape_of(symbol)) != (value.is_Matrix, shape_of(value)):
        raise Slip(f"{plain(value)} cannot stand for {plain(symbol)}, as their shapes differ.")
    square = sp.Trace(sp.MatMul(sp.Transpose(value), value)) if value.is_Matrix else value**2
    is_real = [Statement("≥", square)]
    is_positive = [Statement("≥", value), Statement("invertible", value)]
    return [*new.needs, *is_real, *is_positive * (symbol == kinds[1])]


def _is_truth_value(value: Any) -> bool:
    """True, False, or a report such as `check_psd` gives; not a number or a string."""
    if isinstance(value, bool | np.bool_):
        return True
    return hasattr(value, "__bool__") and not isinstance(value, numbers.Number | sp.Expr | None)
