"""Counts of cells or of tiles, as `constraints` and `objective` write them."""

from __future__ import annotations

import re
from collections.abc import Mapping
from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from pavage.arrays import Bools
from pavage.errors import BadInput, under
from pavage.geometry.areas import Areas, count_windows, diagonals, slabs, windows
from pavage.geometry.lines import SLABS
from pavage.models import sums
from pavage.models.sums import Sums
from pavage.spec.cells import read_cells
from pavage.spec.constraints import PIPS, Count, Mark
from pavage.spec.pieces import MAX_PIECE_CELLS
from pavage.spec.regions import name_order
from pavage.spec.schema import CELL, INTEGER, TEXT, any_of, keys_of, list_of
from pavage.spec.shapes import Size, maybe_size, write_size
from pavage.spec.values import choice, is_list, mapping, shown, suggestion, word

if TYPE_CHECKING:
    from pavage.geometry import Board
    from pavage.models.model import Model
    from pavage.spec import Spec

COUNT_PARTS = {
    "cells": any_of(TEXT, keys_of({"mark": any_of(TEXT, INTEGER)}, "mark")),
    "tiles": TEXT,
    "in": any_of(TEXT, INTEGER, list_of(CELL)),
}
_MOST_WINDOW_CELLS = 100_000_000  # their rows take some gigabytes
_CELL_NAMES = re.compile(r"[A-Za-z].*\d", re.DOTALL)  # as in chess: `a1`, or `a1 b2`
_NAMES_SHOWN = 40
_KINDS = {"cells": ("covered", "empty"), "tiles": ("all", "horizontal", "vertical")}


def read_count(keys: dict[str, Any], spec: Spec) -> Count:
    if ("cells" in keys) == ("tiles" in keys):
        raise BadInput("count either `cells` or `tiles`, as in {cells: covered} or {tiles: all}")
    unit = "cells" if "cells" in keys else "tiles"
    with under(unit):
        which = (
            _read_mark(keys[unit], spec)
            if unit == "cells" and isinstance(keys[unit], Mapping)
            else _read_kind(keys[unit], unit, spec)
        )
    with under("in"):
        within = None if keys.get("in") is None else _read_area(keys["in"], spec)
    with under("each"):
        each = None if keys.get("each") is None else _read_each(keys["each"], spec)
    return Count(unit, which, within, each)


def _read_mark(typed: Any, spec: Spec) -> Mark:
    mark = str(mapping(typed, ("mark",)).get("mark"))
    if not spec.shown_marks:
        raise BadInput("no piece has marks; add `marks: true` to one, or a `set`")
    if mark not in spec.shown_marks:
        raise BadInput(f"no piece shows {shown(mark)}; {suggestion(mark, spec.shown_marks)}")
    return Mark(mark)


def _read_kind(typed: Any, unit: str, spec: Spec) -> str:
    names = [piece.name for piece in spec.pieces]
    if unit == "cells" and spec.set:
        names.append(PIPS)
    if is_list(typed) or isinstance(typed, Mapping) or typed is None:
        hint = "; to name an area, use `in`" * (unit == "cells" and is_list(typed))
        raise BadInput(f"expected {', '.join(_KINDS[unit])} or a piece's name{hint}")
    if word(typed) in _KINDS[unit] and word(typed) in map(word, names):
        raise BadInput(f"`{typed}` may be the piece or the kind of {unit}; rename the piece")
    if str(typed) in names:  # `A` and `a` may be two pieces
        return str(typed)
    if spec.rectangles and (name := spec.rectangles.name_of(typed)):
        return name
    kind = choice(typed, {name: name for name in (*_KINDS[unit], *names)}, "piece")
    if kind in ("horizontal", "vertical") and unit == "tiles":
        spec.refuse_off_squares(f"`{kind}`")
    return kind


def _region_names(spec: Spec) -> tuple[str, ...]:
    if spec.regions is None:
        raise BadInput("there are no regions; draw them under `regions`")
    return spec.regions.names


def _read_area(typed: Any, spec: Spec) -> Any:
    """A region's name, or cells. Where a region is called `a1`, that cell is written `[a1]`."""
    if not is_list(typed):
        name = str(typed).strip()
        names = spec.regions.names if spec.regions else ()
        if name in names:
            return name
        for region in names:
            if name_order(region) == name_order(name):
                return region
        # Among regions such as `R1` and `R2`, the name `R3` is a slip and not a cell.
        if not _CELL_NAMES.fullmatch(name) or any(map(_CELL_NAMES.fullmatch, names)):
            known = " ".join(_region_names(spec)[:_NAMES_SHOWN])
            more = " ..." if len(names) > _NAMES_SHOWN else ""
            raise BadInput(f"there is no region {shown(name)}; use one of {known}{more}")
    return tuple(dict.fromkeys(read_cells(typed, spec.frame)))


def _read_each(typed: Any, spec: Spec) -> str | Size:
    if is_list(typed) and not maybe_size(typed):
        raise BadInput(f"give one kind of area, not {shown(typed)}; write a constraint for each")
    if word(typed).removesuffix("s") not in (("region", "row") if spec.lattice else ("region",)):
        spec.refuse_off_squares(shown(typed))
    if window := maybe_size(typed):
        if len(window) != len(spec.size) or (np.array(window) > spec.size).any():
            sizes = write_size(window), write_size(spec.size)
            raise BadInput("a {} window does not fit the {} board".format(*sizes))
        if prod(window) > min(MAX_PIECE_CELLS, _MOST_WINDOW_CELLS // spec.free.size):
            raise BadInput(
                f"this window is too large; it may have {MAX_PIECE_CELLS:,} cells, and all the "
                f"windows together {_MOST_WINDOW_CELLS:,}"
            )
        return window
    kinds = (*SLABS[: len(spec.size)], "region", "diagonal")
    try:
        each = choice(word(typed).removesuffix("s"), {kind: kind for kind in kinds}, "area")
    except BadInput:
        cause = f"expected {', '.join(kinds)} or a window such as 2x2, found {shown(typed)}"
        raise BadInput(cause) from None
    if each == "region":
        _region_names(spec)
    if each == "diagonal" and spec.size != (spec.size[0],) * 2:
        raise BadInput(f"only a square has two diagonals, and this is {write_size(spec.size)}")
    return each


def number_of_areas(each: str | Size, spec: Spec) -> int:
    """A spec is read before any limit applies, so this does not list their cells."""
    if isinstance(each, tuple):
        return count_windows(spec.size, spec.surface, each)
    if each in SLABS:
        return spec.size[SLABS.index(each)]
    return 2 if each == "diagonal" else len(_region_names(spec))


def areas_of(count: Count, spec: Spec) -> Areas:
    """The free cells of each area that is counted."""
    if count.each is None:
        areas = Areas.of_labels(1, np.zeros(spec.size, np.int32))
    elif isinstance(count.each, tuple):
        areas = windows(spec.size, spec.topology, count.each, spec.get("shear"))
    elif count.each in SLABS:
        areas = slabs(spec.size, SLABS.index(count.each))
    elif count.each == "diagonal":
        areas = diagonals(spec.size[0])
    else:
        assert spec.regions
        areas = Areas.of_labels(len(spec.regions.names), spec.regions.labels)
    return areas.within(spec.free.ravel() & _cells_within(count, spec).ravel())


def _cells_within(count: Count, spec: Spec) -> Bools:
    if count.within is None:
        return spec.free
    if isinstance(count.within, str):
        assert spec.regions
        return np.asarray(spec.regions.labels == spec.regions.names.index(count.within))
    return spec.frame.mask(count.within)


def counts_of(model: Model, count: Count, areas: Areas) -> Sums:
    """The count in each area."""
    if count.unit == "cells":
        return _cells(model, count.which).over(areas)
    tiles = model.placements
    counted = np.flatnonzero(counted_forms(model.board, str(count.which))[tiles.form])
    area, tile, shared = areas.meeting(tiles[counted])
    whole = shared == model.board.forms.area[tiles.form[counted[tile]]]
    return Sums.of(areas.number, area[whole], counted[tile[whole]])


def _piece(spec: Spec, name: str) -> int:
    """Its index, or -1 for a rectangle that has no placement."""
    names = [piece.name for piece in spec.pieces]
    return names.index(name) if name in names else -1


def _cells(model: Model, which: str | Mark) -> Sums:
    if isinstance(which, Mark):
        return sums.showing(model, which.mark)
    if which == PIPS and model.spec.set:
        return sums.numbers_shown(model, lambda _, number: number)
    if which in _KINDS["cells"]:
        return sums.covered(model) if which == "covered" else sums.empty(model)
    return under_piece(model, which)


def under_piece(model: Model, name: str) -> Sums:
    """For each cell, 1 if the piece with this name covers it."""
    if (piece := _piece(model.spec, name)) < 0:
        return Sums.of_variables(np.full(model.board.cells, -1))
    return sums.under(model, piece)


def counted_forms(board: Board, which: str) -> Bools:
    forms = board.forms
    height, width = forms.extent.T[:2]
    kinds = {"all": height > 0, "horizontal": width > height, "vertical": height > width}
    return np.asarray(kinds[which] if which in kinds else forms.piece == _piece(board.spec, which))
