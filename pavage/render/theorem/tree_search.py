"""Finding a small tree of cases which shows that one board has no tiling.

A *demand* is something that a tile must do: cover a cell, cross a line, or join two of the four
cells round a point. A node of the tree takes a demand that is not yet met, and has a case for each
tile that could still meet it. Tiles are numbered as the kernel's placements are, and a set of tiles
is the bits of an integer.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import numpy as np

from pavage.kernel.families.spacing import Motion
from pavage.kernel.problem import Problem
from pavage.questions.classify.motions import every_motion

_MOST_CELLS, _MOST_TILES = 400, 5_000  # of a board that is searched
_WIDTHS = (1, 2, 4, 8)  # how many demands are tried at each node, in one search after another


class Demand(NamedTuple):
    kind: Literal["cell", "line", "point"]
    number: int  # a point's is its place in `grid.corners`


class Image(NamedTuple):
    """A case that a symmetry of the board takes to an earlier one of the same node."""

    of: int  # its place among them, from 0
    motion: Motion


class Node(NamedTuple):
    demand: Demand
    cases: Sequence[tuple[int, Node | Image]]  # each with the tile that it lays

    @property
    def ends(self) -> int:
        """How many of its branches end at a demand that no tile can meet."""
        return sum(case.ends for _, case in self.cases if isinstance(case, Node)) or 1

    def nodes(self) -> Iterator[Node]:
        yield self
        for _, case in self.cases:
            yield from case.nodes() if isinstance(case, Node) else ()


class _Found(NamedTuple):
    node: Node
    ends: int
    relies_on: frozenset[int]  # tiles that were laid before


class _Stop(Exception):
    """The work has run out, or there is a tiling."""


def _bits(tiles: int) -> Iterator[int]:
    while tiles:
        yield (tiles & -tiles).bit_length() - 1
        tiles &= tiles - 1


def demands_of(problem: Problem) -> dict[Demand, list[int]]:
    """Each with the tiles that meet it."""
    grid, tiles = problem.grid, problem.every_placement
    meeting = {
        Demand("cell", cell): tiles.cells == cell for cell in np.flatnonzero(problem.free).tolist()
    }
    for line in np.flatnonzero(problem.required_lines).tolist():
        meeting[Demand("line", line)] = grid.line_of[tiles.links] == line
    if "tatami" in problem.spec:
        for point, (cells, links) in enumerate(zip(*grid.corners, strict=True)):
            if problem.free[cells].all():
                meeting[Demand("point", point)] = np.isin(tiles.links, links)
    return {demand: np.flatnonzero(met.any(axis=1)).tolist() for demand, met in meeting.items()}


class Search:
    """It looks at `work` demands, at most. `tiling` has the tiles of one that it came across."""

    def __init__(self, problem: Problem, work: int) -> None:
        self.problem, self.work_left, self.width = problem, work, 1
        self.tiling: list[int] | None = None
        self.meeting = demands_of(problem)
        self.demands = [(sum(1 << at for at in tiles), d) for d, tiles in self.meeting.items()]
        self.overlapping = [0] * len(problem.every_placement)
        for bits, demand in self.demands:
            for tile in self.meeting[demand] if demand.kind == "cell" else ():
                self.overlapping[tile] |= bits
        self.symmetries = list(self._symmetries())

    def _symmetries(self) -> Iterator[tuple[Motion, list[int]]]:
        """The motions that keep the tiles and the demands, each with the image of every tile."""
        size, grid, placements = self.problem.size, self.problem.grid, self.problem.every_placement
        cells = (frozenset(cells) - {-1} for cells in placements.cells.tolist())
        tiles = list(zip(cells, map(tuple, placements.wraps.tolist()), strict=True))
        number = {tile: at for at, tile in enumerate(tiles)}
        if len(number) < len(tiles):  # two tiles differ only in where they cross a seam
            return
        demands = set(map(frozenset, self.meeting.values()))
        for axes, flips in every_motion(len(size)):
            if tuple(size[axis] for axis in axes) != size:
                continue
            moved = np.arange(grid.cells).reshape(size).transpose(axes)
            image_of = np.argsort(np.flip(moved, tuple(np.flatnonzero(flips))), None).tolist()
            moved_tiles = (
                (frozenset(image_of[cell] for cell in own), tuple(wraps[axis] for axis in axes))
                for own, wraps in tiles
            )
            images = [number.get(tile, -1) for tile in moved_tiles]
            if -1 not in images and all(
                frozenset(images[tile] for tile in meeting) in demands for meeting in demands
            ):
                yield Motion(axes, flips), images

    def _blockers(self, blocked: int, laid: list[int], used: set[int]) -> set[int]:
        """Laid tiles that overlap all the blocked ones. Those in use are taken first."""
        blockers = set()
        for tile in sorted(laid, key=lambda tile: tile not in used):
            if blocked & self.overlapping[tile]:
                blocked &= ~self.overlapping[tile]
                blockers.add(tile)
        return blockers

    def _image(self, tile: int, earlier: list[int], laid: list[int]) -> Image | None:
        for motion, images in self.symmetries:
            if images[tile] in earlier and all(images[other] in laid for other in laid):
                return Image(earlier.index(images[tile]), motion)
        return None

    def _divide(
        self, choice: tuple[int, Demand], laid: list[int], fitting: int, most_ends: int
    ) -> _Found | None:
        """A case whose own tree has no use for its tile stands for the whole node."""
        (meeting, demand), ends, used = choice, 0, set[int]()
        cases: list[tuple[int, Node | Image]] = []
        for tile in _bits(meeting & fitting):
            if image := self._image(tile, [earlier for earlier, _ in cases], laid):
                cases.append((tile, image))
                used.update(laid)
                continue
            found = self._refute([*laid, tile], fitting & ~self.overlapping[tile], most_ends - ends)
            if not found or tile not in found.relies_on:
                return found
            cases.append((tile, found.node))
            ends += found.ends
            used |= found.relies_on - {tile}
        used |= self._blockers(meeting & ~fitting, laid, used)
        return _Found(Node(demand, cases), ends or 1, frozenset(used))

    def _refute(self, laid: list[int], fitting: int, most_ends: int) -> _Found | None:
        if most_ends < 1:
            return None
        self.work_left -= len(self.demands)
        on_board = sum(1 << tile for tile in laid)
        unmet = [choice for choice in self.demands if not choice[0] & on_board]
        if not unmet:
            self.tiling = laid
        if not unmet or self.work_left < 0:
            raise _Stop
        unmet.sort(key=lambda choice: (choice[0] & fitting).bit_count())
        is_forced, best = (unmet[0][0] & fitting).bit_count() < 2, None
        for choice in unmet[: 1 if is_forced else self.width]:
            best = self._divide(choice, laid, fitting, best.ends - 1 if best else most_ends) or best
        return best

    def refutation(self, most_ends: int) -> Node | None:
        """The least tree that is found."""
        best, every_tile = None, (1 << len(self.overlapping)) - 1
        for self.width in _WIDTHS:
            try:
                best = self._refute([], every_tile, best.ends - 1 if best else most_ends) or best
            except _Stop:
                break
        return best.node if best else None


def cells_apart(problem: Problem) -> list[int]:
    """Many cells, of which no tile covers two. They are taken greedily, in reading order."""
    tiles, open_cells, taken = problem.every_placement.cells, np.append(problem.free, False), []
    for cell in range(problem.grid.cells):
        if open_cells[cell]:
            taken.append(cell)
            open_cells[tiles[(tiles == cell).any(axis=1)]] = False
    return taken


def search_of(problem: Problem, work: int) -> Search | None:
    """None if the board is too large."""
    is_small = problem.grid.cells <= _MOST_CELLS and len(problem.every_placement) <= _MOST_TILES
    return Search(problem, work) if is_small else None
