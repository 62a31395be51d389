"""A live figure in real JupyterLab never shows anything but the state of its controls."""

import base64
import io
import time
from pathlib import Path

import numpy as np
import pytest
from jupyter_core.paths import jupyter_runtime_dir
from matplotlib import rc_context
from PIL import Image
from playwright.sync_api import expect
from scipy.ndimage import maximum_filter, minimum_filter, uniform_filter

from lecture_utils import widgets
from lecture_utils.course.files import read_notebook
from tests.browser import driver
from tests.widgets.test_sweep import FACTORIES

IMPORT = "from lecture_utils import widgets\n"
# Writes a line for each frame that the page asks for.
COUNT_FRAMES = """
import pathlib
draw, log = w._frame, pathlib.Path("frames.log")
def logged(values):
    with log.open("a") as file:
        print(values, file=file)
    return draw(values)
w._frame = logged
log.write_text("")
w"""
expect.set_options(timeout=30_000)


@pytest.fixture
def show(page, url, folder, request):
    def show(*sources):
        driver.run_cells(page, url, folder, f"{request.node.name}.ipynb", *sources)
        driver.wait_until_fresh(widget := page.locator(".kl-live").first)
        return widget

    return show


def painted(widget):
    address = widget.locator(".kl-plane").evaluate("canvas => canvas.toDataURL()")
    return Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB")


def difference(first, second):
    """The worst 3×3 patch, out of 255, of colour that the other picture lacks within a pixel.

    Matplotlib moves each marker and letter to a whole pixel, and the canvas does not.
    """
    worst, pictures = 0, [np.asarray(picture, float) for picture in (first, second)]
    for one, other in (pictures, pictures[::-1]):
        allowed = one.clip(minimum_filter(other, (3, 3, 1)), maximum_filter(other, (3, 3, 1)))
        worst = max(worst, uniform_filter(np.abs(one - allowed), (3, 3, 1)).max())
    return worst


def matplotlibs(twin, width=800):
    twin._draw(twin._values())
    figure = twin._figure
    figure.dpi = width / 8
    figure.canvas.draw()
    with rc_context({"text.hinting": "none"}):  # Hinting widens letters, and a canvas has none.
        for artist in twin._artists:
            figure.draw_artist(artist)
    return np.array(figure.canvas.buffer_rgba())[..., :3]


def test_the_canvas_is_matplotlibs_own_drawing_of_the_same_state(page, show):
    widget, gaps = show(IMPORT + "widgets.line_explorer()"), {}
    for name, factory in FACTORIES.items():
        # One at a time: in a page that holds them all, each step takes several times as long.
        earlier = widget.element_handle()
        driver.set_source(page, 0, f"widgets.{name}()")
        driver.run_all(page)
        earlier.wait_for_element_state("hidden")
        driver.wait_until_fresh(widget)
        twin = factory()
        opening = matplotlibs(twin)
        for key, control in twin.controls.items():
            if not control.disabled:
                stops = getattr(control, "stops", ["the cat GGG"])
                control.value = stops[len(stops) // 5]
                driver.set_control(widget, key, getattr(control, "label", control.value))
        canvas = painted(widget)
        gaps[name] = difference(canvas, matplotlibs(twin)), difference(canvas, opening)
        assert widget.locator(".kl-caption").text_content() == twin._caption
    assert all(same < 90 < other for same, other in gaps.values()), gaps


def test_frames_are_fetched_ahead_only_while_the_hand_is_there(page, show, folder):
    widget = show(IMPORT + "w = widgets.svm_explorer()" + COUNT_FRAMES)

    def count():
        return len((folder / "frames.log").read_text().splitlines())

    page.wait_for_timeout(500)
    assert count() == 0
    driver.control(widget, "sigma").hover()
    while count() < 5:
        page.wait_for_timeout(20)
    page.mouse.move(0, 0)
    page.wait_for_timeout(1000)
    left = count()
    page.wait_for_timeout(1000)
    assert count() == left < 81
    page.evaluate("addEventListener('kl-drawn', (event) => (window.wasKept = event.detail))")
    with driver.picture_changes(widget):
        driver.control(widget, "sigma").press("ArrowRight")
    assert page.evaluate("wasKept")


def test_a_kept_frame_is_never_shown_for_other_points(page, show):
    widget = show(IMPORT + "widgets.dual_explorer()")
    canvas, caption = widget.locator(".kl-plane"), widget.locator(".kl-caption")
    first, slider = caption.inner_text(), driver.control(widget, "C")
    with driver.picture_changes(widget):
        slider.press("ArrowLeft")
    driver.drag(canvas, (0.43, 0.13), (0.43, 0.13))
    expect(caption).to_contain_text("your point has α = 0.000")
    driver.drag(canvas, (0.43, 0.13), (0.15, 0.75), steps=30)
    slider.press("ArrowRight")
    expect(caption).to_contain_text(f"your point has α = {100 / 15:.3f}")
    page.get_by_role("button", name="Reset points").click()
    expect(caption).to_have_text(first)


def test_a_busy_kernel_is_named_and_reset_overtakes_nothing(page, show):
    slow = "import time\ndraw = w._frame\nw._frame = lambda v: time.sleep(1.5) or draw(v)\nw"
    widget = show(IMPORT + "w = widgets.dual_explorer()\n" + slow)
    first = driver.picture_of(widget)
    for x in (0.15, 0.25, 0.35):
        driver.drag(widget.locator(".kl-plane"), (x, 0.15), (x, 0.15))
    page.get_by_role("button", name="Reset points").click()
    expect(widget).to_contain_text("Python is busy")
    driver.wait_until_fresh(widget)
    assert driver.picture_of(widget) == first and "busy" not in widget.inner_text()


def test_a_value_is_shown_as_it_is_used_from_either_side(page, show):
    widget = show(IMPORT + "w = widgets.ridge_explorer()\nw", "")
    readout = driver.control(widget, "lam", ".kl-readout")
    driver.control(widget, "lam").press("Home")
    expect(readout).to_have_value("1e−6")
    for typed, kept in [("0.37", "0.37"), ("words", "0.37"), ("99", "10"), ("0.0123", "0.0123")]:
        driver.set_control(widget, "lam", typed)
        expect(readout).to_have_value(kept)
    source = "w.controls['sigma'].value = 0.777\nprint('λ is', w.controls['lam'].value)"
    driver.set_source(page, 1, source)
    with driver.picture_changes(widget):
        page.locator(".jp-CodeCell .cm-content").nth(1).press("Shift+Enter")
    expect(page.locator(".jp-RenderedText")).to_have_text("λ is 0.0123")
    expect(driver.control(widget, "sigma", ".kl-readout")).to_have_value("0.777")


def test_keys_in_a_control_stay_there(page, show):
    widget = show(IMPORT + "widgets.degree_explorer()", "1")
    menu, cells = driver.control(widget, "data"), page.locator(".jp-CodeCell").count()
    menu.focus()
    for key, choice in [("x", "XOR"), ("ArrowDown", "moons"), ("ArrowDown", "spiral")]:
        page.keyboard.press(key)
        expect(menu).to_have_value(choice)
    for control in (menu, driver.control(widget, "degree")):
        for key in "xmrdd":
            control.press(key)
    expect(page.locator(".jp-CodeCell")).to_have_count(cells)


def test_the_scene_turns_by_keyboard_and_outlives_a_change_of_theme(page, show):
    widget = show(IMPORT + "widgets.lift_explorer()")
    with driver.picture_changes(widget):
        widget.locator(".kl-scene").press("ArrowLeft")
    turned = driver.picture_of(widget)
    for theme in ("JupyterLab Dark", "JupyterLab Light"):
        driver.command(page, "apputils:change-theme", theme=theme)
        page.wait_for_selector(f'body[data-jp-theme-name="{theme}"]', state="attached")
        page.wait_for_timeout(1500)
        assert driver.picture_of(widget) == turned
    driver.control(widget, "lift").press("Home")
    expect(widget.locator(".kl-caption")).not_to_contain_text("%")


@pytest.mark.parametrize("action", ["restartKernel", "shutdown"])
def test_a_figure_says_when_its_kernel_is_gone(page, show, action):
    widget = show(IMPORT + "widgets.line_explorer()")
    page.evaluate(f"{driver.NOTEBOOK}.sessionContext.{action}()")
    expect(widget).to_contain_text("run its cell again")
    expect(driver.control(widget, "angle")).to_be_disabled()


def test_saving_keeps_the_picture_on_screen(page, show, folder, request):
    widget, twin = show(IMPORT + "widgets.line_explorer()"), widgets.line_explorer()
    twin.controls["angle"].value = 200
    stills = Path(jupyter_runtime_dir()) / "kernel-lab-stills"
    earlier, deadline = set(stills.glob("*.png")), time.monotonic() + 60
    driver.set_control(widget, "angle", 200)
    page.keyboard.down("Control")
    while set(stills.glob("*.png")) == earlier:
        assert time.monotonic() < deadline, "the page left no picture"
        page.wait_for_timeout(50)
    driver.command(page, "docmanager:save")
    output = read_notebook(folder / f"{request.node.name}.ipynb").cells[0].outputs[0]
    saved = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))).convert("RGB")
    below_caption = slice(70, 700)
    assert difference(np.array(saved)[below_caption], matplotlibs(twin, 1400)[below_caption]) < 90


FRAGILE = """
from lecture_utils.widgets.engine import controls, live, style
x = controls.slider("x", 0.5, 0, 1, 0.5)
live.LiveFigure(style.new_figure(), lambda x: f"<b>{1 / x}</b>", {"x": x}, "Fails at 0.")
"""


def test_a_failing_move_shows_its_message_and_the_next_recovers(page, show):
    slider = driver.control(show(FRAGILE), "x")
    slider.press("ArrowLeft")
    expect(page.locator(".kl-error")).to_contain_text("ZeroDivisionError")
    slider.press("End")
    expect(page.locator(".kl-caption")).to_have_text("<b>1.0</b>")
    expect(page.locator(".kl-error")).to_be_empty()
