"""Tilings by brute force, from the written rules alone. This shares no code with Pavage.

A problem is a dict of spec keys in plain forms: `shape` as [rows, columns], `holes`, `given` and
`forbid` as lists of cells, `numbers` as complete rows, and `pieces` as a list of
{piece: PICTURE, count: {min, max}, reflect: bool}.
"""

from collections import Counter, namedtuple
from itertools import product

# Per axis (rows, columns): None for an edge, False for a plain seam, True for a twisted one.
GLUING = {
    "plane": (None, None),
    "cylinder": (None, False),
    "torus": (False, False),
    "mobius": (None, True),
    "klein": (False, True),
    "projective": (True, True),
}
DOMINO = [{"piece": "##", "count": {"min": 0}}]

Placement = namedtuple("Placement", "piece cells edges")


class Brute:
    def __init__(self, keys):
        self.keys = keys
        self.size = tuple(keys["shape"])
        self.gluing = GLUING[keys.get("topology", "plane")]
        holes = set(map(tuple, keys.get("holes", ())))
        self.free = [c for c in product(*(range(1, n + 1) for n in self.size)) if c not in holes]
        self.pieces = keys.get("pieces", DOMINO)

    def step(self, walker, axis, way):
        """A walker is a cell and its sense on each axis. Returns the next one, and the edge."""
        cell, senses = list(walker[0]), list(walker[1])
        forward = way * senses[axis] > 0
        cell[axis] += 1 if forward else -1
        if not 1 <= cell[axis] <= self.size[axis]:
            if self.gluing[axis] is None:
                return None, None
            cell[axis] = 1 if forward else self.size[axis]
            if self.gluing[axis]:
                cell[1 - axis] = self.size[1 - axis] + 1 - cell[1 - axis]
                senses[1 - axis] *= -1
        return (tuple(cell), tuple(senses)), (axis, walker[0] if forward else tuple(cell))

    def lay(self, shape, anchor, cell):
        at, edges, queue = {anchor: (cell, (1, 1))}, set(), [anchor]
        for part in queue:
            for axis, way in product((0, 1), (1, -1)):
                beside = (part[0] + way * (axis == 0), part[1] + way * (axis == 1))
                if beside in shape:
                    walker, edge = self.step(at[part], axis, way)
                    if walker is None:
                        return None
                    edges.add(edge)
                    if beside not in at:
                        at[beside] = walker
                        queue.append(beside)
        cells = {walker[0] for walker in at.values()}
        fits = len(cells) == len(shape) and cells <= set(self.free)
        return (frozenset(cells), frozenset(edges)) if fits else None

    def placements(self):
        found = set()
        for index, entry in enumerate(self.pieces):
            rows = entry["piece"].split("\n")
            shape = {(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#"}
            shapes = []
            for _ in range(4):
                shape = {(c, -r) for r, c in shape}
                shapes += [shape, {(r, -c) for r, c in shape}][: 1 + entry.get("reflect", True)]
            for shape, cell in product(shapes, self.free):
                for anchor in shape:
                    if laid := self.lay(shape, anchor, cell):
                        found.add(Placement(index, *laid))
        return sorted(found, key=lambda p: (p.piece, sorted(p.cells), sorted(p.edges)))

    def line(self, axis, index):
        side = self.size[axis]
        index %= side
        return axis, min(index, -index % side) if self.gluing[1 - axis] else index

    def faults(self, tiling):
        lines = set()
        for axis in (0, 1):
            used = [cell[axis] for cell in self.free]
            if used:
                flat = self.gluing[axis] is None
                span = range(min(used), max(used)) if flat else range(self.size[axis])
                lines |= {self.line(axis, index) for index in span}
        return lines - {self.line(axis, cell[axis]) for p in tiling for axis, cell in p.edges}

    def four_meet(self, tiling):
        covered = {cell for p in tiling for cell in p.cells}
        used = {edge for p in tiling for edge in p.edges}
        for cell in covered:
            walker, cells, edges = (cell, (1, 1)), [], []
            if self.gluing == (True, True) and cell == self.size:
                continue  # only two cells lie round a corner of the projective plane
            for axis, way in ((1, 1), (0, 1), (1, -1), (0, -1)):
                walker, edge = self.step(walker, axis, way) if walker else (None, None)
                cells.append(walker and walker[0])
                edges.append(edge)
            if covered.issuperset(cells) and used.isdisjoint(edges):
                return True
        return False

    def obeys(self, tiling):
        keys, cell_sets = self.keys, {p.cells for p in tiling}
        for index, entry in enumerate(self.pieces):
            count = sum(p.piece == index for p in tiling)
            if not entry["count"].get("min", 0) <= count <= entry["count"].get("max", count):
                return False
        axes = {False: (), True: (0, 1), "horizontal": (0,), "vertical": (1,)}
        if any(axis in axes[keys.get("fault_free", False)] for axis, _ in self.faults(tiling)):
            return False
        if "numbers" in keys:
            pairs = {
                tuple(sorted(keys["numbers"][r - 1][c - 1] for r, c in p.cells)) for p in tiling
            }
            if len(pairs) < len(tiling):
                return False
        return (
            not (keys.get("tatami") and self.four_meet(tiling))
            and all(frozenset(map(tuple, t)) in cell_sets for t in keys.get("given", ()))
            and all(frozenset(map(tuple, t)) not in cell_sets for t in keys.get("forbid", ()))
        )

    def tilings(self):
        """Every solution, as a list of Placements."""
        placements = self.placements()

        def extend(left, laid):
            if not left:
                if self.obeys(laid):
                    yield laid
                return
            first = min(left)
            for p in placements:
                if first in p.cells and p.cells <= left:
                    yield from extend(left - p.cells, [*laid, p])
            if self.keys.get("cover", "all") != "all":
                yield from extend(left - {first}, laid)

        return list(extend(frozenset(self.free), []))


def as_cells(tiles):
    """A tiling of ours (Placements) or of Pavage's (dicts), by its tiles' cells alone."""
    return frozenset(
        frozenset(map(tuple, tile["cells"])) if isinstance(tile, dict) else tile.cells
        for tile in tiles
    )


def all_tilings(keys):
    """Tilings that differ only in how tiles wrap, or in a piece's name, count separately."""
    return Counter(map(as_cells, Brute(keys).tilings()))
