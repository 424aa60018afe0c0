"""A scan of a strip whose states a reader can see, and redo one column at a time.

The kernel's scan is made for speed, and for every surface. This one never folds the strip, and
keeps only the rules that it is told to. A state is what the tiles that start in the columns so far
mean for the rest, as a set of marks. A mark's cell counts its columns from the next one to be
filled, which is 1. If the ends are glued, the strip is a *ring*, and a tiling must bring back the
state that it has at the seam.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, islice
from typing import Literal, NamedTuple

import numpy as np

from pavage.kernel.families.boards import Boards
from pavage.kernel.families.spacing import Cell, Motion, Spacing
from pavage.kernel.problem import Problem
from pavage.questions.classify.facts import Sides, with_axis
from pavage.render.theorem.tree_search import Demand, demands_of
from pavage.spec.shapes import Size

_WORK_PER_STATE = 150  # tiles that are tried, for each state that a scan may have
_MOST_SETS = 200  # of states, before one must recur
_MOST_CHOICES = 16  # of some of the lines along a strip, that are tried before all of them


class Mark(NamedTuple):
    """A covered cell, a crossed line along the strip, a point that is safe, or the strip's start.

    A point goes by the cell above it and to its left, and a line by its number in the kernel.
    """

    kind: Literal["cell", "line", "point", "start"]
    at: Cell = ()


State = frozenset[Mark]
States = frozenset[State]


class TooMany(Exception):
    pass


class Strip(NamedTuple):
    """With a `depth`, only so many rows must be covered, and `size` has room for tiles below."""

    size: Size  # its length plays no part
    axis: int
    depth: int


class Rules(NamedTuple):
    lines: tuple[int, ...] = ()  # along the strip, that must be crossed
    across: bool = False  # whether those across it must be
    tatami: bool = False


class Stage(NamedTuple):
    """A column with `holes`, if there are any, and then any of these numbers of whole columns.

    Each board of a family has its states within one of the sets.
    """

    holes: Sequence[Cell]
    lengths: Sides
    before: list[States]  # once the holes are marked as covered
    after: list[States]


class Orbit(NamedTuple):
    """The sets of states after 0, 1, 2, ... columns. The next would be that at `start` again."""

    sets: list[States]
    start: int

    @property
    def period(self) -> int:
        return len(self.sets) - self.start

    def at(self, lengths: Sides) -> Iterator[States]:
        for length in lengths.examples(self.start, self.period):
            yield self.sets[min(length, self.start + (length - self.start) % self.period)]


def _sample(boards: Boards, strip: Strip) -> Problem:
    """A board that has room for each tile in its second column. Lines are numbered as on it."""
    return boards.problem(with_axis(strip.size, strip.axis, boards.reach + 3), ())


def every_rule(boards: Boards, strip: Strip) -> Rules:
    problem = _sample(boards, strip)
    grid, lines = problem.grid, np.flatnonzero(problem.required_lines).tolist()
    across = range(grid.first_line(strip.axis), grid.first_line(strip.axis + 1))
    along = [line for line in lines if line not in across]
    if strip.depth:
        along = [line for line in along if line - grid.first_line(1 - strip.axis) <= strip.depth]
    return Rules(tuple(along), across[1] in lines and not strip.depth, "tatami" in problem.spec)


def fewer_rules(rules: Rules) -> list[Rules]:
    """Those that might be enough to rule out a tiling, the fewest first."""
    lines = (some for n in range(len(rules.lines)) for some in combinations(rules.lines, n))
    some = [rules._replace(lines=each) for each in islice(lines, _MOST_CHOICES)]
    return list(dict.fromkeys([Rules(), *some, rules]))


def is_mirrored_alike(boards: Boards, strip: Strip) -> bool:
    """Whether the pieces stay the same when a flat strip's long edges are exchanged."""
    motion = Motion((0, 1), (strip.axis == 1, strip.axis == 0))
    return len(strip.size) == 2 and not strip.depth and boards.is_kept_by(motion)


class Scan:
    """`next` has each state that was reached, in order. With `mirror`, two images are one."""

    def __init__(
        self, boards: Boards, strip: Strip, rules: Rules, mirror: bool, most_states: int
    ) -> None:
        self.strip, self.rules, self.mirror, self.most_states = strip, rules, mirror, most_states
        self.problem = _sample(boards, strip)
        self.is_ring, self.reach = strip.axis in self.problem.grid.glued, boards.reach
        self.work_left = most_states * _WORK_PER_STATE
        self.next: dict[State, States] = {}
        self.column: list[Mark] = []  # its cells
        self.points: set[Mark] = set()  # between it and the last
        self.tiles: dict[Mark, list[tuple[State, State]]] = defaultdict(list)  # cells, and marks
        self._pass_once = cache(self._pass)
        self._read_tiles()
        self.start = frozenset(self.points | ({Mark("start")} if rules.across else set()))

    def _is_in_rim(self, cell: Cell) -> bool:
        return not self.strip.depth or cell[1 - self.strip.axis] <= self.strip.depth

    def _moved(self, cell: Cell, columns: int) -> Cell:
        return with_axis(cell, self.strip.axis, cell[self.strip.axis] + columns)

    def _mark(self, demand: Demand) -> Mark | None:
        """The second column of the sample board is the next one."""
        grid, (kind, number) = self.problem.grid, demand
        if kind == "line":
            return Mark(kind, (number,)) if number in self.rules.lines else None
        cells = [number] if kind == "cell" else grid.corners[0][number]
        places = [self._moved(tuple(grid.point(cell)), -1) for cell in cells]
        is_kept = kind == "cell" or (self.rules.tatami and all(map(self._is_in_rim, places)))
        return Mark(kind, places[0]) if is_kept else None

    def _read_tiles(self) -> None:
        axis, marks_of = self.strip.axis, defaultdict[int, set[Mark]](set)
        for demand, tiles in demands_of(self.problem).items():
            if mark := self._mark(demand):
                for tile in tiles:
                    marks_of[tile].add(mark)
                if mark.kind == "cell" and mark.at[axis] == 1:
                    self.column.append(mark)
                elif mark.kind == "point" and mark.at[axis] == 0:
                    self.points.add(mark)
        for marks in marks_of.values():
            cells = frozenset(mark for mark in marks if mark.kind == "cell")
            first = min(cells, key=lambda cell: (cell.at[axis], cell))
            if first.at[axis] == 1 and any(self._is_in_rim(cell.at) for cell in cells):
                self.tiles[first].append((cells, frozenset(marks)))
        for cell in self.column:
            if not self._is_in_rim(cell.at):  # so it may stay empty
                self.tiles[cell].append((frozenset({cell}), frozenset({cell})))

    def _mirrored(self, mark: Mark) -> Mark:
        across = 1 - self.strip.axis
        width = self.strip.size[across]
        if mark.kind == "line":
            return Mark("line", (2 * self.problem.grid.first_line(across) + width - mark.at[0],))
        end = width + (mark.kind == "cell")
        return mark._replace(at=with_axis(mark.at, across, end - mark.at[across] or width))

    def _pass(self, mark: Mark) -> tuple[Mark, Mark] | None:
        """As it is seen one column on, and that in the mirror; unless it is left behind."""
        if mark.kind != "line":
            if mark.kind == "start" or mark.at[self.strip.axis] < (2 if mark.kind == "cell" else 1):
                return None
            mark = mark._replace(at=self._moved(mark.at, -1))
        return mark, self._mirrored(mark) if self.mirror else mark

    def _passed(self, state: State) -> State:
        pairs = filter(None, map(self._pass_once, state))
        return frozenset(min(map(sorted, zip(*pairs, strict=True)), default=()))

    def is_at_fault(self, state: State) -> bool:
        return self.rules.across and not any(mark.kind in ("cell", "start") for mark in state)

    def is_end(self, state: State) -> bool:
        """Whether the strip is tiled by the rules, if it ends here."""
        kinds = [mark.kind for mark in state]
        return "cell" not in kinds and kinds.count("line") == len(self.rules.lines)

    def closes(self, seam: State, state: State) -> bool:
        """Whether a ring is tiled by the rules, if it starts with `seam` and ends here."""
        is_twisted = self.strip.axis in self.problem.grid.twisted
        lines = {Mark("line", (line,)) for line in self.rules.lines}
        return state == lines.union(map(self._mirrored, seam) if is_twisted else seam)

    def _ways(self, ways: set[State], may_stay_empty: bool) -> set[State]:
        """To fill the next column."""
        for cell in self.column:
            lacking = [way for way in ways if cell not in way]
            ways.difference_update(() if may_stay_empty else lacking)
            for cells, marks in self.tiles[cell]:
                ways.update(way | marks for way in lacking if way.isdisjoint(cells))
            self.work_left -= len(lacking) * len(self.tiles[cell])
            if self.work_left < 0:
                raise TooMany
        return ways

    def _fill(self, state: State) -> States:
        ways = set() if self.is_at_fault(state) else self._ways({state}, may_stay_empty=False)
        return frozenset(self._passed(way) for way in ways if self.points <= way)

    @cached_property
    def seam_states(self) -> list[State]:
        """All that any tiles before a ring's seam can leave, with no line counted as crossed."""
        states = {frozenset[Mark]()}
        for _ in range(self.reach):
            passed = map(self._passed, self._ways(states, may_stay_empty=True))
            states = {frozenset(mark for mark in each if mark.kind != "line") for each in passed}
        self.after(states)
        return [state for state in self.next if state in states]

    def after(self, states: Iterable[State]) -> States:
        """One column on."""
        for state in (states := sorted(states, key=lambda state: (len(state), sorted(state)))):
            if state not in self.next:
                self.next[state] = self._fill(state)
                if len(self.next) > self.most_states:
                    raise TooMany
        return frozenset[State]().union(*(self.next[state] for state in states))

    def orbit(self, states: States) -> Orbit:
        sets: list[States] = []
        while states not in sets:
            if len(sets) > _MOST_SETS:
                raise TooMany
            sets.append(states)
            states = self.after(states)
        return Orbit(sets, sets.index(states))

    def _with_holes(self, states: States, holes: Sequence[Cell]) -> States:
        """Holes count as covered, and the points round them as safe."""
        cells = {Mark("cell", hole) for hole in holes}
        grid, marks = self.problem.grid, set(cells)
        for point, round_it in enumerate(grid.corners[0] if self.rules.tatami else ()):
            if any(self._mark(Demand("cell", cell)) in cells for cell in round_it):
                marks.update(filter(None, [self._mark(Demand("point", point))]))
        fitting = (state for state in states if state.isdisjoint(cells))
        return frozenset(state | marks for state in fitting if not self.is_at_fault(state))

    def stages(self, spacing: Spacing, is_exact: bool) -> list[Stage]:
        """For each gap along the strip. Unless it `is_exact`, all the boards share one set."""
        axis, sets, stages = self.strip.axis, [frozenset({self.start})], []
        for gap, lengths in enumerate(spacing.gaps[axis]):
            holes = [hole for hole in holes_before(spacing, axis, gap) if self._is_in_rim(hole)]
            before = [self._with_holes(states, holes) for states in sets] if gap else sets
            orbits = (self.orbit(self.after(states) if gap else states) for states in before)
            sets = list(dict.fromkeys(states for orbit in orbits for states in orbit.at(lengths)))
            sets = sets if is_exact else [frozenset[State]().union(*sets)]
            stages.append(Stage(holes, lengths, before, sets))
        return stages

    def proves(self, spacing: Spacing, is_solved: bool) -> bool:
        """A ring is only ever proved impossible, since on a short one a tile may meet itself."""
        if not self.is_ring:
            sets = self.stages(spacing, is_solved)[-1].after
            return all(any(map(self.is_end, states)) == is_solved for states in sets)
        lengths = spacing.sides[self.strip.axis]
        return not (is_solved or spacing.order) and not any(
            self.closes(seam, state)
            for seam in self.seam_states
            for states in self.orbit(frozenset({seam})).at(lengths)
            for state in states
        )


def holes_before(spacing: Spacing, axis: int, gap: int) -> list[Cell]:
    """Those of the column before a gap, as if it were the first."""
    pairs = zip(spacing.holes, spacing.order, strict=True)
    return [with_axis(hole, axis, 1) for hole, place in pairs if place[axis] == gap]
