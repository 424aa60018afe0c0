"""Weights that no set of tiles can add up to.

A tile weighs its cells plus its piece. Added up tile by tile, and then cell by cell and piece by
piece, a solution's weight must come out the same. It cannot if every tile weighs 0 or more and
the other sum is negative, or if every tile weighs a multiple of `modulus` and the other sum does
not. `weights` is a pattern, repeated over the board from its first cell. With a `scale`, each tile
weighs that much less for each of its cells, which bounds how many cells are covered.
"""

from __future__ import annotations

from collections.abc import Mapping
from math import gcd
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.checks.certificates import Certificate
from pavage.checks.certificates.cell_sets import least_covered
from pavage.errors import require
from pavage.geometry import Board
from pavage.spec.shapes import Size
from pavage.spec.values import integer


class Stock(NamedTuple):
    """The pieces, or a puzzle's dominoes, and how many of each a solution uses."""

    names: list[str]
    low: list[int]
    high: list[int]
    of_placement: Ints


def stock_of(board: Board) -> Stock:
    spec, tiles = board.spec, board.placements
    if spec.is_puzzle and spec.set and spec.numbers is not None:
        copies = [spec.set.copies] * spec.set.kinds
        kinds = spec.set.kind(*spec.numbers.ravel()[tiles.cells].T)
        return Stock([f"{a}-{b}" for a, b in spec.set.combinations()], copies, copies, kinds)
    high = [spec.area // p.area if p.high is None else p.high for p in spec.pieces]
    return Stock([p.name for p in spec.pieces], [p.low for p in spec.pieces], high, tiles.piece)


def pattern_index(board: Board, period: Size) -> Ints:
    """For each cell, its place in a pattern of this size."""
    repeats = np.ix_(
        *(np.arange(side) % long for side, long in zip(board.size, period, strict=True))
    )
    return np.arange(np.prod(period), dtype=np.int32).reshape(period)[repeats].ravel()


def read_pattern(board: Board, certificate: Certificate) -> Any:
    """As Python integers, in an array."""
    try:
        pattern = np.array(certificate.get("weights"), object)
    except ValueError:
        pattern = np.zeros(0)
    fits = pattern.ndim == len(board.size) and all(type(w) is int for w in pattern.flat)
    require(fits and pattern.size, "`weights` is not a table of whole numbers")
    return pattern


def check(board: Board, certificate: Certificate, best: int | None) -> str:
    pattern, stock = read_pattern(board, certificate), stock_of(board)
    by_name = certificate.get("pieces", {})
    require(isinstance(by_name, Mapping) and set(by_name) <= set(stock.names), "unknown pieces")
    on_pieces = [integer(by_name.get(name, 0)) for name in stock.names]
    scale, modulus = (integer(certificate.get(key, 0), 0) for key in ("scale", "modulus"))
    require(not (scale and modulus), "`scale` and `modulus` do not go together")

    # Machine integers where no sum can overflow them, and Python's otherwise.
    exact = (
        np.int64 if max(map(abs, [*pattern.flat, *on_pieces, scale, modulus])) < 2**40 else object
    )
    place = pattern_index(board, pattern.shape)
    on_cells = np.append((pattern.ravel() - scale)[place].astype(exact), 0)
    weighs = np.array(on_pieces, exact)[stock.of_placement]
    for cells in board.placements.cells.T:
        weighs = weighs + on_cells[cells]

    low, high = (
        np.bincount(place[cells], minlength=pattern.size)
        for cells in (board.must_cover, board.free)
    )
    terms = list(
        zip(
            [*pattern.flat, *on_pieces],
            low.tolist() + stock.low,
            high.tolist() + stock.high,
            strict=True,
        )
    )
    total = sum(weight * (most if weight > 0 else least) for weight, least, most in terms)
    if modulus:
        require(not (weighs % modulus).any(), f"some tile's weight is no multiple of {modulus}")
        varies = any(weight % modulus and least != most for weight, least, most in terms)
        require(not varies, "the total weight is not the same in every solution")
        require(total % modulus, f"the total weight is a multiple of {modulus}")
    else:
        require(not (weighs < 0).any(), "some tile weighs too little")
        require(
            total < scale * least_covered(board, best), f"a total weight of {total} is possible"
        )
    pieces = {name: weight for name, weight in zip(stock.names, on_pieces, strict=True) if weight}
    return _words(board, pattern, pieces, total, modulus, scale, not weighs.any())


def is_chessboard(pattern: Any) -> bool:
    colours = 1 - 2 * (np.indices(pattern.shape).sum(axis=0) % 2)
    return set(pattern.shape) == {2} and set((pattern * colours).flat) in ({1}, {-1})


def _words(
    board: Board,
    pattern: Any,
    pieces: dict[str, int],
    total: int,
    modulus: int,
    scale: int,
    level: bool,
) -> str:
    spec = board.spec
    if (
        is_chessboard(pattern)
        and level
        and not (pieces or modulus or scale)
        and spec.cover == "all"
    ):
        few, many = (spec.area + total) // 2, (spec.area - total) // 2
        return (
            "Coloured as a chessboard, every tile covers as many dark cells as light ones, but "
            f"the board has {many:,} of one colour and {few:,} of the other."
        )
    if not pattern.any() and len(pieces) == 1 and level:
        return f"There is no place for {next(iter(pieces))}."
    if pattern.size == 1:
        cells = f"Give each cell the weight {pattern.flat[0]}"
    elif pattern.size <= 36 and pattern.shape != board.size:
        cells = f"Weigh the cells by the repeating pattern {pattern.tolist()}"
    else:
        cells = "Weigh the cells as the certificate and its picture do"
    listed = ", ".join(f"{weight} for each {name}" for name, weight in list(pieces.items())[:12])
    start = cells + (f", and add {listed}{', ...' * (len(pieces) > 12)}" if pieces else "")
    if modulus:
        return (
            f"{start}. Every tile then weighs a multiple of {modulus}, but all of them together "
            f"would weigh {total:,}, which is not one."
        )
    if scale:
        step = gcd(*(piece.area for piece in spec.pieces))
        return (
            f"{start}. Every tile then weighs at least {scale} times its area, and all of them "
            f"together {total:,} at most. They cover a multiple of {step} cells, so "
            f"{max(total, 0) // scale // step * step:,} at most."
        )
    return (
        f"{start}. Every tile then weighs {'0' if level else '0 or more'}, but all of them "
        f"together would weigh {total:,} at most."
    )
