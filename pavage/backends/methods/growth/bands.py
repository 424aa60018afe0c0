"""Tilings with bands that can be repeated, found by a SAT solver.

If the tiles across one grid line are those across the line p rows on, moved up by p, then the rows
between the two can be left out or repeated, and the tiles still fit. For `tatami`, the whole rows
before the two lines must be alike. Every line must be crossed outside the bands that it runs
through.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from math import gcd, lcm, prod
from operator import add
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Answer, Problem, Run
from pavage.backends.methods.growth.labels import labels_of, labels_shown, reaching_on
from pavage.backends.solvers.pysat import PySat
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.spacing import Spacing
from pavage.models.rows import entries_of, ranks_of, rows_of_entries, rows_of_table
from pavage.spec import Spec
from pavage.spec.shapes import Size, write_size

# The keys under which a solution stays one as it grows, given any number of each piece.
FEATURES = frozenset({"box", "topology", "pieces", "fault_free", "tatami"})

_LONGEST_STEP = 24  # unless a piece's area is greater; bands wider than this are hard to find
_SLICE = 5_000  # conflicts between looks at the clock
_SECONDS_PER_CELL, _SECONDS_PER_CONFLICT = 3e-6, 3e-5  # of each placement; what a trial is charged
_WORK = "the search for a tiling that grows"

Bands = tuple[range, ...]  # on one axis: none, one, or two of one width


class Growth(NamedTuple):
    """A table of labels, with the bands of each axis in it once.

    `steps`, `smallest` and `at` repeat all the bands of an axis together. Those that have a hole
    between them may also be repeated apart, as the kernel's `Table` does.
    """

    labels: Ints
    bands: tuple[Bands, ...]
    holes: tuple[Size, ...] = ()  # of the table, counted from 1

    @property
    def steps(self) -> Size:
        return tuple(sum(map(len, bands)) for bands in self.bands)

    @property
    def smallest(self) -> Size:
        """The size without the bands."""
        return tuple(side - step for side, step in zip(self.labels.shape, self.steps, strict=True))

    def at(self, size: Size) -> Ints:
        """The labels of the member with this size."""
        labels = self.labels
        for axis, (bands, step) in enumerate(zip(self.bands, self.steps, strict=True)):
            slabs = np.arange(labels.shape[axis])
            for band in reversed(bands):
                repeated = np.tile(slabs[band], (size[axis] - self.smallest[axis]) // step)
                slabs = np.concatenate([slabs[: band.start], repeated, slabs[band.stop :]])
            labels = labels.take(slabs, axis)
        return labels

    def certificate(self) -> dict[str, Any]:
        bands = [[[band.start + 1, band.stop] for band in bands] for bands in self.bands]
        holes = {"holes": list(map(list, self.holes))} if self.holes else {}
        return {"kind": "growth", "labels": self.labels.tolist(), "bands": bands, **holes}

    @staticmethod
    def from_certificate(saved: dict[str, Any]) -> Growth:
        bands = (tuple(range(first - 1, last) for first, last in ends) for ends in saved["bands"])
        holes = tuple(map(tuple, saved.get("holes", ())))
        return Growth(np.array(saved["labels"]), tuple(bands), holes)

    @staticmethod
    def fixed(labels: Ints, holes: Iterable[Size] = ()) -> Growth:
        """A tiling of one size."""
        return Growth(labels, ((),) * labels.ndim, tuple(holes))


def at_size(spec: Spec, size: Size, holes: Iterable[Size] = ()) -> Spec:
    """The rules that grow, on another board. Any other key is refused, or bars nothing."""
    rules = {key: spec[key] for key in spec if key in FEATURES}
    return Spec(rules, shape=write_size(size), holes=list(map(list, holes)) or None)


def may_adjoin(spec: Spec) -> bool:
    """Whether no rule minds that two tilings lie side by side."""
    return spec.features <= {"box", "pieces", "holes"}


def has_sums(spec: Spec) -> bool:
    """Whether two solutions side by side are a solution."""
    return may_adjoin(spec) and "holes" not in spec.features


def framed(core: Growth, before: Size, after: Size, rectangle: Callable[[Size], Any]) -> Growth:
    """A tiling of one board, with bands of these widths outside it, made of whole rectangles."""
    size = core.labels.shape

    def with_bands(block: Size, is_core: bool) -> Any:
        if (axis := len(block)) == len(size):
            return core.labels if is_core else rectangle(block)
        sides = ((before[axis], False), (size[axis], is_core), (after[axis], False))
        parts = [with_bands((*block, side), inner) for side, inner in sides if side]
        return np.concatenate(parts, axis)

    bands = tuple(
        tuple(filter(None, (range(first), range(first + side, first + side + last))))
        for first, side, last in zip(before, size, after, strict=True)
    )
    holes = tuple(tuple(map(add, hole, before)) for hole in core.holes)
    return Growth(with_bands((), True), bands, holes)


def side_by_side(size: Size, steps: Size, rectangle: Callable[[Size], Any]) -> Growth:
    """A rectangle with a band after it on each axis that has a step, from the labels of each."""
    return framed(Growth.fixed(rectangle(size)), (0,) * len(size), steps, rectangle)


def area_unit(spec: Spec) -> int:
    """What divides the area of every board that can be covered."""
    return gcd(*(piece.area for piece in spec.pieces))


def natural_period(spec: Spec) -> int:
    """A length that the pieces' repeating patterns and colourings mostly divide."""
    extents = (max(axis) + 1 for piece in spec.pieces for axis in zip(*piece.outline, strict=True))
    return lcm(2 * area_unit(spec), *extents)


def likely_steps(spec: Spec) -> list[int]:
    """The steps worth trying, in order."""
    period, longest = 2 * natural_period(spec), max(_LONGEST_STEP, 2 * area_unit(spec))
    return [step for step in range(1 + bool(spec.fault_free), longest + 1) if period % step == 0]


def keeps_area(spec: Spec, size: Size, steps: Size, holes: int = 0) -> bool:
    """Whether the area of every member, less so many holes, can be made of pieces."""
    ends = ((side, side + step) for side, step in zip(size, steps, strict=True))
    return all((prod(corner) - holes) % area_unit(spec) == 0 for corner in product(*ends))


class _Banding(NamedTuple):
    """For one gap: where the bands lie, and the rows that recur a band's width later."""

    axis: int
    bands: Bands
    whole_rows: Sequence[int] = ()  # besides the tiles that reach into each band


def _twisted_bandings(axis: int, side: int, step: int) -> Iterator[_Banding]:
    """Ways to add `step` rows to `side`, with bands that are each other's mirror image."""
    if start := side // 2:
        # The middle row of an odd side comes after the band, so its image is the band's first.
        yield _Banding(axis, (range(start, start + step),), [start] * (side % 2))
        if step % 2 == 0:
            start, width = (side + 2) // 4, step // 2
            far = side + width - start
            yield _Banding(axis, (range(start, start + width), range(far, far + width)))


def _bandings(spec: Spec, table: Spacing, axis: int, gap: int, step: int) -> list[_Banding]:
    """Ways for a gap of the table to lose `step` rows."""
    rows = table.rows_of(axis, gap)
    if spec.surface.mirrors(axis):
        ways = _twisted_bandings(axis, table.size[axis] - step, step)
        return [way for way in ways if way.bands[0][0] in rows and way.bands[-1][-1] in rows]
    start = rows.start + (len(rows) - step + 1) // 2
    return [_Banding(axis, (range(start, start + step),))]


def _demand_repeats(problem: Problem, bandings: Sequence[_Banding]) -> None:
    board, model = problem.board, problem.model
    tile, cell, label = labels_shown(model.placements)
    reaches_on = reaching_on(board.forms)
    showing = np.full((board.cells, len(reaches_on)), -1)
    showing[cell, label] = tile
    showing = showing.reshape(*board.size, -1)
    for axis, bands, whole_rows in bandings:
        crossing = reaches_on[:, axis] | problem.spec.tatami
        repeats = [(band.start - 1, showing[..., crossing]) for band in bands]
        for row, tiles in repeats + [(row, showing) for row in whole_rows]:
            both_rows = tiles.take([row, row + len(bands[0])], axis)
            pairs = np.moveaxis(both_rows, axis, -1).reshape(-1, 2)
            model.add(rows_of_table("repeats", pairs[pairs[:, 0] != pairs[:, 1]], [1, -1], 0, 0))


def _demand_crossings_outside(problem: Problem, bandings: Sequence[_Banding]) -> None:
    board, required = problem.board, problem.board.lines.required
    axes = len(board.size)
    lasting = np.ones((axes, *board.size), bool)  # the links that every member has
    for axis, bands, _ in bandings:
        for other, band in product(set(range(axes)) - {axis}, bands):
            lasting[other].swapaxes(0, axis)[band] = False
    links = problem.model.placements.links
    lines = board.lines.of_link[np.where(lasting.ravel()[links], links, -1)]
    entries = entries_of(ranks_of(required)[lines], distinct=True)
    problem.model.add(rows_of_entries("lasting", int(required.sum()), *entries, low=1))


class Outcome(NamedTuple):
    growth: Growth | None
    refuted: bool = False  # whether the solver showed that there is none with these bands

    @property
    def is_decided(self) -> bool:
        return bool(self.growth or self.refuted)


def _solved(problem: Problem, conflicts: int, run: Run) -> Answer:
    """In slices, since nothing else would stop the solver at a limit."""
    run.spend(_SECONDS_PER_CELL * problem.board.placements.cells.size, _WORK)
    answer, charged = Answer("unknown"), 0
    while answer.status == "unknown" and charged < conflicts and run.seconds_left():
        answer = PySat(conflicts=min(conflicts, _SLICE)).solve(problem, Run(seed=run.seed))
        so_far = int(answer.counters.get("conflicts", 0))
        if answer.status != "solved":
            run.spend(_SECONDS_PER_CONFLICT * (so_far - charged), _WORK)
        charged = so_far
    return answer


def find_spaced_growth(spec: Spec, spacing: Spacing, conflicts: int, run: Run) -> Outcome:
    """A tiling, under the spec's rules, that grows to all these boards.

    Where a twist meets a piece that may not be reflected, it may fail to: the kernel has the last
    word. With steps of 0 this is any tiling of the board.
    """
    lengths = (tuple(Sides(first + step) for first, step in gaps) for gaps in spacing.gaps)
    table = spacing._replace(gaps=tuple(lengths))
    base = at_size(spec, table.size, table.holes)
    choices = [
        _bandings(spec, table, axis, gap, step)
        for axis, gaps in enumerate(spacing.gaps)
        for gap, (_, step) in enumerate(gaps)
        if step
    ]
    refuted = True
    for bandings in product(*choices):
        problem = Problem(base)
        if bandings:
            _demand_repeats(problem, bandings)
            if spec.fault_free:
                _demand_crossings_outside(problem, bandings)
        answer = _solved(problem, conflicts, run)
        if solution := problem.solution_of(answer):
            bands = tuple(
                tuple(band for way in bandings if way.axis == axis for band in way.bands)
                for axis in range(len(table.size))
            )
            return Outcome(Growth(labels_of(solution.tiles), bands, tuple(table.holes)))
        refuted &= answer.status == "impossible"
    return Outcome(None, refuted)


def find_growth(spec: Spec, size: Size, steps: Size, conflicts: int, run: Run) -> Outcome:
    """A tiling of this size, with no holes, that can grow by these steps."""
    gaps = tuple((Sides(side, step),) for side, step in zip(size, steps, strict=True))
    return find_spaced_growth(spec, Spacing((), gaps), conflicts, run)
