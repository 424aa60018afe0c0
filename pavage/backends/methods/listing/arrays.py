"""Numbers to be chosen: lay the set in every way on every tiling, and merge equal arrays."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from random import Random

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import (
    CERTAIN,
    Backend,
    Batches,
    Problem,
    Run,
    Tally,
    TooLarge,
    spans,
)
from pavage.backends.laid import LaidProblem
from pavage.backends.methods.listing.blank import (
    BLANK_FEATURES,
    blank_problem,
    constrains_numbers,
)
from pavage.backends.methods.transfer.backend import Transfer
from pavage.errors import CheckFailed
from pavage.geometry import Solution, Tiles
from pavage.models.frequencies.pairs import set_of
from pavage.results.checking import check, count_solutions
from pavage.spec import Spec
from pavage.spec.values import Bounds, not_covered

_MAX_TILINGS = 20_000
_MAX_NUMBERS = 200_000_000  # in all the arrays laid
_MAX_REJECTIONS = 20_000  # in a row
_TILING_SECONDS, _DEALING_SECONDS = 2.0, 15.0  # for the transfer matrix of the blank board
_BYTES_PER_NUMBER = 40  # with the copies that merging makes
_TOO_MANY = "there are too many ways to lay the set"


def _beyond_dealing(spec: Spec) -> str | None:
    return not_covered(
        key for key in spec.features - BLANK_FEATURES if not key.startswith("goals.")
    )


def _given(spec: Spec) -> Ints:
    assert spec.numbers is not None
    return spec.numbers.ravel()


def _as_words(table: Ints) -> np.ndarray:
    """Each row as one sortable value."""
    return np.ascontiguousarray(table).view(f"V{table.shape[1] * table.itemsize}").ravel()


class _Layings:
    """All the arrays of one problem."""

    def __init__(self, problem: Problem, run: Run) -> None:
        self.board, self.spec, self.run = problem.board, problem.spec, run
        self._is_laid = isinstance(problem, LaidProblem)

    def _layings(self, tiles: Tiles, room: int) -> Ints:
        """Every array that lays the set on these tiles, as rows."""
        dominoes, given = set_of(self.board), _given(self.board.spec)
        values, (low, high) = range(dominoes.first, dominoes.double + 1), dominoes.stock()
        arrays, used = given[None].astype(np.int16), np.zeros((1, dominoes.kinds), np.int32)
        for cells in tiles.cells[np.argsort((given[tiles.cells] < 0).sum(axis=1))]:
            a, b = np.meshgrid(*([given[cell]] if given[cell] >= 0 else values for cell in cells))
            faces = np.column_stack([a.ravel(), b.ravel()])
            kind = dominoes.kind(*faces.T)
            if len(arrays) * (len(kind) + len(given)) > 4 * room:
                raise TooLarge(_TOO_MANY)
            row, face = np.nonzero(used[:, kind] < high[kind])
            if len(row) * len(given) > room:
                raise TooLarge(_TOO_MANY)
            arrays, used = arrays[row], used[row]
            arrays[:, cells] = faces[face]
            used[np.arange(len(row)), kind[face]] += 1
        return arrays[(used >= low).all(axis=1)]

    @cached_property
    def _tilings(self) -> list[Tiles]:
        blank, transfer = blank_problem(self.spec, self.run), Transfer()
        if transfer.count(blank, self.run.within(_TILING_SECONDS)).total > _MAX_TILINGS:
            raise TooLarge(_TOO_MANY)
        found = chain.from_iterable(transfer.solutions(blank, self.run))
        return [tiles.on(self.board) for tiles, *_ in found]

    def solution(self, array: Ints, tiling: int) -> Solution:
        return Solution(self._tilings[tiling], array.astype(np.int32).reshape(self.board.size))

    def _worth_checking(self, solutions: Ints) -> list[int]:
        """Which of these numbers of solutions the goals allow, the best first.

        A check counts them again, which is slow.
        """
        goals, goal = self.spec.goals, self.spec.objective
        order = np.argsort(-solutions if goal and goal.maximize else solutions).tolist()
        limits = [ends for quantity, ends in goals.limits if quantity == "solutions"]
        limits += [Bounds(1, 1)] if goals.unique else []
        return [at for at in order if all(ends.holds(solutions[at]) for ends in limits)]

    @cached_property
    def found(self) -> tuple[Ints, Ints, int | None]:
        """The arrays, a tiling of each, and their objective. If laid, each comes with them all."""
        laid, room = [], min(_MAX_NUMBERS, self.run.memory // _BYTES_PER_NUMBER)
        for tiles in self._tilings:
            laid.append(self._layings(tiles, room))
            room -= laid[-1].size
        if not sum(map(len, laid)):
            return np.zeros((0, self.board.cells), int), np.zeros(0, int), None
        arrays = np.concatenate(laid)
        _, first, which, solutions = np.unique(
            _as_words(arrays), return_index=True, return_inverse=True, return_counts=True
        )
        if self._is_laid:
            first, solutions = np.arange(len(arrays)), solutions[which]
        arrays, tiling = arrays[first], np.repeat(np.arange(len(laid)), list(map(len, laid)))[first]
        if not (self.spec.goals.keys() or self.spec.objective):
            return arrays, tiling, None
        # Goals look only at the frequencies and the solutions, so one check serves many arrays.
        ends = arrays[:, self.board.adjacent].astype(np.int32)
        kinds = np.where(
            ends.min(axis=2) >= 0, set_of(self.board).kind(*ends.transpose(2, 0, 1)), -1
        )
        looks = np.column_stack([np.sort(kinds, axis=1), solutions.astype(np.int32)])
        _, first, alike = np.unique(_as_words(looks), return_index=True, return_inverse=True)
        objectives: dict[int, int | None] = {}
        goal, best = self.spec.objective, None
        by_solutions = goal and goal.quantity == "solutions"
        for at in self._worth_checking(solutions[first]):
            example = first[at]
            if by_solutions and objectives and solutions[example] not in objectives.values():
                break  # the rest are worse
            try:
                facts = check(self.board, self.solution(arrays[example], tiling[example]))
            except CheckFailed:
                continue
            objectives[at] = facts.objective
        if goal and objectives:
            best = (max if goal.maximize else min)(value or 0 for value in objectives.values())
        wanted = np.isin(alike, [at for at, value in objectives.items() if value == best])
        return arrays[wanted], tiling[wanted], best


class Arrays(Backend):
    name = "arrays"
    summary = "lays the set in every way, for a small set or with most numbers given"
    counts_by_listing = True
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        spec, goal = problem.spec, problem.spec.objective
        if not spec.chooses_numbers:
            return "is for numbers to be chosen"
        if constrains_numbers(spec) or (goal and goal.quantity in ("terms", "faults")):
            return "does not cover constraints on numbers, or objectives about tiles"
        if isinstance(problem, LaidProblem) and spec.cover == "most":
            return "does not cover `cover: most` with --laid"  # an array's tilings may differ in it
        return _beyond_dealing(spec)

    def _laid(self, problem: Problem, run: Run) -> _Layings:
        laid: _Layings = problem.kept.setdefault(self.name, _Layings(problem, run))
        return laid

    def count(self, problem: Problem, run: Run) -> Tally:
        arrays, _, objective = self._laid(problem, run).found
        return Tally(len(arrays), objective)

    def solutions(self, problem: Problem, run: Run) -> Batches:
        laid = self._laid(problem, run)
        arrays, tiling, _ = laid.found
        for span in spans(len(arrays)):
            yield [laid.solution(arrays[at], tiling[at]) for at in span]

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        laid = self._laid(problem, run)
        arrays, tiling, _ = laid.found
        for span in spans(number if len(arrays) else 0):
            picks = (random.randrange(len(arrays)) for _ in span)
            yield [laid.solution(arrays[at], tiling[at]) for at in picks]


class Dealing(Backend):
    """Deals the set onto a random tiling. An array with n solutions is kept one time in n."""

    name = "dealing"
    summary = "deals the set at random, and keeps the arrays that meet the goals"
    usual_cost = CERTAIN

    def refusal(self, problem: Problem) -> str | None:
        if not problem.spec.chooses_numbers or problem.spec.objective:
            return "is for numbers to be chosen, without an objective"
        if problem.spec.set and problem.spec.set.each:
            return "does not cover a set with `each`"
        return _beyond_dealing(problem.spec)

    def _deals(self, problem: Problem, run: Run, random: Random) -> Iterator[Solution | None]:
        board, blank = problem.board, blank_problem(problem.spec, run)
        dominoes = set_of(board)
        tilings = Transfer().samples(blank, run.within(_DEALING_SECONDS), random, 2**62)
        stock = list(dominoes.listed) or dominoes.combinations() * dominoes.copies
        given = _given(board.spec)
        for tiles, *_ in chain.from_iterable(tilings):
            random.shuffle(stock)
            numbers = given.copy()
            numbers[tiles.cells] = [random.choice(((a, b), (b, a))) for a, b in stock]
            deal = Solution(tiles.on(board), numbers.reshape(board.size))
            try:
                check(board, deal)
            except CheckFailed:
                yield None
                continue
            is_laid = isinstance(problem, LaidProblem)  # then each of them counts by itself
            solutions = 1 if is_laid else count_solutions(board, numbers.reshape(board.size))
            yield None if random.randrange(solutions) else deal

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        rejected = 0
        for deal in self._deals(problem, run, random):
            rejected = 0 if deal else rejected + 1
            if rejected > _MAX_REJECTIONS:
                raise TooLarge("random deals of the set hardly ever meet the spec")
            if deal:
                yield [deal]
                number -= 1
                if not number:
                    return
