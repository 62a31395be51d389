"""Notebook 15."""

import numpy as np

from ..kinds import Example

EXERCISES = {
    "refute_the_parabola": Example(
        right=6.0,
        tests=[lambda w: bool(w * (np.sin(w) - w * np.cos(w)) < -1e-9)],
        mistakes=[(1.0, "The transform is not negative there. Plot it over a wider range of ω.")],
        lesson="So this bump, a favourite for smoothing, is not a valid kernel.",
    ),
}
