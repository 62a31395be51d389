import signal

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_jupyter_folders(tmp_path_factory):
    """Keep the user's Jupyter settings out of the tests, and the tests out of those settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(name, str(tmp_path_factory.mktemp("jupyter")))
        yield


def pytest_configure():
    # Started in the background, we would ignore Ctrl+C, and so would the programs that we test.
    signal.signal(signal.SIGINT, signal.default_int_handler)
