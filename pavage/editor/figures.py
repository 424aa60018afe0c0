"""Small pictures of pieces, as SVG paths in units of a cell."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.editor.paper import Paper
from pavage.render.palette import EDGE, INK
from pavage.render.piece_shapes import clearest_view
from pavage.render.scene import Corner, Polygons, Scene, Strokes
from pavage.render.solids import draw_solid, extent
from pavage.spec.frames import LatticeFrame, SquareFrame
from pavage.spec.lattices import Lattice
from pavage.spec.outlines import Outline, mask_of
from pavage.spec.pieces import Piece

Figure = dict[str, Any]  # its `bounds`, and the attributes of each of its `paths`

_LINE = 0.07
_CUBE = 1.4  # larger than a flat cell, since it is seen at a slant


def _path(polygons: Any, fill: str, stroke: str, width: float = _LINE) -> dict[str, Any]:
    outline = "M" + " ".join(["%g %g"] * polygons.shape[1]) + "z"
    path = outline * len(polygons) % tuple(polygons.round(3).ravel().tolist())
    return {"d": path, "fill": fill, "stroke": stroke, "stroke-width": float(width)}


def paths_of(scene: Scene) -> list[dict[str, Any]]:
    """Its polygons and strokes."""
    paths = []
    for part in scene.figures:
        if isinstance(part, Polygons):
            paths.append(_path(part.corners, part.colour, "none"))
        elif isinstance(part, Strokes):
            paths.append(_path(part.segments.reshape(-1, 2, 2), "none", part.colour, part.width))
    return paths


def in_layers(outline: Outline, lattice: Lattice | None, colour: str) -> Figure:
    """As it lies on the page's board. The layers of a solid show their blanks."""
    mask = mask_of(outline)
    is_solid = np.atleast_3d(mask).shape[2] > 1
    frame = LatticeFrame(lattice, (0, 0), mask) if lattice else SquareFrame(mask.shape)
    paper = Paper(frame, None if is_solid else mask)
    polygons, filled = paper.polygons(), mask[paper.shown]
    paths = [_path(polygons[~filled], "none", EDGE), _path(polygons[filled], colour, INK)]
    return {"bounds": paper.bounds(), "paths": paths}


def figure_of(piece: Piece, colour: str) -> Figure:
    """A solid is seen in three dimensions, unless that would hide one of its cubes."""
    if np.atleast_3d(mask_of(piece.outline)).shape[2] == 1:
        return in_layers(piece.outline, piece.lattice, colour)
    solid, is_all_seen = clearest_view(piece)
    if not is_all_seen:
        return in_layers(piece.outline, None, colour)
    draw_solid(scene := Scene(0, 0), solid, Corner(0, 0), _CUBE, colour, _LINE)
    bounds = [0, 0, *(_CUBE * side for side in extent(solid.shape))]
    return {"bounds": bounds, "paths": paths_of(scene)}
