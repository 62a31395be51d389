"""From the input event to the painted picture, in real JupyterLab."""

import base64
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from nbformat import v4
from playwright.sync_api import Locator, Page

from lecture_utils import widgets
from lecture_utils.course.files import write_notebook
from tests.browser import driver

from .report import Row, speed_up, verdict

STOPWATCH = Path(__file__).with_name("stopwatch.js").read_text(encoding="utf-8")
IMPORTS = f"""import sys; sys.path.append({str(Path(__file__).parent.parent)!r})
from benchmarks.baselines import *
from lecture_utils.widgets import *"""


def steps() -> Iterator[Row]:
    with _lab() as page:
        narrow, lowest = {"sigma": 0.25}, {"kernel": "polynomial", "degree": 1}
        for title, factory, values, name, draw, count, target in [
            ("SVM, σ", "svm_explorer", narrow, "sigma", "svm_sigma", 40, 5),
            ("SVM, degree", "svm_explorer", lowest, "degree", "svm_degree", 7, 5),
            ("ridge, σ", "ridge_explorer", narrow, "sigma", "ridge", 40, 4),
            ("Gram spectrum, σ", "gram_explorer", narrow, "sigma", "gram", 40, 4),
            ("the floor: a ready SVM picture", "flip_book", narrow, "sigma", "svm_sigma", 40, None),
        ]:
            times = []
            while len(times) < 40:
                pair = _show(page, factory, values, f"{draw}, {name}=twin(ours.controls[{name!r}])")
                times += [[_press(_slider(cell)) for cell in pair] for _ in range(count)]
            yield speed_up(title, *np.transpose(times), target)

        ours, baseline = _show(page, "lift_explorer", {}, "lambda t: lift(turn=t), t=(0, 360, 2)")
        times = [[_rotate(ours), _press(_slider(baseline))] for _ in range(40)]
        yield speed_up("lift, rotating", *np.transpose(times), 8)
        times = []
        while len(times) < 40:
            pair = _show(page, "lift_explorer", {"lift": 0.4}, "lambda s: lift(stage=s), s=(0, 16)")
            times += [[_press(_slider(cell)) for cell in pair] for _ in range(8)]
        yield speed_up("lift, raising", *np.transpose(times), 8)
        yield from _drags(page)


def _drags(page: Page) -> Iterator[Row]:
    expected = widgets.svm_explorer()
    expected.controls["sigma"].value = 10 ** expected.controls["sigma"].max
    lags, right = [], []
    for _ in range(9):
        rival = "svm_sigma, sigma=twin(ours.controls['sigma'])"
        pair = _show(page, "svm_explorer", {"sigma": 0.05}, rival)
        lags.append([_drag_to_the_end(cell) for cell in pair])
        shown = pair[0].locator("img").get_attribute("src").partition(",")[2]
        right.append(base64.b64decode(shown) == expected.frame)
    yield speed_up("lag after a 40-step drag", *np.transpose(lags), 4)
    judged = verdict("all", all(right))
    yield Row("drags that end on the right picture", f"{sum(right)} of {len(right)}", target=judged)


@contextmanager
def _lab() -> Iterator[Page]:
    with tempfile.TemporaryDirectory() as folder, driver.chromium() as browser:
        kernel = {"name": "python3", "display_name": "Python 3"}
        cells = [v4.new_code_cell(source) for source in (IMPORTS, "", "")]
        notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
        write_notebook(Path(folder) / "bench.ipynb", notebook)
        with driver.served("open", folder) as url:
            # No request filter here: it would send the baseline's pictures through Python.
            page = browser.new_page(viewport={"width": 1280, "height": 1300})
            driver.open_notebook(page, url, "bench.ipynb")
            page.evaluate(STOPWATCH)
            yield page
            driver.stop_kernel(page)


def _show(page: Page, factory: str, values: dict[str, object], rival: str) -> list[Locator]:
    """Puts a new widget and its baseline on the page, and returns their two cells."""
    settings = "".join(f"ours.controls[{k!r}].value = {v!r}\n" for k, v in values.items())
    sources = [f"ours = {factory}()\n{settings}ours", f"interact({rival})"]
    model = f"{driver.NOTEBOOK}.model.cells"
    page.evaluate(f"s => s.forEach((t, i) => {model}.get(i + 1).sharedModel.setSource(t))", sources)
    driver.run_all(page)
    pair = [page.locator(".jp-CodeCell .jp-Cell-outputArea").nth(i) for i in (1, 2)]
    for cell in pair:
        cell.locator("img").wait_for()
    _settle(page)
    sizes = [c.locator("img").evaluate("i => [i.naturalWidth, i.naturalHeight]") for c in pair]
    assert sizes == [[800, 400]] * 2, sizes
    return pair


def _slider(cell: Locator) -> Locator:
    return cell.locator(".noUi-target:not([disabled])").first


def _press(slider: Locator) -> float:
    slider.locator(".noUi-handle").focus()
    time.sleep(0.1)  # JupyterLab repaints when another cell takes the focus.
    slider.page.keyboard.press("ArrowRight")
    return _latency(slider.page)


def _rotate(cell: Locator) -> float:
    driver.drag(cell.locator("canvas"), (0.5, 0.5), (0.51, 0.5), steps=1)
    return _latency(cell.page)


def _drag_to_the_end(cell: Locator) -> float:
    """Forty moves at sixty a second, and the wait from the last of them to the last picture."""
    box, mouse = _slider(cell).bounding_box(), cell.page.mouse
    mouse.move(box["x"], box["y"] + box["height"] / 2)
    mouse.down()
    start = time.perf_counter()
    for step in range(1, 41):
        time.sleep(max(0, start + step / 60 - time.perf_counter()))
        mouse.move(box["x"] + (box["width"] + 1) * step / 40, box["y"] + box["height"] / 2)
    mouse.up()
    _latency(cell.page)
    _settle(cell.page)
    return _latency(cell.page)


def _latency(page: Page) -> float:
    time.sleep(0.25)  # Asking the page anything now would take a core from the work being timed.
    return page.evaluate("stopwatch.latency()") / 1000


def _settle(page: Page) -> None:
    idle = f"{driver.NOTEBOOK}.sessionContext.kernelDisplayStatus === 'idle'"
    page.wait_for_function(f"{idle} && performance.now() - stopwatch.painted > 1500", polling=100)
