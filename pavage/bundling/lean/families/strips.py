"""Impossible families with a `strip` certificate. Lean repeats the scan, and is told its period."""

from __future__ import annotations

from math import lcm
from typing import Any

from pavage.bundling.lean.evidence import Evidence, literal, record
from pavage.errors import Unsupported
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.sizes import AXES, Family
from pavage.kernel.families.strip import Strip

# A unit of work is one state at one cell or need, or one cell of a tile that is tried on a board.
# Lean's kernel keeps all that it works out, which is about 200 kB for each.
_MOST_WORK_WITHOUT_COMPILER, _MOST_WORK = 7_000, 20_000_000


def _work(strip: Strip, recurring: int, layers: int) -> int:
    """Roughly, for so many layers. After the `recurring` first ones, nothing is new."""
    boards, work = strip.boards, 0

    def add(more: int) -> None:
        nonlocal work
        work += more
        if work > _MOST_WORK:
            raise Unsupported(
                f"the scan of a strip of width {max(strip.size)} is too long for Lean: "
                f"it passes more than {_MOST_WORK:,} states"
            )

    strip.watch = lambda states: add(states + 1)
    strip.states(scanned := min(recurring, layers))
    add(work * (layers - scanned) // scanned)
    # Tiles are tried on each short board, and again for each layer. Corners reach further.
    reach = boards.reach + 2 * ("tatami" in boards.spec)
    offsets = strip.fold * (reach + 2) + reach
    cells = sum(map(len, boards.sample.grid.forms)) * (max(strip.size) + reach)
    add(cells * offsets * (offsets + layers) // 2)
    return work


def impossible(
    evidence: Evidence, rectangles: str, boards: Boards, family: Family, certificate: dict[str, Any]
) -> str:
    """A term of the `Verdict` that no board of the family has a tiling."""
    axis, depth = AXES.index(certificate["along"]), certificate.get("depth", 0)
    across, along = family[1 - axis], family[axis]
    height = depth + boards.reach if depth else across.first
    strip = Strip(boards, (height, 0) if axis else (0, height), axis, depth)
    start, period = certificate["start"], certificate["period"]
    common = lcm(strip.fold * period, along.step or 1) // strip.fold
    layers = along.first // strip.fold + 1
    if along.step:
        layers = max(layers, start) + common
    native = _work(strip, start + period, layers) > _MOST_WORK_WITHOUT_COMPILER

    evidence.imports.add("Tilings.Strips.Check")
    turned = rectangles if axis else f"{rectangles}.transpose"
    rim = f"(Strips.Rim.mk {turned} {height} {depth or height} {boards.reach})"
    cuts = start - 1  # at least one layer is scanned before any is cut off
    check = f"{rim}.check {literal(native)} {record(across)} {record(along)} {cuts} {common}"
    term = f"(Strips.Rim.check_sound {evidence.computed('strip', check, native=native)})"
    if axis:
        return term
    evidence.imports.add("Tilings.Rectangles.Transpose")
    return f"(Rectangles.Verdict.of_transpose {term})"
