"""The rules about cells, contact, symmetry and marks, by brute force and in boxes too.

Pieces are {piece: PICTURE, name, count: {min, max}, reflect, rotate, marks}, with flat pictures.
"""

from collections import namedtuple
from itertools import permutations, product

from brute import Brute
from brute_meanings import in_one_part, tiles_touch, within_limits

Placement = namedtuple("Placement", "piece cells edges marks")

# By name: where each takes the cell (r, c) of a board with R rows and C columns.
MOTIONS = {
    "half-turn": lambda r, c, R, C: (R + 1 - r, C + 1 - c),
    "quarter-turn": lambda r, c, R, C: (c, R + 1 - r),
    "left-right": lambda r, c, R, C: (r, C + 1 - c),
    "top-bottom": lambda r, c, R, C: (R + 1 - r, c),
    "diagonal": lambda r, c, R, C: (c, r),
    "anti-diagonal": lambda r, c, R, C: (C + 1 - c, R + 1 - r),
}


def drawn(picture):
    """The character at each cell that has one."""
    layers = picture["layers"] if isinstance(picture, dict) else [picture]
    return {
        (r, c, layer)[: 2 + isinstance(picture, dict)]: character
        for layer, text in enumerate(layers, 1)
        for r, row in enumerate(text.split("\n"), 1)
        for c, character in enumerate(row, 1)
        if character != "."
    }


class BruteRules(Brute):
    def __init__(self, keys):
        super().__init__(keys)
        self.axes = range(len(self.size))
        self.gluing = (*self.gluing, None)[: len(self.size)]
        self.cells = list(product(*(range(1, side + 1) for side in self.size)))
        self.regions = drawn(keys.get("regions", ""))
        self.lies = {}  # for each placement: horizontal, vertical or neither
        self.fitting = [tile for tile in self.every_placement() if self.is_allowed(tile)]

    def walk(self, shape, anchor, cell):
        """The cell under each part of a shape, and the edges between them; None if it falls off."""
        at, edges, queue = {anchor: (cell, (1,) * len(cell))}, set(), [anchor]
        for part in queue:
            for axis, way in product(self.axes, (1, -1)):
                beside = tuple(x + way * (axis == other) for other, x in enumerate(part))
                if beside in shape:
                    walker, edge = self.step(at[part], axis, way)
                    if walker is None:
                        return None
                    edges.add(edge)
                    if beside not in at:
                        at[beside] = walker
                        queue.append(beside)
        under = {part: walker[0] for part, walker in at.items()}
        return (under, frozenset(edges)) if len(set(under.values())) == len(shape) else None

    def turned(self, entry):
        flat = {(*cell, 1)[: len(self.size)]: x for cell, x in drawn(entry["piece"]).items()}
        if not entry.get("rotate", True):
            yield flat
            return
        for order, signs in product(
            permutations(self.axes), product((1, -1), repeat=len(self.size))
        ):
            mirrors = len(self.size) == 2 and (order[0] + signs.count(-1)) % 2
            if entry.get("reflect", True) or not mirrors:
                yield {
                    tuple(p[a] * s for a, s in zip(order, signs, strict=True)): x
                    for p, x in flat.items()
                }

    def every_placement(self):
        for index, entry in enumerate(self.pieces):
            for shape, cell in product(list(self.turned(entry)), self.free):
                height, width = (len({part[axis] for part in shape}) for axis in (0, 1))
                for anchor in shape:
                    under, edges = self.walk(shape, anchor, cell) or ({0: None}, None)
                    if set(under.values()) <= set(self.free):
                        marks = {(under[p], x) for p, x in shape.items() if entry.get("marks")}
                        tile = Placement(index, frozenset(under.values()), edges, frozenset(marks))
                        self.lies[tile] = ["", "horizontal", "vertical"][
                            (width > height) - (width < height)
                        ]
        return list(self.lies)

    def placements(self):
        return self.fitting

    def is_allowed(self, tile):
        beneath, regions = drawn(self.keys.get("marks", "")), set(map(self.regions.get, tile.cells))
        return (
            all(beneath.get(cell, mark) == mark for cell, mark in tile.marks)
            and not (self.keys.get("confined") and (len(regions) > 1 or None in regions))
            and all(set(map(tuple, cells)) != tile.cells for cells in self.keys.get("forbid", ()))
        )

    def neighbours(self, cell, by):
        for steps in product((-1, 0, 1), repeat=len(cell)):
            if by == "corners" or sum(map(abs, steps)) == 1:
                walker = (cell, (1,) * len(cell))
                for axis, way in enumerate(steps):
                    walker = self.step(walker, axis, way)[0] if walker and way else walker
                if walker:
                    yield walker[0]

    def areas(self, rule):
        each, within = rule.get("each"), rule.get("in", self.cells)
        if isinstance(within, str):
            within = [cell for cell, name in self.regions.items() if name == within]
        if each is None:
            areas = [self.cells]
        elif each == "region":
            names = sorted(set(self.regions.values()))
            areas = [[c for c in self.cells if self.regions.get(c) == name] for name in names]
        elif each in (slabs := ("row", "column", "layer")):
            axis = slabs.index(each)
            areas = [[c for c in self.cells if c[axis] == at + 1] for at in range(self.size[axis])]
        else:
            block = list(product(*(range(int(side)) for side in each.split("x"))))
            anchors = block if any(self.gluing) else block[:1]
            laid = (self.walk(block, anchor, cell) for anchor in anchors for cell in self.cells)
            areas = [found[0].values() for found in laid if found]
        return [set(area) & set(self.free) & set(map(tuple, within)) for area in areas]

    def name(self, tile):
        return self.pieces[tile.piece]["name"]

    def counted(self, rule, area, tiling):
        if which := rule.get("tiles"):
            return sum(
                t.cells <= area and which in ("all", self.name(t), self.lies[t]) for t in tiling
            )
        if isinstance(which := rule["cells"], dict):
            return sum((cell, which["mark"]) in t.marks for t in tiling for cell in area)
        covered = sum(
            len(t.cells & area) for t in tiling if which in ("covered", "empty", self.name(t))
        )
        return len(area) - covered if which == "empty" else covered

    def meets(self, rule, tiling):
        if "areas" not in (known := self.__dict__.setdefault(repr(rule), {})):
            known["areas"] = self.areas(rule)
        return within_limits(rule, known["areas"], lambda area: self.counted(rule, area, tiling))

    def touch(self, tiling):
        return tiles_touch(self.keys["apart"], tiling, self.neighbours, self.name)

    def is_connected(self, cells):
        return in_one_part(cells, self.neighbours)

    def image(self, tiling, name=None):
        """A tiling as a set of tiles, each with the ways in which its cells are joined."""

        def moved(cell):
            return (*MOTIONS[name](*cell[:2], *self.size[:2]), *cell[2:]) if name else cell

        def ends(axis, cell):
            """Each end of an edge as a cell, and the place next to it in that direction."""
            far = self.step((cell, (1,) * len(cell)), axis, 1)[0][0]
            for end, way in ((cell, 1), (far, -1)):
                yield moved(end), moved(tuple(x + way * (a == axis) for a, x in enumerate(end)))

        return frozenset(
            (
                self.name(tile),
                frozenset(map(moved, tile.cells)),
                frozenset(end for edge in tile.edges for end in ends(*edge)),
                frozenset((moved(cell), mark) for cell, mark in tile.marks),
            )
            for tile in tiling
        )

    def has_room(self, tiling, empty):
        for tile in self.fitting:
            stock = self.pieces[tile.piece]["count"].get("max", len(self.cells))
            if tile.cells <= empty and sum(t.piece == tile.piece for t in tiling) < stock:
                return True
        return False

    def faults(self, tiling):
        return super().faults(tiling) if self.keys.get("fault_free") else ()

    def obeys(self, tiling):
        keys = self.keys
        covered = {cell for tile in tiling for cell in tile.cells}
        cells = {"covered": covered, "empty": set(self.free) - covered}
        return (
            super().obeys(tiling)
            and not (keys.get("cover") == "maximal" and self.has_room(tiling, cells["empty"]))
            and all(self.meets(rule, tiling) for rule in keys.get("constraints", ()))
            and not ("apart" in keys and self.touch(tiling))
            and ("connected" not in keys or self.is_connected(cells[keys["connected"]]))
            and all(
                self.image(tiling, name) == self.image(tiling) for name in keys.get("symmetry", ())
            )
        )

    def best(self):
        """The solutions; with an objective, the best ones and their value."""
        tilings = self.tilings()
        for sense, rule in self.keys.get("objective", {}).items():
            (area,) = self.areas(rule)
            values = [self.counted(rule, area, tiling) for tiling in tilings]
            best = (max if sense == "maximize" else min)(values, default=None)
            return [t for t, value in zip(tilings, values, strict=True) if value == best], best
        return tilings, None
