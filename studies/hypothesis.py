"""Tests the closing hypothesis of "Dominos sur grilles trouées" by exhaustive search.

The hypothesis: a board has no tiling if its reduced system has an entry outside -1, 0 and 1.
A counterexample is a board that has both such an entry and a tiling.

    python studies/hypothesis.py [--order paper|export|flat-first]
"""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import combinations, count, product

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import Problem, Run
from pavage.backends.methods.holes_paper.elimination import augmented_matrix, paper_order, reduce
from pavage.backends.methods.holes_paper.gauss import FreeVariables
from pavage.geometry import Solution, Tiles
from pavage.render.terminal import board_text
from pavage.results.checking import check
from pavage.spec import Spec

Cells = frozenset[tuple[int, int]]  # (row, column), from 1
Order = Callable[[Tiles], Ints]

# The reduced form depends on the order of the variables, and so does the hypothesis.
ORDERS: dict[str, tuple[str, Order]] = {
    "paper": ("row by row: the flat dominoes, then those that reach down", paper_order),
    "export": ("by first cell, the flat domino first", lambda tiles: np.arange(len(tiles))),
    "flat-first": (
        "all flat dominoes, then all upright ones",
        lambda tiles: np.argsort(tiles.form, kind="stable"),
    ),
}


@dataclass
class Findings:
    boards: int = 0
    tileable: int = 0
    coefficients: set[int] = field(default_factory=set)
    counterexamples: list[tuple[Spec, int, Solution]] = field(default_factory=list)


def polyominoes() -> Iterator[set[Cells]]:
    """The connected boards of 1, 2, 3, ... cells. Rotations and mirror images count apart."""
    boards = {frozenset({(1, 1)})}
    while True:
        yield boards
        grown = set()
        for cells in boards:
            rim = {
                (r + dr, c + dc) for r, c in cells for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0))
            }
            for row, column in rim - cells:
                moved = ((r + (row == 0), c + (column == 0)) for r, c in cells | {(row, column)})
                grown.add(frozenset(moved))
        boards = grown


def examine(boards: Iterable[Cells], order: Order, side: int = 0) -> Findings:
    """Only boards with equal colour counts are reduced, since no other has a tiling."""
    found = Findings()
    for cells in boards:
        if sum((-1) ** sum(cell) for cell in cells):
            continue
        shape = [max(side, *parts) for parts in zip(*cells, strict=True)]
        holes = [cell for cell in product(*(range(1, n + 1) for n in shape)) if cell not in cells]
        model = Problem(Spec(shape=shape, holes=holes)).model
        variables = order(model.placements)
        reduced = reduce(augmented_matrix(model, variables))
        assert reduced.scale == 1
        found.boards += 1
        found.coefficients.update(reduced.matrix[:, :-1].ravel().tolist())
        if (values := next(FreeVariables(reduced).solutions(Run()), None)) is None:
            continue
        found.tileable += 1
        if abs(entry := max(reduced.matrix.ravel().tolist(), key=abs)) > 1:
            tiling = model.decode(values[np.argsort(variables)])
            check(model.board, tiling)
            found.counterexamples.append((model.spec, entry, tiling))
    return found


def by_cells(order: Order) -> Iterator[tuple[str, Findings]]:
    """Regions reduce apart from each other, so the board with the fewest cells is connected."""
    for area, boards in enumerate(polyominoes(), 1):
        if area % 2 == 0:
            yield f"{area} cells", examine(sorted(boards, key=sorted), order)


def by_square(order: Order) -> Iterator[tuple[str, Findings]]:
    for side in count(2):
        square = list(product(range(1, side + 1), repeat=2))
        for holes in range(side % 2, side * side, 2):
            boards = (frozenset(square) - set(cut) for cut in combinations(square, holes))
            yield f"{side}×{side}, {holes} holes", examine(boards, order, side)


def report(title: str, stages: Iterator[tuple[str, Findings]]) -> None:
    """Prints each stage, up to the first that has a counterexample."""
    print(f"\n{title:<22}balanced  tileable  counterexamples  coefficients")
    for stage, found in stages:
        print(
            f"{stage:<22}{found.boards:>8}{found.tileable:>10}{len(found.counterexamples):>17}"
            f"  {sorted(found.coefficients)}",
            flush=True,
        )
        if found.counterexamples:
            spec, entry, tiling = found.counterexamples[0]
            print(f"\n{{shape: {spec['shape']}, holes: {spec.get('holes', [])}}}")
            print(f"has {entry} on the right-hand side, and this tiling:")
            print(board_text(tiling.tiles.board, tiling.tiles, None))
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--order", choices=ORDERS, default="paper", help="of the variables")
    description, order = ORDERS[parser.parse_args().order]
    print(f"Variable order: {description}.")
    report("Fewest cells", by_cells(order))
    report("Smallest square", by_square(order))


if __name__ == "__main__":
    main()
