"""Open JupyterLab on a folder of lessons."""

import os
from pathlib import Path
from urllib.parse import quote

from traitlets.config import Config

from .files import lessons
from .stills import pre_save_hook


def open_lab(folder: Path, port: int | None, browser: bool) -> None:
    """Serve until interrupted: on loopback, with a token, and asking nothing of the network."""
    from jupyterlab.labapp import LabApp  # Late: it is slow to import.

    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # Our kernel before any other named python3.
    config = Config()
    config.ServerApp.update(
        ip="127.0.0.1", root_dir=str(folder.resolve()), open_browser=browser, allow_root=True
    )
    # A browser installed as a snap cannot read the file that Jupyter would redirect through.
    config.ServerApp.use_redirect_file = False
    if port is not None:
        config.ServerApp.update(port=port, port_retries=0)
    config.ContentsManager.pre_save_hook = pre_save_hook
    config.LabApp.update(
        default_url=f"/lab/tree/{quote(lessons(folder)[0].name)}",
        open_browser=browser,
        news_url=None,
        check_for_updates_class="jupyterlab.NeverCheckForUpdate",
        extension_manager="readonly",
    )
    LabApp.launch_instance(argv=[], config=config)
