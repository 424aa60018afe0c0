"""Partial sets and portraits. A *face* is a placement with a number at each end."""

from __future__ import annotations

from typing import Any

import numpy as np

from .areas import board_marks, numbers_shown
from .arrays import runs
from .numbers import set_of
from .problem import Problem
from .rules import placements
from .saved import Ints, expect, keyed
from .sets import HOLE, UNKNOWN, number_table
from .statement import Entries, Statement, Sum, each_row, sum_of
from .tiles import Tiles


def faces_of(problem: Problem, tiles: Tiles) -> tuple[Ints, Ints, Ints]:
    """The tile, numbers and kind of each face that is in the set and shows the given numbers."""
    assert problem.numbers is not None
    dominoes, given = set_of(problem), problem.numbers[tiles.cells]
    options = np.where(given == UNKNOWN, dominoes.values, 1)
    tile, index = runs(options.prod(axis=1))
    chosen = dominoes.first + np.column_stack(np.divmod(index, options[tile, 1]))
    numbers = np.where(given[tile] == UNKNOWN, chosen, given[tile])
    kind = dominoes.kind(*numbers.T)
    real = np.full(dominoes.kinds, dominoes.high)[kind] > 0
    return tile[real], numbers[real], kind[real]


def lay_faces(statement: Statement) -> tuple[Ints, Ints]:
    """A laid tile has one face, whose numbers its cells show. Returns kinds and variables."""
    problem, tiles, number = statement.problem, statement.tiles, statement.number
    assert number is not None
    tile, numbers, kind = faces_of(problem, tiles)
    laid, each_tile = statement.new("face", len(tile)), np.arange(len(tiles))
    statement.add(len(tiles), Entries(tile, laid), each_row(each_tile[:, None], -1), low=0, high=0)
    rows = np.where(number >= 0, np.arange(number.size).reshape(number.shape), -1)
    shown = Entries(rows[tiles.cells[tile], numbers - set_of(problem).first], laid[:, None])
    statement.add(number.size, shown, Entries(rows, number, -1), low=0, high=0)
    return kind, laid


def leave_no_room(statement: Statement, kind: Ints, laid: Ints) -> None:
    """`cover: maximal`: not both cells of a face are empty, unless its domino is used up."""
    problem, dominoes = statement.problem, set_of(statement.problem)
    if statement.empty is None:
        return
    tile, numbers, face_kind = faces_of(problem, placements(problem))
    cells, stock = placements(problem).cells[tile], dominoes.high
    beneath = board_marks(problem)[cells] if "marks" in problem.spec else np.full(cells.shape, -1)
    fits = ((beneath < 0) | ((beneath == ord("0") + numbers) & (numbers < 10))).all(axis=1)
    cells, face_kind = cells[fits], face_kind[fits]
    parts = [each_row(statement.empty[cells])]
    if stock < problem.area // 2:
        kinds = dominoes.kinds
        used_up = statement.new(
            "used-up", kinds, lambda: np.bincount(kind, minlength=kinds) == stock
        )
        statement.add(kinds, Entries(kind, laid), each_row(used_up[:, None], -stock), low=0)
        statement.add(kinds, Entries(kind, laid), each_row(used_up[:, None], -1), high=stock - 1)
        parts.append(each_row(used_up[face_kind, None], -1))

    def failure(row: int, _: int) -> str:
        points = list(map(problem.grid.point, cells[row]))
        return f"there is still room for {dominoes.names()[face_kind[row]]} on {points}"

    statement.add(len(cells), *parts, high=1, failure=failure)


def distance(statement: Statement, written: Any) -> Sum:
    """The squared differences from the target, over the covered cells where it has a number."""
    problem = statement.problem
    expect(problem.set, "a `set` with a distance")
    rows = keyed(written, ["distance"])["distance"]
    target = problem.kept("target", lambda: number_table(rows, problem.size, HOLE))
    expect(target.max() <= 2_000, "a target of numbers up to 2,000")
    cell, variable, number = numbers_shown(statement)
    return sum_of(variable, np.where(target[cell] < 0, 0, (number - target[cell]) ** 2))
