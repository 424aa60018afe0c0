"""The rules about where tiles lie."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints, group_by, starts_of
from pavage.models.model import Model
from pavage.models.rows import INFINITY, Rows, Sum, rows_of_entries, rows_of_table


def _entries(table: Ints, distinct: bool = False) -> tuple[Ints, Ints]:
    """(value, placement) for a table with a row for each placement and -1 for gaps."""
    if distinct and table.shape[1] > 1:
        table = np.sort(table, axis=1)
        table[:, 1:][table[:, 1:] == table[:, :-1]] = -1
    at = np.flatnonzero(table >= 0)
    return table.ravel()[at], (at // max(table.shape[1], 1)).astype(np.int32)


def _ranks(chosen: np.ndarray) -> Ints:
    """For each of the chosen, how many come before it; -1 for the rest, and for the padding -1."""
    return np.append(np.where(chosen, np.cumsum(chosen, dtype=np.int32) - 1, -1), np.int32(-1))


def cover(model: Model) -> None:
    """Every free cell lies under one tile, or is empty where the spec allows that."""
    board = model.board
    cells, variables = _entries(model.placements.cells)
    if len(optional := np.flatnonzero(board.free & ~board.must_cover)):
        model.empty = np.full(board.cells, -1, np.int32)
        model.empty[optional] = model.new(
            "empty",
            len(optional),
            lambda: ({"empty": at} for at in board.coordinates(optional).tolist()),
        )
        cells = np.concatenate([cells, optional])
        variables = np.concatenate([variables, model.empty[optional]])
    rows = _ranks(board.free)[cells]
    model.add(rows_of_entries("cover", model.spec.area, rows, variables, low=1, high=1))


def piece_counts(model: Model) -> None:
    """Each piece is used as often as the spec says. A numbered set has its own rows."""
    pieces = model.spec.pieces
    limited = np.array([piece.low > 0 or piece.high is not None for piece in pieces])
    if limited.any() and not model.spec.set:
        rows, variables = _entries(_ranks(limited)[model.placements.piece][:, None])
        low = np.array([piece.low for piece in pieces])[limited]
        high = np.array([INFINITY if piece.high is None else piece.high for piece in pieces])[
            limited
        ]
        model.add(rows_of_entries("pieces", len(low), rows, variables, None, low, high))


def _crossings(model: Model, lines: np.ndarray) -> tuple[Ints, Ints]:
    """(rank among these lines, placement) wherever a placement crosses one."""
    return _entries(_ranks(lines)[model.board.lines.of_link[model.placements.links]], distinct=True)


def fault_lines(model: Model) -> None:
    """Some tile crosses each required line."""
    if model.spec.fault_free:
        required = model.board.lines.required
        model.add(
            rows_of_entries("faults", int(required.sum()), *_crossings(model, required), low=1)
        )


def tatami(model: Model) -> None:
    """Round each point, some tile covers two neighbouring cells, or some cell is empty."""
    if not model.spec.tatami:
        return
    cells, links = model.board.corners
    link, placement = _entries(model.placements.links)
    starts, order = group_by(link, 2 * model.board.cells)
    lengths = np.diff(starts)[links.ravel()]
    at = np.arange(lengths.sum()) + np.repeat(
        starts[links.ravel()] - starts_of(lengths)[:-1], lengths
    )
    rows, variables = np.repeat(np.arange(links.size) // 4, lengths), placement[order[at]]
    if model.empty is not None:
        empty, corner = _entries(model.empty[cells])
        rows, variables = np.concatenate([rows, corner]), np.concatenate([variables, empty])
    rows, variables = np.divmod(np.unique(rows * (model.size + 1) + variables), model.size + 1)
    model.add(rows_of_entries("tatami", len(cells), rows, variables, low=1))


def cells_covered(model: Model) -> None:
    """The objective of `cover: most`."""
    spec = model.spec
    empty = np.zeros(0, np.int32) if model.empty is None else model.empty[model.empty >= 0]
    step = int(np.gcd.reduce([piece.area for piece in spec.pieces]))
    stock = sum(spec.area if p.high is None else p.high * p.area for p in spec.pieces)
    bound = None if model.plain else min(spec.area - spec.area % step, stock)
    model.set_objective(Sum.of(empty, -1, spec.area), bound)


def faults(model: Model) -> None:
    """The objective `faults`: a variable for each line, true just when no tile crosses it."""
    lines = model.board.lines
    real = np.flatnonzero(lines.real).tolist()
    fault = model.new("fault", len(real), lambda: ({"fault": lines.describe(at)} for at in real))
    line, placement = _crossings(model, lines.real)
    rows, variables = np.append(line, np.arange(len(real))), np.append(placement, fault)
    model.add(rows_of_entries("fault-or-crossed", len(real), rows, variables, low=1))
    model.add(rows_of_table("not-both", np.column_stack([fault[line], placement]), high=1))
    model.set_objective(Sum.of(fault))


def tile_total(model: Model) -> Rows | None:
    """The last equation of the first paper's system: the tiles number half the cells."""
    if not model.spec.dominoes_only or model.empty is not None:
        return None
    area = model.spec.area
    tiles = np.arange(len(model.placements))[None]
    weight = 2 if area % 2 else 1
    return rows_of_table("total", tiles, weight, area * weight // 2, area * weight // 2)
