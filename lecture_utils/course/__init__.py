"""Notebooks as files: copy, refresh, present and export them. Knows no mathematics."""


class CourseError(Exception):
    """A problem that the user can mend; commands print it without a traceback."""
