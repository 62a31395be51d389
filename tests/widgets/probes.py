"""Talk to a live figure as its page does, and look at what it answers."""

import inspect
import itertools
import json

from lecture_utils import widgets

FACTORIES = dict(inspect.getmembers(widgets, inspect.isfunction))
del FACTORIES["live"]
IDS = itertools.count(1)


def ask(widget, **request):
    """Make a request as the page does, and return the reply."""
    replies = []
    widget.send = replies.append
    widget._answer(None, {"id": "page:0"} | request, [])
    return replies[0]


def edit(widget, *edits):
    return ask(widget, changes=list(edits), want=None)


def stroke_of(widget, start, end=None, shift=False):
    """Press at one point of the data's plane and release at another."""
    ax = widget._picture.draggable.ax
    places = ax.transData.transform([start, start if end is None else end]) / ax.figure.bbox.size
    return {"id": next(IDS), "start": [*places[0]], "end": [*places[1]], "shift": shift}


def stroke(widget, *places, **options):
    return edit(widget, stroke_of(widget, *places, **options))


def caption_of(widget):
    return widget._picture.caption(widget._values())


def frame_of(widget, **values):
    return widget._picture.frame(widget._values() | values)


def shown(widget, **values):
    """What the picture and its caption are. The footer is left out, as it repeats the values."""
    frame, scene = frame_of(widget, **values), widget._picture.scene
    assert "error" not in frame, (values, frame)
    at = widget._values() | values
    caption = scene.caption(frame["caption"], at) if scene else frame["caption"]
    assert "nan" not in caption + frame["caption"] + frame["spoken"], values
    blend = scene and at.get(scene.blend)
    return json.dumps([frame["operations"], frame["moving"], blend], allow_nan=False), caption
