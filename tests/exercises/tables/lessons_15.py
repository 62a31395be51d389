"""The exercises of notebook 15, answered as students would answer them."""

import numpy as np

ANSWERS = {
    "refute_the_parabola": ([2 * np.pi, 5, -6, 12.5], [[5, 6], "six"]),
}
SLIPS = [("refute_the_parabola", omega, "not negative") for omega in (0, 4, 4.49, 8, -3)]
