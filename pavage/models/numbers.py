"""The rules of a numbered set, for numbers that are given and for numbers to be chosen.

Chosen numbers have two forms. Goals about frequencies need a variable for each pair of numbers on
each link. Otherwise Bosch's model is smaller and tighter: one for each way to lay each domino.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, starts_of
from pavage.errors import Unsupported
from pavage.geometry import Board
from pavage.models import sums
from pavage.models.frequencies.pairs import set_of
from pavage.models.model import Model, Spare
from pavage.models.rows import rows_of_entries, rows_of_table
from pavage.spec.numbers import UNKNOWN

MAX_PAIRS = 2_000_000  # over all adjacent cells, the ways that the two could be numbered


def _choices(board: Board) -> Ints:
    """How many things each cell could show: a number, or nothing if it may stay empty."""
    chosen = _given(board) == UNKNOWN
    return np.where(chosen, set_of(board).values + ~board.must_cover, board.free)


def pair_count(board: Board) -> int:
    """The size of the Model, roughly."""
    return int(_choices(board)[board.adjacent].prod(axis=1).sum())


def too_many_pairs(board: Board) -> str | None:
    """The limit of the Model, in words, if this board is past it."""
    if (size := pair_count(board)) <= MAX_PAIRS:
        return None
    return (
        f"the general backends take at most {MAX_PAIRS:,} ways to number two adjacent cells, "
        f"and this has {size:,}"
    )


def _given(board: Board) -> Ints:
    assert board.spec.numbers is not None
    return board.spec.numbers.ravel()


def _states(model: Model) -> tuple[Ints, Ints]:
    """For each cell in turn, the things it could show: their variables, and numbers or -1."""
    board, dominoes, given = model.board, set_of(model.board), _given(model.board)
    values = np.arange(dominoes.first, dominoes.double + 1)
    chosen, fixed = np.flatnonzero(given == UNKNOWN), np.flatnonzero(given >= 0)

    def meanings() -> Iterator[dict[str, Any]]:
        for cell in board.coordinates(chosen).tolist():
            yield from ({"cell": cell, "number": number} for number in values.tolist())

    number = model.new("number", len(chosen) * len(values), meanings)
    if len(chosen):
        model.number = np.full((board.cells, len(values)), -1, np.int32)
        model.number[chosen] = number.reshape(len(chosen), -1)
    blank = chosen[~board.must_cover[chosen]]
    empty = blank if model.empty is None else model.empty[blank]
    cells = np.concatenate([np.repeat(chosen, len(values)), blank, fixed])
    variables = np.concatenate([number, empty, model.new("given-number", len(fixed))])
    shown = np.concatenate([np.tile(values, len(chosen)), np.full(len(blank), -1), given[fixed]])
    rank = np.cumsum(board.free) - 1
    model.add(rows_of_entries("one-number", model.spec.area, rank[cells], variables, None, 1, 1))
    order = np.argsort(cells, kind="stable")
    return variables[order], shown[order]


def _counting_up(lengths: Ints) -> tuple[Ints, Ints]:
    """(i, j) for each j below `lengths[i]`."""
    which = np.repeat(np.arange(len(lengths)), lengths)
    return which, np.arange(len(which)) - starts_of(lengths)[which]


def equate(model: Model, name: str, count: int, *sides: tuple[Ints, Ints]) -> None:
    """`count` rows, from (row, variable) entries: the first side's sum equals the others'."""
    rows, variables = (np.concatenate(parts) for parts in zip(*sides, strict=True))
    weights = np.where(np.arange(len(rows)) < len(sides[0][0]), 1, -1)
    model.add(rows_of_entries(name, count, rows, variables, weights, 0, 0))


def _pairs(model: Model) -> tuple[Ints, Ints, Ints]:
    """A variable for each link and each two numbers at its ends: (variable, link, kind).

    Summed over one end they give the other end's variable. That is the tightest linear form of a
    product, and in clauses it propagates both ways.
    """
    board, (state, shown) = model.board, _states(model)
    choices = _choices(board)
    first, sizes = starts_of(choices), choices[board.adjacent]
    link, index = _counting_up(sizes.prod(axis=1))
    pair, numbers = model.new("pair", len(link)), []
    for end, choice in enumerate(np.divmod(index, sizes[link, 1])):
        cells, (owner, option) = board.adjacent[:, end], _counting_up(sizes[:, end])
        margins = (starts_of(sizes[:, end])[link] + choice, pair)
        states = (np.arange(len(owner)), state[first[cells[owner]] + option])
        equate(model, "pair", len(owner), margins, states)
        numbers.append(shown[first[cells[link]] + choice])
    real = np.minimum(*numbers) >= 0
    return pair[real], link[real], set_of(board).kind(numbers[0][real], numbers[1][real])


def _by_pairs(model: Model) -> Spare:
    """Each link shows one combination, as a domino or as a spare pair; the dominoes are the set."""
    board, dominoes = model.board, set_of(model.board)
    pair, link, kind = _pairs(model)
    slots, slot = np.unique(link * dominoes.kinds + kind, return_inverse=True)
    link, kind = np.divmod(slots, dominoes.kinds)
    tiles = np.arange(len(model.placements))
    tile_on = np.full(len(board.adjacent), -1)
    tile_on[np.searchsorted(board.open_links, model.placements.links[:, 0])] = tiles
    usable = np.flatnonzero(tile_on[link] >= 0)
    laid, spare = model.new("laid", len(usable)), model.new("spare", len(slots))
    equate(model, "shown", len(slots), (slot, pair), (usable, laid), (np.arange(len(slots)), spare))
    equate(model, "laid", len(tiles), (tile_on[link[usable]], laid), (tiles, tiles))
    _use_stock(model, kind[usable], laid)
    if not model.plain:  # implied, but not by unit propagation
        model.add(
            rows_of_table("not-spare", np.column_stack([tile_on[link], spare])[usable], high=1)
        )
        _number_counts(model)
    return Spare(spare, kind)


def _number_counts(model: Model) -> None:
    """Where every cell is covered, each number shows as often as the set has it."""
    dominoes, given = set_of(model.board), model.spec.numbers
    every_cell = model.empty is None and not dominoes.is_partial
    if model.number is not None and every_cell and given is not None:
        used = np.bincount(given[given >= 0] - dominoes.first, minlength=dominoes.values)
        left = dominoes.each_number - used
        model.add(rows_of_table("number-counts", model.number.T, None, left, left))


class _Faces(NamedTuple):
    """The ways to lay a domino of the set on a placement, that agree with the given numbers."""

    tile: Ints
    numbers: Ints  # a row for each, like the tile's `cells`
    kind: Ints


def faces_of(model: Model) -> _Faces:
    dominoes, given = set_of(model.board), _given(model.board)[model.placements.cells]
    sizes = np.where(given == UNKNOWN, dominoes.values, 1)
    tile, index = _counting_up(sizes.prod(axis=1))
    chosen = dominoes.first + np.column_stack(np.divmod(index, sizes[tile, 1]))
    numbers = np.where(given[tile] == UNKNOWN, chosen, given[tile])
    kind = dominoes.kind(*numbers.T)
    in_stock = dominoes.stock()[1][kind] > 0
    return _Faces(tile[in_stock], numbers[in_stock], kind[in_stock])


def _by_faces(model: Model) -> None:
    """A tile that is laid has one face, and a cell shows the number that a face puts there."""
    _states(model)
    assert model.number is not None
    faces, tiles = faces_of(model), np.arange(len(model.placements))
    laid = model.new("face", len(faces.tile))
    equate(model, "faces", len(tiles), (faces.tile, laid), (tiles, tiles))
    cells = model.placements.cells[faces.tile]
    shown = model.number[cells, faces.numbers - set_of(model.board).first]
    (face, end), number = np.nonzero(shown >= 0), model.number[model.number >= 0]
    rows = np.searchsorted(number, shown[face, end])
    equate(model, "shown", len(number), (rows, laid[face]), (np.arange(len(number)), number))
    _use_stock(model, faces.kind, laid)
    if not model.plain:
        _number_counts(model)


def _use_stock(model: Model, kind: Ints, laid: Ints) -> None:
    """Each variable lays a domino of its kind, and each kind is used as often as the set says."""
    dominoes = set_of(model.board)
    low, high = dominoes.stock()
    model.add(rows_of_entries("set", dominoes.kinds, kind, laid, None, low, high))
    if model.spec.cover == "maximal" and dominoes.each:
        _leave_no_room(model, sums.Sums.of(dominoes.kinds, kind, laid), high)


def _on_own_marks(model: Model, faces: _Faces) -> Bools:
    if "marks" not in model.spec.rules:
        return np.ones(len(faces.tile), bool)
    beneath = model.spec.rules["marks"].value.ravel()[model.placements.cells[faces.tile]]
    digit = np.where(faces.numbers < 10, ord("0") + faces.numbers, -1)
    return np.asarray(((beneath < 0) | (beneath == digit)).all(axis=1))


def _leave_no_room(model: Model, uses: sums.Sums, stock: Ints) -> None:
    """Wherever a domino could lie, a cell is covered, unless that domino is used up."""
    faces = faces_of(model)
    fits = _on_own_marks(model, faces)
    ends, covered = model.placements.cells[faces.tile[fits]].T, sums.covered(model)
    blocked = covered.at(ends[0]).plus(covered.at(ends[1]))
    if (most := int(stock.max())) < model.spec.area // 2:
        used_up = sums.Sums.of_variables(model.new("used-up", len(stock)))
        model.add(uses.plus(used_up, -most).between("used-up", low=0))
        blocked = blocked.plus(used_up.at(faces.kind[fits]))
    model.add(blocked.between("maximal", low=1))


def add_set(model: Model) -> None:
    spec, board = model.spec, model.board
    if not (spec.chooses_numbers or spec.goals.count_pairs):
        kinds = set_of(board).kind(*_given(board)[model.placements.cells].T)
        _use_stock(model, kinds, np.arange(len(kinds)))
        return
    if limit := too_many_pairs(board):
        method = "portrait" if "objective.distance" in spec.features else "anneal"
        advice = "use a smaller set or board"
        if method == "portrait" or not set_of(board).is_partial:
            advice = f"use `--backend {method}` or a smaller set"
        raise Unsupported(f"{limit}; {advice}", where=spec.source.name)
    # The plain encoding of a full set has always had the pairs, and saved proofs rest on that.
    is_pinned = model.plain and not spec.features & {"set.partial", "objective.distance"}
    if spec.goals.count_pairs or is_pinned:
        model.spare = _by_pairs(model)
    else:
        _by_faces(model)
