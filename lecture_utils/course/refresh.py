"""Re-execute notebooks and store outputs that are the same on every run.

Usage: python -m lecture_utils.course.refresh [NOTEBOOK ...]
"""

import argparse
import re
import sys
from pathlib import Path

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode, from_dict

from . import CourseError
from .files import SHIPPED, lessons, read_notebook, write_notebook
from .stills import is_progress_bar, keep_stills

PORTABLE_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> None:
    """Run one notebook and rewrite its file; a failing cell leaves the file as it was."""
    notebook = read_notebook(path)
    _execute(notebook, path)
    keep_stills(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata.pop("execution", None)
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    notebook.metadata.update(from_dict(PORTABLE_METADATA))
    write_notebook(path, notebook)


def _execute(notebook: NotebookNode, path: Path) -> None:
    def report(cell: NotebookNode, cell_index: int, **_: object) -> None:
        place = f"{path.name}, cell {cell_index + 1} (id {cell.get('id')})"
        meant_to_raise = "raises-exception" in cell.metadata.get("tags", [])
        for output in cell.outputs:
            if output.output_type == "error" and meant_to_raise:
                # The frames name this machine's paths.
                output.traceback = [f"{output.ename}: {output.evalue}"]
            elif output.output_type == "error":
                traceback = re.sub(r"\x1b\[[0-9;]*m", "", "\n".join(output.traceback))
                raise CourseError(f"{place} failed, so the file is unchanged.\n{traceback}")
            if output.get("name") == "stderr" and not is_progress_bar(output):
                print(f"{place} wrote to stderr; nbval will fail: {output.text}", file=sys.stderr)

    # With no folders to search, "python3" is this very Python and no other registered kernel.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook,
        km=kernel,
        allow_errors=True,
        on_cell_executed=report,
        coalesce_streams=True,
        record_timing=False,
        store_widget_state=False,
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute(cleanup_kc=True)
    except DeadKernelError as error:
        raise CourseError(f"The kernel died in {path.name}, so the file is unchanged.") from error


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description="Re-execute notebooks and store their outputs.")
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all of the course")
    failed = False
    for path in parser.parse_args(arguments).notebooks or lessons(SHIPPED):
        try:
            refresh(path)
            print(f"Refreshed {path.name}")
        except (CourseError, OSError) as error:
            print(error, file=sys.stderr)
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
