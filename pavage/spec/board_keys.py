"""The keys that say what the board is."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.errors import BadInput
from pavage.spec.cells import holes_picture, read_holes
from pavage.spec.frames import LatticeFrame, SquareFrame
from pavage.spec.keys import Key
from pavage.spec.pictures import is_picture
from pavage.spec.schema import (
    CELL,
    CELLS_PARTS,
    INTEGER,
    PICTURE,
    POINT,
    TEXT,
    any_of,
    keys_of,
    list_of,
    one_of,
)
from pavage.spec.shapes import LATTICE_SHAPES, Size, is_rep_tile, read_shape, write_picture
from pavage.spec.surfaces import SURFACES, read_surface
from pavage.spec.values import integer, is_list, mapping

if TYPE_CHECKING:
    from pavage.spec.spec import Spec

_LISTED_HOLES = 50_000  # more than this are written as a picture


class Name(Key[str]):
    key = "name"
    meaning = "Free text; defaults to the file's stem."
    schema = TEXT
    rank = 0
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> str:
        if is_list(typed) or isinstance(typed, Mapping):
            raise BadInput("expected text; put it in quotes")
        spec.name = spec.source.stem if typed is None else str(typed)
        return spec.name


class Shape(Key[Any]):
    key = "shape"
    meaning = "ROWSxCOLUMNS, a box, a named shape such as {hexagon: [2, 3, 4]}, cells or a picture."
    schema = any_of(
        list_of(any_of(INTEGER, TEXT), minItems=2, maxItems=3),  # a side may be a letter
        PICTURE,
        keys_of(CELLS_PARTS),
        keys_of({"aztec": INTEGER}, "aztec"),
        keys_of(dict.fromkeys(LATTICE_SHAPES, any_of(INTEGER, POINT))),
        keys_of(
            {"piece": any_of(PICTURE, keys_of(CELLS_PARTS)), "scale": INTEGER}, "piece", "scale"
        ),
    )
    rank = 2
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> None:
        if spec.graph:
            if typed is not None:
                raise BadInput("a `graph` has no shape; keep one of the two keys")
        elif spec.lattice:
            from pavage.spec.lattice_shapes import read_lattice_shape

            frame, spec.shape = read_lattice_shape(typed, spec.lattice)
            spec.frame, spec.outline = frame, frame.outline
        elif typed is not None:
            spec.outline, spec.shape = read_shape(typed)
            spec.typed_width = spec.outline.shape[1]
        if is_rep_tile(typed) and spec.supply.pieces is None:
            piece = mapping(typed, ("piece", "scale"))["piece"]
            spec.supply = spec.supply._replace(pieces={"piece": deepcopy(piece)})

    def read(self, typed: Any, spec: Spec) -> Any:
        if spec.is_square:
            if spec.typed_width is None:  # then `typed` is the size of another key's picture
                spec.outline, spec.shape = read_shape(typed)
            spec.frame = SquareFrame(spec.outline.shape)
        spec.size = spec.outline.shape
        return spec.shape


class Holes(Key[None]):
    key = "holes"
    meaning = "A list of cells, a picture of the holes, or for `classify` {anywhere: 1 or 2}."
    schema = any_of(list_of(CELL), PICTURE, keys_of({"anywhere": one_of(1, 2)}, "anywhere"))
    rank = 3
    on_any_grid = True

    def sketch(self, typed: Any, spec: Spec) -> Size | None:
        self._picture = holes_picture(typed) if spec.is_square else None
        return None if self._picture is None else self._picture.shape

    def read(self, typed: Any, spec: Spec) -> None:
        if isinstance(spec.frame, LatticeFrame) and is_picture(typed):
            from pavage.spec.lattice_pictures import read_drawn_holes

            holes = read_drawn_holes(typed, spec.frame)
        else:
            holes = read_holes(typed, self._picture, spec.frame)
        spec.free = spec.outline & ~holes
        del self._picture

    def written(self, spec: Spec) -> Any:
        cut = spec.outline & ~spec.free
        if (holes := np.count_nonzero(cut)) > _LISTED_HOLES and spec.is_square:
            return write_picture(~cut)
        return holes and spec.frame.written(np.flatnonzero(cut))


class Topology(Key[str]):
    key = "topology"
    meaning = "How the edges are glued."
    schema = one_of(*SURFACES, "rectangle", "möbius", "moebius")
    rank = 4
    on_any_grid = True
    default = "plane"

    def read(self, typed: Any, spec: Spec) -> str:
        spec.surface = read_surface(typed)
        if spec.graph and spec.surface.glued:
            raise BadInput(f"a graph has no sides to glue into a `{spec.surface.name}`; add edges")
        if spec.surface.twisted:
            spec.refuse_off_squares(f"`{spec.surface.name}`")
        if spec.lattice and spec.surface.glued and "parallelogram" not in spec.shape:
            raise BadInput(f"on {spec.lattice}, only a {{parallelogram: [a, b]}} can be glued")
        return spec.surface.name


class Shear(Key[int]):
    key = "shear"
    meaning = "On a torus: a step down from the bottom row comes in so far right at the top."
    schema = INTEGER
    rank = 5
    on_any_grid = True

    def read(self, typed: Any, spec: Spec) -> int:
        if typed is None:
            return 0
        if spec.graph or len(spec.size) == 3:
            raise BadInput(f"`shear` is for a flat torus, not a {'graph' if spec.graph else 'box'}")
        if spec.topology != "torus":
            raise BadInput(f"`shear` needs `topology: torus`, and this is `{spec.topology}`")
        period = spec.lattice.kinds if spec.lattice else 1
        shear = integer(typed) % (spec.size[1] // period)
        spec.surface = spec.surface._replace(shear=shear * period)
        return shear
