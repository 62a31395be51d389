"""Run a notebook in a fresh kernel, and stop with a plain message at a cell that fails."""

import asyncio
import copy
import sys
from collections.abc import Callable, Coroutine, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from typing import Any, TypeVar

import zmq
from jupyter_client.asynchronous.client import AsyncKernelClient
from jupyter_client.channels import AsyncZMQSocketChannel
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode, v4
from traitlets import Type

from . import CourseError
from .files import tags_of

Item = TypeVar("Item")
Result = TypeVar("Result")


class _WakefulChannel(AsyncZMQSocketChannel):
    def send(self, msg: dict[str, Any]) -> None:
        super().send(msg)
        assert self.socket is not None
        # Sending uses up ZeroMQ's one signal that a reply has come. Asking wakes its reader.
        self.socket.get(zmq.EVENTS)


class WakefulClient(AsyncKernelClient):
    """Jupyter's own can wait for ever on a cell with `interact`, whose output it sends back."""

    shell_channel_class = Type(_WakefulChannel)  # type: ignore[assignment]


def cell_places(notebook: NotebookNode, path: Path) -> list[str]:
    return [f"{path.name}, cell {i} (id {c.get('id')})" for i, c in enumerate(notebook.cells, 1)]


def for_each(
    job: Callable[[Item], Coroutine[Any, Any, Result]], items: Iterable[Item]
) -> list[Result]:
    """Do jobs that run kernels, two at a time. Ctrl+C stops them all.

    They get a thread of their own, since in the main one nbclient would take over the signals.
    """

    async def in_turn(item: Item) -> Result:
        async with turns:
            return await job(item)

    async def all_of_them() -> list[Any]:
        return await asyncio.gather(*map(in_turn, items), return_exceptions=True)

    turns, loop = asyncio.Semaphore(2), asyncio.SelectorEventLoop()
    task = loop.create_task(all_of_them())
    with ThreadPoolExecutor(1) as thread:
        outcome = thread.submit(loop.run_until_complete, task)
        try:
            while wait([outcome], 0.2).not_done:  # Windows heeds Ctrl+C only on waking.
                pass
        finally:
            loop.call_soon_threadsafe(task.cancel)
    loop.close()
    for result in outcome.result():
        if isinstance(result, BaseException):
            raise result
    return outcome.result()


def execute(notebook: NotebookNode, folder: Path, places: list[str]) -> None:
    """Fill in the outputs, working in `folder`. `places` names each cell for messages."""
    for_each(lambda one: executing(one, folder, places), [notebook])


async def executing(notebook: NotebookNode, folder: Path, places: list[str]) -> None:
    """As `execute`, for a job of `for_each`."""
    running = ["The notebook"]

    def report(cell: NotebookNode, cell_index: int, **_: object) -> None:
        place = places[cell_index]
        meant_to_raise = "raises-exception" in tags_of(cell)
        for output in cell.outputs:
            if output.output_type == "error" and meant_to_raise:
                # The frames name this machine's paths.
                output.traceback = [f"{output.ename}: {output.evalue}"]
            elif output.output_type == "error":
                from nbconvert.filters import strip_ansi  # Late: it is slow to import.

                traceback = strip_ansi("\n".join(output.traceback))
                raise CourseError(f"{place} failed.\n{traceback}")
            if output.get("name") == "stderr":
                print(f"{place} wrote to stderr; nbval will fail: {output.text}", file=sys.stderr)

    # With no folders to search, "python3" is this very Python and no other registered kernel.
    specs = KernelSpecManager(kernel_dirs=[])
    kernel = AsyncKernelManager(kernel_spec_manager=specs, client_factory=WakefulClient)
    client = NotebookClient(
        notebook,
        km=kernel,
        extra_arguments=["--log-level=ERROR"],
        allow_errors=True,
        shutdown_kernel="immediate",
        on_cell_start=lambda cell_index, **_: running.append(places[cell_index]),
        on_cell_executed=report,
        coalesce_streams=True,
        record_timing=False,
        resources={"metadata": {"path": str(folder)}},
    )
    try:
        await client.async_execute(cleanup_kc=True)
    except DeadKernelError as error:
        if (task := asyncio.current_task()) and task.cancelling():  # nbclient cannot tell.
            raise asyncio.CancelledError from None
        raise CourseError(f"{running[-1]} failed: the kernel died.") from error


async def rerun(
    notebook: NotebookNode, positions: list[int], path: Path, opening: str = ""
) -> NotebookNode:
    """A copy in which `opening` and then only these cells have run. Other cells are left empty.

    If a cell fails, that is said, and the cells after it have no outputs.
    """
    cells = [v4.new_code_cell(opening), *(v4.new_code_cell() for _ in notebook.cells)]
    for i in positions:
        cells[i + 1].update(source=notebook.cells[i].source, metadata=notebook.cells[i].metadata)
    run = v4.new_notebook(cells=copy.deepcopy(cells))
    try:
        await executing(run, path.parent, [path.name, *cell_places(notebook, path)])
    except CourseError as error:
        cause = str(error).splitlines()
        print(f"{cause[0]} {cause[-1]}\nLater widgets of that page do not move.", file=sys.stderr)
    del run.cells[0]
    return run
