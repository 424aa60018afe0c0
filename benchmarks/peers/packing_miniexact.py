"""Packs pieces with miniexact (Knuth's algorithms X and M, in C): solve|count PROBLEM.json.

The file has the board's cells in order, and each piece's cells, its count (null for any number) and
whether it may be turned over. With `slanted`, cells are the centres of triangles or hexagons, on
axes 60° apart. To count, the piece with the fewest placements is laid in just one place of each
symmetry class, as in Pavage.
"""

import json
import sys
from itertools import combinations, permutations, product
from math import prod
from operator import add, mul, sub

import miniexact

FOUND = 10


def slanted_motions(mirrors):
    """They permute x, y and -x - y, and may negate all three."""
    orders = [(0, 1), (1, 2), (2, 0)] + [(1, 0), (2, 1), (0, 2)] * mirrors
    for axes, sign in product(orders, (1, -1)):
        yield lambda cell, a=axes, s=sign: tuple(s * (*cell, -sum(cell))[axis] for axis in a)


def motions(dimensions, mirrors):
    """Each is a function of a cell."""
    if problem["slanted"]:
        yield from slanted_motions(mirrors)
        return
    for axes in permutations(range(dimensions)):
        swaps = sum(a > b for a, b in combinations(axes, 2))
        for signs in product((1, -1), repeat=dimensions):
            if mirrors or prod(signs) == (-1) ** swaps:
                yield lambda cell, a=axes, s=signs: tuple(map(mul, s, map(cell.__getitem__, a)))


def shifted(cells, corner):
    """The cells, moved so that the first is at `corner`."""
    first = min(cells)
    return tuple(sorted(tuple(map(add, map(sub, cell, first), corner)) for cell in cells))


def placements(piece, mirrors, item_of):
    dimensions = len(piece[0])
    turned = ([motion(cell) for cell in piece] for motion in motions(dimensions, mirrors))
    for form in sorted({shifted(cells, (0,) * dimensions) for cells in turned}):
        for corner in item_of:
            items = []
            for cell in form:
                if not (item := item_of.get(tuple(map(add, cell, corner)))):
                    break
                items.append(item)
            else:
                yield items


def symmetries(item_of, by_piece):
    """Maps of the cells' items that keep the board, and the placements of each piece."""
    cells = sorted(item_of)
    for motion in motions(len(cells[0]), mirrors=True):
        moved = [motion(cell) for cell in cells]
        shift = tuple(map(sub, cells[0], min(moved)))
        to = {
            item_of[a]: item_of.get(tuple(map(add, b, shift)))
            for a, b in zip(cells, moved, strict=True)
        }
        if all(to.values()) and all(
            sorted(map(to.get, options[0])) in options for options in by_piece
        ):
            yield to


def one_of_each_class(options, maps):
    """Those options, and the size of each one's class."""
    classes = {frozenset(tuple(sorted(map(to.get, option))) for to in maps) for option in options}
    return {min(members): len(members) for members in sorted(classes, key=min)}


task, path = sys.argv[1:]
with open(path) as file:
    problem = json.load(file)
counts = [count for _, count, _ in problem["pieces"]]
several = any(count and count > 1 for count in counts)
solver = miniexact.miniexacts_m() if several else miniexact.miniexacts_x()
item_of = {tuple(cell): solver.primary(f"c{at}") for at, cell in enumerate(problem["cells"])}
tags = [
    [solver.primary(f"p{at}", *[count, count] * several)] if count else []
    for at, count in enumerate(counts)
]
by_piece = [list(placements(piece, mirrors, item_of)) for piece, _, mirrors in problem["pieces"]]

rarest, copies = None, {}
if task == "count" and 1 in counts:
    rarest = min((at for at, n in enumerate(counts) if n == 1), key=lambda at: len(by_piece[at]))
    for option, size in one_of_each_class(
        by_piece[rarest], list(symmetries(item_of, by_piece))
    ).items():
        copies[solver.add([*option, *tags[rarest]])] = size
for at, options in enumerate(by_piece):
    for option in options if at != rarest else ():
        solver.add(option + tags[at])

if task == "solve":
    print("solved" if solver.solve() == FOUND else "impossible")
else:
    total = 0
    while solver.solve() == FOUND:
        total += prod(copies.get(option, 1) for option in solver.selected_options())
    print(total, "solutions")
