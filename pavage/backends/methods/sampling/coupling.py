"""Uniform tilings of large flat boards, by coupling from the past (Propp and Wilson).

A face is a point between four cells, or a hole. Where every second link round it is a domino, the
dominoes can turn by one link, which raises or lowers the tiling there. Random turns keep the order
of any two tilings; so once the same turns, begun far enough back, bring the highest and the lowest
together, every tiling would have come to that one, and it is exactly uniform.

A tiling is one long integer with two bits for each cell, so all faces of a shape turn at once.
"""

from __future__ import annotations

from collections import defaultdict
from graphlib import CycleError, TopologicalSorter
from random import Random
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, as_bits, components
from pavage.backends.base import Backend, Batches, Cost, Problem, Run, Task, TooLarge
from pavage.backends.methods.dimers.net import beyond_a_net
from pavage.geometry import Board, Solution

_SECONDS = 2e-8  # for one tiling, times the area squared
_LONGEST_FACE = 12  # links; the dominoes round a larger hole turn too seldom


class _Faces(NamedTuple):
    """Faces of one shape, no two with a link in common."""

    anchors: int  # each one's first bit
    low: tuple[int, ...]  # the steps from there to the links that are dominoes when it is low
    high: tuple[int, ...]

    def turned(self, tiling: int, up: int, down: int) -> int:
        """`up` and `down` are the anchors of those that should rise or fall, if they can."""
        for step in self.low:
            up &= tiling >> step
        for step in self.high:
            down &= tiling >> step
        if turning := up | down:
            for step in self.low + self.high:
                tiling ^= turning << step
        return tiling


def _as_integer(bits: Ints) -> int:
    return as_bits(np.bincount(bits).astype(bool))


def _bits(board: Board, links: Ints) -> Ints:
    axis, cell = np.divmod(links, board.cells)
    return np.asarray(2 * cell + axis)


def _sides(board: Board) -> tuple[Ints, Ints]:
    """For each placement, the face that is low if it is laid and the one that is high.

    The outside is face 0.
    """
    rows, columns = board.size
    point = np.arange((rows + 1) * (columns + 1)).reshape(rows + 1, -1)
    one = np.append(point[1:, :-1], point[1:, 1:])
    other = np.append(point[1:, 1:], point[:-1, 1:])
    links = board.placements.links[:, 0]
    missing = np.ones(len(one), bool)
    missing[links] = False
    rim = np.append(point[0], point[:, 0])
    face = components(point.size, np.append(one[missing], rim), np.append(other[missing], 0 * rim))
    one, other, dark = (
        face[one[links]],
        face[other[links]],
        board.colour[links % board.cells] > 0,
    )
    return np.where(dark, one, other), np.where(dark, other, one)


def _faces(board: Board, start: Solution) -> list[_Faces]:
    bits, sides = _bits(board, board.placements.links[:, 0]), _sides(board)
    laid = start.tiles.index_of(board.placements) >= 0
    around: dict[int, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    waits = TopologicalSorter[int]()
    for bit, used, low, high in zip(*(a.tolist() for a in (bits, laid, *sides)), strict=True):
        if low != high:
            around[low][0].append(bit)
            around[high][1].append(bit)
            if low and high:
                waits.add(*((high, low) if used else (low, high)))
    try:
        waits.prepare()
    except CycleError:  # such faces could only turn all together
        raise TooLarge("some tilings here cannot be reached by single turns") from None
    around.pop(0, None)
    shapes: dict[tuple[tuple[int, ...], ...], list[tuple[list[int], set[int]]]] = {}
    for low, high in around.values():
        if len(low + high) > _LONGEST_FACE:
            raise TooLarge("a hole is too large for coupling from the past")
        anchor = min(low + high)
        shape = tuple(tuple(bit - anchor for bit in side) for side in (low, high))
        groups = shapes.setdefault(shape, [])
        group = next((group for group in groups if group[1].isdisjoint(low + high)), None)
        if group is None:
            groups.append(group := ([], set()))
        group[0].append(anchor)
        group[1].update(low + high)
    return [
        _Faces(_as_integer(np.array(anchors)), *shape)
        for shape, groups in shapes.items()
        for anchors, _ in groups
    ]


def _extreme(tiling: int, faces: list[_Faces], highest: bool) -> int:
    before = None
    while tiling != before:
        before = tiling
        for alike in faces:
            tiling = alike.turned(tiling, alike.anchors * highest, alike.anchors * (not highest))
    return tiling


def _coalesced(board: Board, faces: list[_Faces], ends: list[int], random: Random) -> int:
    epochs: list[tuple[int, int]] = []  # seeds and lengths, from the present backwards
    while True:
        length = sum(length for _, length in epochs) or board.spec.area
        epochs.append((random.getrandbits(128), length))
        tilings = list(ends)
        for seed, passes in reversed(epochs):
            coins = Random(seed)
            for _ in range(passes):
                for alike in faces:
                    up = coins.getrandbits(2 * board.cells) & alike.anchors
                    down = up ^ alike.anchors
                    tilings = [alike.turned(tiling, up, down) for tiling in tilings]
                if len(tilings) == 2 and tilings[0] == tilings[1]:
                    tilings.pop()
        if len(tilings) == 1:
            return tilings[0]


class Coupling(Backend):
    name = "coupling"
    summary = "coupling from the past, for dominoes on a flat board"

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        return "does not cover `topology`" if spec.surface.glued else beyond_a_net(spec)

    def cost(self, problem: Problem, task: Task) -> Cost:
        return Cost(promise=1.0)

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        board = problem.board
        run.foresee(_SECONDS * board.spec.area * board.cells, "coupling from the past")
        answer = run.ask.solve(problem, run)
        if answer.status == "impossible":
            return
        if not (start := answer.solution):
            raise TooLarge("no first tiling was found")
        faces, first = _faces(board, start), _as_integer(_bits(board, start.tiles.links[:, 0]))
        ends = [_extreme(first, faces, highest) for highest in (False, True)]
        for _ in range(number):
            packed = _coalesced(board, faces, ends, random).to_bytes(board.cells // 4 + 1, "little")
            bits = np.flatnonzero(np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little"))
            yield [Solution(board.dominoes(bits % 2 * board.cells + bits // 2))]
