"""A lecturer's folder, with what lecturers really write. `python -m tests.course.gallery DIR`."""

import sys
from pathlib import Path

from nbformat import v4
from PIL import Image

from lecture_utils.course.files import write_notebook
from lecture_utils.course.running import execute
from lecture_utils.course.stills import keep_stills

MARKER = "zebra" + "crossing"  # Typed as an answer. Nothing that is published may hold it.
SETUP = """import sys, time
import ipywidgets as ipw, matplotlib.pyplot as plt, numpy as np, pandas as pd, tqdm
from IPython.display import JSON, Math, display
from lecture_utils import check, widgets"""
TABLE = r"""| kernel | formula | price |
|:--|:--|--:|
| Laplacian | $e^{-|u-v|}$ | 5 |
| norm | $\|u\| \in \R$ and $\E u$ | 6 |

<div class="alert alert-warning">Mind the <b>bars</b>.</div>"""
PRINTING = r"""print("\x1b[31mred <b>\x1b[0m and plain")
for step in range(5):
    print(f"\rstep {step} of 4", end="", flush=True)
print("\nkeras 1/2\b\b\b2/2")
print("a long line " * 20 + "ENDOFLINE")"""
WIDE = """pd.DataFrame(np.arange(54).reshape(3, 18) * 1000.125, ["first", "second", "third"],
             [f"column_{i}" for i in range(18)])"""
BOX = """ipw.VBox([ipw.Label("a label"), ipw.HTML("<b>some markup</b>"), ipw.Text("some words"),
          ipw.Accordion([ipw.Checkbox(True, description="ticked")], titles=["a fold"])])"""
INTERACT = """@ipw.interact(waves=(1, 5))
def draw(waves):
    plt.plot(np.sin(waves * np.linspace(0, 6, 99)))
    plt.show()"""
OTHER_TYPES = """display({"application/vnd.plotly.v1+json": {"data": []}}, raw=True)
JSON({"depth": [1, 2]})"""
FILES = """See [the data](data/my%20table.csv), [more](../shared.csv) and [no file](gone.csv).

![a photo](photo.png) ![a lost photo](lost.png)

<details class="note"><summary>A fold</summary>

Inside the fold.

</details>"""
# Each slide's first cell, and its code.
SLIDES = [
    ("# A gallery\n\nOf what lecturers write.",),
    ("## Table\n\n" + TABLE,),
    ("# Printing\n\n> A quotation, and `code`.", PRINTING),
    ("## Wide", WIDE),
    ("## Box", BOX),
    ("## Plot", "plt.plot(pd.read_csv('data/my table.csv').y + pd.read_csv('../shared.csv').y);"),
    ("## Interact", INTERACT),
    ("## Types", OTHER_TYPES),
    ("## Files\n\n" + FILES,),
    ("## Once", "widgets.price_explorer()"),
    ("## Twice\n\nSide by side.", "widgets.price_explorer()", "widgets.sequence_explorer()"),
]


def cell(make, source, kind, *tags):
    slideshow = {"slideshow": {"slide_type": kind}} if kind else {}
    return make(source, metadata={"tags": list(tags)} | slideshow)


def lay_out(parent):
    """Returns the folder, with its notebook run and saved as JupyterLab would."""
    folder, code, text = parent / "my course", v4.new_code_cell, v4.new_markdown_cell
    (folder / "data").mkdir(parents=True)
    for path in (folder / "data/my table.csv", parent / "shared.csv"):
        path.write_text("y\n1\n4\n2\n")
    Image.new("RGB", (300, 100), "teal").save(folder / "photo.png")
    cells = [
        cell(text, r"$\newcommand{\R}{\mathbb{R}}$", "skip"),
        cell(code, SETUP + '\nMath(r"\\newcommand{\\E}{\\mathbb{E}}")', "skip", "setup"),
    ]
    for first, *sources in SLIDES:
        cells.append(cell(text, first, "slide", "lecture"))
        cells += [cell(code, source, "-", "lecture") for source in sources]
    writing = "for name in ('results.txt', '../above.txt'):\n    open(name, 'w').write(str(mine))"
    cells += [
        cell(text, "## Untyped\n\nThis cell has no slide type.", None, "lecture"),
        cell(text, f"Remember the {MARKER}.", "notes"),
        cell(code, f"mine = np.array([['{MARKER}']])[..., 0]", "skip", "exercise", "setup"),
        cell(
            code,
            "mine = globals().get('mine', ...)\nprint('mine is', mine)\n" + writing,
            "skip",
            "setup",
        ),
        cell(text, f"I think it is a {MARKER}.", "skip", "exercise"),
    ]
    notebook = v4.new_notebook(cells=cells)
    execute(notebook, folder)
    keep_stills(notebook)
    write_notebook(folder / "20_gallery.ipynb", notebook)
    for path in (folder / "results.txt", parent / "above.txt"):
        path.write_text("my result: 11")
    return folder


if __name__ == "__main__":
    print(lay_out(Path(sys.argv[1])))
