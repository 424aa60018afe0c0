"""Seeded 10×10 Norinori, Magnets and LITS, each with one solution, as the keys of their specs."""

from __future__ import annotations

from collections.abc import Callable
from itertools import product
from random import Random
from string import ascii_letters
from typing import Any

from pavage import Run, Spec, load
from pavage.geometry import Board
from pavage.questions.generate.puzzles import Setter
from pavage.questions.solve import solve

SIDE = 10
CELLS = list(product(range(SIDE), repeat=2))
PATIENCE = 40  # repairs, after which a layout is given up

Cell = tuple[int, int]
Tile = frozenset[Cell]
Keys = dict[str, Any]
Fits = Callable[[Tile, int, dict[Cell, int]], bool]  # a tile and its piece, among those laid


def _rules(example: str) -> Keys:
    return {key: value for key, value in load(example).items() if key not in ("shape", "regions")}


_NEIGHBOURS = {
    (r, c): {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}.intersection(CELLS) for r, c in CELLS
}


def _around(cells: Any) -> set[Cell]:
    return set().union(*map(_NEIGHBOURS.__getitem__, cells)).difference(cells)


def _picture(region: dict[Cell, int]) -> str:
    rows = (range(SIDE) for _ in range(SIDE))
    return "\n".join(
        "".join(ascii_letters[region[r, c]] for c in row) for r, row in enumerate(rows)
    )


def _cells_of(tiles: Any) -> list[Tile]:
    return [frozenset(divmod(cell, SIDE) for cell in cells) for cells in tiles.cells.tolist()]


def _is_connected(cells: set[Cell]) -> bool:
    reached = fresh = {min(cells)}
    while fresh := _around(fresh) & cells - reached:
        reached = reached | fresh
    return reached == cells


def _is_apart(tile: Tile, piece: int, piece_on: dict[Cell, int]) -> bool:
    return not any(cell in piece_on for cell in (*tile, *_around(tile)))


def _obeys_lits(tile: Tile, piece: int, piece_on: dict[Cell, int]) -> bool:
    touched = {piece_on[cell] for cell in _around(tile) & piece_on.keys()}
    if piece in touched or (piece_on and not touched) or not tile.isdisjoint(piece_on):
        return False
    shaded = {*tile, *piece_on}
    corners = {(r - down, c - right) for r, c in tile for down in (0, 1) for right in (0, 1)}
    blocks = (product((r, r + 1), (c, c + 1)) for r, c in corners)
    return not any(map(shaded.issuperset, blocks)) and _is_connected(shaded)


class _Layout:
    """Random tiles, until no more fit, and regions round them that hold one each."""

    def __init__(self, rules: Keys, fits: Fits, random: Random) -> None:
        placements = Board(Spec(shape=(SIDE, SIDE), pieces=rules.get("pieces"))).placements
        places = list(zip(_cells_of(placements), placements.piece.tolist(), strict=True))
        random.shuffle(places)
        self.fits, self.random = fits, random
        self.over = {cell: [place for place in places if cell in place[0]] for cell in CELLS}
        self.tiles: list[Tile] = []
        self.piece_on: dict[Cell, int] = {}
        while chosen := next((place for place in places if fits(*place, self.piece_on)), None):
            self.tiles.append(chosen[0])
            self.piece_on |= dict.fromkeys(*chosen)
            places = [place for place in places if not place[0] & chosen[0]]
        self.region = {cell: number for number, tile in enumerate(self.tiles) for cell in tile}

    def _lets_tile_move(self, cell: Cell, number: int) -> bool:
        """Whether a region's tile could lie elsewhere, if the region had this cell."""
        room = {cell, *(other for other, own in self.region.items() if own == number)}
        others = {c: piece for c, piece in self.piece_on.items() if c not in self.tiles[number]}
        return any(tile <= room and self.fits(tile, p, others) for tile, p in self.over[cell])

    def grow(self, barred: set[tuple[Cell, int]]) -> bool:
        """Gives out the cells that are in no region, and says whether all found a safe one."""
        region, barred = self.region, set(barred)
        while moves := sorted(
            {(c, region[n]) for c in CELLS if c not in region for n in _around([c]) if n in region}
            - barred
        ):
            cell, number = move = self.random.choice(moves)
            if self._lets_tile_move(cell, number):
                barred.add(move)
            else:
                region[cell] = number
        return len(region) == len(CELLS)

    def release(self, cells: set[Cell]) -> None:
        """Takes empty cells out of their regions, with any that only they joined to a tile."""
        for number, tile in enumerate(self.tiles):
            own, kept = {cell for cell, at in self.region.items() if at == number}, set(tile)
            while more := _around(kept) & own - cells:
                kept |= more
            for cell in own - kept:
                del self.region[cell]


def _by_regions(example: str, fits: Fits, random: Random) -> Keys:
    """Regions are grown again wherever a cell finds none, or a rival shades one."""
    rules = _rules(example)
    while True:
        layout, barred = _Layout(rules, fits, random), set[tuple[Cell, int]]()
        for _ in range(PATIENCE):
            if not layout.grow(barred):
                shore = _around(set(CELLS) - layout.region.keys())
                layout.release(shore | _around(shore))
                barred = set()
                continue
            keys = rules | {"regions": _picture(layout.region)}
            result = solve(Spec(keys), Run("pysat", unique=True))
            if result.unique:
                return keys
            found = _cells_of(result.solution.tiles) + _cells_of(result.other.tiles)
            cell = random.choice(sorted(frozenset().union(*found) - layout.piece_on.keys()))
            barred.add((cell, layout.region[cell]))
            layout.release({cell})


def norinori(random: Random) -> Keys:
    return _by_regions("norinori", _is_apart, random)


def lits(random: Random) -> Keys:
    return _by_regions("lits", _obeys_lits, random)


def magnets(random: Random) -> Keys:
    """Random slots, and the clues that `generate` leaves."""
    run = Run(seed=random.randrange(10**6))
    slots = _cells_of(next(Setter(Spec(shape=(SIDE, SIDE)), "given", run).puzzles()).solution.tiles)
    region = {cell: number for number, slot in enumerate(slots) for cell in slot}
    bare = Spec(_rules("magnets") | {"regions": _picture(region), "constraints": []})
    return dict(next(Setter(bare, "bounds", run).puzzles()).spec)
