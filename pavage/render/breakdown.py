"""What comes with a count: the fixed counts of its symmetries, a distribution, a map."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, cast

import numpy as np

from pavage.render.drawing import Drawing
from pavage.render.palette import BLUES, PAPER
from pavage.render.words import printable
from pavage.results import Result

_SHADES = BLUES[:5]  # on which black text can be read
_BAR = 30  # characters, for the commonest value
_MAP_DIGITS = 9  # a map of longer counts is printed as percentages
_LISTED_SYMMETRIES = 16  # with more, as on a cube or a glued board, equal counts share a line


def _table(rows: Sequence[tuple[str, ...]]) -> list[str]:
    """The last column is words, and the others numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)][:-1]
    return ["  ".join(["", *map(str.rjust, row, widths), row[-1]]).rstrip() for row in rows]


def _fixed_lines(result: Result) -> list[str]:
    rows = [(entry["count"], entry["symmetry"]) for entry in result.fixed or []]
    if len(rows) > _LISTED_SYMMETRIES:
        names: dict[str, list[str]] = {}
        for count, name in rows:
            names.setdefault(count, []).append(name)
        rows = [
            (count, first + f" (and {len(more):,} more)" * bool(more))
            for count, (first, *more) in names.items()
        ]
    return ["Solutions that each symmetry leaves unchanged:", *_table(rows)]


def _tiles(kind: str) -> str:
    return printable(f"{kind} tile")


def _distribution_lines(result: Result) -> list[str]:
    counts = result.distribution or {}
    most = max(map(Decimal, counts.values())) or 1
    rows = [
        (value, count, "" if result.modulo else "█" * round(_BAR * Decimal(count) / most))
        for value, count in counts.items()
    ]
    quantity = "faults" if result.by == "faults" else f"{_tiles(str(result.by))}s"
    return _table([(quantity, "solutions", ""), *rows])


def _map(result: Result) -> Any:
    """Each cell's count as text, in the board's shape; or nothing if the map does not fit it."""
    spec, entries = result.spec, cast(list[Any], result.map)
    if spec.is_square or not entries or not isinstance(entries[0], dict):
        counts = np.array(entries, object)
        return counts if counts.shape == spec.size else None
    counts = np.full(spec.size, "0", object)
    for entry in entries:
        counts.flat[spec.frame.index(spec.frame.read(entry["cell"]))] = entry["count"]
    return counts


def _shares(result: Result, counts: Any) -> Any:
    total = Decimal(result.total or result.count or 0) or 1
    return np.vectorize(lambda count: float(Decimal(count) / total))(counts)


def _map_lines(result: Result) -> list[str]:
    cells, what = _map(result), "Solutions"
    if cells is None:
        return []
    if max(map(len, cells.flat)) > _MAP_DIGITS and not result.modulo:
        cells, what = (
            np.vectorize("{:.2%}".format)(_shares(result, cells)),
            "Share of the solutions",
        )
    cells = np.where(result.spec.free, cells, np.where(result.spec.outline, "▒", ""))
    width = max(map(len, cells.flat))
    lines = [f"{what} that cover each cell with some {_tiles(str(result.map_of))}:"]
    if not result.spec.is_square:
        free = np.flatnonzero(result.spec.free)
        names = (printable(str(name)) for name in result.spec.frame.written(free))
        return lines + _table(list(zip(cells.flat[free], names, strict=True)))
    for number, layer in enumerate(np.moveaxis(np.atleast_3d(cells), 2, 0), 1):
        lines += [f"layer {number}"] * (cells.ndim == 3)
        lines += ["".join(cell.rjust(width + 2) for cell in row).rstrip() for row in layer]
    return lines


def breakdown_lines(result: Result) -> list[str]:
    if result.status == "impossible":
        return []
    lines = _fixed_lines(result) if result.fixed else []
    lines += _distribution_lines(result) if result.distribution else []
    return lines + _map_lines(result)


def _percentage(share: float) -> str:
    return f"{100 * share:.{int(share < 0.0995)}f}"  # two digits fit a cell


def mark_map(drawing: Drawing, result: Result) -> None:
    """Each cell shows its percentage, and is shaded by its share of the largest."""
    if result.modulo or (counts := _map(result)) is None:
        return
    shares, free = _shares(result, counts).ravel(), drawing.board.free
    never = counts.ravel() == "0"
    shade = np.minimum(shares / (shares.max() or 1) * len(_SHADES), len(_SHADES) - 1).astype(int)
    for rank, blue in reversed(list(enumerate(_SHADES))):
        if len(cells := np.flatnonzero(free & ~never & (shade == rank))):
            drawing.fills.append((cells, blue))
    drawing.labels = {
        cell: _percentage(shares[cell]) for cell in np.flatnonzero(free & ~never).tolist()
    }
    tile = _tiles(str(result.map_of))
    if used := [blue for _, blue in reversed(drawing.fills) if blue in _SHADES]:
        ends = dict.fromkeys((used[0], used[-1]))
        drawing.explain("fill", f"percentage of the solutions with some {tile} here", *ends)
    if (free & never).any():
        drawing.fills.append((np.flatnonzero(free & never), PAPER))
        drawing.explain("fill", f"never under any {tile}", PAPER)
