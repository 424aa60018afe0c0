"""Finding colouring arguments: an exact LP dual ray, or a modulus from the Hermite normal form.

Small repeating patterns are tried first. They are quick on any board, and people can read them.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import ceil, gcd, lcm, prod

import numpy as np

from pavage.arrays import Ints
from pavage.backends.certifiers.patterns import written_colouring
from pavage.errors import CheckFailed
from pavage.geometry import Board
from pavage.kernel.certificates.cell_sets import least_covered
from pavage.kernel.certificates.colouring import Colouring, pattern_index, stock_of, stock_used
from pavage.models.rows import Rows, rows_of_entries, rows_of_table, stacked
from pavage.results.checking import check_certificate, problem_of
from pavage.spec.shapes import Size

_PATTERN_CELLS = 150
# Rough costs in seconds, by which searches that would take too long are left out.
_LATTICE_COST = 5e-8  # for each tile, times the columns squared
_LP_COST = 1e-4  # for each tile
# A ray is read as fractions, which give small weights unless their common denominator is large.
_DENOMINATOR, _COMMON_DENOMINATOR = 5_000, 10**9


def _representatives(board: Board, place: Ints, places: int) -> Ints | slice:
    """Tiles that do not wrap weigh the same if they have one form and start on one place."""
    tiles = board.placements
    if places * len(board.forms) >= len(tiles) or board.spec.is_puzzle or board.spec.graph:
        return slice(None)
    one = np.full(places * len(board.forms) + 1, -1)
    one[np.where(tiles.wraps, -1, tiles.form * places + place[tiles.cells[:, 0]])] = np.arange(
        len(tiles)
    )
    return np.append(one[:-1][one[:-1] >= 0], np.flatnonzero(tiles.wraps))


class _Tally:
    """A column for each place in a pattern and for each piece; a row for each distinct tile."""

    def __init__(self, board: Board, period: Size) -> None:
        problem = problem_of(board)
        self.board = board
        self.period, self.places, self.stock = period, prod(period), stock_of(problem)
        place = pattern_index(board.size, period)
        some = _representatives(board, place, self.places)
        places = np.sort(np.append(place, -1)[board.placements.cells[some]])
        tiles = np.column_stack([places, stock_used(problem)[some] + self.places])
        tiles = tiles[np.lexsort(tiles.T)]
        self.tiles = tiles[np.append(True, (tiles[1:] != tiles[:-1]).any(axis=1))[: len(tiles)]]
        self.low, self.high = (
            np.append(np.bincount(place[cells], minlength=self.places), pieces)
            for cells, pieces in ((board.must_cover, self.stock.low), (board.free, self.stock.high))
        )
        row, at = np.nonzero(self.tiles >= 0)
        entries, self.counts = np.unique(
            row * len(self.low) + self.tiles[row, at], return_counts=True
        )
        self.row, self.column = np.divmod(entries, len(self.low))

    def certificate(self, weights: list[int], modulus: int = 0, scale: int = 0) -> Colouring:
        pattern = np.array(weights[: self.places], object).reshape(self.period)
        pieces = {n: w for n, w in zip(self.stock.names, weights[self.places :], strict=True) if w}
        found = written_colouring(self.board, pattern)
        if pieces:
            found["pieces"] = pieces
        if modulus:
            found["modulus"] = modulus
        if scale:
            found["scale"] = scale
        return found


def _modular(tally: _Tally, seconds: float) -> Iterator[Colouring]:
    """If the totals are a fractional combination of a basis of the tiles' lattice, shows it."""
    from flint import fmpq_mat, fmpz, fmpz_mat

    fixed = np.flatnonzero((tally.low == tally.high) & (tally.high > 0))
    if not 0 < len(tally.tiles) * len(fixed) ** 2 * _LATTICE_COST <= seconds:
        return
    matrix = np.zeros((len(tally.tiles), len(tally.low)), np.int64)
    matrix[tally.row, tally.column] = tally.counts
    basis = [row for row in fmpz_mat(matrix[:, fixed].tolist()).hnf().tolist() if any(row)]
    if not basis:
        return
    pivots = [next(at for at, entry in enumerate(row) if entry) for row in basis]
    inverse = fmpq_mat([[row[at] for at in pivots] for row in basis]).inv()
    shares = (fmpq_mat([tally.low[fixed[pivots]].tolist()]) * inverse).entries()
    options = []
    for at, share in enumerate(shares):
        if share.q != 1:
            column = [inverse[row, at] for row in range(len(pivots))]
            common, prime = (
                lcm(*(int(entry.q) for entry in column)),
                int(fmpz(share.q).factor()[0][0]),
            )
            modulus = gcd(common, prime ** common.bit_length())
            options.append((modulus, [int((entry * common).p) % modulus for entry in column]))
    for modulus, column in sorted(options)[:1]:
        weights = np.zeros(len(tally.low), object)
        weights[fixed[pivots]] = column
        yield tally.certificate(weights.tolist(), modulus=modulus)


def _ray_rows(tally: _Tally, covered: int) -> Rows:
    """Over each weight's positive part, each one's negative part, and the scale."""
    width, height = len(tally.low), len(tally.tiles)
    areas: Ints = (tally.tiles >= 0).sum(axis=1) - 1
    rows = np.concatenate([tally.row, tally.row, np.arange(height)])
    columns = np.concatenate([tally.column, tally.column + width, np.full(height, 2 * width)])
    tiles = rows_of_entries(
        "tiles", height, rows, columns, np.concatenate([tally.counts, -tally.counts, -areas]), low=0
    )
    total = np.concatenate([tally.high, -tally.low, [-covered]])
    return stacked([tiles, rows_of_table("total", np.arange(2 * width + 1)[None], total, high=-1)])


def _linear(tally: _Tally, covered: int) -> Iterator[Colouring]:
    """The lightest weights under which every tile weighs 0 or more and the total is negative."""
    from pavage.backends.solvers.highs import new_highs

    width = len(tally.low)
    upper = np.append(np.full(2 * width, np.inf), np.inf if covered else 0)
    highs = new_highs(
        _ray_rows(tally, covered), np.ones(2 * width + 1), 0, upper, False, {"threads": 1}
    )
    highs.run()
    if highs.getModelStatus().name != "kOptimal":
        return
    found = np.array(highs.getSolution().col_value)
    ray = np.append(found[:width] - found[width:-1], found[-1])
    fractions = [
        Fraction(value).limit_denominator(_DENOMINATOR)
        for value in (ray / np.abs(ray).max()).tolist()
    ]
    common = lcm(*(fraction.denominator for fraction in fractions))
    if common < _COMMON_DENOMINATOR:
        *weights, scale = (int(fraction * common) for fraction in fractions)
        yield tally.certificate(weights, scale=scale)
    # Otherwise magnify the ray until rounding every weight up cannot undo it.
    zoom = 4 * (int(tally.high.sum()) + covered)
    yield tally.certificate(
        [ceil(value * zoom + 0.5) for value in ray[:-1]], scale=int(ray[-1] * zoom)
    )


def _periods(board: Board) -> list[Size]:
    """Of the board's array. On a lattice, a row repeats only after all the kinds of cell."""
    if board.spec.graph:
        return [(1, 1)]
    longest = {int(side) for side in board.forms.extent.ravel()} | {1, 2, 3, 4}
    longest |= {piece.area for piece in board.spec.pieces}
    periods = {
        tuple(min(long if used else 1, side) for used, side in zip(axes, board.size, strict=True))
        for long in longest
        for axes in product((False, True), repeat=len(board.size))
    }
    if lattice := board.spec.lattice:
        periods = {(rows, lattice.kinds * along) for rows, along in periods} | {(1, 1)}
    return sorted((p for p in periods if prod(p) <= _PATTERN_CELLS), key=lambda p: (prod(p), p))


def _single_cells_fill(board: Board) -> bool:
    """Whether a one-cell piece alone makes a tiling, which then obeys every colouring."""
    pieces = board.spec.pieces
    spare = [at for at, piece in enumerate(pieces) if piece.area == 1 and piece.high is None]
    if not spare or any(piece.low for piece in pieces):
        return False
    tiles = board.placements
    return len(np.unique(tiles[tiles.piece == spare[0]].each_cell()[1])) == board.spec.area


def find_colouring(
    board: Board,
    best: int | None = None,
    whole: bool = False,
    seconds: float = 5.0,
    periods: list[Size] | None = None,
) -> Colouring | None:
    """Among patterns with these or likely `periods`; or, `whole`, with a weight for each cell."""
    if whole and len(board.placements) * _LP_COST > seconds:
        return None
    if best is None and _single_cells_fill(board):
        return None
    bounds_cover = best is not None and board.spec.cover == "most"
    covered = least_covered(problem_of(board), best) if bounds_cover else 0
    for period in [board.size] if whole else periods or _periods(board):
        tally = _Tally(board, period)
        for candidates in (_modular(tally, seconds), _linear(tally, covered)):
            for certificate in candidates:
                try:
                    check_certificate(board, certificate, best)
                except CheckFailed:
                    continue  # floating point led it astray
                return certificate
    return None
