"""The lessons in real JupyterLab, with no network."""

from urllib.error import HTTPError
from urllib.parse import urljoin
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from lecture_utils.course.copies import copy_lessons
from lecture_utils.course.files import read_notebook
from lecture_utils.course.stills import is_live
from tests.browser import driver
from tests.browser.hand import Hand
from tests.notebooks.reading import LESSONS, each_lesson
from tests.widgets.probes import FACTORIES

IS_LAID_OUT = "document.querySelector('.jp-Notebook').getBoundingClientRect().right <= innerWidth"
TOO_WIDE = """(notebook) => [...notebook.querySelectorAll("mjx-container[display]")]
    .filter((formula) => formula.firstChild.getBoundingClientRect().width
        > formula.closest(".jp-RenderedMarkdown").clientWidth)
    .map((formula) => formula.closest(".jp-RenderedMarkdown").innerText.slice(0, 60))"""


def test_the_server_wants_its_token_and_opens_at_the_start(browser, url):
    with pytest.raises(HTTPError, match="403"):
        urlopen(urljoin(url, "/api/contents"))
    with driver.offline_page(browser, url) as page:
        page.goto(f"{url}&reset")
        expect(page.get_by_role("heading", name="Features and kernels")).to_be_visible()


def test_the_lessons_hold_every_widget():
    code = "".join(cell.source for path in LESSONS for cell in read_notebook(path).cells)
    assert [name for name in FACTORIES if f"widgets.{name}(" not in code] == []


@each_lesson
def test_a_lesson_runs_and_every_control_works_under_a_hand(page, url, path):
    driver.open_notebook(page, url, path.name)
    driver.run_all(page)
    cells = read_notebook(path).cells
    count = sum(is_live(output) for cell in cells for output in cell.get("outputs", []))
    expect(page.locator(".kl-live .kl-picture")).to_have_count(count)
    assert count > 0
    # With the other cells out of the way, each step takes half the time.
    alone = page.add_style_tag(content=".jp-Cell:not(:has(.kl-live)) { display: none }")
    try:
        for widget in page.locator(".kl-live").all():
            Hand(widget).use_everything()
    finally:
        alone.evaluate("style => style.remove()")
    assert driver.barriers(page, ".kl-live, .kl-proof, .kl-feedback") == []

    stderr = '[data-mime-type="application/vnd.jupyter.stderr"], .kl-error:not(:empty)'
    assert page.locator(stderr).all_text_contents() == []
    assert page.locator(".jp-Notebook mjx-container").count() > 10
    assert driver.raw_tex(page.locator(".jp-Notebook")) == []
    page.set_viewport_size({"width": 1024, "height": 768})
    page.wait_for_function(IS_LAID_OUT)
    assert page.locator(".jp-Notebook").evaluate(TOO_WIDE) == []


def test_plain_jupyterlab_saves_a_notebook_that_reopens_with_pictures(browser, tmp_path):
    path = copy_lessons(tmp_path).folder / "06_svm_dual.ipynb"
    shipped = path.read_bytes()
    plain = [f"--notebook-dir={tmp_path}", "--allow-root", "--LabApp.news_url=None"]
    plain.append("--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
    with (
        driver.served(*plain, program="jupyterlab") as url,
        driver.offline_page(browser, url) as page,
    ):
        driver.open_notebook(page, url, path.name)
        pictures = page.locator(".jp-RenderedImage img")
        expect(pictures).to_have_count(7)
        driver.run_all(page)
        expect(page.locator(".kl-picture")).to_have_count(3)
        driver.command(page, "docmanager:save")
        driver.close_notebooks(page)
        assert path.read_bytes() != shipped

        driver.open_notebook(page, url, path.name)
        expect(pictures).to_have_count(7)
        assert "model not found" not in page.locator(".jp-Notebook").inner_text()


def test_running_a_widgets_cell_again_frees_the_old_widget(page, url, folder):
    sources = ["import ipywidgets\nfrom lecture_utils import widgets", "widgets.lift_explorer()"]
    sources.append("print('open', len(ipywidgets.widgets.widget._instances))")
    driver.run_cells(page, url, folder, "again.ipynb", *sources)
    printed = page.locator(".jp-RenderedText").last
    first = printed.inner_text()
    for _ in range(3):
        driver.run_all(page)
    expect(page.locator(".jp-InputPrompt", has_text="[12]")).to_be_visible()
    expect(printed).to_have_text(first)
    with driver.picture_changes(page.locator(".kl-live")):
        driver.operate(page.locator(".kl-live"))


LONG_FIT = """
from lecture_utils import Gaussian, datasets, fit_nystrom_ridge
X, y = datasets.sensors(300_000)
while True:
    fit_nystrom_ridge(X, y, Gaussian(1), 1e-3)
"""


def test_a_long_fit_shows_progress_and_can_be_interrupted(page, url, folder):
    after = "print('still', len(fit_nystrom_ridge(X[:99], y[:99], Gaussian(1), 1).predict(X[:7])))"
    driver.run_cells(
        page, url, folder, "long.ipynb", "", after.replace("print", "after = lambda: print")
    )
    driver.set_source(page, 0, LONG_FIT)
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("rows/s")
    driver.command(page, "notebook:interrupt-kernel")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("KeyboardInterrupt")
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    driver.set_source(page, 0, "after()")
    driver.run_all(page)
    expect(page.locator(".jp-OutputArea").first).to_have_text("still 7")
