"""Draws every picture in docs/images again: `make images`, or with some of their names."""

import sys
from functools import partial
from pathlib import Path

import pavage

FOLDER = Path(__file__).with_name("images")
# These are shown both unsolved and solved.
PUZZLES = (
    *("norinori", "magnets", "lits", "statue-park", "battleships", "missing-domino"),
    *("calendar", "dominosa-hard", "shikaku", "tatamibari", "pentominous", "pips"),
)
SOLVED = (
    *("magic-square", "pentominoes-apart", "clumsiest-packing", "fewest-squares"),
    *("fault-free-5x6", "pentominoes", "soma-cube", "chequered-dissection", "portrait"),
)
LOZENGES = {"grid": "triangular", "shape": {"hexagon": [4, 4, 4]}}
CUBE_EDGES = [[a, a + bit] for a in range(16) for bit in (1, 2, 4, 8) if not a & bit]
SETTINGS = {"threads": 1, "seed": 1}

# For the glossary: on each surface, a domino across each of its seams.
SIDEWAYS, SIDEWAYS_TWISTED = [[2, 5], [2, 1]], [[2, 5], [3, 1]]
DOWNWARDS, DOWNWARDS_TWISTED = [[4, 2], [1, 2]], [[4, 2], [1, 4]]
SURFACES = {
    "plane": [[[2, 2], [2, 3]]],
    "cylinder": [SIDEWAYS],
    "torus": [SIDEWAYS, DOWNWARDS],
    "mobius": [SIDEWAYS_TWISTED],
    "klein": [SIDEWAYS_TWISTED, DOWNWARDS],
    "projective": [SIDEWAYS_TWISTED, DOWNWARDS_TWISTED],
}
SETS = ("one-sided-tetrominoes", "pentominoes", "soma", "hexiamonds", "tetrahexes")
PIECE_LISTS = {f"pieces-{name}.svg": name for name in SETS} | {
    "pieces-small.svg": ["monomino", "domino", "I-tromino", "L-tromino"],
    "pieces-calendar.svg": "calendar",
}

# By file: what makes its subject, and whether the picture keeps its title and key.
PICTURES = {
    "mobius.svg": (lambda: pavage.solve("mobius-fault-free", **SETTINGS), True),
    "crossings.svg": (lambda: pavage.prove("fault-free-6x6", **SETTINGS), True),
    "mutilated.svg": (lambda: pavage.prove("mutilated-chessboard", **SETTINGS), False),
    "hall.svg": (lambda: pavage.prove("t-terminal", certificate="hall", **SETTINGS), True),
    "arctic-circle.png": (lambda: pavage.sample("arctic-circle", seed=1)[0], False),
    "lozenges.svg": (lambda: pavage.sample(LOZENGES, seed=1)[0], True),
    "four-cube.svg": (lambda: pavage.sample({"graph": {"edges": CUBE_EDGES}}, seed=1)[0], False),
    "periodic.svg": (lambda: pavage.plane("better-together"), False),
    "coronas.svg": (lambda: pavage.plane("heesch-four"), True),
    "soma-steps.svg": (lambda: pavage.solve("soma-cube", **SETTINGS), True),
    "not-unique.svg": (lambda: pavage.solve("two-by-four", unique=True, **SETTINGS), True),
}
for name in PUZZLES:
    PICTURES[f"{name}-puzzle.svg"] = (lambda name=name: pavage.load(name), False)
for name in PUZZLES + SOLVED:
    PICTURES[f"{name}.svg"] = (lambda name=name: pavage.solve(name, **SETTINGS), False)


def across_seams(topology, dominoes):
    """A small board on which these dominoes are the only tiles."""
    stock = {"piece": "domino", "count": len(dominoes)}
    board = {"shape": "4x5", "topology": topology, "cover": "any"}
    return pavage.solve(board | {"pieces": stock, "given": dominoes}, **SETTINGS)


for name, dominoes in SURFACES.items():
    PICTURES[f"surface-{name}.svg"] = (partial(across_seams, name, dominoes), False)

if __name__ == "__main__":
    for file in sys.argv[1:] or [*PICTURES, *PIECE_LISTS]:
        if file in PIECE_LISTS:
            pavage.pieces(PIECE_LISTS[file], picture=FOLDER / file, force=True)
        else:
            make, titled = PICTURES[file]
            pavage.draw(make(), FOLDER / file, bare=not titled, force=True)
        print(file, flush=True)
