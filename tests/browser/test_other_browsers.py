"""Firefox and WebKit, driven by Selenium: a notebook, a widget, the lift and the slides."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from nbformat import v4
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from lecture_utils.course.files import write_notebook
from lecture_utils.course.pages import build_site
from lecture_utils.course.refresh import refresh
from tests.browser import driver

PIXELS = "return [...arguments[0].querySelectorAll('canvas')].map((c) => c.toDataURL()).join()"


# One start of each browser serves all its tests.
BROWSERS = [
    pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in ("firefox", "webkit")
]


def program(name):
    assert (path := shutil.which(name)), f"{name} is not on PATH; .ci/run shows how to install it"
    return path


def firefox(_):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    for argument in ("-headless", "--width=1300", "--height=950"):
        options.add_argument(argument)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(request):
    """It has no headless mode, so it gets a screen of its own."""
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    screen = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    request.addfinalizer(screen.terminate)
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    # With no window manager, a request to resize would never be answered.
    for argument in ("--automation", "--geometry=1300x950"):
        options.add_argument(argument)
    environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    return webdriver.WebKitGTK(
        options, webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    )


@pytest.fixture(scope="module", params=BROWSERS)
def other(request):
    browser = {"firefox": firefox, "webkit": webkit}[request.param](request)
    yield browser
    # Asked to quit, Firefox can wait for ever, so end the driver and all that it started.
    process = psutil.Process(browser.service.process.pid)
    for started in [*process.children(recursive=True), process]:
        with contextlib.suppress(psutil.NoSuchProcess):
            started.kill()


def until(browser, script, *arguments, seconds=120):
    wait = WebDriverWait(browser, seconds, poll_frequency=0.1)
    return wait.until(lambda _: browser.execute_script(script, *arguments))


def wait_for_kernel(browser):
    """In WebKit, JupyterLab itself at times stays at "Initializing" until it is reloaded."""
    status = f"return window.jupyterapp && {driver.NOTEBOOK}?.sessionContext?.kernelDisplayStatus"
    for _ in range(3):
        until(browser, status)
        with contextlib.suppress(TimeoutException):
            until(browser, f"{status} !== 'initializing'", seconds=15)
            break
        browser.refresh()
    until(browser, f"{status} === 'idle'")


def move_and_rotate(browser, scope):
    fresh = f"return document.querySelector('{scope} .kl-live[data-state=fresh]:has(.kl-scene)')"
    lift = until(browser, fresh)
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", lift)
    until(
        browser,
        "return arguments[0].querySelector('.kl-caption').textContent.includes('= 1.00')",
        lift,
    )
    lift.find_element("css selector", "[data-name=height] [type=range]").send_keys(Keys.END)
    until(
        browser,
        "return arguments[0].querySelector('.kl-caption').textContent.includes('= 2.20')",
        lift,
    )
    box = lift.find_element("css selector", "[data-name=height] .kl-readout")
    box.send_keys(Keys.CONTROL, "a")
    box.send_keys("0.77", Keys.ENTER)
    until(browser, "return arguments[0].textContent.includes('= 0.77')", lift)
    before = browser.execute_script(PIXELS, lift)
    scene = lift.find_element("css selector", ".kl-scene")
    ActionChains(browser).click_and_hold(scene).move_by_offset(60, 20).release().perform()
    until(browser, f"{PIXELS} !== arguments[1]", lift, before)


def test_a_notebook_runs_and_its_lift_answers(other, url):
    parts, notebook = urlsplit(url), driver.NOTEBOOK
    other.get(f"http://{parts.netloc}/lab/tree/01_feature_maps.ipynb?reset&{parts.query}")
    wait_for_kernel(other)
    run = "jupyterapp.commands.execute('notebook:run-all-cells')"
    other.execute_script(f"{run}.then(() => (window.ran = true))")
    until(other, "return window.ran")
    move_and_rotate(other, ".jp-Notebook")
    other.execute_script(f"{notebook}.sessionContext.shutdown()")
    # Leaving this page would ask about its unsaved changes, and WebKit paints nothing in a new tab.
    other.switch_to.new_window("window")


@pytest.fixture(scope="module")
def slides():
    with driver.served("present", "01") as url:
        yield url


def test_the_slides_turn_and_their_lift_answers(other, slides):
    other.get(slides)
    until(other, "return document.querySelector('section') && !document.querySelector('#waiting')")
    for _ in range(30):
        if "The lift" in other.find_element("css selector", "section.current header").text:
            break
        ActionChains(other).send_keys(Keys.PAGE_DOWN).perform()
    move_and_rotate(other, "section.current")


def test_a_page_that_is_opened_from_disk_plays(other, tmp_path):
    cell = v4.new_code_cell("from lecture_utils import widgets\nwidgets.price_explorer()")
    write_notebook(path := tmp_path / "01_mine.ipynb", v4.new_notebook(cells=[cell]))
    refresh(path)
    other.get(build_site(tmp_path, tmp_path / "site")[0].as_uri())
    caption = "document.querySelector('.kl-caption')?.textContent"
    before = until(other, f"return {caption}")
    other.find_element("css selector", "[type=range]").send_keys(Keys.END)
    until(other, f"return {caption} !== arguments[0]", before)
