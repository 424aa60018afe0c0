"""The rules that count what lies in areas of the board, and those about regions and marks."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import pairwise, product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from .arrays import runs
from .grid import Grid
from .problem import Problem
from .saved import (
    Bools,
    Bounds,
    Ints,
    Size,
    are_marks,
    expect,
    keyed,
    letters,
    listed,
    size_of,
    whole,
)
from .statement import BEYOND, Entries, Statement, Sum, each_row, merged, sum_of
from .tiles import Tiles, distinct

SLABS = ("row", "column", "layer")
_KINDS = {"cells": ("covered", "empty"), "tiles": ("all", "horizontal", "vertical")}


class Pairs(NamedTuple):
    """Each `cell` goes with its `item`: an area that it is in, or a variable that speaks of it."""

    cell: Ints
    item: Ints


def pairs_of(table: Ints, chosen: Bools | bool = True) -> Pairs:
    """From a row of cells for each item."""
    item, place = np.nonzero((table >= 0) & chosen)
    return Pairs(table[item, place], item)


def by_cell(items: Ints | None) -> Pairs:
    """From an item, or -1, for each cell."""
    cells = np.zeros(0, np.intp) if items is None else np.flatnonzero(items >= 0)
    return Pairs(cells, cells if items is None else items[cells])


def joined(areas: Pairs, variables: Pairs, worth: Ints | None = None) -> Entries:
    """A row for each area. A variable weighs 1, or its `worth`, for each cell that they share."""
    order = np.argsort(areas.cell)
    first, end = (np.searchsorted(areas.cell[order], variables.cell, s) for s in ("left", "right"))
    entry, place = runs(end - first)
    member = first[entry] + place
    weight = 1 if worth is None else worth[entry]
    return merged(Entries(areas.item[order[member]], variables.item[entry], weight))


def under(statement: Statement, piece: int | None = None) -> Pairs:
    """The tiles of one piece, or of all, that cover each cell."""
    return pairs_of(
        statement.tiles.cells, piece is None or (statement.tiles.piece == piece)[:, None]
    )


def showing(statement: Statement, marks: Collection[str]) -> Pairs:
    """The variables that say that a cell is covered and shows one of these. Numbers are marks."""
    problem, tiles = statement.problem, statement.tiles
    if not problem.set:
        return pairs_of(tiles.cells, np.isin(tiles.marks, list(map(ord, marks))))
    numbers, wanted = (
        problem.numbers if statement.numbers is None else statement.numbers,
        list(map(int, marks)),
    )
    assert numbers is not None
    parts = [pairs_of(tiles.cells, np.isin(numbers[tiles.cells], wanted))]
    if statement.number is not None:
        parts += [by_cell(statement.number[:, number - problem.set.first]) for number in wanted]
    return Pairs(*map(np.concatenate, zip(*parts, strict=True)))


def numbers_shown(statement: Statement) -> tuple[Ints, Ints, Ints]:
    """Each `variable` says that a `cell` is covered and shows a `number`."""
    parts = [showing(statement, [mark]) for mark in statement.problem.marks]
    numbers = np.repeat(list(map(int, statement.problem.marks)), [len(p.cell) for p in parts])
    cell, variable = map(np.concatenate, zip(*parts, strict=True))
    return cell, variable, numbers


def _name_order(name: str) -> list[tuple[str, int, str]]:
    """By characters, but a run of digits goes by its value."""
    parts = re.findall(r"([0-9]+)|(.)", name, re.DOTALL)
    return [(other or "0", len(digits.lstrip("0")), digits.lstrip("0")) for digits, other in parts]


def _in_name_order(names: Collection[Any]) -> list[str]:
    expect(all(type(name) is str and name for name in names), "names in quotes")
    names = set(names)
    expect(all(name == name.strip() for name in names), "no space round a name")
    ordered = sorted((_name_order(name), name) for name in names)
    expect(all(a < b for (a, _), (b, _) in pairwise(ordered)), "one spelling of each number")
    return [name for _, name in ordered]


def _listed_by_name(grid: Grid, saved: Any) -> tuple[list[str], Ints]:
    """Regions or marks, as lattices and graphs save them: the cells under each name."""
    lists = keyed(saved, ["cells"])["cells"]
    expect(isinstance(lists, dict) and "." not in lists, "a list of cells for each name")
    names, place_of = _in_name_order(lists), np.full(grid.cells, -1)
    for place, name in enumerate(names):
        cells = grid.cells_of(lists[name])
        expect(len(cells), "some cell for each name")
        expect((place_of[cells] < 0).all(), "at most one name for each cell")
        place_of[cells] = place
    return names, place_of


def _read_regions(saved: Any, size: Size) -> tuple[list[str], Ints]:
    solid = isinstance(saved, dict)
    layers = listed(keyed(saved, ["layers"])["layers"]) if solid else [saved]
    if all(isinstance(layer, str) for layer in layers):  # a character for each cell
        codes = letters(saved, size).ravel()
        used = np.flatnonzero(np.bincount(codes[codes >= 0]))
        return list(map(chr, used)), np.where(codes < 0, -1, np.searchsorted(used, codes))
    rows = [listed(row) for layer in layers for row in listed(layer)]
    expect(solid == (len(size) == 3) and len(layers) == prod(size[2:]), "regions for each layer")
    shapes = {(len(layer), len(row)) for layer in layers for row in layer}
    expect(all(layers) and shapes == {size[:2]}, "a region's name for each cell")
    names = _in_name_order([name for row in rows for name in row if name != "."])
    place = {name: at for at, name in enumerate(names)}
    region = np.array([[place.get(name, -1) for name in row] for row in rows], np.intp)
    return names, np.moveaxis(region.reshape(-1, *size[:2]), 0, 2).ravel()


def names_on_cells(grid: Grid, saved: Any) -> tuple[list[str], Ints]:
    """Regions or clues in order, and for each cell the place of its own among them, or -1."""
    return _read_regions(saved, grid.size) if grid.is_square else _listed_by_name(grid, saved)


def regions_of(problem: Problem) -> tuple[list[str], Ints]:
    saved = problem.spec.get("regions")
    return problem.kept("regions", lambda: names_on_cells(problem.grid, saved))


def _each(problem: Problem, each: Any) -> tuple[int, Pairs]:
    """How many areas there are, and their cells, holes included."""
    if each is None:
        return 1, by_cell(np.zeros(problem.grid.cells, np.intp))
    if not problem.grid.is_square:
        has_rows = problem.grid.kind == "lattice"
        expect(each == "region" or (each == "row" and has_rows), "an `each` that this board has")
    if each in SLABS[: len(problem.size)]:
        axis = SLABS.index(each)
        return problem.size[axis], by_cell(np.indices(problem.size)[axis].ravel())
    if each == "diagonal":  # the two that join opposite corners of a square
        expect(len(problem.size) == 2 and len(set(problem.size)) == 1, "a square board")
        square = np.arange(problem.grid.cells).reshape(problem.size)
        return 2, pairs_of(np.array([square.diagonal(), square[:, ::-1].diagonal()]))
    if each == "region":
        names, region = regions_of(problem)
        return len(names), by_cell(region)
    # A window lies wherever a block of its size could, were there no holes.
    window = size_of(each)
    expect(
        len(window) == len(problem.size) and np.less_equal(window, problem.size).all(), "a window"
    )
    block = tuple(product(*map(range, window)))
    grid = Grid(problem.size, problem.spec["topology"], ((block,),), shear=problem.grid.shear)
    table = grid.placements(np.ones(grid.cells, bool)).cells
    return len(table), pairs_of(table)


def _areas(problem: Problem, written: dict[str, Any]) -> tuple[int, Pairs]:
    number, (cell, area) = _each(problem, written.get("each"))
    wanted = problem.free
    if isinstance(within := written.get("in"), str):
        names, region = regions_of(problem)
        expect(within in names, "a region's name")
        wanted = wanted & (region == names.index(within))
    elif "in" in written:
        wanted = wanted & problem.grid.cell_set(listed(within))
    return number, Pairs(cell[wanted[cell]], area[wanted[cell]])


def piece_named(problem: Problem, name: Any) -> int:
    """Its index, or -1 for a rectangle that has no placement."""
    names = [piece.name for piece in problem.pieces]
    expect(problem.has_piece(name), "the name of a piece")
    return names.index(name) if name in names else -1


def tiles_of_kind(statement: Statement, which: Any) -> Bools:
    problem, tiles = statement.problem, statement.tiles
    height, width = problem.grid.far_corner[tiles.form].T[:2]
    kinds = {"all": height >= 0, "horizontal": width > height, "vertical": height > width}
    is_meaningless = which in ("horizontal", "vertical") and not problem.grid.is_square
    expect(not is_meaningless, f"a board of squares with {which} tiles")
    return np.asarray(
        kinds[which] if which in tuple(kinds) else tiles.piece == piece_named(problem, which)
    )


def _counts(statement: Statement, written: dict[str, Any], areas: Pairs) -> Entries:
    """What is counted in each area. For `covered` cells, it is the empty ones."""
    problem, tiles = statement.problem, statement.tiles
    expect(("cells" in written) != ("tiles" in written), "`cells` or `tiles`")
    unit = "cells" if "cells" in written else "tiles"
    names = [piece.name for piece in problem.pieces]
    expect(not (written[unit] in _KINDS[unit] and written[unit] in names), "no piece named so")
    if (which := written.get("cells")) in ("covered", "empty"):
        return joined(areas, by_cell(statement.empty))
    if which == "pips" and problem.set:
        cell, variable, number = numbers_shown(statement)
        return joined(areas, Pairs(cell, variable), number)
    if isinstance(which, dict):
        expect(keyed(which, ["mark"])["mark"] in problem.marks, "a mark that some piece has")
        return joined(areas, showing(statement, [which["mark"]]))
    if "cells" in written:
        return joined(areas, under(statement, piece_named(problem, which)))
    wanted = tiles_of_kind(statement, written["tiles"])
    area, tile, shared = joined(areas, pairs_of(tiles.cells, wanted[:, None]))
    is_inside = shared == (tiles.cells >= 0).sum(axis=1)[tile]
    return Entries(area[is_inside], tile[is_inside])


def _limit(written: dict[str, Any], key: str, sizes: Ints, none: int) -> Ints:
    """A bound for each area. One number for all of an `each` passes over those without cells."""
    limit = written.get("exactly", written.get(key))
    if isinstance(limit, list):
        expect(len(limit) == len(sizes), "a bound for each area")
        return np.array([none if end is None else whole(end, 0, 10**9) for end in limit], np.int64)
    applies = (sizes > 0) | ("each" not in written)
    return np.where(
        applies, np.int64(none if limit is None else whole(limit, 0, 10**9)), np.int64(none)
    )


def quota(statement: Statement, written: Any, number: int) -> None:
    """The constraint with this number: in each area, a count lies within its bounds."""
    problem = statement.problem
    ends = ["exactly"] if "exactly" in written else ["min", "max"]
    keyed(written, (), ("cells", "tiles", "in", "each", "all", *ends))
    rows, areas = problem.kept(f"areas {number}", lambda: _areas(problem, written))
    if "all" in written:
        from .alike import compare_numbers  # which imports this file

        compare_numbers(statement, written, rows, areas, f"constraint {number}")
    sizes = np.bincount(areas.item, minlength=rows)
    low, high = _limit(written, "min", sizes, 0), _limit(written, "max", sizes, BEYOND)
    inverse = written.get("cells") == "covered"

    def failure(area: int, total: int) -> str:
        where = f" in area {area + 1}" * ("each" in written)
        wanted = Bounds(int(low[area]), None if high[area] == BEYOND else int(high[area]))
        count = sizes[area] - total if inverse else total
        return f"constraint {number} comes to {count}{where}, not {wanted}"

    least, most = ((sizes - high).clip(0), sizes - low) if inverse else (low, high)
    statement.add(rows, _counts(statement, written, areas), low=least, high=most, failure=failure)


def count_objective(statement: Statement, written: Any) -> Sum:
    problem = statement.problem
    keyed(written, (), ("cells", "tiles", "in"))
    _, areas = problem.kept("objective areas", lambda: _areas(problem, written))
    _, variables, weights = _counts(statement, written, areas).flat()
    if written.get("cells") == "covered":
        return sum_of(variables, -weights, len(areas.cell))
    return sum_of(variables, weights)


def confined(problem: Problem, tiles: Tiles, wanted: Any) -> Bools:
    """A tile's cells are all in one region."""
    expect(wanted is True, "confined: true")
    region = regions_of(problem)[1][tiles.cells]
    return np.asarray((((region == region[:, :1]) & (region >= 0)) | (tiles.cells < 0)).all(axis=1))


def board_marks(problem: Problem) -> Ints:
    """For each cell, the code point of its mark, or -1."""

    def read() -> Ints:
        if problem.grid.is_square:
            return letters(problem.spec["marks"], problem.size).ravel()
        marks, place_of = _listed_by_name(problem.grid, problem.spec["marks"])
        expect(all(len(mark) == 1 and are_marks(mark) for mark in marks), "single characters")
        return np.array([*map(ord, marks), -1])[place_of]

    return problem.kept("marks", read)


def on_own_marks(problem: Problem, tiles: Tiles, _: Any) -> Bools:
    """No mark of a tile lies on another mark of the board."""
    beneath = board_marks(problem)[tiles.cells]
    return np.asarray(((tiles.marks < 0) | (beneath < 0) | (tiles.marks == beneath)).all(axis=1))


def numbers_on_own_marks(statement: Statement, _: Any) -> None:
    """Nor does a number."""
    problem, drawn = statement.problem, board_marks(statement.problem)
    for mark in problem.marks if problem.set else ():
        cell, variable = showing(statement, [mark])
        astray = (drawn[cell] >= 0) & (drawn[cell] != (ord(mark) if len(mark) == 1 else -1))
        total = sum_of(variable[astray])
        statement.limit(total, Bounds(None, 0), f"the count of {mark}s on other marks")


def maximal(statement: Statement, placements: Tiles) -> None:
    """Not all the cells of a placement are empty, unless its piece is used up."""
    problem, grid = statement.problem, statement.problem.grid
    for index, piece in enumerate(problem.pieces if statement.empty is not None else ()):
        if piece.low == piece.high:
            continue
        assert statement.empty is not None
        cells = placements.cells[placements.piece == index, : piece.area]
        parts = [each_row(distinct(statement.empty[cells]))]
        if piece.high is not None and piece.high * piece.area <= problem.area:
            parts.append(Entries(np.arange(len(cells)), _used_up(statement, index, piece.high), -1))

        def failure(row: int, _: int, cells: Ints = cells) -> str:
            return f"there is still room for a tile on {list(map(grid.point, cells[row]))}"

        statement.add(len(cells), *parts, high=piece.area - 1, failure=failure)


def _used_up(statement: Statement, piece: int, stock: int) -> Ints:
    """A variable that is true just when all the copies of a piece are laid."""
    own = np.flatnonzero(statement.tiles.piece == piece)
    used_up = statement.new("used-up", 1, lambda: np.array([len(own) == stock]))
    statement.add(1, Entries(0, own), Entries(0, used_up, -stock), low=0)
    statement.add(1, Entries(0, own), Entries(0, used_up, -1), high=stock - 1)
    return used_up
