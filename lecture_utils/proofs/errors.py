"""Why a step was not accepted."""

from ..maths.refusals import own_lines


class ProofError(ValueError):
    """A step of a proof is false, or could not be proved. The `message` says why."""

    def __init__(self, message: str) -> None:
        super().__init__(message)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of our frames."""
        return [*own_lines(self), f"{type(self).__name__}: {self}"]


class Slip(ProofError, TypeError, AttributeError):
    """A formula is not written as the checker reads it. The message gives the remedy."""


class Unsupported(Exception):
    """The expression is beyond this checker."""


class Contradiction(Exception):
    """The hypotheses cannot all hold."""
