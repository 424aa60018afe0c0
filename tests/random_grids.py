"""Small random problems on triangles, hexagons and graphs, as `brute_grids` reads them."""

from itertools import combinations
from random import Random

from brute_grids import MOTIONS, brute, shape_cells, touching

SHAPES = {
    "triangular": [{"triangle": 3}, {"hexagon": [1, 1, 1]}, {"hexagon": [1, 2, 1]}],
    "hexagonal": [{"triangle": 3}, {"hexagon": [2, 2, 2]}, {"hexagon": [1, 2, 3]}],
}
SHAPES["hexagonal"] += [{"benzel": [3, 3]}]
GLUED = {
    "triangular": [[2, 2], [2, 2], [1, 3], [3, 1], [4, 1], [1, 1]],
    "hexagonal": [[3, 2], [2, 3], [2, 2], [4, 2], [1, 4], [5, 1]],
}
COUNTS = [{"min": 0}, {"min": 0}, {"min": 0}, {"min": 1}, {"max": 1}, {"min": 1, "max": 2}]


def random_patch(random, grid, area):
    """Cells that join edge to edge, anywhere near the origin."""
    kind = [random.randrange(2)] * (grid == "triangular")
    cells = [(random.randint(-3, 3), random.randint(-3, 3), *kind)]
    while len(cells) < area:
        if (cell := random.choice(touching(random.choice(cells)))) not in cells:
            cells.append(cell)
    return list(map(list, cells))


def _lattice_board(random, grid):
    topology = random.choice(["plane", "plane", "cylinder", "torus"])
    shapes = [{"parallelogram": random.choice(GLUED[grid])}]
    if topology == "plane":
        shapes += [*SHAPES[grid], {"cells": random_patch(random, grid, 8)}]
    shape = random.choice(shapes)
    cells = list(map(list, shape_cells(grid, shape)))
    return {"grid": grid, "shape": shape, "topology": topology}, cells


def _graph_board(random):
    vertices = random.sample(
        [0, 1, 2, 3, -4, 50, "a", "b", "B", "c d"], random.choice([4, 6, 6, 7])
    )
    pairs = [random.sample(pair, 2) for pair in combinations(vertices, 2)]
    edges = random.sample(pairs, min(len(pairs), random.randint(3, 10)))
    return {"graph": {"vertices": vertices, "edges": edges}}, vertices


def _piece(random, grid, name):
    entry = {"name": name, "count": random.choice(COUNTS)}
    is_marked = random.random() < 0.35
    if grid == "graph":
        drawn = random.choice(["PN", "PN", "PP"]) if is_marked else "##"
        return entry | {"piece": drawn, "marks": is_marked}
    cells = random_patch(random, grid, random.choice([1, 2, 2, 2, 3, 3, 4]))
    if is_marked:
        entry["marks"] = "".join(random.choices("PN", k=len(cells)))
    turns = {"rotate": random.random() < 0.8, "reflect": random.random() < 0.7}
    return entry | turns | {"piece": {"cells": cells}}


def _named_cells(random, cells, names):
    chosen = random.choices(names, k=len(cells))
    listed = {name: [] for name in sorted(set(chosen) - {"."})}
    for cell, name in zip(cells, chosen, strict=True):
        listed.get(name, []).append(cell)
    return listed


def _count(random, keys, cells, marks):
    names = [piece["name"] for piece in keys["pieces"]]
    kinds = [("cells", which) for which in ("covered", "empty", *names)]
    kinds += [("tiles", which) for which in ("all", *names)]
    kinds += [("cells", {"mark": mark}) for mark in marks] * 2
    count = dict([random.choice(kinds)])
    if random.random() < 0.4:
        regions = keys.get("regions", {}).get("cells", ())
        count["in"] = random.choice([*regions, random.sample(cells, min(3, len(cells)))])
    return count


def _constraint(random, keys, cells, marks):
    rule = _count(random, keys, cells, marks)
    if each := random.choice(
        [None, *["row"] * ("grid" in keys), *["region"] * ("regions" in keys)]
    ):
        rule["each"] = each
    key = random.choice(["exactly", "min", "max", "max"])
    rule[key] = random.choice([1, 2, 3] if key == "max" else [0, 1, 1, 2])
    if each and random.random() < 0.6:
        rule[key] = [random.choice([None, None, 0, 1, 2]) for _ in brute(keys).areas(rule)]
    return rule


def random_problem(grid, seed):
    """`grid` is triangular, hexagonal or graph."""
    random = Random(f"{grid} {seed}")

    def sometimes(share=0.3):
        return random.random() < share

    keys, cells = _graph_board(random) if grid == "graph" else _lattice_board(random, grid)
    keys |= {
        "holes": random.sample(cells, sometimes(0.2)),
        "cover": random.choice(["all", "all", "any", "any", "maximal", "most"]),
        "pieces": [_piece(random, grid, name) for name in "ab"[: 1 + sometimes(0.5)]],
    }
    free = [cell for cell in cells if cell not in keys["holes"]]
    drawn = (p["piece"] if grid == "graph" else p.get("marks", "") for p in keys["pieces"])
    marks = sorted(set("".join(drawn)) - {"#"})
    if sometimes() and (regions := _named_cells(random, free, "AAABB.")):
        keys |= {"regions": {"cells": regions}, "confined": sometimes()}
    if marks and sometimes() and (beneath := _named_cells(random, free, [*marks, *"..."])):
        keys["marks"] = {"cells": beneath}
    if sometimes(0.4):
        keys["constraints"] = [_constraint(random, keys, free, marks)]
    if sometimes(0.2) and keys["cover"] != "most":
        sense = random.choice(["minimize", "maximize"])
        keys["objective"] = {sense: _count(random, keys, free, marks)}
    if sometimes(0.1 if keys["cover"] == "all" else 0.4):
        by = "edges" if grid == "graph" else random.choice(["edges", "corners"])
        only = random.choice([None, "same-piece", *["same-mark", "different-mark"] * len(marks)])
        keys["apart"] = {"by": by, "only": only} if only else by
    if sometimes(0.2):
        keys["connected"] = random.choice(["covered", "empty"])
    if sometimes() and keys.get("topology") == "plane" and not keys["holes"]:
        board = brute(keys)
        if names := [name for name, move in MOTIONS.items() if board.image_of_cells(move)]:
            keys["symmetry"] = [random.choice(names)]
    for key in ("given", "forbid"):
        if sometimes(0.15) and (tiles := brute(keys).placements):
            chosen = random.choice(tiles).cells
            keys[key] = [[c for c in cells if (tuple(c) if "grid" in keys else c) in chosen]]
    return keys


def plain_problem(grid, seed):
    """A larger board and few rules, as the special methods take them."""
    random = Random(f"plain {grid} {seed}")
    if grid == "graph":
        keys, cells = _graph_board(random)
    else:
        sides = [random.randint(1, 3), random.randint(2, 3) * (1 + (grid == "hexagonal"))]
        shape = {"parallelogram": random.sample(sides, 2)}
        topology = random.choice(["plane", "plane", "cylinder", "torus"])
        if topology == "plane" and random.random() < 0.5:
            shape = {"cells": random_patch(random, grid, 12)}
        keys = {"grid": grid, "shape": shape, "topology": topology}
        cells = list(map(list, shape_cells(grid, shape)))
    areas = [2] if grid == "graph" else random.choice([[2], [2], [3], [2, 4], [3, 3]])
    keys["holes"] = random.sample(cells, len(cells) % min(areas))
    keys["pieces"] = [
        {
            "piece": "##" if grid == "graph" else {"cells": random_patch(random, grid, area)},
            "name": name,
            "count": {"min": 0} if name == "a" else {"max": 1},
        }
        for name, area in zip("ab", areas, strict=False)
    ]
    return keys
