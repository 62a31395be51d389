"""Run a hand-in cell by cell. Whatever one cell does, the others get their turn."""

import contextlib
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from queue import Empty
from typing import Any

from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_client.manager import KernelManager
from nbformat import NotebookNode, ValidationError, v4
from nbgrader.preprocessors import Execute

from .confinement import Marking, confined, environment
from .parts import NOTES, failure, is_test

IN_KERNEL = "__import__('sys').modules['lecture_utils.exercises.marked']"
OPENING = f"__import__('lecture_utils.exercises.marked'); {IN_KERNEL}.prepare()"
SHOWN = ("stream", "display_data", "execute_result", "error")
GRACE_SECONDS, MOST_OUTPUTS = 5, 200


class Died(Exception):
    """The kernel has ended, or heeds no interruption."""


class Kernel:
    """In a copy of `folder` that has no notebooks. It is confined unless `course` is None."""

    def __init__(self, folder: Path, course: Path | None, timeout: float) -> None:
        self.timeout, self._endings = timeout, contextlib.ExitStack()
        scratch = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        home = Path(self._endings.enter_context(scratch))
        no_notebooks = shutil.ignore_patterns("*.ipynb")
        work = shutil.copytree(folder, home / "work", ignore=no_notebooks)
        command = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        command += ["--HistoryManager.enabled=False", "--InteractiveShellApp.ignore_cwd=True"]
        self.manager = KernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
            connection_file=str(home / "kernel.json"),
        )
        options: dict[str, Any] = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        if course:
            command, options["env"] = confined(command, home, course), environment(home)
            self.manager.transport, self.manager.ip = "ipc", str(home / "k")
        spec = self.manager.kernel_spec
        assert isinstance(spec, KernelSpec)
        spec.argv, spec.interrupt_mode = command, "message"
        self.manager.start_kernel(cwd=str(work), **options)
        self._endings.callback(self.manager.shutdown_kernel, now=True)
        self.client = self.manager.client()
        self.client.start_channels(stdin=False, hb=False)
        self._endings.callback(self.client.stop_channels)
        self.client.wait_for_ready(120)
        self.client.execute_interactive(OPENING, silent=True, allow_stdin=False, timeout=120)

    def close(self) -> None:
        self._endings.close()

    def run(self, source: str, **options: Any) -> tuple[list[NotebookNode], dict[str, Any]]:
        """The outputs, and the kernel's reply."""
        request = self.client.execute(source, allow_stdin=False, stop_on_error=False, **options)
        self._deadline, self._was_stopped = time.monotonic() + self.timeout, False
        outputs: list[NotebookNode] = []
        while True:
            message = self._next(self.client.get_iopub_msg, request)
            if message["content"].get("execution_state") == "idle":
                break
            if message["msg_type"] in SHOWN and len(outputs) < MOST_OUTPUTS:
                with contextlib.suppress(ValidationError):
                    outputs.append(v4.output_from_msg(message))
        reply = self._next(self.client.get_shell_msg, request)["content"]
        errors = [output for output in outputs if output.output_type == "error"]
        if self._was_stopped:
            outputs = [output for output in outputs if output not in errors]
            outputs.append(failure(f"It was stopped after {self.timeout} seconds."))
        elif reply["status"] == "error" and not errors:
            outputs.append(failure(f"{reply['ename']}: {reply['evalue']}"))
        return outputs, reply

    def _next(self, receive: Any, request: str) -> dict[str, Any]:
        while True:
            if time.monotonic() > self._deadline:
                if self._was_stopped:
                    raise Died(f"It had not ended after {self.timeout} seconds.")
                self.manager.interrupt_kernel()
                self._deadline, self._was_stopped = time.monotonic() + GRACE_SECONDS, True
            try:
                message = receive(timeout=0.2)
            except Empty:
                if not self.manager.is_alive():
                    raise Died("Python died here.") from None
                continue
            if message["parent_header"].get("msg_id") == request:
                return message


class RunAndTest(Execute):
    """In place of nbgrader's `Execute`, whose `timeout` it keeps."""

    def preprocess(self, nb: NotebookNode, resources: Any, *_: Any) -> tuple[NotebookNode, Any]:
        is_open = Marking(parent=self).give_students_my_files_and_network
        course = None if is_open else Path(self.parent.parent.coursedir.root)
        cells = [cell for cell in nb.cells if cell.cell_type == "code"]
        done, fatal = 0, set[int]()
        while done < len(cells):
            kernel = Kernel(Path(resources["metadata"]["path"]), course, self.timeout or 1e9)
            try:
                # After a death, the cells that went before are run again for their variables.
                for i, cell in enumerate(cells):
                    if i >= done:
                        cell.outputs, cell.execution_count = _outputs(cell, kernel), i + 1
                        done = i + 1
                    elif i not in fatal and not is_test(cell):
                        kernel.run(cell.source)
            except Died as death:
                fatal.add(i)
                done, cell.outputs = max(done, i + 1), [failure(str(death))]
            finally:
                kernel.close()
        if fatal:
            nb.metadata[NOTES].append(
                f"Python died in {len(fatal)} of its cells; the rest were run"
            )
        return nb, resources


def _outputs(cell: NotebookNode, kernel: Kernel) -> list[NotebookNode]:
    if not is_test(cell):
        outputs = kernel.run(cell.source)[0]
    else:
        token = secrets.token_hex(8)
        outputs, reply = kernel.run(
            f"{IN_KERNEL}.run_test({cell.source!r}, {token!r})",
            store_history=False,
            user_expressions={"passed": f"{IN_KERNEL}.passed"},
        )
        if token in str(reply.get("user_expressions")):
            # An error that the answer showed and then got over costs nothing.
            outputs = [output for output in outputs if output.output_type != "error"]
        elif not any(output.output_type == "error" for output in outputs):
            outputs.append(failure("The test did not reach its end."))
    for output in outputs:
        if output.output_type == "stream":
            output.name = "stdout"  # nbgrader would give no marks beside stderr.
    return outputs
