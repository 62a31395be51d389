"""Ways to write the proof of an inequality, right and wrong."""


def chain(proof, form, large, small, gain):
    """Show in one of several ways that large ≥ small, where their difference is `gain`."""
    if form == "down":
        return proof.start(large).equals(small + gain).at_least(small)
    if form == "up":
        return proof.start(small).at_most(small + gain).equals(large)
    if form == "difference":
        return proof.start(large - small).equals(gain).at_least(0)
    if form == "assumed":
        return proof.psd(large - small).start(large).at_least(small)
    return proof.start(large).equals(small + gain)


def proofs(build):
    """Right forms, then wrong ones."""
    return (
        [Later(build, form) for form in ("down", "up", "difference")],
        [Later(build, form) for form in ("unfinished", "assumed")],
    )


class Later:
    """A proof that is built in its test, since checking takes time."""

    def __init__(self, build, *arguments):
        self.build = lambda: build(*arguments)
