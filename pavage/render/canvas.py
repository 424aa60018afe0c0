"""A Scene on a Matplotlib figure, for PNG and PDF."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from pavage.render.scene import Boxes, Discs, Label, Polygons, Raster, Scene, Strokes
from pavage.render.typesetting import fonts_for

_ANCHORS = {"start": "left", "middle": "center", "end": "right"}
# By these marks Pavage knows its own pictures. With no date, one picture is always the same file.
METADATA: dict[str, dict[str, str | None]] = {
    "png": {"Software": "Pavage"},
    "pdf": {"Creator": "Pavage", "CreationDate": None},
}
_TRUE_TYPE = 42  # Matplotlib's default is Type 3, which publishers refuse
_settings_lock = threading.RLock()  # Matplotlib's settings belong to the whole process


@contextmanager
def saving() -> Iterator[None]:
    """The settings under which figures are saved. A glyph that the font lacks is no warning."""
    fonts = rc_context({"pdf.fonttype": _TRUE_TYPE})
    with _settings_lock, fonts, warnings.catch_warnings(action="ignore"):
        yield


def draw_scene(axes: Axes, scene: Scene, points: float) -> None:
    """Fills the axes with the scene. One of its units is this many points long."""
    for order, figure in enumerate(scene.figures):
        match figure:
            case Boxes(boxes, colour):
                corners = boxes[:, None, :2] + boxes[:, None, 2:] * np.array(
                    [[0, 0], [1, 0], [1, 1], [0, 1]]
                )
                axes.add_collection(
                    PolyCollection(corners, fc=colour, lw=0, aa=False, zorder=order)
                )
            case Strokes(segments, colour, width):
                ends = segments.reshape(-1, 2, 2)
                lines = LineCollection(
                    ends, color=colour, lw=width * points, capstyle="round", zorder=order
                )
                axes.add_collection(lines)
            case Discs(centres, colour, radius):
                area = (2 * radius * points) ** 2
                axes.scatter(centres[:, 0], centres[:, 1], area, color=colour, lw=0, zorder=order)
            case Polygons(corners, colour):  # as one path, or hairlines would show between them
                path = Path.make_compound_path_from_polys(corners)
                axes.add_artist(PathPatch(path, fc=colour, lw=0, snap=False, zorder=order))
            case Label(x, y, text, size, colour, anchor, bold):
                axes.text(
                    *(x, y + 0.35 * size, text),
                    size=size * points,
                    color=colour,
                    ha=_ANCHORS[anchor],
                    weight="bold" if bold else "normal",
                    parse_math=False,
                    zorder=order,
                )
            case Raster((x, y, width, height), pixels):
                extent = (x, x + width, y + height, y)
                axes.imshow(pixels, extent=extent, interpolation="nearest", zorder=order)
    axes.set(xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()


def to_bytes(scene: Scene, kind: str) -> bytes:
    """`kind` is png or pdf."""
    inches = scene.scale / 96
    figure = Figure(figsize=(scene.width * inches, scene.height * inches))
    file = io.BytesIO()
    sharp = max(scene.width, scene.height) * scene.scale < 1000
    text = "".join(part.text for part in scene.parts if isinstance(part, Label))
    with saving(), rc_context({"font.family": fonts_for(text).families}):
        draw_scene(figure.add_axes((0, 0, 1, 1)), scene, 72 * inches)
        figure.savefig(file, format=kind, dpi=192 if sharp else 96, metadata=METADATA[kind])
    return file.getvalue()
