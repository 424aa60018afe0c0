"""A tiling that grows: a table of labels, in which some bands of rows or columns may be repeated.

A label names a form and one of its cells, and lays that form with that cell here. Labels count
through the cells of all the forms in order, and -1 lays nothing. A tile may be named many times.
*Member k* has each band of an axis k times. Member 0 has none, and member 1 is the table itself.

Unroll a member over the plane. Whether a tile lies on the board, whether a cell is covered once,
and whether four tiles meet at a point, each depend only on the labels, edges and seams in a window
of W rows and columns, where W is twice the reach and one or two more. A line is crossed if it is
crossed in some window along it. So a member is a solution if a smaller one is, and has the same
windows along matching lines.

A band of width p, taken k times, is a stretch with period p. Once kp >= W - 1 + p, a further copy
makes no new window and loses none: a window inside the stretch can slide back by p, and one that
sticks out of it leaves a whole period unseen. Across a twist, a window also sees the mirror image
of its rows, so read each row together with that image. These pairs have period p where a stretch
faces a stretch: one band faces itself, and two face each other. They do so along all but `skew`
rows, which is how far the bands are off centre. So kp >= W - 1 + p + skew is enough, and the
members up to that k are checked here as ordinary solutions.

A table may have `holes`, which a window shows as it shows labels. Then each gap (see `spacing`)
has bands of its own, and its own k. Where no line must be crossed and nothing is twisted, any
members will do that have all the windows between them.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..arrays import divided_up
from ..errors import CheckFailed, Unverified, require
from ..problem import Problem
from ..saved import Ints, keyed, listed, table_of, whole
from ..schema import conform
from ..solution import check as check_solution
from ..tiles import Tiles
from .boards import Boards
from .sizes import Family, Sides
from .spacing import Spacing

_MOST_CELLS = 50_000_000  # in all the members that are checked


class Bands(NamedTuple):
    """In one gap of a table, with this `side`: no band, one or two, all of one width."""

    side: int
    starts: list[int]  # from 0
    width: int
    shift: int = 0  # for a gap: how many more rows lie before it than after

    @property
    def sides(self) -> Sides:
        """Of the members, from member 0."""
        step = self.width * len(self.starts)
        return Sides(self.side - step, step)

    def slabs(self, times: int) -> Ints:
        """The table's rows in the order in which a member has them."""
        parts, done = [], 0
        for start in self.starts:
            parts += [np.arange(done, start), np.tile(np.arange(self.width) + start, times)]
            done = start + self.width
        return np.concatenate([*parts, np.arange(done, self.side)])

    def to_check(self, wanted: Sides, window: int, mirrored: bool) -> range:
        """The members that vouch for all those with these sides."""
        require(self.sides.includes(wanted), "the tiling does not grow to all these sizes")
        if not self.starts:
            return range(1)
        before, after = self.starts[0], self.side - self.starts[-1] - self.width
        skew = abs(self.shift + before - after) * mirrored
        enough = divided_up(window - 1 + skew, self.width) + 1
        first = min((wanted.first - self.sides.first) // self.sides.step, enough)
        return range(first, (enough if wanted.step else first) + 1)


def read_bands(saved: Any, side: int) -> Bands:
    """Each band is saved as its first and last row, counted from 1."""
    ends = [whole(end, 1, side) for band in listed(saved) for end in listed(band)]
    require(set(map(len, saved)) <= {2} and len(saved) <= 2, "an axis has at most two bands")
    widths = {last - first + 1 for first, last in saved}
    in_order = ends == sorted(ends) and (len(saved) < 2 or ends[1] < ends[2])
    require(in_order and len(widths) <= 1, "the bands overlap, or differ in width")
    return Bands(side, [first - 1 for first, _ in saved], max(widths, default=0))


def tiles_named(problem: Problem, labels: Ints) -> Tiles:
    """Each tile once. Tiles are the same if they have the same cells and links."""
    grid = problem.grid
    forms = np.array([index for index, form in enumerate(grid.forms) for _ in form])
    places = np.array([cell for form in grid.forms for cell in form])
    require(((labels >= -1) & (labels < len(forms))).all(), "a label names no piece")
    named = labels[labels >= 0]
    corners = np.argwhere(labels >= 0) + grid.margin - places[named]
    far = corners + grid.far_corner[forms[named]]
    require((corners >= 0).all() and (far < grid.unrolled).all(), "a tile is not on the board")
    tiles = Tiles(grid, forms[named], corners @ grid.strides)
    identities = np.hstack([np.sort(tiles.cells), np.sort(tiles.links)])
    once = {identity.tobytes(): index for index, identity in enumerate(identities)}
    return tiles[np.array(list(once.values()), np.intp)]


class Table:
    """A certificate. `bands` has those of each gap of each axis."""

    def __init__(self, certificate: dict[str, Any], axes: int) -> None:
        keyed(certificate, ("kind", "labels", "bands"), ["holes"])
        conform(certificate["labels"], list[list[int | list[int]]], "labels")
        self.labels = table_of(certificate["labels"], axes)
        require(len(listed(certificate["bands"])) == axes, "each axis needs its list of bands")
        conform(certificate["bands"], list[list[list[int]]], "bands")
        self.is_hole = np.zeros(self.labels.shape, bool)
        for cell in listed(certificate.get("holes", [])):
            require(len(listed(cell)) == axes, "a hole is no cell")
            sides = zip(cell, self.labels.shape, strict=True)
            self.is_hole[tuple(whole(at, 1, side) - 1 for at, side in sides)] = True
        self.board = Spacing.of(self.labels.shape, (np.argwhere(self.is_hole) + 1).tolist())
        self.bands = [list(self._bands(*each)) for each in enumerate(certificate["bands"])]

    def _bands(self, axis: int, saved: list[list[int]]) -> Iterator[Bands]:
        taken = 0
        for gap in range(len(self.board.gaps[axis])):
            rows = self.board.rows_of(axis, gap)
            own = [[end - rows.start for end in band] for band in saved if band[:1] <= [rows.stop]]
            shift = rows.start - (self.labels.shape[axis] - rows.stop)
            yield read_bands(own[taken:], len(rows))._replace(shift=shift)
            taken = len(own)
        require(taken == len(saved), "a band is off the table")

    @property
    def spacing(self) -> Spacing:
        """Of all its members."""
        return self.board._replace(gaps=tuple(tuple(b.sides for b in at) for at in self.bands))

    def slabs(self, axis: int, times: tuple[int, ...]) -> Ints:
        """The rows of a member, given how often it has the bands of each gap."""
        parts = []
        for gap, (bands, k) in enumerate(zip(self.bands[axis], times, strict=True)):
            rows = self.board.rows_of(axis, gap)
            parts += [rows.start + bands.slabs(k), np.array([rows.stop])]
        return np.concatenate(parts[:-1])

    def member(self, boards: Boards, slabs: tuple[Ints, ...]) -> tuple[Problem, Ints]:
        labels, is_hole = (table[np.ix_(*slabs)] for table in (self.labels, self.is_hole))
        return boards.problem(labels.shape, (np.argwhere(is_hole) + 1).tolist()), labels


def window_of(boards: Boards) -> int:
    """Its side, W."""
    return 2 * boards.reach + 1 + ("tatami" in boards.spec)


def _windows(slabs: Ints, window: int, glued: bool) -> set[tuple[int, ...]]:
    """A row is written as twice its number, plus 1 after an edge or a seam. -1 is off the board."""
    rows = [2 * slab + (at == 0) for at, slab in enumerate(slabs.tolist())]
    beyond = [-1] * (window - 1)
    unrolled = (rows * window)[: len(rows) + window - 1] if glued else beyond + rows + beyond
    return {tuple(unrolled[at : at + window]) for at in range(len(unrolled) - window + 1)}


def _with_all_windows(members: list[Ints], window: int, glued: bool) -> Iterator[Ints]:
    unseen = [_windows(slabs, window, glued) for slabs in members]
    while any(unseen):
        best = max(range(len(members)), key=lambda at: len(unseen[at]))
        yield members[best]
        unseen = [windows - unseen[best] for windows in unseen]


def _members(boards: Boards, table: Table, axis: int, wanted: Family) -> list[Ints]:
    """The rows of those that vouch for all with these gaps."""
    grid, window = boards.sample.grid, window_of(boards)
    mirrored, gaps = grid.is_mirrored(axis), list(zip(table.bands[axis], wanted, strict=True))
    banded = sum(bool(bands.starts) for bands, _ in gaps)
    require(banded <= 1 or not mirrored, "across a twist, only one gap may have bands")
    times = [bands.to_check(lengths, window, mirrored) for bands, lengths in gaps]
    if prod(map(len, times)) * table.labels.shape[axis] > _MOST_CELLS // window**2:
        raise Unverified("the tiling is too large to check")
    members = [table.slabs(axis, each) for each in product(*times)]
    require(all(map(len, members)), "a member has no cells")
    if grid.twisted or boards.spec.get("fault_free"):
        return members
    return list(_with_all_windows(members, window, axis in grid.glued))


def check(boards: Boards, spacing: Spacing, certificate: dict[str, Any]) -> None:
    table = Table(certificate, len(spacing.gaps))
    require(table.board.order == spacing.order, "the tiling has other holes")
    slabs = [_members(boards, table, *each) for each in enumerate(spacing.gaps)]
    if prod(sum(map(len, members)) for members in slabs) > _MOST_CELLS:
        raise Unverified("the tiling is too large to check")
    for chosen in product(*slabs):
        problem, labels = table.member(boards, chosen)
        try:
            check_solution(problem, tiles_named(problem, labels), None)
        except CheckFailed as failure:
            raise CheckFailed(f"at size {problem.spec['shape']}, {failure}") from None
