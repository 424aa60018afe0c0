"""Tilings of triangles, hexagons and graphs by brute force. This shares no code with Pavage.

A problem is a dict of spec keys in plain forms. Cells are listed, never drawn, and each piece is
{piece: {cells}, name, count: {min, max}, rotate, reflect, marks}. On a graph a piece is "##", or
two marks.

A cell is held as its centre, in thirds of a step along the two axes. Centres can be turned and
mirrored like any other point, and two cells touch if they have corners in common.
"""

from collections import namedtuple
from itertools import product

from brute_meanings import in_one_part, tiles_touch, within_limits

# `lie` tells apart two tiles on the same cells of a glued board.
Placement = namedtuple("Placement", "piece cells lie marks")


def turned(point, sixths=1):
    u, v = point
    for _ in range(sixths):
        u, v = -v, u + v
    return u, v


def mirrored(point):
    return -point[0] - point[1], point[1]


MOTIONS = {
    "sixth-turn": turned,
    "third-turn": lambda point: turned(point, 2),
    "half-turn": lambda point: turned(point, 3),
    "left-right": mirrored,
    "top-bottom": lambda point: turned(mirrored(point), 3),
}
EVERY_MOTION = [
    lambda point, sixths=sixths, flips=flips: turned(mirrored(point) if flips else point, sixths)
    for flips in (False, True)
    for sixths in range(6)
]


def centre(cell):
    inset = 1 + cell[2] if len(cell) == 3 else 0
    return 3 * cell[0] + inset, 3 * cell[1] + inset


def cell_at(point):
    (x, inset), y = divmod(point[0], 3), point[1] // 3
    return (x, y, inset - 1) if inset else (x, y)


def corners(cell):
    u, v = centre(cell)
    sixths = range(6) if len(cell) == 2 else range(1 - cell[2], 6, 2)
    return {(u + du, v + dv) for du, dv in (turned((1, 1), k) for k in sixths)}


def touching(cell, by="edges"):
    """The other cells of the whole plane that share an edge, or just a corner, with this."""
    kinds = [(0, 1)] * (len(cell) == 3)
    near = product(range(cell[0] - 1, cell[0] + 2), range(cell[1] - 1, cell[1] + 2), *kinds)
    least = 2 if by == "edges" else 1
    return [o for o in near if o != cell and len(corners(o) & corners(cell)) >= least]


def shape_cells(grid, shape):
    ((name, sides),) = shape.items()
    if name == "cells":
        return list(map(tuple, sides))

    def holds(x, y, z=0):
        if name == "parallelogram":
            return 0 <= x < sides[0] and 0 <= y < sides[1]
        if name == "triangle":
            return min(x, y) >= 0 and x + y + z < sides
        if name == "benzel":
            w = 1 - x - y
            return all(1 - sides[0] <= gap <= sides[1] - 1 for gap in (y - x, w - y, x - w))
        a, b, c = sides if grid == "triangular" else (side - 1 for side in sides)
        if grid == "triangular":
            return 0 <= x < a + c and 0 <= y < b + c and c <= x + y + z < a + b + c
        return 0 <= x <= a + c and 0 <= y <= b + c and c <= x + y <= a + b + c

    kinds = [(0, 1)] * (grid == "triangular")
    return [cell for cell in product(range(-12, 25), range(-12, 25), *kinds) if holds(*cell)]


def pushed(cells):
    """Cells with the least x and the least y at 0."""
    x, y = (min(cell[axis] for cell in cells) for axis in (0, 1))
    return [(cell[0] - x, cell[1] - y, *cell[2:]) for cell in cells]


def free_form(cells):
    """The same for any two pieces of which one can be laid on the other."""
    images = ([cell_at(move(centre(cell))) for cell in cells] for move in EVERY_MOTION)
    return min(tuple(sorted(pushed(image))) for image in images)


def as_cell(typed):
    return tuple(typed) if isinstance(typed, list | tuple) else typed


def as_cells(typed):
    return frozenset(map(as_cell, typed))


def _lookup(named):
    return {as_cell(cell): name for name, cells in named["cells"].items() for cell in cells}


class BruteGrid:
    """The rules, and the search. `BruteGraph` replaces the geometry."""

    def __init__(self, keys):
        self.keys, self.pieces = keys, keys["pieces"]
        self.cells = self.all_cells()
        self.free = frozenset(self.cells) - as_cells(keys.get("holes", ()))
        self.regions = _lookup(keys.get("regions", {"cells": {}}))
        self.beneath = _lookup(keys.get("marks", {"cells": {}}))
        self.near = {
            by: {cell: set(self.neighbours(cell, by)) for cell in self.free}
            for by in ("edges", "corners")
        }
        fitting = {tile for tile in self.every_placement() if self.is_allowed(tile)}
        self.placements = sorted(fitting, key=lambda tile: repr(list(map(sorted_repr, tile))))

    def all_cells(self):
        return shape_cells(self.keys["grid"], self.keys["shape"])

    def glued(self, cell):
        seams = {"plane": 0, "cylinder": 1, "torus": 2}[self.keys.get("topology", "plane")]
        sides = self.keys["shape"].get("parallelogram")
        return tuple(part % sides[axis] if axis < seams else part for axis, part in enumerate(cell))

    def neighbours(self, cell, by):
        return map(self.glued, touching(cell, by))

    def tile(self, piece, cells, marks):
        """From cells of the whole plane, before they are glued."""
        under = list(map(self.glued, cells))
        lie = frozenset(zip(pushed(cells), under, strict=True))
        return Placement(piece, frozenset(under), lie, frozenset(zip(under, marks, strict=False)))

    def every_placement(self):
        for index, entry in enumerate(self.pieces):
            turns = range(6 if entry.get("rotate", True) else 1)
            for flips, sixths in product(range(1 + entry.get("reflect", True)), turns):
                move = EVERY_MOTION[6 * flips + sixths]
                form = [cell_at(move(centre(cell))) for cell in entry["piece"]["cells"]]
                for x, y, *kind in self.free:
                    if kind == list(form[0][2:]):
                        dx, dy = x - form[0][0], y - form[0][1]
                        cells = [(cell[0] + dx, cell[1] + dy, *cell[2:]) for cell in form]
                        tile = self.tile(index, cells, entry.get("marks", ""))
                        if len(tile.cells) == len(form):
                            yield tile

    def is_allowed(self, tile):
        regions = set(map(self.regions.get, tile.cells))
        return (
            tile.cells <= self.free
            and all(self.beneath.get(cell, mark) == mark for cell, mark in tile.marks)
            and not (self.keys.get("confined") and (len(regions) > 1 or None in regions))
            and tile.cells not in map(as_cells, self.keys.get("forbid", ()))
        )

    def name(self, tile):
        return self.pieces[tile.piece]["name"]

    def areas(self, rule):
        each, within = rule.get("each"), rule.get("in", self.cells)
        if isinstance(within, str):
            within = [cell for cell, name in self.regions.items() if name == within]
        areas = [self.cells]
        if each == "region":
            names = sorted(set(self.regions.values()))
            areas = [[c for c in self.cells if self.regions.get(c) == name] for name in names]
        elif each == "row":
            heights = [cell[1] for cell in self.cells]
            rows = range(max(heights), min(heights) - 1, -1)
            areas = [[cell for cell in self.cells if cell[1] == y] for y in rows]
        return [set(area) & self.free & as_cells(within) for area in areas]

    def counted(self, rule, area, tiling):
        if which := rule.get("tiles"):
            return sum(tile.cells <= area and which in ("all", self.name(tile)) for tile in tiling)
        if isinstance(which := rule["cells"], dict):
            return sum((cell, which["mark"]) in tile.marks for tile in tiling for cell in area)
        covered = sum(
            len(t.cells & area) for t in tiling if which in ("covered", "empty", self.name(t))
        )
        return len(area) - covered if which == "empty" else covered

    def meets(self, rule, tiling):
        return within_limits(rule, self.areas(rule), lambda area: self.counted(rule, area, tiling))

    def beside(self, cell, by):
        return self.near[by][cell]

    def touch(self, tiling):
        return tiles_touch(self.keys["apart"], tiling, self.beside, lambda tile: tile.piece)

    def is_connected(self, cells):
        return in_one_part(cells, self.beside)

    def has_room(self, tiling, empty):
        for tile in self.placements:
            stock = self.pieces[tile.piece]["count"].get("max", len(self.cells))
            if tile.cells <= empty and sum(t.piece == tile.piece for t in tiling) < stock:
                return True
        return False

    def image_of_cells(self, move):
        """Where a motion takes each cell of a flat board; None if the board is not its image."""
        sources = sorted(self.free)
        moved = [cell_at(move(centre(cell))) for cell in sources]
        back = dict(zip(pushed(sources), sources, strict=True))
        targets = [back.get(cell) for cell in pushed(moved)]
        return None if None in targets else dict(zip(sources, targets, strict=True))

    def is_symmetric(self, tiling, name):
        to = self.image_of_cells(MOTIONS[name])
        tiles = {(tile.piece, tile.cells, tile.marks) for tile in tiling}
        return all(
            (piece, frozenset(map(to.get, cells)), frozenset((to[c], mark) for c, mark in marks))
            in tiles
            for piece, cells, marks in tiles
        )

    def obeys(self, tiling):
        keys = self.keys
        covered = {cell for tile in tiling for cell in tile.cells}
        cells = {"covered": covered, "empty": self.free - covered}
        for index, entry in enumerate(self.pieces):
            count = sum(tile.piece == index for tile in tiling)
            if not entry["count"].get("min", 0) <= count <= entry["count"].get("max", count):
                return False
        return (
            all(as_cells(given) in (t.cells for t in tiling) for given in keys.get("given", ()))
            and not (keys.get("cover") == "maximal" and self.has_room(tiling, cells["empty"]))
            and not ("apart" in keys and self.touch(tiling))
            and ("connected" not in keys or self.is_connected(cells[keys["connected"]]))
            and all(self.meets(rule, tiling) for rule in keys.get("constraints", ()))
            and all(self.is_symmetric(tiling, name) for name in keys.get("symmetry", ()))
        )

    def tilings(self):
        """Every solution, as a list of Placements."""
        over = {cell: [t for t in self.placements if cell in t.cells] for cell in self.free}

        def extend(left, laid):
            if not left:
                if self.obeys(laid):
                    yield laid
                return
            first = next(cell for cell in self.cells if cell in left)
            for tile in over[first]:
                if tile.cells <= left:
                    yield from extend(left - tile.cells, [*laid, tile])
            if self.keys.get("cover", "all") != "all":
                yield from extend(left - {first}, laid)

        return list(extend(self.free, []))

    def best(self):
        """The solutions; with an objective, the best ones and their value."""
        tilings = self.tilings()
        objective = self.keys.get("objective", {})
        if self.keys.get("cover") == "most":
            objective = {"maximize": {"cells": "covered"}}
        for sense, rule in objective.items():
            (area,) = self.areas(rule)
            values = [self.counted(rule, area, tiling) for tiling in tilings]
            best = (max if sense == "maximize" else min)(values, default=None)
            return [t for t, value in zip(tilings, values, strict=True) if value == best], best
        return tilings, None


class BruteGraph(BruteGrid):
    def all_cells(self):
        return list(self.keys["graph"]["vertices"])

    def neighbours(self, cell, by):
        return (u if v == cell else v for u, v in self.keys["graph"]["edges"] if cell in (u, v))

    def every_placement(self):
        for (index, entry), (u, v) in product(enumerate(self.pieces), self.keys["graph"]["edges"]):
            for ends in ((u, v), (v, u)):
                marks = zip(ends, entry["piece"], strict=True) if entry.get("marks") else ()
                yield Placement(index, frozenset(ends), frozenset(), frozenset(marks))


def sorted_repr(part):
    """Sets in an order that is the same in every run."""
    return sorted(map(repr, part)) if isinstance(part, frozenset) else part


def brute(keys):
    return BruteGraph(keys) if "graph" in keys else BruteGrid(keys)
