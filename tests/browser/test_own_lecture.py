"""An instructor's own material on the slides and pages, and a bad day in the lecture hall."""

import base64
import io
import os
import signal
import socket
import subprocess
from urllib.parse import urljoin

import psutil
import pytest
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from lecture_utils.course.files import read_notebook, write_notebook
from lecture_utils.course.handouts import build_handouts
from lecture_utils.course.pages import build_site
from lecture_utils.course.refresh import refresh
from tests.browser import driver
from tests.browser.test_slides import CUT_OFF, go_to, number

IMPORTS = """import ipywidgets
from IPython.display import Image, Markdown
from lecture_utils import widgets"""
SLIDES = {
    "Photo": ["![a photo](my%20photo.jpeg)"],
    "Small": ["<img src='é.webp'> <img src=\"attachment:a b.png\"> ![](attachment:a%20b.png)"],
    "Output": ["", "Image('my photo.jpeg')"],
    "Maths": [
        r"$\boldsymbol{w} \color{blue}{x} \cancel{y}$" + "\n\n9. nine\n10. ten",
        "Markdown('**bold**')",
    ],
    "Interact": ["", "_ = ipywidgets.interact(lambda x: print('twice is', 2 * x), x=(0, 10))"],
    "Ours": ["", "widgets.line_explorer()"],
}
COVER = "widget => getComputedStyle(widget, '::after').content"


@pytest.fixture(scope="module")
def mine(tmp_path_factory):
    folder, file = tmp_path_factory.mktemp("mon cours"), io.BytesIO()
    Image.new("RGB", (1600, 1200), "teal").save(folder / "my photo.jpeg")
    Image.new("RGB", (7, 5)).save(folder / "é.webp")
    Image.new("RGB", (7, 5)).save(file, "PNG")
    cells = [v4.new_code_cell(IMPORTS, metadata={"tags": ["setup"]})]
    for title, (text, *code) in SLIDES.items():
        for cell, kind in [
            (v4.new_markdown_cell(f"## {title}\n\n{text}"), "slide"),
            *((v4.new_code_cell(c), "fragment") for c in code),
        ]:
            cell.metadata.update(slideshow={"slide_type": kind}, tags=["lecture"])
            if "attachment" in cell.source:
                cell.attachments = {
                    "a b.png": {"image/png": base64.b64encode(file.getvalue()).decode()}
                }
            cells.append(cell)
    write_notebook(folder / "20_mine.ipynb", v4.new_notebook(cells=cells))
    refresh(folder / "20_mine.ipynb")
    return folder


def load(page, url=None):
    page.goto(url) if url else page.reload()
    page.wait_for_selector("#waiting", state="detached")
    page.wait_for_selector(".kl-live", state="attached")


def assert_all_shows(page):
    widths = page.locator("img:not(.still)").evaluate_all("all => all.map((i) => i.naturalWidth)")
    assert widths == [1600, 7, 7, 7, 1600]
    assert driver.raw_tex(page.locator("main")) == [] and "IPython.core" not in page.content()
    assert page.locator("strong", has_text="bold").count() == 1


def kernels_of(server):
    return [p for p in psutil.Process(server.pid).children(True) if p.status() != "zombie"]


def test_it_shows_on_pages_and_paper(browser, mine, tmp_path):
    url = build_site(mine, tmp_path / "site")[0].as_uri()
    with driver.offline_page(browser, url, 390, 800) as page:
        page.goto(url)
        page.evaluate("MathJax.startup.promise")
        assert_all_shows(page)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    (pdf,) = build_handouts(mine, tmp_path / "paper", False, None)
    listed = subprocess.run(["pdfimages", "-list", pdf], capture_output=True, text=True).stdout
    photos = [line.split() for line in listed.splitlines() if " 1600 " in line]
    assert len(photos) == 2 and all(1600 / int(row[12]) < 7 for row in photos)  # Inches wide.


def test_a_lecture_survives_its_hour(browser, mine):
    # Far from the usual ports, so that no other test's server takes it while this one is stopped.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    arguments = ("present", "--from", str(mine), f"--port={port}")
    with driver.offline_page(browser, f"http://127.0.0.1:{port}/", 1920, 1080) as page:
        with driver.server(*arguments) as (url, server):
            load(page, url)
            assert_all_shows(page)
            for title in SLIDES:
                assert go_to(page, title).evaluate(CUT_OFF) == [], title
            assert page.request.get(urljoin(url, "/voila/files/my%20photo.jpeg")).status == 403

            page.keyboard.type("5\n")
            page.keyboard.press("PageDown")
            handle = page.locator(".noUi-handle")
            handle.hover()
            handle.press("End")
            expect(page.locator("section.current")).to_contain_text("twice is 20")
            expect(handle).to_have_css("background-color", "rgb(0, 114, 178)")
            interact = page.locator(".widget", has=handle)
            assert interact.evaluate(COVER) == "none"

            page.keyboard.press("Escape")
            page.keyboard.press("Shift+B")
            expect(page.locator("body")).to_have_class("kl blank")
            page.keyboard.press("PageDown")
            assert number(page) == 5 and page.locator("body.blank").count() == 0

            for _ in range(2):
                load(page)
            driver.eventually(
                lambda: len(kernels_of(server)) == 1, "a reload left its kernel running"
            )
            page.keyboard.type("6\n")
            page.keyboard.press("PageDown")
        expect(page.locator(".kl-live")).to_contain_text("start the server again")
        page.wait_for_selector(".stopped", state="attached")
        assert "Start the server again" in interact.evaluate(COVER)

        path = mine / "20_mine.ipynb"
        with driver.server(*arguments):
            load(page)
            assert number(page) == 6 and page.locator("section.current .later").count() == 0
            with driver.picture_changes(page.locator(".kl-live")):
                driver.operate(page.locator(".kl-live"))

            before, notebook = path.read_bytes(), read_notebook(path)
            notebook.cells.insert(2, v4.new_code_cell("1 / 0", metadata={"tags": ["setup"]}))
            write_notebook(path, notebook)
            load(page)
            path.write_bytes(before)
            assert "ZeroDivisionError" in page.locator(".failure").text_content()
            assert page.locator("section").count() == len(SLIDES) + 1


@pytest.mark.parametrize("command", ["open", "present"])
def test_ctrl_c_in_a_terminal_stops_the_server_and_its_kernels(browser, mine, tmp_path, command):
    arguments = ["--from", str(mine)] if command == "present" else [str(tmp_path)]
    keyboard, terminal = os.openpty()
    with driver.server(command, *arguments, stdin=terminal) as (url, server):
        page = browser.new_page()
        load(page, url) if command == "present" else driver.open_notebook(
            page, url, "00_start_here.ipynb"
        )
        assert page.get_by_text("Jupyter news").count() == 0
        assert (kernels := kernels_of(server))
        os.killpg(server.pid, signal.SIGINT)  # As a terminal does.
        server.wait(30)
        assert psutil.wait_procs(kernels, 10)[1] == []
        page.close()
    for end in (keyboard, terminal):
        os.close(end)
