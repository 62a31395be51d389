"""Ways to write the proof of an inequality or an identity, right and wrong."""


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


def routes(begin, first, last, *middles):
    """For an identity: a right chain through each list of terms, and then wrong chains.

    Those are the single leap, and one that stops short.
    """

    def through(*terms):
        proof = begin().start(first)
        for term in terms:
            proof.equals(term)
        return proof

    wrong = [Later(through, last), Later(through, middles[0][0])]
    return [Later(through, *middle, last) for middle in middles], wrong


class Later:
    """A proof that is built in its test, since checking takes time."""

    def __init__(self, build, *arguments):
        self.build = lambda: build(*arguments)
