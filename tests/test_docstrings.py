"""`name?` in a notebook tells a student enough."""

import inspect
import re

import pytest

import lecture_utils
from tests.released.surface import MANUAL, public_functions

# These are the default values of arguments.
DEFAULTS = {"exercises.Formula.view", "exercises.Theorem.given", "exercises.ProveOrRefute.given"}


@pytest.mark.parametrize("name", sorted(set(lecture_utils.__all__) - {"datasets", "samples"}))
def test_a_public_name_has_an_example(name):
    assert ">>> " in getattr(lecture_utils, name).__doc__


def test_every_argument_is_named_before_the_example():
    unnamed = []
    for label, function in public_functions().items():
        words = re.findall(r"\w+", (inspect.getdoc(function) or "").partition(">>>")[0])
        arguments = set(inspect.signature(function).parameters) - {"self"}
        unnamed += [(label, name) for name in arguments - set(words) if label not in DEFAULTS]
    assert unnamed == []


def test_the_manuals_tables_name_the_real_arguments():
    real = {label.split(".")[-1]: function for label, function in public_functions().items()}
    manual = "".join(path.read_text(encoding="utf-8") for path in MANUAL)
    first_cells = " ".join(re.findall(r"^\| (.*?) \|", manual, re.M))
    calls = [call for call in re.findall(r"`(\w+)\(([^`]+)\)`", first_cells) if call[0] in real]
    assert len(calls) > 40
    wrong = [
        (name, argument)
        for name, arguments in calls
        for argument in re.findall(r"(?:^|, )([A-Za-z_]+)", arguments)
        if argument not in inspect.signature(real[name]).parameters
    ]
    assert wrong == []
