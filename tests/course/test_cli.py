import io
import os
import socket
import subprocess
import sys

import pytest
from nbformat import v4

from lecture_utils.course.cli import main
from lecture_utils.course.deck import assemble
from lecture_utils.course.files import SHIPPED, lessons, read_notebook, write_notebook


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def refusal(capsys, *arguments):
    assert main(list(arguments)) == 1
    return capsys.readouterr().err


@pytest.mark.slow
def test_copy_works_in_a_locale_that_is_not_utf8(tmp_path):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    program, environment = [sys.executable, "-m", "lecture_utils"], os.environ | locale
    subprocess.run([*program, "copy", "my lab"], env=environment, check=True)
    for original in lessons(SHIPPED):
        assert (tmp_path / "my lab" / original.name).read_bytes() == original.read_bytes()
        (tmp_path / "my lab" / original.name).unlink()
    lesson = read_notebook(SHIPPED / "02_featurization.ipynb")
    # Up to its first widget, which is enough to start a kernel and read the scripts.
    del lesson.cells[[cell.source for cell in lesson.cells].index("widgets.text_explorer()") + 1 :]
    write_notebook(tmp_path / "my lab/02_featurization.ipynb", lesson)
    command = [*program, "site", "my site", "--from", "my lab"]
    assert subprocess.run(command, env=environment, check=True, capture_output=True).stderr == b""
    page = (tmp_path / "my site/index.html").read_text(encoding="utf-8")
    assert "02 · Featurization" in page and "data-recording" in page


def test_a_name_that_the_output_cannot_hold_is_escaped(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(output := io.BytesIO(), "cp1252"))
    assert main(["copy", "λ leçon"]) == 0
    assert b"\\u03bb le\xe7on" in output.getvalue() and lessons(tmp_path / "λ leçon")


def test_a_misspelt_command_makes_no_folder(capsys, tmp_path):
    assert "Did you mean present?" in refusal(capsys, "presnt")
    assert list(tmp_path.iterdir()) == []


def test_a_file_is_no_folder(capsys, tmp_path):
    (tmp_path / "notes").write_text("mine")
    assert "notes is a file" in refusal(capsys, "copy", "notes")


@pytest.mark.parametrize("command", ["open", "present"])
@pytest.mark.slow
def test_a_busy_port_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
        program = [sys.executable, "-m", "lecture_utils", command, "--no-browser", "--port", port]
        done = subprocess.run(program, capture_output=True, text=True, timeout=90)
    assert done.returncode == 1 and f"port {port}" in done.stderr and "in use" in done.stderr
    assert "Traceback" not in done.stderr and "Checking" not in done.stdout


def test_an_unknown_notebook_lists_the_known(capsys):
    assert "no notebook 42" in (message := refusal(capsys, "present", "42"))
    assert "00, 01, 02" in message


def test_a_failing_cell_is_named_before_anything_is_served(capsys, tmp_path):
    cell = v4.new_code_cell("1 / 0", metadata={"slideshow": {"slide_type": "slide"}})
    write_notebook(tmp_path / "04_mine.ipynb", v4.new_notebook(cells=[v4.new_code_cell(), cell]))
    message = refusal(capsys, "present", "4", "--from", ".")
    assert "04_mine.ipynb, cell 2" in message and "ZeroDivisionError" in message


CTRL_C = """
import _thread, signal, sys, threading, webbrowser
from lecture_utils.course.cli import main
signal.signal(signal.SIGINT, signal.default_int_handler)
webbrowser.open = lambda url: threading.Timer(1.25, _thread.interrupt_main).start()
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.slow
def test_idle_slides_stop_at_a_ctrl_c_that_wakes_nothing_as_on_windows(tmp_path):
    cell = v4.new_markdown_cell("# Mine", metadata={"slideshow": {"slide_type": "slide"}})
    write_notebook(tmp_path / "04_mine.ipynb", v4.new_notebook(cells=[cell]))
    command = [sys.executable, "-c", CTRL_C, "present", "4", "--from", "."]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert (done.returncode, done.stderr) == (0, "") and "Press Ctrl+C" in done.stdout
    assert "Checking" not in done.stdout  # These slides have no code to rehearse.


def test_a_missing_browser_is_named(capsys):
    assert "no-such-browser" in refusal(capsys, "handouts", "--browser", "no-such-browser")


def test_the_lecture_has_about_thirty_slides_and_no_exercise():
    cells = assemble({path: read_notebook(path) for path in lessons(SHIPPED)}).cells
    assert 28 <= sum(cell.metadata.deck["role"] == "slide" for cell in cells) <= 36
    assert not any("check(" in cell.source for cell in cells)
