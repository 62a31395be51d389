"""Notebook 02."""

import numpy as np

from ..kinds import Choice, Function, Value

EXERCISES = {
    "count_words": Function(
        right=lambda text, words: [text.lower().split().count(word) for word in words],
        cases=[
            {"text": "The cat saw the other cat", "vocabulary": ["the", "dog", "cat"]},
            {"text": "a b b", "vocabulary": ["b", "a", "c", "d"]},
        ],
        mistakes=[
            (
                lambda text, words: [text.split().count(word) for word in words],
                '"The" and "the" should be one word: lower the case first.',
            ),
            (
                lambda text, words: [text.lower().count(word) for word in words],
                'You count "the" inside "other". Split the text into words first.',
            ),
            (
                lambda text, words: [int(word in text.lower().split()) for word in words],
                "That records whether a word occurs. Count how often.",
            ),
        ],
        lesson="The vocabulary fixes the length, whatever the text.",
    ),
    "louder_sound": Choice(
        right="a",
        mistakes=[
            ("b", "That would be so for raw energies. These are shares of the total energy."),
            (
                "c",
                "Each band's energy does grow 100 times, but so does the total that divides it.",
            ),
        ],
        lesson="Dividing by the total energy is how this map forgets loudness.",
    ),
    "kmer_sizes": Value(
        right=[64, 98],
        tolerance=0,
        mistakes=[
            ([81, 98], "There are 4 choices for each of 3 places: 4³, not 3⁴."),
            ([64, 97], "Count the windows in a sequence of length 3: there is one, not none."),
            ([64, 33], "The windows overlap: one starts at every base that has two more after it."),
            ([64, 100], "The last two bases start no window of length 3."),
        ],
        nudge="Count the possible words, and then the places where a word can start.",
        lesson="The length is 4ᵏ for every sequence; only the sum knows how long it was.",
    ),
    "unit_length": Function(
        right=lambda F: F / np.maximum(np.linalg.norm(F, axis=1, keepdims=True), 1e-300),
        cases=[{"F": np.array([[3.0, 4], [0, 2]])}, {"F": np.array([[1.0, 2, 2], [6, 0, 8]])}],
        mistakes=[
            (lambda F: F / np.linalg.norm(F), "That is one norm for the whole matrix. Use axis=1."),
            (lambda F: F / np.linalg.norm(F, axis=0), "That scales the columns. Inputs are rows."),
            (lambda F: F / F.sum(axis=1, keepdims=True), "Those rows sum to 1; we want length 1."),
        ],
        lesson="A text and the same text twice over now have the same vector.",
    ),
}
