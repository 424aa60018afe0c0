"""Clues, `rectangles` and `all: equal` by brute force, and small random problems that have them."""

from itertools import permutations, product
from random import Random

from brute import GLUING, Brute
from brute_rules import BruteRules
from random_rules import random_problem

NO_TILE = {"part": "~", "cover": "o"}
ENDS = {">": (1, -1), "<": (1, 1), "v": (0, -1), "^": (0, 1)}  # where the bar goes on from each


def each_rectangle(keys):
    """As pieces that `BruteRules` reads, for an entry `{piece: rectangles, count: ...}`."""
    entry, size = keys["pieces"], keys["shape"]
    sizes = {tuple(sorted(sides)) for sides in product(*(range(1, side + 1) for side in size))}
    return [
        {
            "piece": "\n".join(["#" * long] * short),
            "name": "domino" if short * long == 2 else f"{short}x{long}",
            "count": entry["count"],
        }
        for short, long in sorted(sizes)
        if short == long or entry["piece"] == "rectangles"
    ]


class BruteClues(BruteRules):
    """`clues.picture` is a matrix of words."""

    def __init__(self, keys):
        self.rule = keys.get("clues", {"picture": [], "mean": "area"})
        rows = enumerate(self.rule["picture"], 1)
        self.clues = {(r, c): x for r, row in rows for c, x in enumerate(row, 1) if x != "."}
        is_listed = isinstance(keys["pieces"], list)
        super().__init__(keys if is_listed else keys | {"pieces": each_rectangle(keys)})

    def part(self, tile, cell):
        if len(tile.cells) == 1:
            return "o"
        if len({axis for axis, _ in tile.edges}) > 1:
            return None
        ways = [x for x, way in ENDS.items() if self.step((cell, (1, 1)), *way)[1] in tile.edges]
        return "#" if len(ways) == 2 else ways[0]

    def true_clue(self, tile, cell):
        picture = self.pieces[tile.piece]["piece"]
        square = "+" if "." not in picture else None
        return {
            "area": str(len(tile.cells)),
            "piece": self.name(tile),
            "proportions": {"horizontal": "-", "vertical": "|"}.get(self.lies[tile], square),
            "part": self.part(tile, cell),
            "cover": "x",
        }[self.rule["mean"]]

    def is_allowed(self, tile):
        held, ends = tile.cells & self.clues.keys(), self.rule.get("per_tile", {})
        ends = ends if isinstance(ends, dict) else {"min": ends, "max": ends}
        return (
            super().is_allowed(tile)
            and all(self.clues[cell] in ("?", self.true_clue(tile, cell)) for cell in held)
            and ends.get("min", 0) <= len(held) <= ends.get("max", len(held))
        )

    def obeys(self, tiling):
        covered = {cell for tile in tiling for cell in tile.cells}
        no_tile = NO_TILE.get(self.rule["mean"])
        needed = {cell for cell, clue in self.clues.items() if clue != no_tile}
        return needed <= covered and super().obeys(tiling)


def _with_rectangles(random):
    size = random.choice([[3, 3], [2, 4], [4, 2], [3, 2], [1, 5]])
    cells = list(map(list, product(*(range(1, side + 1) for side in size))))
    kind = random.choice(["rectangles", "rectangles", "squares"])
    keys = {
        "shape": size,
        "topology": random.choice(["plane", "plane", "cylinder", "torus"]),
        "holes": random.sample(cells, random.random() < 0.3),
        "cover": random.choice(["all", "all", "any", "maximal"]),
        "pieces": {"piece": kind, "count": random.choice([{"min": 0}, {"min": 0}, {"max": 2}])},
    }
    tile = sorted(map(list, random.choice(BruteClues(keys).placements()).cells))
    others = [
        {"tatami": True},
        {"given": [tile]},
        {"forbid": [tile]},
        {"symmetry": ["half-turn"], "holes": []},
        {"apart": {"by": "edges", "only": "same-piece"}},
        {"objective": {"minimize": {"tiles": "all"}}},
        {"constraints": [{random.choice(["tiles", "cells"]): "2x2", "max": 0}]},
    ]
    return keys | random.choice([{}, *others])


def random_clues(seed):
    """The clues are mostly true of some tiling."""
    random = Random(seed)
    keys = _with_rectangles(random) if seed % 2 else random_problem(seed)
    while len(keys["shape"]) == 3:
        keys = random_problem(random.getrandbits(30))
    is_twisted = any(GLUING[keys["topology"]])
    rule = {
        "mean": random.choice(["area", "piece", "proportions", "cover", "part"][: 5 - is_twisted])
    }
    brute = BruteClues(keys | {"clues": rule | {"picture": []}})
    picture = [["."] * keys["shape"][1] for _ in range(keys["shape"][0])]
    left, tiles = set(brute.free), brute.every_placement()
    for tile in random.sample(tiles, len(tiles)):
        if tile.cells <= left and random.random() < 0.9:
            left -= tile.cells
            row, column = cell = random.choice(sorted(tile.cells))
            true = brute.true_clue(tile, cell) or "?"
            picture[row - 1][column - 1] = random.choice([true, true, true, "?", "."])
    for row, column in left:
        picture[row - 1][column - 1] = random.choice([".", NO_TILE.get(rule["mean"], ".")])
    rule |= random.choice([{}, {}, {"per_tile": 1}, {"per_tile": {"max": 1}}])
    return keys | {"clues": rule | {"picture": picture}}


def pips_solutions(keys):
    """Each is a tiling with the number on each covered cell. `set` is a list of dominoes."""
    dominoes = [tuple(map(int, name.split("-"))) for name in keys["set"]]
    board = {key: keys[key] for key in ("shape", "cover", "regions")}
    areas = BruteRules(board).areas
    found = set()
    for tiling in Brute(board).tilings():
        for order in permutations(dominoes) if len(tiling) == len(dominoes) else ():
            for faces in product(*((pair, pair[::-1]) for pair in order)):
                laid = zip(tiling, faces, strict=True)
                shown = {
                    c: n for t, pair in laid for c, n in zip(sorted(t.cells), pair, strict=True)
                }
                if all(_compare(rule, areas(rule), shown) for rule in keys["constraints"]):
                    found.add((frozenset(t.cells for t in tiling), frozenset(shown.items())))
    return found


def _compare(rule, areas, shown):
    wanted = rule["all"] if isinstance(rule["all"], list) else [rule["all"]] * len(areas)
    for relation, area in zip(wanted, areas, strict=True):
        numbers = [shown[cell] for cell in area if cell in shown]
        holds = {"equal": len(set(numbers)) <= 1, "different": len(set(numbers)) == len(numbers)}
        if not holds.get(relation, True) or sum(numbers) > rule.get("max", sum(numbers)):
            return False
    return True
