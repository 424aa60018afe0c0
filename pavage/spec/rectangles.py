"""`pieces: rectangles` and `pieces: squares`: all those that fit the board, clues and regions."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from pavage.arrays import divisors
from pavage.errors import BadInput, under
from pavage.spec.outlines import box_outline
from pavage.spec.piece_names import ALL_THAT_FIT
from pavage.spec.pieces import ANY, MAX_PIECE_CELLS, Piece, read_count
from pavage.spec.room import Room
from pavage.spec.shapes import Size, maybe_size, write_size
from pavage.spec.values import Bounds, flag, mapping, word

if TYPE_CHECKING:
    from pavage.spec import Spec

MAX_TABLE_CELLS = 60_000_000  # the placements, times the cells of the largest piece
_MOST_TRIED = 400_000_000  # the board's cells, times the sizes that are tried on it


def rectangle_name(size: Size) -> str:
    """The shorter side comes first."""
    return "domino" if sorted(size) == [1, 2] else write_size(tuple(sorted(size)))


def _most_cells(spec: Spec) -> int:
    """Of a tile. One that is confined is no larger than the largest region."""
    if not (spec.regions and "confined" in spec.rules):
        return spec.free.size
    labels = spec.regions.labels
    return int(np.bincount(labels[labels >= 0]).max(initial=0))


class Rectangles(NamedTuple):
    kind: str  # one of ALL_THAT_FIT
    most: int | None  # copies of each

    def written(self) -> list[dict[str, Any]]:
        count = "any" if self.most is None else Bounds(0, self.most).written()
        return [{"piece": self.kind, "count": count, "rotate": True, "reflect": True}]

    def name_of(self, typed: Any) -> str | None:
        """The name of the one that a user means by `3x2`, even if it has no place on the board."""
        size = {"monomino": (1, 1), "domino": (1, 2)}.get(word(typed)) or maybe_size(typed)
        return rectangle_name(size) if size and self.has_size(size) else None

    def has_size(self, size: Size) -> bool:
        return len(size) == 2 and (self.kind == "rectangles" or size[0] == size[1])

    def with_area(self, area: int, spec: Spec) -> Spec:
        """The bare board with those of this area, and the 1x1, whatever the clues say."""
        sizes = [(short, area // short) for short in divisors(area) if short**2 <= area]
        pieces = ["1x1", *(write_size(size) for size in sizes if self.has_size(size))]
        return type(spec)(shape=write_size(spec.size), topology=spec.topology, pieces=pieces)

    def pieces(self, spec: Spec) -> tuple[Piece, ...]:
        """Those with a placement, and always the 1x1, by their shorter and then longer side."""
        sizes, placements, largest = {(1, 1)}, 0, 1
        for (height, width), places in self._placed(spec):
            sizes.add((min(height, width), max(height, width)))
            placements, largest = placements + places, max(largest, height * width)
            if largest > MAX_PIECE_CELLS or placements * largest > MAX_TABLE_CELLS:
                raise self._too_many(spec)
        return tuple(
            Piece(rectangle_name(size), box_outline(size), 0, self.most, True, True)
            for size in sorted(sizes)
        )

    def _placed(self, spec: Spec) -> Iterator[tuple[Size, int]]:
        """Each height and width that has placements, and how many. Some may cross regions."""
        rows, columns = spec.size
        glued = spec.surface.glued
        seams = [(0, side - 1 if axis in glued else 0) for axis, side in enumerate(spec.size)]
        view = np.pad(np.arange(rows * columns).reshape(spec.size), seams, "wrap")
        room, tried = Room(view, spec.free, spec.clues), 0
        most_cells = _most_cells(spec)
        for height in range(1, rows + 1):
            widths = range(1, min(columns, most_cells // height) + 1)
            for width in widths if self.kind == "rectangles" else widths[height - 1 : height]:
                if (tried := tried + view.size) > _MOST_TRIED:
                    raise self._too_many(spec)
                size = (height, width)
                origins = room.origins(rectangle_name(size), size)[:rows, :columns]
                if places := np.count_nonzero(origins):
                    yield size, int(places)
                elif room.is_too_large(size):
                    break

    def _too_many(self, spec: Spec) -> BadInput:
        fix = "more `clues`" if spec.clues else "`clues` with `per_tile`"
        return BadInput(
            f"too many {self.kind} fit this board: their placements, times the cells of the "
            f"largest, may be at most {MAX_TABLE_CELLS:,}, and none may have over "
            f"{MAX_PIECE_CELLS:,} cells; add {fix}, or list the sizes, as in [1x2, 2x2]"
        )


def read_rectangles(entry: Any, spec: Spec) -> Rectangles:
    """From an entry of `pieces` that `all_that_fit` has found."""
    typed = entry if isinstance(entry, Mapping) else {"piece": entry}
    keys = mapping(typed, ("piece", "count", "rotate", "reflect"))
    kind = word(keys["piece"])
    assert kind in ALL_THAT_FIT
    spec.refuse_off_squares(f"`{kind}`")
    spec.refuse_shear(f"`{kind}`")
    if len(spec.size) == 3 or spec.surface.twisted:
        board = "a box" if len(spec.size) == 3 else f"a {spec.surface.title}"
        raise BadInput(f"`{kind}` is not for {board}; list the sizes, as in [1x2, 2x2]")
    for key in keys.keys() & {"rotate", "reflect"}:
        with under(key):
            if not flag(keys[key]):
                raise BadInput(f"`{kind}` lie in every way; leave out `{key}`, or list the sizes")
    with under("count"):
        count = read_count(keys["count"]) if "count" in keys else ANY
    if count.low or (spec.supply.stock == "once" and "count" not in keys):
        raise BadInput(
            f"not all the {kind} can be laid at once; to lay none twice, write "
            f"{{piece: {kind}, count: {{max: 1}}}}"
        )
    return Rectangles(kind, count.high)
