"""Numbers to be chosen, where each tiling counts with its numbers, and not each array once.

A *face* is a placement with a number at each end.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from math import comb, factorial
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import (
    CERTAIN,
    Backend,
    Batches,
    Cost,
    Problem,
    Run,
    Tally,
    Task,
    spans,
)
from pavage.backends.laid import LaidProblem
from pavage.errors import BadInput
from pavage.geometry import Board, Solution
from pavage.models.frequencies.pairs import set_of
from pavage.models.model import Model
from pavage.models.numbers import faces_of, too_many_pairs
from pavage.models.rows import INFINITY, Rows, entries_of, stacked
from pavage.models.sums import Sums, empty
from pavage.models.system import System
from pavage.spec.numbers import UNKNOWN, DominoSet
from pavage.spec.values import not_covered

if TYPE_CHECKING:
    from pavage.backends.methods.transfer.diagram import Diagram

_SECONDS_PER_TERM = 1e-6  # of the sums in `deals`
_TRIAL_SECONDS = 0.5


def _without_the_set(board: Board) -> Model:
    """The rows of every other rule, over the tiles, then the empty cells, then the numbers."""

    def build() -> Model:
        model, spec = Model(board, plain=True, direct=True), board.spec
        model.allow_empty_cells()
        assert spec.numbers is not None
        chosen, values = np.flatnonzero(spec.numbers == UNKNOWN), set_of(board).values
        model.number = np.full((board.cells, values), -1, np.int32)
        model.number[chosen] = model.new("number", len(chosen) * values).reshape(-1, values)
        for key, rule in spec.rules.items():
            if key != "set":
                with model.adding(key):
                    rule.rows(model)
        if spec.objective:
            with model.adding(spec.objective.key):
                spec.rules[spec.objective.key].objective(model)
        return model

    return board.remembered("model without the set", build)


def _watched(board: Board) -> Bools:
    """The cells whose number is given, or matters to some rule."""
    model = _without_the_set(board)
    assert model.number is not None
    used = [block.variables for block in model.blocks]
    used += [model.objective.variables] if model.objective else []
    is_given = board.free & (model.number[:, 0] < 0)
    return np.asarray(is_given | np.isin(model.number, np.concatenate(used)).any(axis=1))


def deals(dominoes: DominoSet, most: int, run: Run) -> dict[int, int]:
    """For so many tiles, up to `most`: in how many ways the set's dominoes can lie on them."""
    ways, stock = {0: 1}, [uses.tolist() for uses in dominoes.stock()]
    for (a, b), low, high in zip(dominoes.combinations(), *stock, strict=True):
        more, turns = Counter[int](), 1 if a == b else 2
        run.spend(_SECONDS_PER_TERM * len(ways) * min(high - low + 1, most), "dealing the set")
        for tiles, before in ways.items():
            for uses in range(low, min(high, most - tiles) + 1):
                more[tiles + uses] += before * comb(tiles + uses, uses) * turns**uses
        ways = more
    return ways


class _OnLaid(Backend):
    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if not isinstance(problem, LaidProblem):
            return "is for numbers to be chosen, with --laid"
        beyond = [f"goals.{key}" for key in spec.goals.keys()]  # noqa: SIM118
        beyond += spec.features & {"symmetry"}
        beyond += spec.features & {"cover.maximal"} if set_of(problem.board).each else ()
        return not_covered(beyond)


class Deals(_OnLaid):
    name = "deals"
    summary = "the blank tilings, times the ways to deal the set, if no rule looks at the numbers"
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        if refusal := super().refusal(problem):
            return refusal
        is_blind = "objective.distance" not in problem.spec.features
        if is_blind and not _watched(problem.board).any():
            with suppress(BadInput):  # a rule may name the numbers, even if it cannot fail
                problem.spec.replace(set=None, numbers=None)
                return None
        return "does not cover given numbers, or rules about the numbers"

    def _tilings(self, problem: Problem, tiles: int, run: Run) -> Tally:
        """Those of the blank board with so many dominoes."""
        counted = None if problem.spec.cover == "all" else {"piece": "domino", "count": tiles}
        blank = Problem(problem.spec.replace(set=None, numbers=None, pieces=counted), run)

        def count(method: Backend, run: Run) -> Iterator[Tally]:
            yield method.count(blank, run)

        return [*run.ask.answers(blank, run, "count", count), Tally(0)][0]

    def count(self, problem: Problem, run: Run) -> Tally:
        spec, by_value = problem.spec, Counter[int | None]()
        for tiles, ways in deals(set_of(problem.board), spec.area // 2, run).items():
            if spec.cover != "all" or 2 * tiles == spec.area:
                tilings = self._tilings(problem, tiles, run)
                by_value[tilings.objective] += ways * tilings.total
        best = max if spec.objective and spec.objective.maximize else min
        value = best(+by_value, key=lambda value: value or 0, default=None)
        return Tally(by_value[value], value)


def _as_ceilings(model: Model, rows: Rows) -> Rows:
    """The same conditions, with no lower bound and no negative weight on a number.

    A cell shows one number or is empty, so a row and its bound may gain as much for each of those
    options. A scan then sees that a sum will fall short as soon as a low number is laid.
    """
    assert model.number is not None
    row = np.repeat(np.arange(rows.height), np.diff(rows.starts))
    sums = Sums.of(rows.height, row, rows.variables, rows.all_weights())
    capped, floored = np.flatnonzero(rows.high < INFINITY), np.flatnonzero(rows.low > -INFINITY)
    sides, signs = np.append(capped, floored), np.repeat([1, -1], [len(capped), len(floored)])
    sums = sums.combined(len(sides), np.arange(len(sides)), sides, signs)
    number, cell = entries_of(model.number)
    options = empty(model).plus(Sums.of(len(model.number), cell, number))
    cell_of = np.full(model.size, -1)
    cell_of[number] = cell
    taken = (sums.weight < 0) & (cell_of[sums.variable] >= 0)
    row_and_cell = np.column_stack([sums.row[taken], cell_of[sums.variable[taken]]])
    pairs, pair = np.unique(row_and_cell, axis=0, return_inverse=True)
    gain = np.zeros(len(pairs), np.int64)
    np.maximum.at(gain, pair.ravel(), -sums.weight[taken])
    nothing = options._replace(constant=np.full(options.number, -1))  # each of these sums is 0
    sums = sums.plus(nothing.combined(len(sides), pairs[:, 0], pairs[:, 1], gain))
    return sums.between(rows.name, high=np.append(rows.high[capped], -rows.low[floored]))


class _Faces:
    """A System whose options are the faces, and then the ways to leave a cell empty.

    A placement that is `blank` has one face, which uses no domino of the set. The dominoes that
    the other faces leave over are taken to go there.
    """

    def __init__(self, board: Board, blank: Bools | None = None) -> None:
        self.board, model = board, _without_the_set(board)
        faces = faces_of(model)
        self.is_numbered = np.ones(len(faces.tile), bool)
        if blank is not None:
            kept = ~blank[faces.tile] | (np.diff(faces.tile, prepend=-1) > 0)
            faces = type(faces)(faces.tile[kept], faces.numbers[kept], faces.kind[kept])
            self.is_numbered = ~blank[faces.tile]
        self.faces = faces
        assert model.number is not None
        dominoes, each_face = set_of(board), np.arange(len(faces.tile))
        # Each of the Model's variables is a sum of options.
        shown = model.number[board.placements.cells[faces.tile], faces.numbers - dominoes.first]
        number, face = entries_of(shown)
        vacant = np.zeros(0, np.int32) if model.empty is None else model.empty[model.empty >= 0]
        options = len(each_face) + len(vacant)
        meaning = Sums.of(
            model.size,
            np.concatenate([faces.tile, vacant, number]),
            np.concatenate([np.arange(options), face]),
        )
        blocks = [
            _as_ceilings(model, rows) if np.isin(rows.variables, model.number).any() else rows
            for rows in model.blocks
        ]
        rows, goal = stacked(blocks), model.objective
        row = np.repeat(np.arange(rows.height), np.diff(rows.starts))
        sums = meaning.combined(rows.height, row, rows.variables, rows.all_weights())
        low, high = dominoes.stock()
        low = low if blank is None else np.zeros_like(low)
        numbered = each_face[self.is_numbered]
        worth = None if goal is None else np.zeros(options, np.int64)
        if goal and worth is not None:
            total = meaning.combined(1, np.zeros_like(goal.variables), goal.variables, goal.weights)
            worth[total.variable] = total.weight
        self.system = System(
            board,
            options,
            board.spec.area,
            np.arange(board.spec.area),
            np.append(sums.row, rows.height + faces.kind[numbered]),
            np.append(sums.variable, numbered),
            np.append(sums.weight, np.ones_like(numbered)),
            np.append(rows.low, low),
            np.append(rows.high, high),
            np.zeros(rows.height + dominoes.kinds, bool),
            worth,
            goal.constant if goal else 0,
        ).pruned()

    def numbered(self, diagram: Diagram, ranks: list[int]) -> list[Solution]:
        given, found = self.board.spec.numbers, []
        assert given is not None
        for options in diagram.options(ranks):
            laid = np.sort(options[(options >= 0) & (options < len(self.faces.tile))])
            tiles, numbers = self.board.placements[self.faces.tile[laid]], given.copy()
            numbers.flat[tiles.cells] = self.faces.numbers[laid]
            found.append(Solution(tiles, numbers))
        return found


def _is_mostly_unwatched(board: Board) -> bool:
    """Whether distinct dominoes fill the board, and at least half of them may lie anywhere."""
    spec, (low, high) = board.spec, set_of(board).stock()
    if spec.cover != "all":  # blank tiles use none of the set, so nothing would make them be laid
        return False
    fills_board = np.array_equal(low, high) and high.max() == 1 and 2 * high.sum() == spec.area
    return bool(fills_board and not spec.objective and 4 * _watched(board).sum() <= spec.area)


def _count_with_blanks(board: Board, run: Run) -> int:
    """Only the tiles on watched cells get numbers in the scan. The rest are dealt afterwards.

    The scan's sum has a digit for each number of such tiles. It counts a way twice for each double
    among them, since that leaves one more domino that can be turned.
    """
    from pavage.backends.methods.transfer.scan import Powers, scan

    dominoes, watched, tiles = set_of(board), _watched(board), board.spec.area // 2
    scanned = _Faces(board, blank=~board.placements.meeting(watched))
    bits = board.spec.area + int(watched.sum()) * (4 * dominoes.kinds).bit_length() + 1
    first, second = scanned.faces.numbers.T
    exponents = np.zeros(scanned.system.options, np.int64)
    exponents[: len(first)] = scanned.is_numbered * (bits + (first == second))
    packed = scan(scanned.system, run, powers=Powers(exponents, 0)).total
    stock = zip(dominoes.combinations(), dominoes.stock()[1].tolist(), strict=True)
    turnable, total = sum(uses for (a, b), uses in stock if a != b), 0
    for numbered in range(packed.bit_length() // bits + 1):
        ways = (packed >> (bits * numbered)) % 2**bits
        total += (ways * factorial(tiles - numbered) << turnable) >> numbered
    return total


class LaidTransfer(_OnLaid):
    name = "laid-transfer"
    summary = "the transfer matrix, which lays each domino with its numbers"

    def refusal(self, problem: Problem) -> str | None:
        refusal = super().refusal(problem) or too_many_pairs(problem.board)
        return refusal or not_covered(_without_the_set(problem.board).helped)

    def cost(self, problem: Problem, task: Task) -> Cost:
        if task == "enumerate":  # a solver can start a list without knowing all of it
            return Cost(_TRIAL_SECONDS, promise=0.5, seconds=1.0, limit=5.0)
        return Cost(_TRIAL_SECONDS, promise=1.0)

    def count(self, problem: Problem, run: Run) -> Tally:
        from pavage.backends.methods.transfer.scan import scan

        if _is_mostly_unwatched(problem.board):
            return Tally(_count_with_blanks(problem.board, run))
        return scan(_Faces(problem.board).system, run)

    def solutions(self, problem: Problem, run: Run) -> Batches:
        from pavage.backends.methods.transfer.diagram import Diagram

        faces = _Faces(problem.board)
        diagram = Diagram(faces.system, run)
        for span in spans(diagram.tally.total):
            yield faces.numbered(diagram, list(span))

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        from pavage.backends.methods.transfer.diagram import Diagram

        faces = _Faces(problem.board)
        diagram = Diagram(faces.system, run)
        total = diagram.tally.total
        for span in spans(number if total else 0):
            yield faces.numbered(diagram, [random.randrange(total) for _ in span])
