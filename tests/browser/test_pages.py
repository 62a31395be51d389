"""The static site, opened as files, and the handouts."""

import subprocess

import pytest
from nbformat import v4
from PIL import Image

from lecture_utils.course.files import SHIPPED, read_notebook, write_notebook
from lecture_utils.course.pages import build_handouts, build_site
from tests.browser import driver
from tests.notebooks.reading import each_lesson, tagged


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(SHIPPED, tmp_path_factory.mktemp("site") / "le site")[0].parent


@each_lesson
def test_a_page_reads_well_with_no_kernel_and_no_network(browser, site, path):
    notebook, url = read_notebook(path), (site / f"{path.stem}.html").as_uri()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    with driver.offline_page(browser, url) as page:
        page.goto(url)
        page.evaluate("MathJax.startup.promise")
        assert page.locator("mjx-container").count() > 10
        assert driver.raw_tex(page.locator("main")) == []
        widths = page.locator("img").evaluate_all("all => all.map((image) => image.naturalWidth)")
        assert widths == [1400] * sum("image/png" in output.get("data", {}) for output in outputs)
        folded = page.locator("details > summary", has_text="Solution")
        assert folded.count() == len(tagged(notebook, "solution"))
        for summary in folded.all():
            solution = summary.locator("..").locator("pre")
            assert solution.count() == 1 and not solution.is_visible()
            summary.click()
            assert solution.is_visible()


def test_an_instructors_picture_travels_in_the_page(browser, tmp_path):
    Image.new("RGB", (7, 5)).save(tmp_path / "sketch.png")
    source = "# Mine\n\n<details><summary>Answer</summary>\n\n![a sketch](sketch.png)\n\n</details>"
    write_notebook(
        tmp_path / "11_mine.ipynb", v4.new_notebook(cells=[v4.new_markdown_cell(source)])
    )
    url = build_site(tmp_path, tmp_path / "site")[0].as_uri()
    with driver.offline_page(browser, url) as page:
        page.goto(url)
        assert page.locator("details img").evaluate("image => image.naturalWidth") == 7


@pytest.mark.parametrize("solutions", [False, True])
def test_handouts_hold_solutions_only_when_asked(tmp_path, solutions):
    lesson = SHIPPED / "07_kernel_ridge.ipynb"
    (tmp_path / lesson.name).write_bytes(lesson.read_bytes())
    (pdf,) = build_handouts(tmp_path, tmp_path / "à imprimer", solutions, browser=None)
    assert list(pdf.parent.iterdir()) == [pdf]
    text = subprocess.run(["pdftotext", pdf, "-"], capture_output=True, text=True).stdout
    text = " ".join(text.split())
    assert "Exercise 7.4" in text and "$" not in text and "\\(" not in text
    assert ("(14 + 3 * lam)" in text) == ("nearly cancel" in text) == solutions
