"""Tilings of small lattice boards and graphs, and their classes, with no code of Pavage's.

A lattice's cell is its centre, in thirds of a period. A tile is a set of centres with their marks,
on the unrolled board.
"""

from itertools import permutations, product

# The integer matrices that keep the length x² + xy + y².
MATRICES = [
    (a, b, c, d)
    for a, b, c, d in product((-1, 0, 1), repeat=4)
    if all(
        x * x + x * y + y * y == length
        for (x, y), length in (((a, c), 1), ((b, d), 1), ((a + b, c + d), 3))
    )
]
NAMED = {
    "half-turn": (-1, 0, 0, -1),
    "third-turn": (-1, -1, 1, 0),
    "sixth-turn": (0, -1, 1, 1),
    "top-bottom": (1, 1, 0, -1),
    "mirror-30": (0, 1, 1, 0),
    "mirror-60": (-1, 0, 1, 1),
    "left-right": (-1, -1, 0, 1),
    "mirror-120": (0, -1, -1, 0),
    "mirror-150": (1, 0, -1, -1),
}


def centre(cell):
    offset = 1 + cell[2] if len(cell) == 3 else 0
    return 3 * cell[0] + offset, 3 * cell[1] + offset


def is_turn(matrix):
    return matrix[0] * matrix[3] - matrix[1] * matrix[2] == 1


def moved(point, matrix, shift=(0, 0)):
    a, b, c, d = matrix
    return a * point[0] + b * point[1] + shift[0], c * point[0] + d * point[1] + shift[1]


def exact_covers(cells, tiles):
    """`tiles` maps each tile to its cells."""
    if not cells:
        yield frozenset()
        return
    first = min(cells)
    for tile, own in tiles.items():
        if first in own and own <= cells:
            yield from (rest | {tile} for rest in exact_covers(cells - own, tiles))


class BruteLattice:
    """Any number of copies of one piece, which is a list of cells, cover `cells`."""

    def __init__(self, cells, piece, marks="", reflect=True, rounds=(0, 0)):
        self.rounds = [3 * periods for periods in rounds]  # 0 where it is not glued
        self.free = frozenset(map(centre, cells))
        self.kinds = {(1, 1), (2, 2)} if len(piece[0]) == 3 else {(0, 0)}
        piece = list(zip(map(centre, piece), marks or " " * len(piece), strict=True))
        self.tiles = {}
        for matrix, target in product(MATRICES, self.free):
            motion = self._taking(piece[0][0], target, matrix)
            if motion and (reflect or is_turn(matrix)):
                tile = self.image(piece, motion)
                own = {self._folded(point) for point, _ in tile}
                if len(own) == len(piece) and own <= self.free:
                    self.tiles[tile] = own
        self.tilings = set(exact_covers(self.free, self.tiles))

    def _folded(self, point):
        return tuple(at % long if long else at for at, long in zip(point, self.rounds, strict=True))

    def _taking(self, point, target, matrix):
        """The motion of the grid with this matrix that takes one point to the other, if any."""
        shift = tuple(b - a for a, b in zip(moved(point, matrix), target, strict=True))
        kinds = {tuple(at % 3 for at in moved(kind, matrix, shift)) for kind in self.kinds}
        return (matrix, shift) if kinds == self.kinds else None

    def image(self, tile, motion):
        points = [(moved(point, *motion), mark) for point, mark in tile]
        first = min(points)[0]
        back = [b - a for a, b in zip(first, self._folded(first), strict=True)]
        return frozenset(((x + back[0], y + back[1]), mark) for (x, y), mark in points)

    def keeps_board(self, motion):
        ways_round = [(self.rounds[0], 0), (0, self.rounds[1])]
        if any(self._folded(moved(way, motion[0])) != (0, 0) for way in ways_round):
            return False
        return {self._folded(moved(point, *motion)) for point in self.free} == self.free

    def about(self, name, middle):
        """The named motion about the middle of these cells, if the board has it."""
        points, matrix = list(map(centre, middle)), NAMED[name]
        total = [sum(point[axis] for point in points) for axis in (0, 1)]
        shift = [(a - b) / len(points) for a, b in zip(total, moved(total, matrix), strict=True)]
        motion = self._taking((0, 0), shift, matrix)
        return motion if motion and self.keeps_board(motion) else None

    def group(self, turns_only=False):
        """Each symmetry as a map of the tiles."""
        motions = (self._taking(min(self.free), *each) for each in product(self.free, MATRICES))
        maps = (
            {tile: self.image(tile, motion) for tile in self.tiles}
            for motion in motions
            if motion and self.keeps_board(motion) and (is_turn(motion[0]) or not turns_only)
        )
        return [images for images in maps if set(images.values()) == set(self.tiles)]


class BruteGraph:
    def __init__(self, vertices, edges):
        self.vertices, self.edges = vertices, set(map(frozenset, edges))
        self.tilings = set(exact_covers(frozenset(vertices), {edge: edge for edge in self.edges}))

    def group(self):
        renamings = (dict(zip(self.vertices, p, strict=True)) for p in permutations(self.vertices))
        maps = ({edge: frozenset(map(new.get, edge)) for edge in self.edges} for new in renamings)
        return [images for images in maps if set(images.values()) == self.edges]


def classes(tilings, group):
    return {frozenset(frozenset(map(images.get, t)) for images in group) for t in tilings}
