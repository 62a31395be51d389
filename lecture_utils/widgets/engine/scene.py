"""A 3D scene as plain data. `scene.js` draws it in the browser, and this module for a still.

Every item has keyframes of points and of opacity, which the blend slider runs through.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from .style import HEIGHT_INCHES, WIDTH_INCHES

Array = NDArray[np.float64]
Item = dict[str, Any]
SHARE_OF_WIDTH, SHARE_OF_HEIGHT = 0.58, 0.91  # view.css places the canvas to match.
EYE_DISTANCE = 14


def item(kind: str, points: ArrayLike, colour: str, opacity: ArrayLike = 1, **look: Any) -> Item:
    """`points` is (m, 3) or (keyframes, m, 3).

    Kinds: "dots" (marker), "line" and "arrow" (width), "label" (text), "mesh" (faces), and
    "plane", a flat polygon that veils what lies behind it.
    """
    frames = np.array(points, dtype=float, ndmin=3).round(3).tolist()
    opacities = np.array(opacity, dtype=float, ndmin=1).tolist()
    return {"kind": kind, "frames": frames, "colour": colour, "opacity": opacities, **look}


@dataclass
class Scene:
    """`centre` is the point that the view turns about, and `reach` what fits above it.

    `blend` names the slider that runs through the keyframes, which the browser alone follows.
    At 0 the caption is `unraised`, and then `partway` until it reaches 1.
    """

    fixed: list[Item]
    centre: tuple[float, float, float]
    reach: float
    azimuth: float
    elevation: float
    blend: str = ""
    unraised: str = ""
    partway: str = ""
    moving: list[Item] = field(default_factory=list)

    def description(self) -> dict[str, Any]:
        names = ("fixed", "centre", "reach", "azimuth", "elevation", "blend", "unraised", "partway")
        return {name: getattr(self, name) for name in names} | {"eye": EYE_DISTANCE}

    def caption(self, usual: str, values: dict[str, Any]) -> str:
        return {0: self.unraised, 1: usual}.get(values.get(self.blend, 1), self.partway)

    def _camera(self) -> Array:
        """Rows: rightwards, upwards, and towards the eye."""
        a, e = self.azimuth, self.elevation
        right = np.array([np.cos(a), np.sin(a), 0])
        towards = np.array([np.sin(a) * np.cos(e), -np.cos(a) * np.cos(e), np.sin(e)])
        return np.array([right, np.cross(towards, right), towards])

    def artists(self, figure: Figure, values: dict[str, Any]) -> list[Artist]:
        """Add the scene to the figure at its opening angle; the caller removes it again."""
        ax = figure.add_axes((0, 0, SHARE_OF_WIDTH, SHARE_OF_HEIGHT), frameon=False)
        half_width = self.reach * SHARE_OF_WIDTH * WIDTH_INCHES / (SHARE_OF_HEIGHT * HEIGHT_INCHES)
        ax.set(xlim=(-half_width, half_width), ylim=(-self.reach, self.reach))
        ax.set_axis_off()
        blend = values.get(self.blend, 1)
        items = [
            (entry, (_between(entry["frames"], blend) - self.centre) @ self._camera().T)
            for entry in self.fixed + self.moving
        ]
        plane = next(points for entry, points in items if entry["kind"] == "plane")
        normal = np.cross(plane[len(plane) // 4] - plane[0], plane[len(plane) // 2] - plane[0])
        normal *= np.sign(normal @ ([0, 0, EYE_DISTANCE] - plane[0]))
        for entry, points in items:
            flat = points[:, :2] * EYE_DISTANCE / (EYE_DISTANCE - points[:, 2:])
            opacity = float(_between(entry["opacity"], blend))
            _draw(ax, entry, flat, opacity, in_front=(points - plane[0]) @ normal > -0.01)
        return [ax]


def _between(keyframes: list[Any], blend: float) -> Array:
    position = blend * (len(keyframes) - 1)
    before, after = np.array(keyframes[int(position)]), np.array(keyframes[int(np.ceil(position))])
    return before + (position % 1) * (after - before)


def _draw(ax: Any, entry: Item, flat: Array, opacity: float, in_front: Any) -> None:
    kind, colour = entry["kind"], to_rgba(entry["colour"], opacity)
    if kind == "dots":
        look = {"ms": 6.5, "color": colour, "mec": "white", "mew": 0.5}
        ax.plot(*flat[~in_front].T, entry["marker"], zorder=2, **look)
        ax.plot(*flat[in_front].T, entry["marker"], zorder=5, **look)
    elif kind == "line":
        ax.plot(*flat.T, color=colour, lw=entry["width"], zorder=4)
    elif kind == "arrow":
        head = {
            "arrowstyle": "-|>",
            "color": colour,
            "lw": entry["width"],
            "shrinkA": 0,
            "shrinkB": 0,
        }
        ax.annotate("", flat[1], flat[0], arrowprops=head, zorder=4)
    elif kind == "label":
        ax.text(*flat[0], entry["text"], color=colour, ha="center", va="center", zorder=6)
    else:
        faces, edge = flat[entry.get("faces", np.newaxis)], to_rgba(colour, min(1, 2.5 * opacity))
        layer = 3 if kind == "plane" else 1
        ax.add_collection(PolyCollection(list(faces), fc=colour, ec=edge, lw=0.6, zorder=layer))
