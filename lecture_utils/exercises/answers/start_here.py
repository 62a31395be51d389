"""Notebook 00."""

from ..kinds import Value

EXERCISES = {
    "first_inner_product": Value(
        first_hint="Pair each entry of u with the entry of v in the same place.",
        right=11,
        tolerance=0,
        mistakes=[
            (14, "Pair the first entry of u with the first of v, and the second with the second."),
            (10, "Multiply first by first and second by second, and only then add."),
            (21, "That is the product of the two sums. Take the sum of the two products."),
        ],
        nudge="⟨u, v⟩ = u₁v₁ + u₂v₂.",
        lesson="Everything in this course is built from that operation.",
    ),
}
