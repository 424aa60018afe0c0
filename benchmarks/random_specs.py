"""Seeded random specs from 12×12 to 60×60, on every grid and with every rule.

A spec starts as a board with pieces, and then takes one to three rules. Numbers are drawn so that
areas seldom rule it out, since that would be settled at once by any method.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import product
from random import Random
from typing import Any

import numpy as np

from pavage import BadInput, Spec
from pavage.geometry import Board

SHORTEST_SIDE, LONGEST_SIDE = 12, 60
GRIDS = {"square": 14, "box": 1, "triangular": 2, "hexagonal": 2, "graph": 1}  # with their weights
SQUARE_PIECES = [
    *("domino", "domino", "L-tromino", "L-tromino", "1x3", "1x4", "2x2", "2x3"),
    *(f"{letter}-tetromino" for letter in "LLTTS"),
    *(f"{letter}-pentomino" for letter in "LPYU"),
]
PIECES = {
    "square": SQUARE_PIECES,
    "box": ["domino", "L-tromino", "1x3", "T-tetromino", "L-tetromino", "1x2x2"],
    "triangular": ["lozenge", "triamond-1", "tetriamond-1", "tetriamond-2", "hexiamond-3"],
    "hexagonal": ["dihex", "bone", "stone", "tetrahex-2", "tetrahex-5"],
    "graph": ["domino"],
}
SURFACES = ["cylinder", "torus", "mobius", "klein", "projective"]

Keys = dict[str, Any]


class Draft:
    """A spec in the making. Each rule is a method that adds its keys."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.grid = random.choices(list(GRIDS), list(GRIDS.values()))[0]
        self.rows, self.columns = self._side(), self._side()
        self.keys = self._board()
        names = random.choices(PIECES[self.grid], k=random.choice([1, 2, 2, 3]))
        self.keys["pieces"] = [{"piece": name} for name in dict.fromkeys(names)]

    def _side(self) -> int:
        """Evenly on a logarithmic scale."""
        return round(SHORTEST_SIDE * (LONGEST_SIDE / SHORTEST_SIDE) ** self.random.random())

    def _board(self) -> Keys:
        rows, columns = self.rows, self.columns
        if self.grid == "square":
            return {"shape": [rows, columns]}
        if self.grid == "box":
            return {"shape": [rows // 2, columns // 2, 4]}
        if self.grid == "graph":  # a grid that has lost some edges, and gained some diagonals
            steps = {(0, 1): 0.9, (1, 0): 0.9, (1, 1): 0.2}
            edges = [
                [r * columns + c, (r + down) * columns + c + right]
                for r, c, (down, right) in product(range(rows), range(columns), steps)
                if r + down < rows and c + right < columns
                if self.random.random() < steps[down, right]
            ]
            return {"graph": {"edges": edges}}
        across = columns // 2 if self.grid == "triangular" else columns
        return {"grid": self.grid, "shape": {"parallelogram": [across, rows]}}

    def _spec(self) -> Spec:
        return Spec(self.keys)

    def _named(self, cells: Any) -> list[Any]:
        return Board(self._spec()).coordinates(np.array(cells, int)).tolist()

    def _some_cells(self, number: int) -> list[Any]:
        free = np.flatnonzero(self._spec().free).tolist()
        return self._named(self.random.sample(free, number))

    def _some_tiles(self, number: int) -> list[Any]:
        """No two of them overlap."""
        placements, taken, tiles = Board(self._spec()).placements, set[Any](), []
        chosen = self.random.sample(range(len(placements)), min(number, len(placements)))
        for tile in placements[chosen].named():
            if taken.isdisjoint(tile.cells):
                taken.update(tile.cells)
                tiles.append(tile.written())
        return tiles

    def _count(self, constraint: Keys) -> None:
        self.keys.setdefault("constraints", []).append(constraint)

    def _loosen(self) -> None:
        """Lets cells stay empty, but asks for enough tiles that the board cannot."""
        if "cover" in self.keys:
            return
        self.keys["cover"] = "any"
        spec = self._spec()
        for entry, piece in zip(self.keys["pieces"], spec.pieces, strict=False):
            cells = spec.area * self.random.uniform(0.1, 0.4) / len(spec.pieces)
            entry["count"] = max(round(cells / piece.area), 1)

    def holes(self) -> None:
        self.keys["holes"] = self._some_cells(self.random.randint(1, 12))

    def topology(self) -> None:
        self.keys["topology"] = self.random.choice(SURFACES)

    def shear(self) -> None:
        self.keys |= {"topology": "torus", "shear": self.random.randint(1, 5)}

    def fault_free(self) -> None:
        self.keys["fault_free"] = True

    def tatami(self) -> None:
        self.keys["tatami"] = True

    def given(self) -> None:
        self.keys["given"] = self._some_tiles(self.random.randint(1, 8))

    def forbid(self) -> None:
        self.keys["forbid"] = self._some_tiles(self.random.randint(10, 60))

    def cover(self) -> None:
        self.keys["cover"] = self.random.choice(["most", "maximal"])

    def pieces(self) -> None:
        spec = self._spec()
        most = spec.area // spec.pieces[0].area // 2
        self.keys["pieces"][0]["count"] = self.random.randint(1, max(most, 1))
        filler = PIECES[self.grid][0]
        if all(entry["piece"] != filler for entry in self.keys["pieces"]):
            self.keys["pieces"].append({"piece": filler})

    def stock(self) -> None:
        sets = {"triangular": "hexiamonds", "hexagonal": "pentahexes"}
        named = sets.get(self.grid, self.random.choice(["pentominoes", "hexominoes"]))
        self.keys |= {"pieces": [{"piece": named}], "stock": "once", "cover": "any"}

    def apart(self) -> None:
        by = self.random.choice(["edges", "corners"])
        if self.random.random() < 0.3 and len(self.keys["pieces"]) > 1:
            self.keys["apart"] = {"by": "edges", "only": "same-piece"}
        else:
            self.keys["apart"] = by
        self._loosen()

    def connected(self) -> None:
        self.keys["connected"] = self.random.choice(["covered", "empty"])
        self._loosen()

    def symmetry(self) -> None:
        self.keys["symmetry"] = self.random.choice(["half-turn", "left-right", "top-bottom"])

    def regions(self) -> None:
        """Blocks of the array that holds the cells, with a count for each."""
        spec, side = self._spec(), self.random.randint(4, 8)
        row, column = np.indices(spec.size)[:2]
        block = row // side * spec.size[1] + column // side
        if self.grid == "square":
            self.keys["regions"] = block.tolist()
        elif self.grid == "box":
            self.keys["regions"] = {"layers": np.moveaxis(block, 2, 0).tolist()}
        else:
            areas = {f"r{n}": spec.free & (block == n) for n in np.unique(block[spec.free])}
            cells = {name: self._named(np.flatnonzero(area)) for name, area in areas.items()}
            self.keys["regions"] = {"cells": cells}
        self.keys.setdefault("cover", "any")
        self._count({"cells": "covered", "each": "region", "min": 1, "max": side * side // 2})

    def confined(self) -> None:
        self.regions()
        self.keys["confined"] = True

    def constraints(self) -> None:
        first = self._spec().pieces[0].name
        loose = [
            {"cells": "covered", "each": self.random.choice(["row", "column"]), "min": 1},
            {"cells": "covered", "each": "row", "max": self.columns // 2},
            {"cells": "covered", "each": "2x2", "max": 3},
            {"cells": "empty", "each": "4x4", "max": 15},
        ]
        full = [
            {"cells": first, "each": "row", "min": 1},
            {"tiles": "horizontal", "min": self.rows},
            {"tiles": first, "max": self.rows},
        ]
        constraint = self.random.choice(loose + full)
        if constraint in loose:
            self._loosen()
        self._count(constraint)

    def objective(self) -> None:
        way = self.random.choice(["minimize", "maximize"])
        self.keys["objective"] = {way: {"tiles": self._spec().pieces[0].name}}

    def booleans(self) -> None:
        """One of two tiles is laid."""
        self.keys["booleans"] = ["first"]
        for tile, weight, least in zip(self._some_tiles(2), (-1, 1), (0, 1), strict=False):
            terms = [{"tile": tile}, {"boolean": "first", "weight": weight}]
            self._count({"terms": terms, "min": least})

    def marks(self) -> None:
        self.keys["pieces"] = [{"piece": "PN", "marks": True, "name": "magnet"}]
        self.keys |= {"cover": "any", "apart": {"by": "edges", "only": "same-mark"}}
        self.keys["marks"] = self._picture(lambda: self.random.choice("PN" + "." * 40))
        self._count({"cells": {"mark": "P"}, "each": "row", "min": self.columns // 4})

    def show(self) -> None:
        self.keys["labels"] = [[f"{r}.{c}" for c in range(self.columns)] for r in range(self.rows)]
        self.keys["show"] = [self.random.choice(row) for row in self.keys["labels"][::4]]

    def numbers(self) -> None:
        """Some dominoes of a set, to be laid round a few given numbers."""
        self.keys["pieces"] = [{"piece": "domino"}]
        self.keys |= {"set": {"double": 4, "each": {"min": 1, "max": 3}}, "cover": "any"}
        self.keys["numbers"] = self._picture(lambda: self.random.choice("01234" + "?" * 60), " ")

    def clues(self) -> None:
        """Cells that are known to be covered or empty, as in Statue Park."""
        picture = self._picture(lambda: self.random.choice("xo" + "." * 80))
        self._loosen()
        self.keys["clues"] = {"picture": picture, "mean": "cover"}

    def rectangles(self) -> None:
        """A Shikaku, made by cutting the board in two again and again."""
        words = np.full((self.rows, self.columns), ".", object)
        blocks = [words]
        while blocks:
            block = blocks.pop()
            block = block if block.shape[0] >= block.shape[1] else block.T
            if block.size > self.random.randint(4, 24):
                blocks += np.split(block, [self.random.randrange(1, len(block))])
            else:
                block[tuple(map(self.random.randrange, block.shape))] = str(block.size)
        picture = "\n".join(map(" ".join, words))
        self.keys["pieces"] = [{"piece": "rectangles"}]
        self.keys["clues"] = {"picture": picture, "mean": "area", "per_tile": 1}

    def goals(self) -> None:
        self.keys["goals"] = {"minimize": "faults"}

    def coronas(self) -> None:
        kept = {key: self.keys[key] for key in ("grid",) if key in self.keys}
        self.keys = kept | {"pieces": self.keys["pieces"][:1], "coronas": 2}

    def _picture(self, character: Callable[[], str], gap: str = "") -> str:
        rows = ([character() for _ in range(self.columns)] for _ in range(self.rows))
        return "\n".join(map(gap.join, rows))


# How often each is drawn. They are applied in this order, so that tiles are named last.
RULES = {
    **dict.fromkeys((Draft.stock, Draft.marks, Draft.numbers, Draft.rectangles), 1),
    **dict.fromkeys((Draft.holes, Draft.pieces, Draft.apart), 5),
    **dict.fromkeys((Draft.topology, Draft.connected, Draft.fault_free), 3),
    **dict.fromkeys((Draft.tatami, Draft.symmetry, Draft.regions, Draft.confined, Draft.clues), 2),
    Draft.constraints: 8,
    **dict.fromkeys((Draft.shear, Draft.show, Draft.goals), 1),
    **dict.fromkeys((Draft.cover, Draft.objective, Draft.given, Draft.forbid), 2),
    **dict.fromkeys((Draft.booleans, Draft.coronas), 1),
}


def _fits_by_area(spec: Spec) -> bool:
    areas = [piece.area for piece in spec.pieces if piece.low != piece.high]
    left = spec.area - sum(piece.low * piece.area for piece in spec.pieces)
    return spec.cover != "all" or left % np.gcd.reduce(areas or [left + 1]) == 0


def random_specs(seed: int) -> Iterator[Keys]:
    """Without end. A draft whose rules do not go together, or with its grid, is dropped."""
    random = Random(seed)
    while True:
        draft = Draft(random)
        rules = random.choices(list(RULES), list(RULES.values()), k=random.randint(1, 3))
        with suppress(BadInput):
            for rule in sorted(set(rules), key=list(RULES).index):
                rule(draft)
            Board(spec := Spec(draft.keys)).check_named_tiles()
            if _fits_by_area(spec):
                yield draft.keys
