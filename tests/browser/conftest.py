import pytest
from playwright.sync_api import expect

from tests.browser import driver

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    # The shell is Chromium without its windows' machinery, and needs much less of a core.
    with driver.chromium("--disable-gpu", preferably="chromium-headless-shell") as browser:
        yield browser


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab") / "ma leçon"


@pytest.fixture(scope="session")
def url(folder):
    """Of a JupyterLab on that folder."""
    with driver.served("open", str(folder)) as url:
        yield url


@pytest.fixture(scope="session")
def jupyterlab(browser, url):
    with driver.offline_page(browser, url) as page:
        driver.open_notebook(page, url, "00_start_here.ipynb")
        driver.close_notebooks(page)
        yield page


@pytest.fixture
def page(jupyterlab):
    """The one JupyterLab of this process, with nothing open."""
    yield jupyterlab
    driver.close_notebooks(jupyterlab)
    jupyterlab.set_viewport_size({"width": 1280, "height": 900})
    faults, jupyterlab.faults = jupyterlab.faults, []
    assert faults == []


@pytest.fixture(scope="session")
def lecture():
    with driver.served("present") as url:
        yield url
