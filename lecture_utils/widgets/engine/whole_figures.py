"""Record a figure that anyone may have drawn. What the painter cannot paint travels as an image."""

from typing import Any

import numpy as np
from matplotlib.axis import Axis, XAxis, YAxis
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from .recorder import UNITS, Recorder
from .still import data_url, pixels

MOST_OPERATIONS, MOST_KEPT, FARTHEST = 1200, 64, 1e5
Operations = list[dict[str, Any]]


class _Unpaintable(Exception):
    pass


def recorded(figure: Figure, width: int, kept: dict[Any, Operations]) -> Operations:
    """Images are made for a picture this wide. `kept` holds earlier axes' ticks and labels."""
    recorder = _Exacting(figure, width / figure.bbox.width)
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis)):
        if type(axis) in (XAxis, YAxis) and figure.get_layout_engine() is None:
            axis.draw = _remembering(axis, recorder, kept)  # type: ignore[method-assign]
    try:
        figure.draw(recorder)
        return recorder.operations
    except _Unpaintable:
        across, up = UNITS * figure.bbox.size
        image = data_url(pixels(figure, width, []), quickly=True)
        return [{"image": image, "matrix": (across, 0, 0, -up, 0, up), "smooth": True}]


def _remembering(axis: Axis, recorder: "_Exacting", kept: dict[Any, Operations]) -> Any:
    """Making and placing the ticks is most of a simple frame's time, and they seldom change."""
    draw = axis.draw

    def remembered(renderer: Any) -> None:
        key = _all_about(axis) if renderer is recorder else None
        if key in kept:
            return recorder.operations.extend(kept[key])
        start = len(recorder.operations)
        draw(renderer)
        if key:
            if len(kept) >= MOST_KEPT:
                kept.clear()
            kept[key] = recorder.operations[start:]

    return remembered


def _all_about(axis: Any) -> str | None:
    """All that decides how it looks. None if its ticks were made, and so perhaps changed."""
    ax, parts = axis.axes, []
    if max(len(axis.majorTicks), len(axis.minorTicks)) > 1 or type(ax).__name__ != "Axes":
        return None
    if (
        ax.artists
        or ax.child_axes
        or any(not isinstance(t.xycoords, str) for t in ax.texts if hasattr(t, "xycoords"))
    ):
        return None  # These may be placed by a label's position, which only drawing finds.
    for ticker, which in [(axis.major, "major"), (axis.minor, "minor")]:
        places = getattr(axis, f"get_{which}ticklocs")()
        parts += [ticker.formatter.format_ticks(places), axis.get_tick_params(which)]
        parts.append(
            axis.get_transform().transform(np.array([*places, *axis.get_view_interval()])).tolist()
        )
    parts += [axis.major.formatter.get_offset(), axis.axis_name, ax.bbox.bounds, axis.get_visible()]
    parts += [(s.get_position(), s.get_linewidth(), s.get_bounds()) for s in ax.spines.values()]
    if any(spine.get_position() != ("outward", 0.0) for spine in ax.spines.values()):
        return None
    parts += [axis.labelpad, axis.get_label_position(), axis._autolabelpos]
    texts = [axis.label, axis.offsetText, axis.majorTicks[0].label1, axis.majorTicks[0].label2]
    if (
        any(text.get_bbox_patch() or text.get_path_effects() for text in texts)
        or ax.figure.axes[1:]
    ):
        return None
    return repr([*parts, *map(_look_of, texts), axis._autolabelpos or axis.label.get_position()])


def _look_of(text: Text) -> Any:
    names = ("text", "color", "alpha", "visible", "rotation", "rotation_mode", "ha", "va", "usetex")
    return [getattr(text, f"get_{name}")() for name in names], hash(text.get_fontproperties())


class _Exacting(Recorder):
    """It gives up on a figure, sooner than leave out any part of it."""

    def __init__(self, figure: Figure, magnification: float) -> None:
        super().__init__(figure)
        self._magnification = magnification

    def _give_up(self, *_: Any, **__: Any) -> Any:
        raise _Unpaintable

    draw_quad_mesh = draw_gouraud_triangles = draw_tex = start_filter = _give_up

    def _look(self, gc: Any, face: Any) -> dict[str, Any]:
        is_plain = not (gc.get_hatch() or gc.get_sketch_params() or gc.get_dashes()[0])
        if not is_plain or gc.get_clip_path()[0] or len(self.operations) > MOST_OPERATIONS:
            raise _Unpaintable
        look = super()._look(gc, face)
        if not gc.get_antialiased() and look.get("fill", "").endswith("ff"):
            # A canvas smooths every edge, which would leave seams between filled contours.
            look.setdefault("stroke", [look["fill"], 0.7 * UNITS, "butt", "round", []])
        return look

    def draw_path(self, gc: Any, path: Any, transform: Any, rgbFace: Any = None) -> None:
        if rgbFace is not None and (np.abs(transform.transform(path.vertices)) > FARTHEST).any():
            raise _Unpaintable
        super().draw_path(gc, path, transform, rgbFace)

    def draw_path_collection(self, *arguments: Any, **options: Any) -> None:
        _, _, paths, _, offsets, *_ = arguments
        if max(len(paths), len(offsets)) > MOST_OPERATIONS / 4:
            raise _Unpaintable  # An image is then the quicker.
        super().draw_path_collection(*arguments, **options)

    def draw_image(self, gc: Any, x: float, y: float, im: Any, transform: Any = None) -> None:
        """Matplotlib has resampled it, and has put its transparency in."""
        across, up = (UNITS * count / self._magnification for count in im.shape[1::-1])
        image = data_url(Image.fromarray(np.asarray(im)), quickly=True)
        place = {"matrix": (across, 0, 0, up, UNITS * x, UNITS * y), "smooth": True}
        self.operations.append(self._look(gc, None) | {"image": image} | place)

    def option_scale_image(self) -> bool:
        return False

    def option_image_nocomposite(self) -> bool:
        return True

    def get_image_magnification(self) -> float:
        return self._magnification
