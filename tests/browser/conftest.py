import pytest

from tests.browser.driver import chromium


@pytest.fixture(scope="session")
def browser():
    with chromium() as browser:
        yield browser
