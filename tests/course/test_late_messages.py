"""On a busy machine, a cell may end before its runner has handled an `interact`'s output."""

import subprocess
import sys

import pytest
from nbformat import v4

from lecture_utils.course.files import write_notebook

# Its own process, since a hang in an event loop cannot be broken from inside.
PRESENT_SLOWLY = """
import _thread, signal, sys, threading, time, urllib.request, webbrowser
from nbclient.output_widget import OutputWidget
from lecture_utils.course.cli import main

def load(url):
    print(urllib.request.urlopen(url).read().count(b'class="widget"'), "widgets")
    _thread.interrupt_main()

sync_state = OutputWidget.sync_state
OutputWidget.sync_state = lambda widget: time.sleep(0.5) or sync_state(widget)
signal.signal(signal.SIGINT, signal.default_int_handler)
webbrowser.open = lambda url: threading.Thread(target=load, args=[url]).start()
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.slow
def test_the_slides_are_rehearsed_and_load_all_the_same(tmp_path):
    source = "import ipywidgets\n_ = ipywidgets.interact(lambda x: print(2 * x), x=(0, 10))"
    slide = {"slideshow": {"slide_type": "slide"}}
    cells = [v4.new_code_cell(source, metadata=slide) for _ in range(2)]
    write_notebook(tmp_path / "04_mine.ipynb", v4.new_notebook(cells=cells))
    arguments = ["present", "4", "--from", "."]
    command = [sys.executable, "-c", PRESENT_SLOWLY, *arguments]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=120)
    assert "2 widgets" in done.stdout, done.stderr
