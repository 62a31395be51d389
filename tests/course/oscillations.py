"""Another subject, with three live figures. `python -m tests.course.oscillations DIR`."""

import sys
from pathlib import Path

from nbformat import v4

from lecture_utils.course.files import write_notebook
from lecture_utils.course.refresh import refresh
from tests.course.gallery import cell

SLIDES = {
    "Resonance": """def response(ax, damping=0.1):
    w = np.geomspace(0.1, 10, 300)
    ax.loglog(w, 1 / np.hypot(1 - w**2, 2 * damping * w))
    ax.set(xlabel=r"$\\omega / \\omega_0$", ylabel="amplitude", ylim=(0.01, 30))
    return f"Q = {0.5 / damping:.1f}"

widgets.live(response, damping=(0.05, 1.0, 0.05))""",
    "A drum": """def drum(ax, across=2, up=1):
    x, y = np.meshgrid(*[np.linspace(0, np.pi, 50)] * 2)
    ax.figure.colorbar(ax.contourf(x, y, np.sin(across * x) * np.sin(up * y), cmap="RdBu"))
    return f"Frequency {np.hypot(across, up):.2f}"

widgets.live(drum, across=(1, 4), up=[1, 2])""",
    "Damping": """def motion(axes, damping=0.2, envelope=True):
    t = np.linspace(0, 20, 300)
    x = np.exp(-damping * t) * np.cos(t)
    axes[0].plot(t, x)
    if envelope:
        axes[0].fill_between(t, -np.exp(-damping * t), np.exp(-damping * t), alpha=0.2)
    axes[0].set(xlabel="time", ylabel="position")
    axes[1].plot(x, np.gradient(x, t))
    axes[1].set(xlabel="position", ylabel="velocity")

widgets.live(motion, damping=(0.0, 0.5, 0.1), envelope=True, panels=2)""",
}


def lay_out(folder):
    imports = "import numpy as np\nfrom lecture_utils import widgets"
    cells = [cell(v4.new_markdown_cell, "# Oscillations", "slide", "lecture")]
    cells.append(cell(v4.new_code_cell, imports, "skip", "setup"))
    for title, source in SLIDES.items():
        cells.append(cell(v4.new_markdown_cell, f"## {title}", "slide", "lecture"))
        cells.append(cell(v4.new_code_cell, source, "-", "lecture"))
    folder.mkdir(parents=True)
    write_notebook(folder / "20_oscillations.ipynb", v4.new_notebook(cells=cells))
    refresh(folder / "20_oscillations.ipynb")
    return folder


if __name__ == "__main__":
    print(lay_out(Path(sys.argv[1])))
