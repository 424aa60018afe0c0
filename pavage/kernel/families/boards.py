"""The boards that a spec with free sides stands for.

A letter is any whole number from 0 on, for which each side has a cell and the holes lie on the
board. Sides with the same letter are *tied*. `holes` is either a list of *corner holes*, whose
negative coordinates count from the far edge, or `{"anywhere": k}` for any k different cells.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import combinations, product
from typing import Any

import numpy as np

from ..arrays import divided_up
from ..errors import require
from ..pieces import all_that_fit
from ..problem import Problem
from ..rules import read_problem
from ..saved import Size, expect, keyed, listed, whole
from .sizes import AXES, Family, Sides, read_shape
from .spacing import Cell, Motion, Order, Spacing

_KEYS = ("name", "holes", "topology", "pieces", "fault_free", "tatami")  # that the arguments cover
_ALIKE_BOTH_WAYS = ("plane", "torus", "projective")  # whose rows and columns may be exchanged
MOST_ANYWHERE = 2
_LONGEST = 10**100  # so that a sum of lengths can be printed


class Shape:
    """The sizes and holes of a saved spec. `every` holds each side's lengths, whatever the ties."""

    def __init__(self, spec: dict[str, Any]) -> None:
        # Arguments about every size take the pieces of one board for those of all.
        expect(not all_that_fit(spec), "pieces that do not depend on the size")
        self.spec, self.sides = spec, read_shape(spec.get("shape"))
        self.axes = range(len(self.sides))
        self.anywhere, self.corner_holes = 0, list[Cell]()
        if isinstance(holes := spec.get("holes", []), dict):
            self.anywhere = whole(keyed(holes, ["anywhere"])["anywhere"], 1, MOST_ANYWHERE)
        else:
            self.corner_holes = [tuple(map(_coordinate, listed(cell))) for cell in listed(holes)]
            expect({*map(len, self.corner_holes)} <= {len(self.sides)}, "holes on the board")
        self.least = {side.letter: 0 for side in self.sides if side.letter}  # value of each letter
        for axis, side in enumerate(self.sides):
            shortest = max(1, *self.margins(axis))
            if side.letter:
                needed = divided_up(shortest - side.offset, side.times)
                self.least[side.letter] = max(self.least[side.letter], needed)
            else:
                expect(side.times >= shortest, "holes on the board")
        self.every: Family = tuple(
            Sides(side.at(self.least.get(side.letter, 0)), side.times if side.letter else 0)
            for side in self.sides
        )
        by_letter = [side.letter or axis for axis, side in enumerate(self.sides)]
        # The axes in groups whose sides grow together.
        self.ties = [
            tuple(axis for axis in self.axes if by_letter[axis] == letter)
            for letter in dict.fromkeys(by_letter)
        ]

    def margins(self, axis: int) -> tuple[int, int]:
        """How far the corner holes reach in from the first edge, and from the last."""
        depths = [0, *(cell[axis] for cell in self.corner_holes)]
        return max(depths), -min(depths)

    @cached_property
    def orders(self) -> list[Order]:
        """Every order that the holes of `anywhere` can have."""
        size = (max(self.anywhere, 1),) * len(self.sides)
        places = combinations(product(*(range(1, side + 1) for side in size)), self.anywhere)
        return sorted({Spacing.of(size, holes).order for holes in places})

    def has(self, size: Sequence[int]) -> bool:
        if len(size) != len(self.every) or not all(map(Sides.has, self.every, size)):
            return False
        taken = [(n - at.first) // (at.step or 1) for n, at in zip(size, self.every, strict=True)]
        return all(len({taken[axis] for axis in tied}) == 1 for tied in self.ties)

    def holes_at(self, size: Sequence[int]) -> list[Cell]:
        """Where the corner holes lie. On a small board, two may be one."""
        fits = all(side >= max(self.margins(axis)) for axis, side in enumerate(size))
        require(fits, "a hole is off the board")
        return sorted(
            {
                tuple(at if at > 0 else side + 1 + at for at, side in zip(cell, size, strict=True))
                for cell in self.corner_holes
            }
        )

    def problem(self, size: Sequence[int], holes: Iterable[Sequence[int]] | None = None) -> Problem:
        """With the corner holes, unless others are given."""
        cells = list(map(list, self.holes_at(size) if holes is None else holes))
        keys = {key: value for key, value in self.spec.items() if key != "holes"}
        keys["shape"] = "x".join(map(str, size))
        return read_problem(keys | {"holes": cells} if cells else keys)

    def member(self, n: int) -> Problem:
        """The problem with n for each letter."""
        return self.problem([side.at(n) for side in self.sides])

    def spacing(self, family: Family | Spacing) -> Spacing:
        """The same boards by their gaps. Only the gap between the two margins can grow."""
        if isinstance(family, Spacing):
            return family
        require(not self.anywhere, "it does not say where the holes are")
        size = [sides.first for sides in family]
        spacing = Spacing.of(size, holes := self.holes_at(size))
        for axis, (first, step) in enumerate(family):
            near, far = self.margins(axis)
            require(not step or first >= near + far, "the holes change their order as it grows")
            gap = len({cell[axis] for cell in holes if cell[axis] <= near})
            spacing = spacing.with_gap(axis, gap, spacing.gaps[axis][gap]._replace(step=step))
        return spacing

    def family(self, saved: Any) -> Family | Spacing:
        if isinstance(saved, dict) and "gaps" in saved:
            keyed(saved, ("order", "gaps", "status"), ["certificate"])
            order = tuple(tuple(map(whole, listed(cell))) for cell in listed(saved["order"]))
            expect(self.anywhere and order in self.orders, "an order of the holes")
            by_axis = map(listed, listed(saved["gaps"]))
            gaps = tuple(tuple(_sides(gap, 0) for gap in along) for along in by_axis)
            lines = map(max, zip(*order, strict=True))
            expect([len(at) - 1 for at in gaps] == list(lines), "a gap on each side of each hole")
            return Spacing(order, gaps)
        return self.sizes(saved)

    def sizes(self, saved: Any) -> Family:
        """Of a saved family that does not place the holes."""
        axes = AXES[: len(self.sides)]
        keyed(saved, (*axes, "status"), ["certificate"])
        return tuple(_sides(saved[axis], 1) for axis in axes)


def _coordinate(saved: Any) -> int:
    expect(type(saved) is int and saved, "cells that count from 1, or back from -1")
    return whole(saved, -_LONGEST, _LONGEST)


def _sides(saved: Any, least: int) -> Sides:
    expect(len(listed(saved)) == 2, "[first, step] for each side")
    return Sides(whole(saved[0], least, _LONGEST), whole(saved[1], 0, _LONGEST))


class Boards(Shape):
    """A shape with the pieces and rules that the arguments about families cover."""

    def __init__(self, spec: dict[str, Any]) -> None:
        super().__init__(keyed(spec, ["shape"], _KEYS))
        expect(spec.get("tatami", True) is True, "tatami: true")
        expect("tatami" not in spec or len(self.every) == 2, "tatami on a flat board")
        self.sample = self.problem((1,) * len(self.every), ())
        limits = {(piece.low, piece.high) for piece in self.sample.pieces}
        expect(limits == {(0, None)}, "any number of each piece")
        self.reach = max(int(self.sample.grid.far_corner.max()), 1)

    def is_kept_by(self, motion: Motion) -> bool:
        """Whether the motion takes each board's solutions to those of its image."""
        spec, origin = self.sample.spec, [0] * len(self.every)
        if motion.axes != tuple(self.axes):
            keeps_layers = motion.axes[2:] in ((), (2,))
            is_alike = spec["topology"] in (_ALIKE_BOTH_WAYS if keeps_layers else ["plane"])
            if not is_alike or not isinstance(spec.get("fault_free", False), bool):
                return False
        holes = {motion.of_cell(cell, origin) for cell in self.corner_holes}
        forms = self.sample.grid.forms
        images = {_pushed([motion.of_cell(cell, origin) for cell in form]) for form in forms}
        return holes == set(self.corner_holes) and images == set(forms)


def _pushed(cells: list[Cell]) -> tuple[Size, ...]:
    """Against the axes, as forms are."""
    return tuple(sorted(map(tuple, (cells - np.min(cells, axis=0)).tolist())))
