"""How a test cell runs in the kernel that marks a hand-in."""

from types import SimpleNamespace

import pytest

from lecture_utils.exercises import checking, marked

BARE = "from lecture_utils.exercises import Value, check\ncheck(Value(right=sum([1, 2])), x)"


def passes(monkeypatch, test, **names):
    shell = SimpleNamespace(user_ns=dict(names), transform_cell=str)
    monkeypatch.setattr(marked, "get_ipython", lambda: shell)
    monkeypatch.setattr(marked, "_left_by_tests", {})
    monkeypatch.setattr(marked, "passed", "")
    marked.run_test(test, "token")
    assert shell.user_ns == names
    return marked.passed == "token"


def test_a_bare_check_earns_marks_only_if_right(monkeypatch):
    assert passes(monkeypatch, BARE, x=3, sum=0)
    with pytest.raises(checking.NotRight, match="It is not 4"):
        passes(monkeypatch, BARE, x=4)


def test_a_check_that_is_not_ours_earns_nothing(monkeypatch):
    with pytest.raises(checking.NotRight, match="no verdict"):
        passes(monkeypatch, "check(1, 2)", check=lambda *_: None)


def test_an_instructors_plain_assertions_still_count(monkeypatch):
    assert passes(monkeypatch, "# A check(…) is not needed.\nassert x == 3", x=3)
