"""`python -m lecture_utils` is `kernel-lab`, for where that script is not on PATH."""

import sys

from .course.cli import main

if __name__ == "__main__":
    sys.exit(main())
