"""What each problem set holds, and the hints that its tests give to natural wrong answers."""

import pytest

from lecture_utils.course.files import HOMEWORK, read_notebook
from lecture_utils.exercises.checking import NotRight
from tests.homework.course import SETS, cells_by_id, notebook_of, points
from tests.released.test_promises import RELEASES


def cells_of(name, course=HOMEWORK):
    return cells_by_id(read_notebook(notebook_of(course / "source" / name)))


@pytest.mark.parametrize("name", SETS)
def test_a_set_has_proofs_an_algorithm_and_a_written_question(name):
    cells, tests, written = cells_of(name), points(name), points(name, automatic=False)
    assert sum(tests.values()) + sum(written.values()) == 100 and len(tests) >= 10
    for kind in ("Theorem(", "Function("):
        assert sum(kind in cells[id_].source for id_ in tests) >= 2
    assert written and all("BEGIN MARK SCHEME" in cells[id_].source for id_ in written)
    for part in ("# Part: ", "# Lesson: ", "require_answer(", ".require()\n### END HIDDEN TESTS"):
        assert all(part in cells[id_].source for id_ in tests)
    assert not any(cell.get("outputs") for cell in cells.values())


@pytest.mark.parametrize("name", SETS)
@pytest.mark.parametrize("release", [r for r in RELEASES if (r / "course").is_dir()])
def test_every_released_solution_passes_its_released_test(release, name):
    names = {}
    for cell in cells_of(name, release / "course").values():
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert "check" in names


def verdict(name, test, right, wrong):
    """Of one test, once `wrong` stands for `right` in the model's functions and proofs."""
    names, cells = {}, cells_of(name)
    answers = [c.source for c in cells.values() if c.metadata.nbgrader.solution]
    setup = next(c.source for c in cells.values() if c.cell_type == "code")
    assert sum(right in source for source in answers) == 1
    wanted = [s for s in answers if s.startswith("def ") or right in s]
    try:
        exec("\n".join([setup, *wanted]).replace(right, wrong) + "\n" + cells[test].source, names)
    except NotRight as refusal:
        return str(refusal)
    return "Right."


SLIPS = [
    ("set1", "spectrum_test", "len(t) - k + 1", "len(t) - k", "should be"),
    ("set1", "anova_test", "range(p, 0, -1)", "range(1, p + 1)", "An input is used twice"),
    ("set1", "anova_test", "table[0] = 1", "pass", "must start from k₀ = 1"),
    ("set1", "anova_test", "zip(X.T, Z.T,", "zip(X.T[1:], Z.T[1:],", "first input is never"),
    ("set1", "anova_test", "return table[p]", "return table[p - 1]", "order p − 1"),
    ("set1", "anova_test", "np.outer(x, z)", "x * z", "raised ValueError"),
    ("set1", "anova_edges_test", "return table[p]", "return table[p] * (p > 0)", "one empty"),
    ("set1", "normalise_test", "K / np.sqrt(np.outer(", "K / np.sqrt(np.dot(", "raised ValueError"),
    ("set1", "nearest_test", "train_diagonal - 2 * K", "train_diagonal - K", "occurs twice"),
    ("set2", "test_3b_cost", "unexplained -= new**2", "unexplained[p] = 0", "factor first"),
    ("set2", "test_3b_cost", "(column(p), L", "((column(p), column(p))[0], L", "column twice"),
    ("set2", "test_3b_factor", "unexplained -= new**2", "unexplained[p] = 0", "diagonal of K"),
    ("set2", "test_3b_edges", "unexplained.max() > tol", "unexplained.sum() > tol", "their sum"),
    ("set3", "step-test", "max(0.0, alpha", "max(-np.inf, alpha", "a price may not"),
    ("set3", "fit-test", "np.zeros(len(y))", "np.zeros_like(y)", "hold floats"),
    ("set3", "fit-test", "in range(len(y)):", "in range(len(y))[::-1]:", "from first to last"),
    ("set3", "comparisons-test", "m * lam", "lam", "lam needs a factor"),
    ("set4", "step-test", "    c = C / len(y)", "    c = C", "C/n, not C"),
    ("set4", "step-test", "    return t[", "    beta[i] += 1\n    return t[", "changes beta"),
    ("set4", "fit-test", "(U[i] + L[j]) / 2", "0.0", "b is missing"),
    ("set4", "leftover-test", "(cross - K.mean(axis=0))", "cross", "Centre new points"),
    ("set4", "design-test", "K[np.ix_(seen, seen)]", "K[seen, seen]", "should be"),
]


@pytest.mark.parametrize(("name", "test", "right", "wrong", "hint"), SLIPS)
def test_a_slip_gets_its_own_hint(name, test, right, wrong, hint):
    said = verdict(name, test, right, wrong)
    assert said.startswith("Not yet.") and hint in said


def test_a_proof_may_end_in_a_positive_multiple_of_the_goal():
    source = cells_of("set3")["shrinking"].source
    ending = "shrinking.start(t * (first_norm - second_norm))\n"
    ending += "shrinking.equals((t + 2 * s) * form + 2 * squared_norm(K @ delta)).at_least(0)"
    model = source[source.index("shrinking.start") :]
    assert verdict("set3", "shrinking-test", model, ending) == "Right."
