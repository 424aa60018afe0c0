"""Cubes in three dimensions: just the parts of their faces and edges that can be seen.

Layer 1 is at the bottom and row 1 at the back, so a layer's own picture is its view from above.
The eye is far away, in the direction `TO_THE_EYE`. Each cube is cut into small blocks whose
diagonals point that way. Every block then shows as the same hexagon of six triangles, all on one
lattice, and one face is foremost over the whole of a triangle. So hidden faces are left out
exactly. Painting the pieces from back to front would fail, since two may each hide the other.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.render.palette import INK, PAPER, blend
from pavage.render.scene import Corner, Scene

# In rows, columns and layers. Along a cube's own diagonal, near corners would cover far ones.
TO_THE_EYE = np.array([3, 2, 2])
NOTHING = -1

_CUTS = np.lcm.reduce(TO_THE_EYE) // TO_THE_EYE  # blocks along each side of a cube
_RIGHT = np.cross(TO_THE_EYE, (0, 0, -1))
_DOWN = np.cross(_RIGHT, TO_THE_EYE)
ON_PAPER = np.column_stack([way / np.linalg.norm(way) for way in (_RIGHT, _DOWN)])  # x, y by axis

# A block at (r, c, l) shows round the lattice point (r - l, c - l). A triangle is the corner of a
# lattice square, and its half: 0 is on the side of the first axis. These are a block's, by face.
_TRIANGLES = np.array(
    [[(0, 0, 0), (0, -1, 1)], [(0, 0, 1), (-1, 0, 0)], [(-1, -1, 0), (-1, -1, 1)]]
)
_BLOCKS = np.argwhere(np.ones(_CUTS))
_BLOCKS_OF_FACE = [_BLOCKS[_BLOCKS[:, axis] == _CUTS[axis] - 1] for axis in range(3)]
_LIGHT = ((PAPER, 0.0), (INK, 0.17), (PAPER, 0.45))  # blended into the front, the right and the top

_LEAST_RULED_WALLS = 4  # the side of a cube that shows its own edges, in widths of a wall

Point = tuple[int, int]


def shade(colour: str, axis: int) -> str:
    """Of the face that looks along this axis."""
    return blend(colour, *_LIGHT[axis])


def extent(size: Sequence[int]) -> tuple[float, float]:
    """The width and height of a box on paper, in sides of a cube."""
    wide, high = np.array(size) @ np.abs(ON_PAPER)
    return float(wide), float(high)


def on_paper(points: Any, size: Sequence[int]) -> Any:
    """Points of a box, as x and y from the top left of its picture."""
    return points @ ON_PAPER - np.array(size) @ ON_PAPER.clip(max=0)


def sight_of(filled: Bools) -> Ints:
    """For each triangle, a code for the foremost face of these cubes, or NOTHING.

    A nearer face has a larger code, so `np.maximum` joins two sights of one box.
    """
    rows, columns, layers = filled.shape * _CUTS
    sight = np.full((rows + layers + 2, columns + layers + 2, 2), NOTHING)
    for axis, of_face in enumerate(_BLOCKS_OF_FACE):
        is_bare = filled & np.diff(filled, axis=axis, append=False)
        blocks = np.argwhere(is_bare)[:, None] * _CUTS + of_face
        codes = (blocks.sum(axis=2) * filled.size + np.flatnonzero(is_bare)[:, None]) * 3 + axis
        points = blocks[..., :2] - blocks[..., 2:] + layers + 1
        for *shift, half in _TRIANGLES[axis]:
            np.maximum.at(
                sight, (points[..., 0] + shift[0], points[..., 1] + shift[1], half), codes
            )
    return sight


def cells_seen(sight: Ints, size: Sequence[int]) -> Ints:
    """The cell that shows in each triangle, or NOTHING."""
    return np.where(sight < 0, NOTHING, sight // 3 % prod(size))


def least_seen(filled: Bools) -> float:
    """How much shows of the cube that is most hidden, as a share of a cube that stands alone."""
    cells = cells_seen(sight_of(filled), filled.shape)
    triangles = np.bincount(cells[cells >= 0], minlength=filled.size)[filled.ravel()]
    return float(triangles.min() / (2 * sum(map(len, _BLOCKS_OF_FACE))))


class _Sides(NamedTuple):
    """The lattice's edges in one direction, by their starts, with the labels on either hand."""

    step: Point
    left: Ints
    right: Ints


def _sides(labels: Ints) -> Iterator[_Sides]:
    """Rolling is safe, since a sight has an empty rim."""
    first, second = labels[..., 0], labels[..., 1]
    yield _Sides((1, 0), first, np.roll(second, 1, axis=1))
    yield _Sides((0, 1), np.roll(first, 1, axis=0), second)
    yield _Sides((1, 1), second, first)


def _joined(chosen: Bools, labels: Ints, step: Point) -> tuple[Ints, Ints]:
    """Rows of a start and an end, for each straight run of edges with one label; and the labels."""
    starts, labels = np.argwhere(chosen), labels[chosen]
    line, along = starts @ (step[1], -step[0]), starts[:, 0 if step[0] else 1]
    order = np.lexsort((along, line, labels))
    starts, labels = starts[order], labels[order]
    is_first = np.ones(len(starts), bool)
    is_first[1:] = (starts[1:] != starts[:-1] + step).any(axis=1) | (labels[1:] != labels[:-1])
    return np.hstack([starts[is_first], starts[np.roll(is_first, -1)] + step]), labels[is_first]


def _loops(onward: dict[Point, list[Point]]) -> Iterator[list[Point]]:
    """Uses up the edges that leave each point. No loop passes a point twice."""
    for start, ends in onward.items():
        path = [start]
        while ends or len(path) > 1:
            point = onward[path[-1]].pop()
            if point in path:
                at = path.index(point)
                yield path[at:]
                del path[at + 1 :]
            else:
                path.append(point)


def _is_hole(loop: list[Point]) -> bool:
    pairs = zip(loop, loop[1:] + loop[:1], strict=True)
    return sum(a * d - b * c for (a, b), (c, d) in pairs) < 0


def _polygons(labels: Ints) -> Iterator[tuple[int, list[Point]]]:
    """Those that the triangles with each label make up."""
    onward: dict[int, dict[Point, list[Point]]] = defaultdict(lambda: defaultdict(list))
    for step, left, right in _sides(labels):
        for own, ends in ((left, [0, 1, 2, 3]), (right, [2, 3, 0, 1])):
            edges, owners = _joined((left != right) & (own >= 0), own, step)
            for (a, b, c, d), label in zip(edges[:, ends].tolist(), owners.tolist(), strict=True):
                onward[label][a, b].append((c, d))
    for label, edges_from in onward.items():
        loops = list(_loops(edges_from))
        if len(loops) > 1 and any(map(_is_hole, loops)):  # one polygon goes round them all
            loops = [[point for loop in loops for point in (*loop, loop[0], loops[0][0])]]
        yield from ((label, loop) for loop in loops)


class Solid:
    """A sight of some cubes, at its place in a scene. `cube` is the length of a cube's side."""

    def __init__(self, sight: Ints, owner: Ints, corner: Corner, cube: float) -> None:
        """`owner` has the shape of the box, and tells which cubes belong together."""
        self.size, self.corner, self.cube = owner.shape, corner, cube
        cells, axes = cells_seen(sight, self.size), sight % 3
        self.owners = np.where(cells < 0, NOTHING, owner.ravel()[cells])
        self.squares = np.where(cells < 0, NOTHING, cells * 3 + axes)
        # A face is all of one owner that lies in one plane.
        depths = np.choose(axes, np.unravel_index(cells.clip(0), self.size))
        faces = (self.owners * max(self.size) + depths) * 3 + axes
        self.faces = np.where(cells < 0, NOTHING, faces)

    def _placed(self, points: Any) -> Any:
        """Points of the lattice as x and y."""
        in_cubes = (points - self.size[2] * _CUTS[2] - 1) / _CUTS[:2]
        origin = on_paper(np.zeros(3), self.size)
        return (in_cubes @ ON_PAPER[:2] + origin) * self.cube + self.corner

    def fill(self, scene: Scene, colours: Sequence[str]) -> None:
        """With a colour for each owner."""
        by_colour = defaultdict(list)
        for face, loop in _polygons(self.faces):
            by_colour[colours[face // 3 // max(self.size)], face % 3].append(loop)
        for (colour, axis), loops in by_colour.items():
            most = max(map(len, loops))
            corners = np.array([loop + loop[-1:] * (most - len(loop)) for loop in loops])
            scene.polygons(self._placed(corners), shade(colour, axis))

    def edges(self, labels: Ints) -> Any:
        """The segments between triangles whose labels differ, as in `faces` or `squares`."""
        each = (
            _joined(left != right, np.zeros_like(left), step)[0]
            for step, left, right in _sides(labels)
        )
        return self._placed(np.vstack(list(each)).reshape(-1, 2, 2)).reshape(-1, 4)

    def dashes(self, hidden: Bools) -> Any:
        """Along the edges of those faces, or parts of them, that lie in these triangles."""
        found = []
        for faces, hands in zip(_sides(self.faces), _sides(hidden.astype(int)), strict=True):
            starts = np.argwhere((faces.left != faces.right) & (hands.left + hands.right > 0))
            found.append(starts[:, None] + np.outer((0.3, 0.7), faces.step))
        return self._placed(np.vstack(found)).reshape(-1, 4)


def draw_solid(
    scene: Scene, filled: Bools, corner: Corner, cube: float, colour: str, wall: float
) -> None:
    """One piece, with thinner lines between its cubes if there is room for them."""
    solid = Solid(sight_of(filled), np.zeros(filled.shape, int), corner, cube)
    solid.fill(scene, [colour])
    if cube >= _LEAST_RULED_WALLS * wall:
        scene.strokes(solid.edges(solid.squares), INK, wall / 2)
    scene.strokes(solid.edges(solid.faces), INK, wall)
