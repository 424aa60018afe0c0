"""From tilings of the first boards of a family to the library's `Pattern`, which solves them all.

The boards are laid side by side in one table of labels. Equal rows of it get one letter, and so do
equal columns, so each side is spelled by a word. Sides are added until the last two words of each
axis repeat at a cut from each end.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from math import prod
from typing import NamedTuple

import numpy as np

from pavage.bundling.lean.cells import mirrored_at
from pavage.bundling.lean.evidence import Evidence, literal, record
from pavage.bundling.lean.families.rectangles import verdict
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Family
from pavage.kernel.grid import Grid
from pavage.kernel.saved import Ints, Size

_MOST_CELLS = 1_000_000  # in all the boards from which one pattern is made

Pair = tuple[int, int]
Tiling = list[tuple[int, list[int]]]  # each tile's form, and the corner of its box, from 0
Word = list[int]


class Label(NamedTuple):
    """As in the library."""

    to_anchor: Pair
    spot: Pair
    piece: int
    spots: tuple[Pair, ...]

    def literal(self) -> str:
        return record((self.to_anchor, self.spot, self.piece, list(self.spots)))


def _glued(grid: Grid, size: Size, row: int, column: int) -> tuple[Pair, list[bool]]:
    """The cell at a spot, and whether the rows and the columns run backwards there."""
    flips = mirrored_at(grid, size, (row, column))
    row, column = row % size[0], column % size[1]
    cell = size[0] - 1 - row if flips[0] else row, size[1] - 1 - column if flips[1] else column
    return cell, flips


def _labelled(grid: Grid, size: Size, tiling: Tiling, numbers: dict[Label, int]) -> Ints:
    """The number of each cell's label. A tile's anchor is its first spot that is not mirrored."""
    table = np.zeros(size, np.intp)
    for form, (top, left) in tiling:
        spots = grid.forms[form]
        places = [_glued(grid, size, top + row, left + column) for row, column in spots]
        anchor = spots[[any(flips) for _, flips in places].index(False)]
        steps = tuple((row - anchor[0], column - anchor[1]) for row, column in spots)
        for step, (cell, flips) in zip(steps, places, strict=True):
            back = step[0] if flips[0] else -step[0], step[1] if flips[1] else -step[1]
            laid = (0, ()) if any(step) else (int(grid.piece_of[form]), steps)
            table[cell] = numbers.setdefault(Label(back, step, *laid), len(numbers))
    return table


def _spelled(table: Ints, sides: list[int]) -> tuple[list[Word], Ints]:
    """The words of the table's rows, and a row for each letter."""
    known: dict[bytes, int] = {}
    letters = np.array([known.setdefault(row.tobytes(), len(known)) for row in table])
    words = [word.tolist() for word in np.split(letters, np.cumsum(sides[:-1], dtype=np.intp))]
    return words, np.unique(letters, return_index=True)[1]


def _cut(words: list[Word], period: int, reach: int) -> int | None:
    """One at which the last two words can grow. A fixed side needs none."""
    if not period:
        return 0
    ends = [way for word in words[-2:] for way in (word, word[::-1])]
    for cut in range(len(words[-2]) // 2 - reach - period + 1):
        if all(end[cut:][: 2 * reach] == end[cut + period :][: 2 * reach] for end in ends):
            return cut
    return None


class Pattern(NamedTuple):
    family: Family
    reach: int
    words: list[list[Word]]  # for each axis
    cuts: list[int | None]
    labels: list[Label]
    table: Ints  # the number of the label for each two letters

    @property
    def work(self) -> int:
        """Roughly how many sights Lean compares."""
        places = sum(sum(map(len, words)) for words in self.words)
        return (self.table.size + places) * (2 * self.reach + 1) ** 2

    def declare(self, evidence: Evidence) -> str:
        """A term of type `Growth.Pattern`."""
        evidence.imports.add("Tilings.Growth.Check")
        fields = [record((self.reach, *axis)) for axis in zip(self.cuts, self.words, strict=True)]
        fields.append(literal([label.literal() for label in self.labels]))
        index = evidence.table("index", self.table.ravel())
        fields.append(f"fun row column => {index} (row * {self.table.shape[1]} + column)")
        return evidence.define("pattern", "Growth.Pattern", "⟨" + ",\n   ".join(fields) + "⟩")

    def proof(self, evidence: Evidence, rectangles: str, *, native: bool) -> str:
        """A term of the family's `Verdict`."""
        sides = " ".join(map(record, self.family))
        checked = f"{self.declare(evidence)}.check {rectangles} {sides} = true"
        return evidence.theorem(
            "solved",
            verdict(rectangles, self.family, True),
            f"Growth.Pattern.check_sound {evidence.computed('grows', checked, native=native)}",
        )


def pattern_of(boards: Boards, family: Family, tiling: Callable[[Size], Tiling]) -> Pattern:
    """`tiling` solves any board of the family, and does so alike for all large ones."""
    reach, numbers = boards.reach + ("tatami" in boards.spec), dict[Label, int]()
    labelled = cache(lambda size: _labelled(boards.sample.grid, size, tiling(size), numbers))
    sides = [[first, first + step] if step else [first] for first, step in family]
    while prod(map(sum, sides)) <= _MOST_CELLS:
        table = np.block([[labelled((m, n)) for n in sides[1]] for m in sides[0]])
        words, kept = zip(*map(_spelled, (table, table.T), sides), strict=True)
        cuts = [_cut(words[axis], step, reach) for axis, (_, step) in enumerate(family)]
        if None not in cuts:
            return Pattern(family, reach, list(words), cuts, list(numbers), table[np.ix_(*kept)])
        axis = cuts.index(None)
        sides[axis].append(sides[axis][-1] + family[axis].step)
    raise Unsupported(
        "this theorem is too large for Lean: the tilings of one family repeat only after boards "
        f"with over {_MOST_CELLS:,} cells in all"
    )
