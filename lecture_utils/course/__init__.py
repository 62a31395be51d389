"""Notebooks as files: copy, refresh, present and export them. Knows no mathematics."""

import sys


class CourseError(Exception):
    """A problem that the user can mend; commands print it without a traceback."""


def tell(message: str) -> None:
    """Say what a command had to leave out or change, as it goes on."""
    print(message, file=sys.stderr, flush=True)
