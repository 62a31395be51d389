"""A proof as a chain of steps, each shown with its reason and its evidence."""

import html
import re
from typing import Any, NamedTuple, Self

import sympy as sp

from .checker import check_identity
from .terms import Term, as_term

CHECKED, UNCHECKED = "#00704f", "#62666d"
ROW_STYLE = (
    "display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.1em 1em; padding: 0.4em 0; "
    "border-top: 1px solid rgba(128, 128, 128, 0.25)"
)
BADGE_STYLE = "color: white; font-size: 0.8em; padding: 0.1em 0.6em; border-radius: 1em"


class ProofError(ValueError):
    """A step of a proof is false, or could not be proved."""


class Step(NamedTuple):
    formula: str
    reason: str
    evidence: str
    is_checked: bool = False


class Proof:
    """Build a proof one call at a time; the last call in a cell displays it.

    Reasons are text with mathematics between dollar signs. A checked step that does not
    follow raises an error.

    >>> from lecture_utils.proofs import matrix, squared_norm, vector
    >>> R, x = matrix("R", "k", "n"), vector("x", "n")
    >>> proof = Proof("A quadratic form").start(x.T @ R.T @ R @ x)
    >>> proof.equals(squared_norm(R @ x), "regroup").argue("A square is not negative.")
    Proof: A quadratic form (1 any size, 1 argued)
    """

    def __init__(self, title: str) -> None:
        self._title = title
        self._steps: list[Step] = []
        self._given: list[Any] = []
        self._last: Term | None = None
        self._opening = ""

    def assume(self, left: Any, right: Any, reason: str) -> Self:
        """Take left = right as given. Later steps may rewrite left as right."""
        left, right = as_term(left), as_term(right)
        self._given.append((left.expression, right.expression))
        return self._add(Step(f"{left.tex} = {right.tex}", reason, "hypothesis"))

    def invertible(self, A: Term, reason: str) -> Self:
        """Take it as given that A has an inverse, written `A**-1`."""
        self._given.append(sp.Q.invertible(A.expression))
        return self._add(Step(rf"{A.tex} \text{{ is invertible}}", reason, "hypothesis"))

    def define(self, name: str, term: Term, reason: str = "") -> Term:
        """Return the term under a short name in TeX. Checks still see all of it."""
        self._add(Step(f"{name} = {term.tex}", reason, "definition"))
        return term.named(name)

    def start(self, expression: Any, name: str = "") -> Self:
        """Begin a chain of equalities. `name`, in TeX, is what the expression defines."""
        self._last = as_term(expression)
        self._opening = f"{name} = {self._last.tex}" if name else self._last.tex
        return self

    def equals(self, expression: Any, reason: str) -> Self:
        """Continue the chain, once the step is proved."""
        if self._last is None:
            raise ProofError("There is no chain to continue; call start first.")
        term = as_term(expression)
        result = check_identity(self._last.expression, term.expression, self._given)
        if not result:
            raise ProofError(f"The step “{reason}” is {result!r}.")
        lead = self._opening or r"\quad"
        if len(self._opening) + len(term.tex) > 190 and self._opening:
            self._add(Step(self._opening, "", ""))
            lead = r"\quad"
        self._last, self._opening = term, ""
        evidence = "any size" if result.any_size else "this size only"
        return self._add(Step(f"{lead} = {term.tex}", reason, evidence, True))

    def numerical(self, holds: bool, statement: str) -> Self:
        """A statement that was tested on numbers, which proves nothing beyond them."""
        if not holds:
            raise ProofError(f"The step “{statement}” is false on these numbers.")
        return self._add(Step("", statement, "numerical", True))

    def argue(self, statement: str) -> Self:
        """A step for the reader to check."""
        return self._add(Step("", statement, "argued"))

    def cite(self, statement: str) -> Self:
        """A known theorem, used without proof."""
        return self._add(Step("", statement, "cited"))

    def _add(self, step: Step) -> Self:
        self._steps.append(step)
        return self

    def _repr_html_(self) -> str:
        rows = "\n".join(_row(step) for step in self._steps)
        return (
            '<div class="kl-proof" style="max-width: 62em; line-height: 1.5">'
            f'<div style="padding: 0.3em 0"><b>Claim.</b> {_prose(self._title)}</div>\n{rows}</div>'
        )

    def __repr__(self) -> str:
        kinds = [step.evidence for step in self._steps if step.evidence]
        counts = ", ".join(f"{kinds.count(kind)} {kind}" for kind in dict.fromkeys(kinds))
        return f"Proof: {self._title} ({counts})"


def _row(step: Step) -> str:
    if step.formula:
        body = (
            rf'<span style="flex: 1 0 auto">\({html.escape(step.formula)}\)</span>'
            f'<span class="kl-reason" style="opacity: 0.8">{_prose(step.reason)}</span>'
        )
    else:
        body = f'<span style="flex: 1 1 0">{_prose(step.reason)}</span>'
    if step.evidence:
        colour, mark = (CHECKED, "✓ ") if step.is_checked else (UNCHECKED, "")
        style = f"background-color: {colour}; {BADGE_STYLE}; white-space: nowrap; margin-left: auto"
        body += f'<span style="{style}">{mark}{step.evidence}</span>'
    return f'<div class="kl-step" style="{ROW_STYLE}">{body}</div>'


def _prose(text: str) -> str:
    return re.sub(r"\$(.+?)\$", r"\\(\1\\)", html.escape(text))
