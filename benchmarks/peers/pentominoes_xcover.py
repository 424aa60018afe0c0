"""The pentomino tilings of a rectangle, counted by xcover: SPEC."""

import sys

from boards import read_board
from xcover import covers

PENTOMINOES = {
    "F": ".##/##./.#.",
    "I": "#####",
    "L": "####/#...",
    "N": "###./..##",
    "P": "###/##.",
    "T": "###/.#./.#.",
    "U": "#.#/###",
    "V": "#../#../###",
    "W": "#../##./.##",
    "X": ".#./###/.#.",
    "Y": "####/.#..",
    "Z": "##./.#./.##",
}


def orientations(drawing):
    rows = drawing.split("/")
    cells = [(r, c) for r, row in enumerate(rows) for c, mark in enumerate(row) if mark == "#"]
    found = set()
    for turn in range(8):
        cells = [(c, -r) if turn != 4 else (r, -c) for r, c in cells]
        top, left = map(min, zip(*cells, strict=True))
        found.add(tuple(sorted((r - top, c - left) for r, c in cells)))
    return sorted(found)


rows, columns, _ = read_board(sys.argv[1])
options = [
    [name, *(f"{top + r},{left + c}" for r, c in shape)]
    for name, drawing in PENTOMINOES.items()
    for shape in orientations(drawing)
    for top in range(rows - max(r for r, _ in shape))
    for left in range(columns - max(c for _, c in shape))
]
print(sum(1 for _ in covers(options)))
