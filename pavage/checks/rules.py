"""Whether a solution obeys each rule. This uses the geometry, and nothing of the Model."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.errors import CheckFailed, require
from pavage.geometry import Board, Solution, Tiles
from pavage.spec.constraints import Number, Terms


def _none(board: Board, wrong: Bools, failure: str) -> None:
    if wrong.any():
        raise CheckFailed(
            f"cell {board.coordinates(np.flatnonzero(wrong)[:1])[0].tolist()} {failure}"
        )


def _check_on_board(board: Board, tiles: Tiles) -> None:
    """The arrays may come from any backend, so first see that they are tiles at all."""
    unrolled, forms = board.unrolled, board.forms
    require(0 <= tiles.form.min() <= tiles.form.max() < len(forms), "a tile is of no known piece")
    require(
        0 <= tiles.origin.min() <= tiles.origin.max() < len(unrolled.cell),
        "a tile is off the board",
    )
    for axis, first in enumerate(np.unravel_index(tiles.origin, unrolled.size)):
        end = first + forms.extent[:, axis].take(tiles.form)
        require(end.max() <= unrolled.size[axis], "a tile hangs over the edge of the board")


def covered_cells(board: Board, tiles: Tiles) -> Bools:
    if len(tiles):
        _check_on_board(board, tiles)
    uses = np.bincount(tiles.cells.ravel() + 1, minlength=board.cells + 1)[1:]
    if not np.array_equal(uses, board.free):
        _none(board, uses > 1, "is covered twice")
        _none(board, (uses > 0) & ~board.free, "is a hole, but is covered")
        _none(board, (uses == 0) & board.free & (board.spec.cover == "all"), "is not covered")
    return uses.astype(bool)


def total_of(board: Board, solution: Solution, terms: Terms, key: str) -> int:
    """The value of a user's terms."""
    total = int(board.weights_of(terms, key)[_placed(board, solution.tiles)].sum())
    for term, weight in terms:
        if isinstance(term, Number) and solution.numbers is not None:
            total += weight * int(solution.numbers.flat[board.cell(term.cell)] == term.number)
    return total


def _placed(board: Board, tiles: Tiles) -> Ints:
    found = board.all_placements.index_of(tiles)
    require((found >= 0).all(), "a tile is not one of the board's placements")
    return found


def check_tiles(board: Board, solution: Solution) -> Bools:
    """Every rule but those of the numbers. Returns the covered cells."""
    spec, tiles = board.spec, solution.tiles
    covered = covered_cells(board, tiles)
    counts = np.bincount(tiles.piece, minlength=len(spec.pieces)).tolist()
    for piece, count in zip(spec.pieces, counts, strict=True):
        allowed = piece.low <= count and (piece.high is None or count <= piece.high)
        require(allowed, f"{piece.name} is used {count} times, which the spec does not allow")
    if spec.fault_free:
        faults = board.lines.required & ~board.lines.crossed(tiles.links)
        if faults.any():
            raise CheckFailed(f"no tile crosses {board.lines.describe(int(faults.argmax()))}")
    if spec.tatami:
        cells, links = board.corners
        meet = covered[cells].all(axis=1) & ~np.isin(links, tiles.links).any(axis=1)
        _none(
            board,
            np.isin(np.arange(board.cells), cells[meet, 0]),
            "has a corner where four tiles meet",
        )
    if spec.given or spec.forbid:
        placed = set(_placed(board, tiles).tolist())
        for tile, ways in zip(spec.given, board.ways_of("given"), strict=True):
            require(placed.intersection(ways), f"the given tile {tile} is missing")
        for tile, ways in zip(spec.forbid, board.ways_of("forbid"), strict=True):
            require(placed.isdisjoint(ways), f"the forbidden tile {tile} is used")
    for number, (terms, bounds) in enumerate(spec.constraints, 1):
        total = total_of(board, solution, terms, "constraints")
        require(bounds.holds(total), f"constraint {number} comes to {total}, not {bounds}")
    return covered


def check_numbers(board: Board, solution: Solution, covered: Bools) -> None:
    """Given numbers stand, covered cells have one, and the tiles are the set."""
    dominoes, given = board.spec.set, board.spec.numbers
    if dominoes is None or given is None:
        require(solution.numbers is None, "there are numbers, but the spec has no set")
        return
    numbers: Any = solution.numbers
    require(numbers is not None and numbers.shape == board.size, "the numbers are missing")
    numbers, fixed = numbers.ravel(), given.ravel() >= 0
    _none(board, fixed & (numbers != given.ravel()), "does not show its given number")
    _none(board, ~fixed & ~covered & (numbers >= 0), "shows a number, but no tile covers it")
    outside = (numbers < dominoes.first) | (numbers > dominoes.double)
    _none(board, covered & outside, "shows no number of the set")
    uses = np.bincount(dominoes.kind(*numbers[solution.tiles.cells].T), minlength=dominoes.kinds)
    if (wrong := np.flatnonzero(uses != dominoes.copies)).size:
        a, b = dominoes.combinations()[wrong[0]]
        raise CheckFailed(f"the domino {a}-{b} is used {uses[wrong[0]]} times")
