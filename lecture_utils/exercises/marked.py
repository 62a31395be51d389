"""Inside the kernel that marks a hand-in: a test passes on evidence, not for want of an error."""

import ast
import builtins
import re
import sys
from typing import Any

from IPython.core.getipython import get_ipython

from . import checking

passed = ""  # The token of the last test that passed.
_left_by_tests: dict[str, Any] = {}


def prepare() -> None:
    shell: Any = get_ipython()
    shell.ask_exit = lambda: None  # So exit() ends nothing.
    sys.path.append("")  # Last, so that a student's own file hides no library.


def run_test(source: str, token: str) -> Any:
    """Run a test cell on a copy of the student's names, and return its last line's value.

    So a test changes no variable of theirs and leaves them no key, and their `sum = 0` breaks none.
    """
    global passed
    shell: Any = get_ipython()
    names = _left_by_tests | {
        name: value
        for name, value in shell.user_ns.items()
        if name not in vars(builtins) or getattr(value, "__module__", "") == "__main__"
    }
    before, code = dict(names), ast.parse(shell.transform_cell(source))
    last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
    verdicts = checking.witness = list[checking.Feedback]()
    try:
        exec(compile(code, "<test>", "exec"), names)
        value = None
        if isinstance(last, ast.Expr):
            value = eval(compile(ast.Expression(last.value), "<test>", "eval"), names)
    finally:
        checking.witness = None
        _left_by_tests.update({n: v for n, v in names.items() if before.get(n) is not v})
    for verdict in verdicts:
        verdict.require()
    if not verdicts and re.search(r"(?m)^[^#\n]*\bcheck\(", source) and "def check(" not in source:
        raise checking.NotRight("The checker gave no verdict. Has it been replaced?")
    passed = token
    return value
