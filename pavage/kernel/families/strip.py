"""A strip: all sides but one are fixed, and a scan of its `layers` decides every length.

Tiles through the seam are all laid in the first layer, and a layer feels only the one before it
and the `reach + 2` after it. If none of these has a hole, the far end or the fold, it is a *middle*
layer, and all those act alike. So a board is a *short* one, with one middle layer in each long gap
(see `spacing`), and some *extra* copies of those. Once the copies bring back the same states, they
do so with that period for ever. Hence any progression of copies leads to finitely many sets of
states, and each of those is carried on to the next gap. On a folded strip only one gap may grow,
and its middle layer lies beyond the holes of both halves. Without holes, the certificate also says
which `states` are reached after `start` layers, and again `period` layers later.

With a `depth`, only the rim is covered. Tiles may stick out below it, even over holes that move as
the board grows higher. A length for which that fails is impossible at every height. A box has
a rim only if its number of layers is fixed, and the rim goes through them all.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import product
from math import inf, lcm, prod
from typing import Any, NamedTuple

from ..errors import Unverified, require
from ..recount import MOST_BITS
from ..saved import Size, keyed, listed, whole
from .boards import Boards
from .layers import Slice, States, layers_of, states_after
from .sizes import AXES, Family, Sides
from .spacing import Cell, Spacing

MOST_STATES, _MOST_LAYERS, _MOST_CASES = 3_000_000, 10_000, 20_000
_WORK_PER_STATE = 1_000  # a scan may handle this many times as many states as it may hold at once


def allowing(most_states: int) -> Callable[[int], None]:
    """A watch for one scan."""
    work_left = most_states * _WORK_PER_STATE

    def watch(states: int) -> None:
        nonlocal work_left
        work_left -= states
        if states > most_states or work_left <= 0:
            raise Unverified("the strip has too many states")

    return watch


class Short(NamedTuple):
    """A short board, and the longer ones that it stands for."""

    length: int
    holes: tuple[Cell, ...]
    extra: dict[int, Sides]  # for each middle layer, counted from 0: how many more copies of it


class Strip:
    """`size` gives the fixed sides. Whatever is worked out is kept for other families."""

    def __init__(self, boards: Boards, size: Size, axis: int, depth: int) -> None:
        grid = boards.sample.grid
        self.boards, self.size, self.axis, self.depth = boards, size, axis, depth
        self.fold = 2 if axis in grid.glued or grid.is_mirrored(axis) else 1
        self.last_layers = boards.reach + 2
        self.sliced: dict[tuple[int, tuple[Cell, ...]], list[Slice]] = {}
        self.steps: dict[tuple[Slice, States], States] = {}
        self.reached: list[States] = [frozenset({0})]
        self.watch = allowing(MOST_STATES)  # is told how many states are held
        self._kept: dict[Any, Any] = {}  # one copy of each layer and of each set of states

    def size_with(self, length: int) -> Size:
        return (*self.size[: self.axis], length, *self.size[self.axis + 1 :])

    def layers(self, length: int, holes: tuple[Cell, ...] = ()) -> list[Slice]:
        if (length, holes) not in self.sliced:
            problem = self.boards.problem(self.size_with(length), holes)
            if problem.grid.cells**2 * len(problem.grid.forms) > MOST_BITS:
                raise Unverified("the strip is too wide")
            layers = layers_of(problem, self.axis, self.fold == 2, self.depth)
            self.sliced[length, holes] = list(map(self._kept.setdefault, layers, layers))
        return self.sliced[length, holes]

    def after(self, layer: Slice, states: States) -> States:
        if (found := self.steps.get((layer, states))) is None:
            found = states_after(layer, states, self.watch)
            found = self.steps[layer, states] = self._kept.setdefault(found, found)
        return found

    def states(self, passed: int) -> States:
        """After so many layers of a long board without holes."""
        first, middle, *_ = self.layers(self.fold * (2 + self.last_layers))
        while len(self.reached) <= passed:
            layer = middle if len(self.reached) > 1 else first
            self.reached.append(self.after(layer, self.reached[-1]))
        return self.reached[passed]

    def orbit(self, layer: Slice, states: States, most: float = inf) -> tuple[list[States], int]:
        """After 0 to `most` copies of a layer, or until some come again: the rest is a cycle.

        The number says where the cycle starts.
        """
        seen: dict[States, int] = {}
        while states not in seen:
            seen[states] = len(seen)
            if len(seen) > 2 * _MOST_LAYERS:
                raise Unverified("the strip's states take too long to recur")
            if len(seen) <= most:
                states = self.after(layer, states)
        return list(seen), seen[states]

    def _after_copies(self, layer: Slice, states: States, copies: Sides) -> dict[States, int]:
        """Each set of states to which they can lead, and how many copies do so."""
        if copies == Sides(0):
            return {states: 0}
        orbit, start = self.orbit(layer, states, inf if copies.step else copies.first)
        period, found = len(orbit) - start, dict[States, int]()
        for number in copies.examples(start, period):
            found.setdefault(orbit[min(number, start + (number - start) % period)], number)
        return found

    def _shortened(self, spacing: Spacing, gap: int) -> list[tuple[int, Sides | None]]:
        """Each length that a gap has on a short board, with its extra layers if it is long."""
        gaps, fold = spacing.gaps[self.axis], self.fold
        (first, step), long = gaps[gap], fold * (1 + self.last_layers) + 1
        if fold == 2:
            if gap != max(range(len(gaps)), key=lambda at: (gaps[at].step, gaps[at].first)):
                require(not step, "where the strip is folded, only one gap may grow")
                return [(first, None)]
            rows = spacing.rows_of(self.axis, gap)
            long += abs(rows.start - (spacing.size[self.axis] - rows.stop))
        if long > _MOST_LAYERS:
            raise Unverified("the strip's holes are too far from its ends")
        found: dict[int, Sides | None] = {}
        for length in gaps[gap].examples(long + step, fold):
            extra, odd = divmod(length - long, fold)
            if extra < 0:
                found[length] = None
            else:
                found.setdefault(long + odd, Sides(extra, lcm(step, fold) // fold))
        return list(found.items())

    def shorts(self, spacing: Spacing) -> Iterator[Short]:
        """Together they stand for just its boards."""
        axis = self.axis
        choices = [self._shortened(spacing, gap) for gap in range(len(spacing.gaps[axis]))]
        if prod(map(len, choices)) > _MOST_CASES:
            raise Unverified("the strip has too many short boards")
        for chosen in product(*choices):
            board, extra = spacing, dict[int, Sides]()
            for gap, (length, _) in enumerate(chosen):
                board = board.with_gap(axis, gap, Sides(length))
            length = board.size[axis]
            for gap, (_, copies) in enumerate(chosen):
                rows = board.rows_of(axis, gap)
                clear = max(rows.start, length - rows.stop) if self.fold == 2 else rows.start
                extra |= {clear + 1: copies} if copies else {}
            yield Short(length, tuple(board.holes), extra)

    def verdicts(self, spacing: Spacing) -> Iterator[tuple[int, bool]]:
        """For a board from each class that ends alike: its length, and whether it is solved."""
        for length, holes, extra in self.shorts(spacing):
            layers, carried = self.layers(length, holes), {self.reached[0]: length}
            for at, layer in enumerate(layers):
                before, carried = carried, {}
                for states, so_far in before.items():
                    copied = self._after_copies(layer, states, extra.get(at, Sides(0)))
                    for reached, copies in copied.items():
                        carried.setdefault(self.after(layer, reached), so_far + self.fold * copies)
                    if len(carried) > _MOST_CASES:
                        raise Unverified("the strip has too many sets of states")
            yield from ((at, layers[-1].every_flag in states) for states, at in carried.items())

    def is_solved(self, length: int, holes: tuple[Cell, ...] = ()) -> bool:
        return next(self.verdicts(Spacing.of(self.size_with(length), holes)))[1]


def rim_of(boards: Boards, spacing: Spacing, axis: int, depth: int) -> Spacing:
    """The rim and the rows into which its tiles reach, with those of the holes that stay put."""
    across, height, grid = 1 - axis, depth + boards.reach, boards.sample.grid
    has_edge = across >= 0 and across not in grid.glued and not grid.twisted
    require(has_edge, "a rim proves impossibility, and only beside an edge")
    gaps, kept, holes_below = spacing.gaps[across], [], 0
    for cell, hole in zip(spacing.order, spacing.holes, strict=True):
        is_below = hole[across] > depth
        holes_below += is_below
        if any(gap.step for gap in gaps[: cell[across]]):
            require(is_below, "a hole in the rim moves as the board grows")
        elif hole[across] <= height:
            kept.append(cell)
    # With a free cell below the rim, a line in it is required here only if it is on each board.
    cells_below = (spacing.size[across] - depth) * spacing.size[axis] * prod(spacing.size[2:])
    require(cells_below > holes_below, "the rim is as deep as the board")
    last = max((cell[across] for cell in kept), default=0)
    rows = (*gaps[:last], Sides(height - spacing.rows_of(across, last).start))
    return Spacing(tuple(kept), (*spacing.gaps[:across], rows, *spacing.gaps[across + 1 :]))


def kept_strip(
    strips: dict[Any, Strip], boards: Boards, size: Size, axis: int, depth: int
) -> Strip:
    """The one of this width, with all that has been worked out for it."""
    across = (*size[:axis], 0, *size[axis + 1 :])
    return strips.setdefault((*across, depth), Strip(boards, across, axis, depth))


def check(
    boards: Boards,
    family: Family | Spacing,
    solved: bool,
    certificate: Any,
    strips: dict[Any, Strip],
    most_states: int = MOST_STATES,
) -> None:
    spacing = boards.spacing(family)
    witness = () if spacing.order else ("start", "period", "states")
    keyed(certificate, ("kind", "along", *witness), ["depth"])
    require(certificate["along"] in AXES[: len(spacing.gaps)], "there is no such axis")
    axis = AXES.index(certificate["along"])
    if depth := whole(certificate.get("depth", 0), 0):
        require(not solved, "a rim proves impossibility, and only beside an edge")
        spacing = rim_of(boards, spacing, axis, depth)
    across = [Sides(0) if other == axis else sides for other, sides in enumerate(spacing.sides)]
    require(not any(sides.step for sides in across), "a strip has only one free side")
    size = tuple(sides.first for sides in across)
    strip = kept_strip(strips, boards, size, axis, depth)
    strip.watch = allowing(most_states)
    if witness:
        start, period = (whole(certificate[key], 1, _MOST_LAYERS) for key in ("start", "period"))
        states = frozenset(map(whole, listed(certificate["states"])))
        recur = strip.states(start) == states == strip.states(start + period)
        require(recur, "these are not the states that recur")
    for length, is_solved in strip.verdicts(spacing):
        failure = f"the strip of length {length} has {'no' if solved else 'a'} solution"
        require(is_solved == solved, failure)
