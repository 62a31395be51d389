"""`name?` in a notebook tells a student enough."""

import inspect
import re

import pytest

import lecture_utils
from tests.released.surface import public_functions

# These two are the default values of arguments.
DEFAULTS = {"exercises.Formula.view", "exercises.Theorem.given"}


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
