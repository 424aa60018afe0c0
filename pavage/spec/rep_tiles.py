"""`shape: {piece: P, scale: k}`: a board that is a piece, k times as large."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.spec.frames import LatticeFrame
from pavage.spec.lattice_shapes import check_span, frame_of_places
from pavage.spec.lattices import Lattice
from pavage.spec.outlines import SQUARES, Outline, mask_of
from pavage.spec.pieces import read_pieces
from pavage.spec.values import MAX_CELLS, integer, limited, mapping


def _piece_and_scale(typed: Any, lattice: Lattice | None) -> tuple[Outline, int]:
    """On squares the outline has layers, since the piece may be solid."""
    keys = mapping(typed, ("piece", "scale"))
    if len(keys) < 2:
        raise BadInput("give both `piece` and `scale`, as in {piece: L-tromino, scale: 2}")
    with under("piece"):
        entry = {"piece": keys["piece"]}
        piece, *others = read_pieces(entry, 2 if lattice else 3, space=lattice or SQUARES)
        if others:
            raise BadInput("this is a set; name one of its members, which `pavage pieces` lists")
    with under("scale"):
        return piece.outline, integer(keys["scale"], 1, MAX_CELLS)


def enlarged_squares(typed: Any) -> Bools:
    """A flat piece gives a flat board, and a solid one a box."""
    outline, scale = _piece_and_scale(typed, None)
    mask = mask_of(outline)
    if mask.shape[2] == 1:
        mask = mask[..., 0]
    limited(tuple(scale * side for side in mask.shape))
    for axis in range(mask.ndim):
        mask = mask.repeat(scale, axis)
    return mask


def enlarged_on_lattice(typed: Any, lattice: Lattice) -> LatticeFrame:
    """Each period becomes a block of periods, which the enlarged polygons share out."""
    if "piece" not in lattice.shapes:
        noun = lattice.cell_noun
        raise BadInput(f"a larger {noun} is not made of {noun}s, so {lattice} has no `scale`")
    outline, scale = _piece_and_scale(typed, lattice)
    places = lattice.places(lattice.cells_of(outline))
    periods, kinds = lattice.cells(places)[:, :2], places[:, 1] % lattice.kinds
    across, up = (periods.max(axis=0) + 1).tolist()
    check_span(scale * across, scale * up, lattice)
    block = np.argwhere(np.ones((scale, scale, lattice.kinds), bool))
    middles = np.array([np.mean(polygon, axis=0) for polygon in lattice.polygons])
    shrunk = (block[:, :2] * lattice.scale + middles[block[:, 2]]) / scale
    cells = []
    for kind, polygon in enumerate(lattice.polygons):
        starts = np.pad(scale * periods[kinds == kind], ((0, 0), (0, 1)))
        cells.append((starts[:, None] + block[_are_inside(shrunk, polygon)]).reshape(-1, 3))
    return frame_of_places(lattice.places(np.concatenate(cells)), lattice)


def _are_inside(points: Any, convex_polygon: Outline) -> Bools:
    """Such a point is on the same hand of every side."""
    corners = np.array(convex_polygon)
    sides, rays = np.roll(corners, -1, axis=0) - corners, points[:, None] - corners
    is_left = sides[:, 0] * rays[..., 1] > sides[:, 1] * rays[..., 0]
    return np.asarray(is_left.all(axis=1) | ~is_left.any(axis=1))
