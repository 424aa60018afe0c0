"""A search from the corners, which rules out every flat rectangle."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pavage.bundling.lean.evidence import Evidence, literal, record
from pavage.bundling.lean.families.rectangles import verdict
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.corners import TOP, Wall, case_of, sides_of
from pavage.kernel.families.sizes import Family
from pavage.kernel.pieces import Outline

_MOST_TILES_WITHOUT_COMPILER = 5_000  # tiles that are tried
_MOST_TRIED = 50_000_000


def _walls(walls: Iterable[Wall], margin: int) -> str:
    """The library names a wall by the cell before it, and the kernel by the cell after it."""
    named = (
        (row + margin - (side == TOP), column + margin - (side != TOP), side == TOP)
        for row, column, side in sorted(walls)
    )
    return literal(list(map(record, named)))


def _shape(form: Outline) -> str:
    cells = [(row + 1, column + 1) for row, column in form]
    last = map(max, zip(*cells, strict=True))
    return record((cells, *(_walls(walls, 1) for walls in sides_of(form)), *last))


def impossible(
    evidence: Evidence, rectangles: str, boards: Boards, family: Family, certificate: Any
) -> str:
    forms, margin = boards.sample.grid.forms, boards.reach + 1
    trees = [corner["nodes"] for corner in certificate["corners"]]
    tried = sum(map(len, trees)) * sum(map(len, forms))
    if tried > _MOST_TRIED:
        raise Unsupported(
            f"a search from the corners is too large for Lean: it tries over {_MOST_TRIED:,} tiles"
        )
    own, *later = (case_of(corner["path"]) for corner in certificate["corners"])
    named = max(number for nodes in trees for node in nodes for number in node[:2])
    width = named + max(case.columns for case in (own, *later)) + 2 * margin
    evidence.imports.add("Tilings.Walls.Check")
    corners = []
    for case, nodes in zip([own._replace(rows=1, columns=1), *later], trees, strict=True):
        packed = [(sum(found) * width + row) * width + column for row, column, *found in nodes]
        last = (margin + case.rows - 1, margin + case.columns - 1)
        table = evidence.table("nodes", reversed(packed))
        fields = (_walls(case.walls, margin), *last, len(nodes), table)
        corners.append(evidence.define("corner", "Walls.Corner", record(fields)))
    shapes = [evidence.define("shape", "Walls.Shape", _shape(form)) for form in forms]
    search = evidence.define("search", "Walls.Search", record((margin, width, shapes, corners)))
    check = f"{search}.check {rectangles}"
    checked = evidence.computed("cornered", check, native=tried > _MOST_TILES_WITHOUT_COMPILER)
    proof = f"Walls.Search.check_sound {checked} _ _ (by decide)"
    return evidence.theorem("impossible", verdict(rectangles, family, False), proof)
