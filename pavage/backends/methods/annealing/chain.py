"""One walker, cooled again and again. What it does depends on its seed alone, not on the clock."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import numpy as np

from pavage.arrays import Ints
from pavage.backends.methods.annealing.dice import NOISE_LEVELS
from pavage.backends.methods.annealing.landscape import Landscape, slopes_of
from pavage.backends.methods.annealing.walk import walk
from pavage.backends.methods.annealing.walker import (
    BEST,
    CELL,
    EMPTY,
    ENERGY,
    FEASIBLE,
    HALF,
    MEMO_SLOTS,
    MOVES,
    NUMBER,
    TILE,
    WORK,
    Walker,
)
from pavage.geometry import Board, Solution
from pavage.models.frequencies.pairs import set_of

# Temperatures: all order is lost; the patches' borders move; next to nothing does.
_MELTING, _WARM, _COLD = 1.0, (0.13, 0.19), 0.09
_FIRST_WORK, _GROWTH = 10_000, 1.2  # of a cooling, for each cell
_SMALL_BOARD_WORK = 200  # times the cells, in place of that where it is less
_MELTING_SHARE = 0.1  # of a cooling's work, since a melted array forgets quickly
_PATIENCE = 6  # coolings without progress that end a line
_PROGRESS = 1e-6  # a smaller fall in energy is rounding
_STAGES = 12  # temperatures in one cooling
_STRIDE = 400_000  # work between looks at the best array: some hundredths of a second
# The price of a broken goal rises faster than it falls, so that most coolings meet the goals.
_CHEAPER, _DEARER, _PENALTIES = 0.8, 1.5, (0.3, 10)
_NOISE = -np.log((np.arange(NOISE_LEVELS) + 0.5) / NOISE_LEVELS)  # an exponential distribution


class Chain:
    def __init__(self, board: Board, landscape: Landscape, tiles: Ints, seed: list[int]) -> None:
        self.board, self.landscape, self.walk = board, landscape, walk.compiled
        random, layout, dominoes = np.random.default_rng(seed), landscape.layout, set_of(board)
        tiles = random.permutation(tiles)
        cells = layout.ends[tiles].ravel()
        values = np.repeat(np.transpose(np.triu_indices(dominoes.values)), dominoes.copies, axis=0)
        state = np.full((4, board.cells + 1), EMPTY)
        state[NUMBER] = np.append(layout.given, dominoes.values)
        state[NUMBER, cells] = values.ravel()
        state[HALF, cells] = np.arange(len(cells))
        state[TILE, cells] = np.repeat(tiles, 2)
        state[CELL, : len(cells)] = cells
        words = random.integers(
            -(2**63), 2**63, 1 + len(layout.ends) + board.cells + dominoes.kinds
        )
        tally, memo = np.zeros(ENERGY + 1), np.zeros((MEMO_SLOTS, 2), np.int64)
        tally[BEST] = inf
        self.walker = Walker(
            state=state, best=state.copy(), tally=tally, random=words[:1], memo=memo, keys=words[1:]
        )
        self.random, self.penalty, self.pause = random, 1.0, float(_STRIDE)
        self._strides = self._search()

    @property
    def score(self) -> float:
        """Lower is better, and infinite until some array has met every goal."""
        return float(self.walker.tally[BEST])

    @score.setter
    def score(self, score: float) -> None:
        self.walker.tally[BEST] = score

    @property
    def moves(self) -> int:
        return int(self.walker.tally[MOVES])

    def solution(self) -> Solution:
        best, dominoes = self.walker.best[:, :-1], set_of(self.board)
        assert self.board.spec.numbers is not None
        numbers = np.where(
            best[HALF] < 0, self.board.spec.numbers.ravel(), best[NUMBER] + dominoes.first
        )
        tiles = self.board.placements[np.unique(best[TILE, best[TILE] >= 0])]
        return Solution(tiles, numbers.astype(np.int32).reshape(self.board.size))

    def advance(self) -> None:
        next(self._strides)

    def _cool(self, heat: float, work: float) -> Iterator[None]:
        """The price of a broken goal follows how often the colder half meets them all."""
        tally = self.walker.tally
        prices = slopes_of(self.board, self.landscape.wishes, self.penalty)
        for stage, now in enumerate(np.geomspace(heat, _COLD, _STAGES)):
            if stage == _STAGES // 2:
                tally[FEASIBLE] = 0
            end = tally[WORK] + work / _STAGES
            while tally[WORK] < end:
                step, before = min(end - tally[WORK], _STRIDE), self.score
                self.walk(*self.landscape, self.walker, *prices, now * _NOISE, self.penalty, step)
                if tally[WORK] >= self.pause or before == inf > self.score:
                    self.pause = tally[WORK] + _STRIDE
                    yield
        met = tally[FEASIBLE] and self.score < inf
        self.penalty = float(np.clip(self.penalty * (_CHEAPER if met else _DEARER), *_PENALTIES))

    def _search(self) -> Iterator[None]:
        """Melts the array, cools it, then warms and cools the best of that line while it improves.

        Good arrays are patches of two numbers in a chequer. Warming redraws their borders, and
        only melting moves them. Each line gets more work than the last.
        """
        state, tally = self.walker.state, self.walker.tally
        work = float(min(_FIRST_WORK, _SMALL_BOARD_WORK * self.board.cells) * self.board.cells)
        while True:
            yield from self._cool(_MELTING * max(self.penalty, 1), _MELTING_SHARE * work)
            heat, lowest, kept, stale = _WARM[1], inf, state.copy(), 0
            while stale < _PATIENCE:
                yield from self._cool(heat, work)
                stale += 1
                if tally[ENERGY] < lowest - _PROGRESS:
                    lowest, kept, stale = tally[ENERGY], state.copy(), 0
                state[:], heat = kept, self.random.uniform(*_WARM)
            work *= _GROWTH
