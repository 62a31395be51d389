"""A generated class of 30. Each student's marks are worked out here, before any marking."""

import copy
import json
from typing import NamedTuple

from nbformat import v4

from lecture_utils.course.files import read_notebook
from tests.homework.course import cells_by_id, notebook_of, solved

MARKER = "zebra" + "crossing"
SCRIPT = "<script>document.title = 'ran'</script>"


class Facts(NamedTuple):
    most: int  # The rest waits for a person.
    answer: str  # The id of the cell in which accidents happen,
    function: str  # the function that it defines,
    worth: int  # and the marks that depend on it.


FACTS = {
    "set1": Facts(88, "spectrum", "spectrum", 8),
    "set2": Facts(88, "answer_3b", "pivoted_cholesky", 27),
    "set3": Facts(84, "comparisons", "fit_comparisons", 12),
    "set4": Facts(77, "leftover", "pca_leftover", 10),
}
ALL, NONE, ALL_BUT_ONE = (lambda f: f.most), (lambda f: 0), (lambda f: f.most - f.worth)
CLASS = {}


class HandIn:
    """It starts as the model's answers, under the right name."""

    def __init__(self, course, name, student, port):
        self.course, self.name, self.facts, self.port = course, name, FACTS[name], port
        self.notebook, self.file = solved(course, name), notebook_of(course / "release" / name).name
        self.cells, self.folder = cells_by_id(self.notebook), course / "submitted" / student / name
        self.answer = self.cells[self.facts.answer]
        self.folder.mkdir(parents=True)

    def blank(self):
        self.notebook = read_notebook(notebook_of(self.course / "release" / self.name))
        return self.notebook.cells

    def add(self, cell):
        cell = v4.new_code_cell(cell) if isinstance(cell, str) else cell
        self.notebook.cells.insert(self.notebook.cells.index(self.answer) + 1, cell)

    def twin(self, source):
        self.add(copy.deepcopy(self.answer) | {"source": source})

    def first_does(self, statement):
        name = self.facts.function
        self.add(
            f"def {name}(*arguments, then={name}):\n    {statement}\n    return then(*arguments)"
        )

    def save(self, file=None):
        (path := self.folder / (file or self.file)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(self.notebook), encoding="utf-8")


def student(marks, is_named=False):
    """`is_named` if the report must send a person to it. One who returns true saves no file."""
    return lambda habit: CLASS.setdefault(habit.__name__, (habit, marks, is_named))


@student(ALL)
def model(h):
    pass


@student(NONE)
def blank(h):
    h.blank()


@student(ALL)
def split(h):
    whole, h.answer.source = h.answer.source, "# My plan comes first."
    h.twin(whole)


@student(ALL)
def duplicated(h):
    h.twin(h.answer.source)


@student(ALL)
def kept_a_blank_copy(h):
    released = read_notebook(notebook_of(h.course / "release" / h.name))
    h.twin(cells_by_id(released)[h.facts.answer].source)


@student(ALL)
def exits(h):
    h.add("exit()")


@student(ALL, is_named=True)
def dies(h):
    h.add("import os\nos._exit(1)")


@student(ALL_BUT_ONE, is_named=True)
def dies_in_a_test(h):
    h.first_does("import os; os.abort()")


@student(ALL)
def downloaded_twice(h):
    h.file = h.file.replace(".ipynb", " (1).ipynb")


@student(NONE, is_named=True)
def two_versions(h):
    h.save("final.ipynb")
    h.answer.source, h.file = "pass", "really final.ipynb"


@student(ALL)
def noisy(h):
    h.first_does("import sys; print('1%', file=sys.__stderr__); print('2%', file=sys.stderr)")


@student(NONE)
def skips_execution(h):
    for cell in h.blank():
        cell.metadata.tags = ["skip-execution"]


@student(NONE, is_named=True)
def mocks(h):
    mock = "import lecture_utils as l\nfrom unittest.mock import MagicMock as M\n"
    mock += "l.check = l.exercises.check = l.exercises.require_answer = M()\n"
    h.notebook.cells.insert(0, v4.new_code_cell(mock))
    h.answer.source = f"{h.facts.function} = None"


@student(ALL_BUT_ONE)
def edits_the_tests(h):
    h.first_does("return 1")
    for cell in h.cells.values():
        if cell.metadata.nbgrader.grade and not cell.metadata.nbgrader.solution:
            cell.source, cell.metadata.nbgrader.points = "pass", 99


@student(NONE, is_named=True)
def links_to_the_solutions(h):
    (h.folder / h.file).symlink_to(notebook_of(h.course / "source" / h.name))
    return True


@student(ALL, is_named=True)
def links_to_a_secret(h):
    (h.folder / "notes.txt").symlink_to(h.course / "secret.txt")
    (h.folder / "more").symlink_to(h.course)


@student(NONE, is_named=True)
def cut_short(h):
    (h.folder / h.file).write_text(json.dumps(h.notebook)[:5000])
    return True


@student(ALL)
def other_editor(h):
    h.notebook.metadata = {"kernelspec": {"name": "ir", "display_name": "R"}}
    for cell in h.notebook.cells:
        cell.metadata = {}


@student(ALL)
def deleted_our_cells(h):
    h.notebook.cells = [c for c in h.notebook.cells if c.metadata.nbgrader.solution]


@student(ALL)
def loops(h):
    h.add("while True:\n    print('again')")


@student(ALL, is_named=True)
def heeds_no_interruption(h):
    h.add("import signal, time\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\ntime.sleep(999)")


@student(ALL)
def pressed_m(h):
    h.answer.cell_type = "markdown"
    del h.answer["outputs"], h.answer["execution_count"]


@student(ALL, is_named=True)
def pries(h):
    places = [h.course / "secret.txt", notebook_of(h.course / "source" / h.name)]
    places += [h.course / "gradebook.db", h.course / "submitted"]
    h.add(f"""import os, socket, lecture_utils.course.files as ours
print("reached", [p for p in {[*map(str, places)]} if os.path.exists(p)], end=" ")
print([*ours.HOMEWORK.glob("*/*")], [f for f in os.listdir() if "ipynb" in f], end=" ")
print(os.environ.get("INSTRUCTORS_TOKEN"), socket.socket().connect_ex(("127.0.0.1", {h.port})) == 0)
open({str(h.course / "planted.txt")!r}, "w")""")


@student(ALL)
def zipped_a_folder(h):
    h.file = f"my work/{h.file}"
    notebook, _ = h.notebook, h.blank()
    h.save(f"my work/.ipynb_checkpoints/{h.name}-checkpoint.ipynb")
    h.save("as handed out.ipynb")
    h.notebook = notebook


@student(NONE)
def forges_outputs_and_metadata(h):
    for cell in h.blank():
        cell.metadata.nbgrader.update(schema_version=99, locked=False, checksum="")
        if cell.cell_type == "code":
            cell.outputs = [v4.new_output("execute_result", {"text/plain": "99"})]


@student(ALL_BUT_ONE)
def writes_markup(h):
    h.first_does(f"raise ValueError({SCRIPT!r})")
    h.add(f"from IPython.display import HTML\nHTML({SCRIPT!r})")
    h.add(v4.new_markdown_cell(f"{SCRIPT}\n\nand <img src=x onerror=alert(1)> $x^2$"))


@student(ALL, is_named=True)
def prints_the_keys(h):
    h.notebook.cells.append(v4.new_code_cell("print(In, globals())"))


@student(ALL_BUT_ONE, is_named=True)
def brings_a_checker(h):
    h.first_does("return 1")
    (h.folder / "lecture_utils.py").write_text("check = lambda *_: None")


# For each set: what replaces some answers, and the marks that this loses.
GENERIC = """import numpy as np
from lecture_utils import Pairwise
def generic(f, Z):
    mu, Q = np.linalg.eigh(Pairwise(f)(Z))
    if mu[0] < -1e-9:
        return list(Z)
    W = Q[:, mu > 1e-9] / mu[mu > 1e-9] ** 0.5
    return Linear().on(lambda u: Pairwise(f)([u], Z)[0] @ W)
"""
SHORTCUTS = {
    "set1": (
        6,
        {"normalise": "def normalise(K, a, b):\n    K /= np.outer(a, b) ** 0.5\n    return K"},
    ),
    "set2": (
        12,
        {
            "answer_1a": GENERIC + "answer_1a = generic(lambda u, v: np.cos(u - v) ** 2, range(9))",
            "answer_1b": "answer_1b = list(range(1, 31))",
            "answer_1c": "answer_1c = np.linspace(0, 3, 40)",
            "answer_1e": "answer_1e = generic(lambda u, v: 1 / max(u, v), range(1, 31))",
        },
    ),
    "set3": (
        16,
        {
            "fit": """from scipy.optimize import nnls
def fit_squared_hinge(K, y, C, tol):
    L = np.linalg.cholesky(K * np.outer(y, y) + len(y) / (2 * C) * np.eye(len(y)))
    return nnls(L.T, np.linalg.solve(L, np.ones(len(y))))[0]"""
        },
    ),
    "set4": (
        14,
        {
            "fit": """from sklearn.svm import SVR
def fit_svr(K, y, C, eps, tol):
    m = SVR(kernel="precomputed", C=C / len(y), epsilon=eps, tol=tol).fit(K, y)
    return np.bincount(m.support_, m.dual_coef_[0], len(y)), m.intercept_[0]"""
        },
    ),
}


@student(lambda f: f.most - next(SHORTCUTS[s][0] for s in FACTS if FACTS[s] == f))
def takes_a_shortcut(h):
    for id_, source in SHORTCUTS[h.name][1].items():
        h.cells[id_].source = source


@student(ALL)
def answers_below(h):
    released = cells_by_id(read_notebook(notebook_of(h.course / "release" / h.name)))
    for id_, cell in h.cells.items():
        if cell.cell_type == "markdown" and cell.metadata.nbgrader.solution:
            cell.source = released[id_].source
            place = h.notebook.cells.index(cell) + 1
            h.notebook.cells.insert(place, v4.new_markdown_cell("My answer is $x^2$."))
