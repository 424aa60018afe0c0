"""Weights that no set of tiles can add up to.

A tile weighs its cells plus its piece. Added up tile by tile, and then cell by cell and piece by
piece, a solution's weight must come out the same. It cannot if every tile weighs 0 or more and
the other sum is negative, or if every tile weighs a multiple of `modulus` and the other sum does
not. With a `scale`, each tile weighs at least that for each of its cells, which bounds how many
cells are covered.
"""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from math import prod
from operator import mod
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import numpy as np

from ..errors import CheckFailed, Unreadable, require
from ..grid import Grid
from ..problem import Problem
from ..rules import placements
from ..saved import Ints, Size, expect
from .cell_sets import least_covered
from .colouring_words import in_words

_MACHINE_WEIGHT = 2**40  # below this, no tile's weight overflows 64 bits
_LARGEST_WEIGHT = 10**4000  # Python prints no number of over 4,300 digits
_SMALL_PATTERN = 4_096  # cells; each form can be tried at every place of such a pattern


class Colour(TypedDict):
    weight: int
    cells: list[list[int] | int | str]


class Colouring(TypedDict):
    """On squares, `weights` is a table that repeats over the board from its first cell.

    Elsewhere it lists the cells of each weight but 0, or is `[[w]]` if they all weigh w. With a
    `period` [a, b] on a lattice, it lists those with 0 <= x < a and 0 <= y < b, and they repeat.
    """

    kind: Literal["colouring"]
    weights: list[list[int | list[int]] | Colour]
    period: NotRequired[list[int]]
    pieces: NotRequired[dict[str, int]]
    modulus: NotRequired[int]
    scale: NotRequired[int]


class Stock(NamedTuple):
    """The pieces, or a puzzle's dominoes, and how many of each a solution uses."""

    names: list[str]
    low: list[int]
    high: list[int]
    areas: list[int]


def stock_of(problem: Problem) -> Stock:
    if (dominoes := problem.set) and not problem.chooses_numbers:
        least, most = (np.full(dominoes.kinds, n).tolist() for n in (dominoes.low, dominoes.high))
        return Stock(dominoes.names(), least, most, [2] * dominoes.kinds)
    pieces = problem.pieces
    high = [problem.area // p.area if p.high is None else p.high for p in pieces]
    return Stock([p.name for p in pieces], [p.low for p in pieces], high, [p.area for p in pieces])


def stock_used(problem: Problem) -> Ints:
    """Each placement's place in the stock."""
    tiles = placements(problem)
    if problem.set and problem.numbers is not None and not problem.chooses_numbers:
        return problem.set.kind(*problem.numbers[tiles.cells.T])
    return tiles.piece


def pattern_index(size: Size, period: Size) -> Ints:
    """For each cell, its place in a repeating pattern."""
    places = np.arange(prod(period), dtype=np.int32).reshape(period)
    for axis, side in enumerate(size):
        places = places.take(np.arange(side) % period[axis], axis)
    return places.ravel()


def _listed_pattern(grid: Grid, colours: list[Colour], period: Any) -> Any:
    """The table for weights that are listed by cell."""
    listing, shift = grid, (0, 0)
    if period is not None:
        from ..lattices import LatticeGrid

        if not isinstance(grid, LatticeGrid):
            raise Unreadable("expected a lattice with a `period`")
        listing = LatticeGrid(grid.lattice, {"parallelogram": period}, "plane", ((((0, 0),),),), ())
        expect(listing.cells <= max(grid.cells, _SMALL_PATTERN), "a smaller `period`")
        shift = tuple(grid.places([listing.point(0)])[0].tolist())  # where its first cell lies
    pattern, is_listed = np.zeros(listing.cells, object), np.zeros(listing.cells, bool)
    for colour in colours:
        cells = listing.cells_of(colour["cells"])
        expect(not is_listed[cells].any(), "one weight for each cell")
        pattern[cells], is_listed[cells] = colour["weight"], True
    return np.roll(pattern.reshape(listing.size), np.mod(shift, listing.size), (0, 1))


def read_pattern(problem: Problem, certificate: Mapping[str, Any]) -> Any:
    """The table that repeats over the board, as Python integers in an array."""
    weights, is_square = certificate["weights"], problem.grid.is_square
    if not is_square and all(isinstance(colour, dict) for colour in weights):
        try:
            return _listed_pattern(problem.grid, weights, certificate.get("period"))
        except Unreadable as error:
            raise CheckFailed(f"the `weights` do not fit this board: {error}") from None
    require("period" not in certificate, "a table of weights has no `period`")
    failure = "`weights` is not a table of whole numbers"
    try:
        pattern = np.array(weights, object)
    except ValueError:
        raise CheckFailed(failure) from None
    require(pattern.ndim == len(problem.size) and set(map(type, pattern.flat)) == {int}, failure)
    require(is_square or pattern.size == 1, "on this board `weights` must list cells")
    return pattern


def _weighs_nothing_anywhere(
    problem: Problem, pattern: Any, on_pieces: list[int], modulus: int
) -> bool:
    """Whether each form weighs 0, or a multiple of `modulus`, at every place of the pattern.

    Then so does each placement, if the pattern runs on unchanged through the seams. This lists
    none of them, so it serves for large pieces on a large board.
    """
    grid, period = problem.grid, pattern.shape
    if grid.kind == "graph":
        return False
    breaks_at_seam = grid.shear or any(problem.size[axis] % period[axis] for axis in grid.glued)
    is_turned_over = any(grid.is_mirrored(axis) and period[axis] > 1 for axis in grid.axes)
    if problem.set or pattern.size > _SMALL_PATTERN or breaks_at_seam or is_turned_over:
        return False
    return _forms_weigh_nothing(grid, period, tuple(pattern.flat), tuple(on_pieces), modulus)


@lru_cache(maxsize=2)  # a study often has many problems on one grid
def _forms_weigh_nothing(
    grid: Grid, period: Size, on_cells: tuple[int, ...], on_pieces: tuple[int, ...], modulus: int
) -> bool:
    pattern = np.array(on_cells, object).reshape(period)
    for form, piece in zip(grid.forms, grid.piece_of.tolist(), strict=True):
        weighs = np.full(period, on_pieces[piece], object)
        for place, times in Counter(tuple(map(mod, cell, period)) for cell in form).items():
            weighs += times * np.roll(pattern, [-part for part in place], tuple(grid.axes))
        if period[1] % grid.period == 0:  # a tile is shifted only by whole periods of its lattice
            weighs = weighs[:, :: grid.period]
        if np.count_nonzero(weighs % modulus if modulus else weighs):
            return False
    return True


def weigh_tiles(problem: Problem, pattern: Any, on_pieces: list[int], modulus: int) -> Any:
    """Each placement's weight, which must be a multiple of `modulus` or, without one, 0 or more."""
    if _weighs_nothing_anywhere(problem, pattern, on_pieces, modulus):
        return np.zeros(1, np.int64)
    largest = max(pattern.max(), -pattern.min(), modulus, *map(abs, on_pieces))
    exact = np.int64 if largest < _MACHINE_WEIGHT else object
    place = pattern_index(problem.size, pattern.shape)
    on_cells = np.append(pattern.ravel().astype(exact)[place], 0)
    weighs = np.array(on_pieces, exact)[stock_used(problem)]
    for cells in placements(problem).cells.T:
        weighs += on_cells[cells]
    if modulus:
        require(not (weighs % modulus).any(), f"some tile's weight is no multiple of {modulus}")
    else:
        require(not (weighs < 0).any(), "some tile weighs too little")
    return weighs


def check(problem: Problem, certificate: Colouring, best: int | None) -> str:
    pattern, stock = read_pattern(problem, certificate), stock_of(problem)
    by_name = certificate.get("pieces", {})
    require(set(by_name) <= set(stock.names), "unknown pieces")
    on_pieces = [by_name.get(name, 0) for name in stock.names]
    scale, modulus = certificate.get("scale", 0), certificate.get("modulus", 0)
    weighted = np.flatnonzero(pattern)  # on a large board, a list of cells may leave most at 0
    weights = [*pattern.flat[weighted], *on_pieces]
    numbers = [*weights, scale, modulus]
    require(max(map(abs, numbers)) < _LARGEST_WEIGHT, "a weight has too many digits to print")
    require(min(scale, modulus) == 0, "give a positive `scale` or `modulus`, and not both")

    weighs = weigh_tiles(problem, pattern - scale, on_pieces, modulus)

    # Each weight, with the fewest and the most times that a solution can count it.
    place = pattern_index(problem.size, pattern.shape)
    fewest, most = (
        np.bincount(place[cells], minlength=pattern.size)[weighted].tolist() + pieces
        for cells, pieces in ((problem.must_cover, stock.low), (problem.free, stock.high))
    )
    terms = list(zip(weights, fewest, most, strict=True))
    total = sum(weight * (high if weight > 0 else low) for weight, low, high in terms)
    if modulus:
        varies = any(weight % modulus and low != high for weight, low, high in terms)
        require(not varies, "the total weight is not the same in every solution")
        require(total % modulus, f"the total weight is a multiple of {modulus}")
    else:
        require(total < scale * least_covered(problem, best), f"a total of {total} is possible")
    return in_words(problem, certificate, pattern, stock, total, level=not weighs.any())
