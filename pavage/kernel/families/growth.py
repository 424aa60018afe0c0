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
"""

from __future__ import annotations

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
from .sizes import Boards, Family, Sides

_MOST_CELLS = 50_000_000  # in all the members that are checked


class Bands(NamedTuple):
    """On one axis of a table with this `side`: no band, one or two, all of one width."""

    side: int
    starts: list[int]  # from 0
    width: int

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
        skew = abs(self.side - self.starts[-1] - self.width - self.starts[0]) * mirrored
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


def check(boards: Boards, family: Family, certificate: dict[str, Any]) -> None:
    keyed(certificate, ("kind", "labels", "bands"))
    conform(certificate["labels"], list[list[int | list[int]]], "labels")
    table = table_of(certificate["labels"], len(family))
    require(len(listed(certificate["bands"])) == len(family), "each axis needs its list of bands")
    bands = list(map(read_bands, certificate["bands"], table.shape))
    window = 2 * boards.reach + 1 + ("tatami" in boards.spec)
    members = [
        bands[axis].to_check(sides, window, boards.sample.grid.is_mirrored(axis))
        for axis, sides in enumerate(family)
    ]
    axes = list(zip(bands, members, strict=True))
    lengths = (sum(band.sides.first + k * band.sides.step for k in times) for band, times in axes)
    if prod(lengths) > _MOST_CELLS:
        raise Unverified("the tiling is too large to check")
    slabs = [list(map(band.slabs, times)) for band, times in axes]
    for chosen in product(*slabs):
        labels = table[np.ix_(*chosen)]
        problem = boards.problem(labels.shape)
        try:
            check_solution(problem, tiles_named(problem, labels), None)
        except CheckFailed as failure:
            raise CheckFailed(f"at size {problem.spec['shape']}, {failure}") from None
