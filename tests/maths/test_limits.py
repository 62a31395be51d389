"""What is too large is refused before the memory is taken, and a refusal is short."""

import ast
import pickle
import time
import tracemalloc
from contextlib import contextmanager

import numpy as np
import pytest
from nbclient import NotebookClient
from nbformat import v4
from scipy import sparse

from lecture_utils import (
    Gaussian,
    Linear,
    Pairwise,
    Polynomial,
    check_psd,
    probe_kernel,
    psd_factor,
)
from lecture_utils.course.files import PACKAGE
from lecture_utils.maths import probe, rules
from lecture_utils.widgets import plots


@contextmanager
def within(most_bytes):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most_bytes
    finally:
        tracemalloc.stop()


HUGE = np.broadcast_to(np.float32(1), (30_000, 30_000))
TOO_LARGE = [
    lambda: (Gaussian(1) + Linear())(np.zeros(16_000)),
    lambda: Linear().on(lambda u: np.zeros(10**6))(np.zeros(1000)),
    lambda: Linear().on(lambda u: sparse.csr_array((1, 10**9)))([1, 2]),
    lambda: check_psd(HUGE),
    lambda: psd_factor(HUGE),
    lambda: probe_kernel(Linear(), dim=10**9),
    lambda: plots.matrices(dict.fromkeys(range(3000), [[1]]), "Too many."),
    lambda: plots.examples(dict.fromkeys(range(3000), "a"), np.ones((3000, 2)), "x", "Too many."),
    lambda: plots.examples({"a": "ACGT"}, np.ones((1, 4**8)), "8-mers", "Too many."),
]


@pytest.mark.parametrize("attempt", TOO_LARGE)
def test_a_limit_is_stated_before_the_memory_is_taken(attempt):
    with within(50e6), pytest.raises(ValueError, match="the limit"):
        attempt()


def test_a_composite_kernel_needs_little_more_than_its_result(monkeypatch):
    monkeypatch.setattr(rules, "MOST_ENTRIES", 2**16)
    x = np.linspace(0, 1, 1500)
    with within(1.3 * 8 * 1500**2):
        K = (Gaussian(1) + Linear() * Polynomial(3, 1))(x)
    with within(1.3 * 8 * 1500**2):
        cubic = Polynomial(3, 1)(x)
    assert np.allclose(K, Gaussian(1)(x) + np.outer(x, x) * cubic)


@pytest.mark.parametrize("seconds", [0.01, 0.3, 3])
def test_the_probe_keeps_its_ten_seconds(monkeypatch, seconds):
    calls = []
    monkeypatch.setattr(probe.time, "monotonic", lambda: seconds * len(calls))
    result = probe_kernel(lambda u, v: calls.append(u) or u @ v, 2)
    assert 10 < seconds * len(calls) <= 10.001 + seconds and "cut short" in repr(result)


def test_a_slow_pairwise_shows_progress(capsys):
    Pairwise(lambda u, v: time.sleep(0.07) or 1)([1, 2, 3])
    assert "pairs/s" in capsys.readouterr().err


def test_a_notebook_shows_the_students_lines_and_the_message():
    sources = [
        "from lecture_utils import *\ndef mine(u, v):\n    return u[3]",
        "x = [1, None]\nfit_ridge(x, [1, 2], Linear(), 1)",
        "fit_svm([1, 2], [1, -1], Pairwise(mine), 1)",
        "Gaussian('wide')",
        "import json\njson.loads('{')",
    ]
    notebook = v4.new_notebook(cells=[v4.new_code_cell(source) for source in sources])
    NotebookClient(notebook, allow_errors=True).execute()
    missing, failed, text, foreign = (cell.outputs[0] for cell in notebook.cells[1:])
    assert missing.traceback == [
        "Cell In[2], line 2\n    fit_ridge(x, [1, 2], Linear(), 1)",
        "ValueError: X has a missing value at row 1; drop or replace it.",
    ]
    assert failed.traceback[1] == "Cell In[1], line 3\n    return u[3]"
    assert (text.ename, len(text.traceback)) == ("TypeError", 2)
    assert "decoder.py" in "".join(foreign.traceback)


def test_a_refusal_keeps_its_type_and_can_cross_to_another_process():
    with pytest.raises(ValueError) as refusal:
        Gaussian(-1)
    assert type(pickle.loads(pickle.dumps(refusal.value))) is ValueError


def test_every_refusal_is_a_short_one():
    paths = [p for p in PACKAGE.rglob("*.py") if not {"course", "engine"} & set(p.parts[-3:])]
    long = [
        f"{path.name}:{node.lineno}"
        for path in paths
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Raise) and node.exc
        if ast.unparse(node.exc).startswith(("ValueError", "TypeError"))
    ]
    assert len(paths) > 50 and long == []
