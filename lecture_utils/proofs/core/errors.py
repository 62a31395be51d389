"""Why something was not accepted."""


class ProofError(ValueError):
    """A step of a proof is false, or could not be proved. The `message` says why."""

    def __init__(self, message: str) -> None:
        super().__init__(message)


class Slip(ProofError, TypeError, AttributeError):
    """A formula is not written as the checker reads it. The message gives the remedy."""


class TooLarge(Slip):
    """It would take minutes to multiply out."""


class Unsupported(Exception):
    """The expression is beyond this checker, or a rule does not apply as it was told."""


def require(holds: object, what: str) -> None:
    if not holds:
        raise Unsupported(f"the checker needs {what}")
