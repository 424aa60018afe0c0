"""A spec with a free side, as the library's `Rectangles`."""

from __future__ import annotations

from typing import NamedTuple, cast

from pavage.bundling.lean.cells import forms_of
from pavage.bundling.lean.evidence import literal, record
from pavage.bundling.lean.slabs import fault_free_axes
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import Family

Form = tuple[int, list[tuple[int, int]]]  # the number of its piece, and its cells


class Axis(NamedTuple):
    glued: bool
    mirrored: bool
    fault_free: bool


class Rectangles(NamedTuple):
    rows: Axis
    columns: Axis
    tatami: bool
    forms: list[Form]

    @staticmethod
    def of(boards: Boards) -> Rectangles:
        grid, faults = boards.sample.grid, fault_free_axes(boards.sample)
        rows, columns = (
            Axis(axis in grid.glued, grid.is_mirrored(axis), axis in faults) for axis in grid.axes
        )
        forms = cast("list[Form]", forms_of(grid))
        return Rectangles(rows, columns, "tatami" in boards.spec, forms)

    def literal(self) -> str:
        parts = (record(self.rows), record(self.columns), literal(self.tatami), literal(self.forms))
        return f"(Rectangles.mk {' '.join(parts)})"


def verdict(rectangles: str, family: Family, solvable: bool) -> str:
    """The proposition that every board of the family has a tiling, or that none has."""
    return f"Rectangles.Verdict {rectangles} {' '.join(map(record, family))} {literal(solvable)}"
