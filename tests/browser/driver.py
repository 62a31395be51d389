"""Start our servers and drive them in the Chromium on PATH. The benchmarks use this too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from nbformat import v4
from playwright.sync_api import sync_playwright

from lecture_utils.course.files import write_notebook

FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
FLAGS += ["--disable-quic", "--no-first-run"]
PATIENCE_MS = 120_000
NOTEBOOK = "window.jupyterapp.shell.currentWidget"


@contextmanager
def chromium():
    path = (
        shutil.which("chromium")
        or shutil.which("chromium-browser")
        or shutil.which("google-chrome")
    )
    if path is None:
        raise RuntimeError("There is no chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def served(*arguments):
    with server(*arguments) as (url, _):
        yield url


@contextmanager
def server(*arguments, port=None, stdin=subprocess.DEVNULL):
    """Run `kernel-lab` with these arguments; yield the address that it prints, and its process."""
    port = port or free_port()
    command = [sys.executable, "-m", "lecture_utils", *arguments, "--no-browser", f"--port={port}"]
    with tempfile.TemporaryDirectory() as scratch:
        _configure_jupyterlab(Path(scratch))
        log = Path(scratch) / "log"
        environment = os.environ | {"JUPYTER_CONFIG_DIR": scratch}
        with log.open("w") as file:
            options = {"stdin": stdin, "env": environment, "start_new_session": True}
            process = subprocess.Popen(command, stdout=file, stderr=file, **options)
        try:
            deadline = time.monotonic() + PATIENCE_MS / 1000
            while not (found := re.search(r"http://127.0.0.1\S+token=\w+", log.read_text())):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.2)
            yield found[0], process
        finally:
            process.terminate()
            try:
                process.wait(30)
            except subprocess.TimeoutExpired:  # Jupyter can hang on a kernel that is shutting down.
                process.kill()
                process.wait()


def _configure_jupyterlab(folder):
    """Expose the application to scripts, and keep every cell in the page."""
    (folder / "jupyter_lab_config.json").write_text('{"LabApp": {"expose_app_in_browser": true}}')
    settings = folder / "lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')


@contextmanager
def offline_page(browser, url, width=1280, height=900, **options):
    """A page that fails on a script error, and on any request that is not for `url`'s server."""
    context = browser.new_context(viewport={"width": width, "height": height}, **options)
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def is_outside(address):
        return address.startswith("http") and urlsplit(address).netloc != urlsplit(url).netloc

    def refuse(route):
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(is_outside, refuse)
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    try:
        yield page
        assert faults == [], faults
    finally:
        context.close()


def open_notebook(page, url, name):
    parts = urlsplit(url)
    page.goto(f"http://{parts.netloc}/lab/tree/{name}?reset&{parts.query}")
    page.wait_for_function(
        f"name => window.jupyterapp && {NOTEBOOK}?.context?.path === name"
        f" && {NOTEBOOK}.sessionContext.kernelDisplayStatus === 'idle'",
        arg=name,
    )


def run_cells(page, url, folder, name, *sources):
    cells = [v4.new_code_cell(source) for source in sources]
    kernel = {"name": "python3", "display_name": "Python 3"}
    write_notebook(folder / name, v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))
    open_notebook(page, url, name)
    run_all(page)


def set_source(page, index, source):
    page.evaluate(f"s => {NOTEBOOK}.model.cells.get({index}).sharedModel.setSource(s)", source)


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def stop_kernel(page):
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")


def picture_of(widget):
    """Identifies the pixels that a live figure shows."""
    return widget.evaluate(
        "element => [...element.querySelectorAll('canvas')].map((c) => c.toDataURL()).join()"
    )


@contextmanager
def picture_changes(widget):
    wait_until_fresh(widget)
    before, deadline = picture_of(widget), time.monotonic() + 30
    yield
    while picture_of(widget) == before:
        assert time.monotonic() < deadline, "the picture did not change"
        time.sleep(0.05)
    wait_until_fresh(widget)


def wait_until_fresh(widget):
    """Wait for the picture of the controls' values, with one pixel for each of the screen's."""
    widget.page.wait_for_function(
        """(root) => {
            const canvas = root.querySelector(".kl-plane");
            const isSharp = Math.abs(canvas.width - canvas.clientWidth * devicePixelRatio) < 2;
            const isPainted = root.querySelector(".kl-caption").style.length;
            return root.dataset.state === "fresh" && isSharp && isPainted;
        }""",
        arg=widget.element_handle(),
    )
    widget.page.evaluate("new Promise((go) => requestAnimationFrame(() => setTimeout(go)))")


def drag(element, start, end, steps=5):
    """Drag between two places, given as shares of the element's width and height."""
    box, mouse = element.bounding_box(), element.page.mouse
    start, end = (
        (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in (start, end)
    )
    mouse.move(*start)
    mouse.down()
    mouse.move(*end, steps=steps)
    mouse.up()


def operate(widget):
    """Move the first enabled slider with the mouse, or type if there is none."""
    slider = widget.locator("[type=range]:enabled").first
    if slider.count():
        slider.scroll_into_view_if_needed()
        share = slider.evaluate("range => range.value / range.max")
        drag(slider, (0.06 + 0.88 * share, 0.5), (0.1 if share > 0.45 else 0.9, 0.5))
    else:
        widget.locator("input").first.fill("a cat GGGG")


def control(widget, name, part="[type=range], select"):
    return widget.locator(f'[data-name="{name}"]').locator(part)


def set_control(widget, name, value):
    """Choose from a menu, or type a number or a text."""
    row = widget.locator(f'[data-name="{name}"]')
    if row.locator("select").count():
        row.locator("select").select_option(label=value)
    else:
        row.locator("input").last.fill(str(value))
        row.locator("input").last.press("Enter")
    wait_until_fresh(widget)


def raw_tex(element):
    """Text that shows a dollar sign or a TeX command, and formulas that MathJax refused."""
    return element.evaluate(
        r"""(root) => {
            const errors = root.querySelectorAll("mjx-merror, [data-mjx-error], [mathcolor=red]");
            const found = [...errors].map((error) => error.outerHTML.slice(0, 200));
            const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
            const code = ".cm-editor, .jp-InputPlaceholder, pre, script, style, mjx-container";
            while (walker.nextNode()) {
                const { data, parentElement } = walker.currentNode;
                if (/\$|\\[a-z(]/.test(data) && !parentElement.closest(code)) found.push(data);
            }
            return found;
        }"""
    )
