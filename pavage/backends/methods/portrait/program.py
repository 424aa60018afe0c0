"""A portrait as a tiling and a transportation problem, in one small integer program.

What a domino costs on a placement depends only on the placement's *shade*: the targets and the
given numbers on its two cells. So the program has a variable for each placement, and one for how
many dominoes of each kind go to each shade. Its linear relaxation is as tight as Bosch's, which has
a variable for each domino on each placement, since any solution of it can be spread over those.
"""

from __future__ import annotations

import numpy as np

from pavage.arrays import Floats, Ints
from pavage.geometry import Board, Solution
from pavage.models.frequencies.pairs import set_of
from pavage.models.rows import entries_of, ranks_of, rows_of_entries, stacked
from pavage.spec.numbers import UNKNOWN


def _shades(board: Board, target: Ints, given: Ints) -> tuple[Ints, Ints, Ints]:
    """Each placement's cells and shade, and one placement of each shade.

    The cells are put in the same order within a shade, so that one way round suits them all.
    """
    look = np.unique(np.column_stack([target, given]), axis=0, return_inverse=True)[1].ravel()
    cells = board.placements.cells
    cells = np.take_along_axis(cells, np.argsort(look[cells], axis=1), axis=1)
    keys = look[cells[:, 0]] * board.cells + look[cells[:, 1]]
    _, example, shade = np.unique(keys, return_index=True, return_inverse=True)
    return cells, shade, example


class Program:
    """The distance is `constant + step * (costs . x)`. The program always minimises.

    The variables are the placements and then the *deliveries*, which are in order of shade. With
    `whole_distance`, the costs leave out no constant part.
    """

    def __init__(self, board: Board, whole_distance: bool = False) -> None:
        spec, goal, dominoes = board.spec, board.spec.objective, set_of(board)
        assert goal and goal.target is not None and spec.numbers is not None
        self.board, self.given, target = board, spec.numbers.ravel(), goal.target.ravel()
        self.cells, self.shade, example = _shades(board, target, self.given)
        self.tiles = len(self.cells)
        low, high = dominoes.stock()
        kinds = np.flatnonzero(high)
        pairs = np.column_stack(np.triu_indices(dominoes.values))[kinds] + dominoes.first

        # These tables run over shades, kinds, the two ways round, and the two cells.
        faces = np.stack([pairs, pairs[:, ::-1]], axis=1)
        ends = self.cells[example][:, None, None]
        fits = ((self.given[ends] == UNKNOWN) | (self.given[ends] == faces)).all(axis=3)
        wanted = target[ends].astype(np.int64)
        uses_all = np.array_equal(low, high) and 2 * low.sum() == spec.area
        if uses_all and (target[board.free] >= 0).all() and not whole_distance:
            # Of (n - t)² only -2nt is then open. Knowing that step of 2 saves much branching.
            squares = int(low[kinds] @ (pairs**2).sum(axis=1))
            self.constant = squares + int((target[board.free].astype(np.int64) ** 2).sum())
            step, costs = 2, -faces * wanted
        else:
            self.constant, step, costs = 0, 1, np.where(wanted < 0, 0, (faces - wanted) ** 2)
        sign = -1 if goal.maximize else 1
        self.step = sign * step
        costs = np.where(fits, sign * costs.sum(axis=3), np.inf)

        shade, kind = np.nonzero(fits.any(axis=2))
        way = costs[shade, kind].argmin(axis=1)
        self.delivered = faces[kind, way]
        self.costs = np.append(np.zeros(self.tiles), costs[shade, kind, way])
        room = np.bincount(self.shade, minlength=len(example))[shade]
        self.upper = np.append(np.ones(self.tiles), np.minimum(high[kinds][kind], room))

        variables = np.arange(len(self.costs))
        cell, tile = entries_of(self.cells)
        needed = board.must_cover[board.free]
        signs = np.where(variables < self.tiles, 1, -1)
        deliveries = variables[self.tiles :]
        self.rows = stacked(
            [
                rows_of_entries(
                    "cover", spec.area, ranks_of(board.free)[cell], tile, None, needed, 1
                ),
                rows_of_entries(
                    "shade", len(example), np.append(self.shade, shade), variables, signs, 0, 0
                ),
                rows_of_entries("set", len(kinds), kind, deliveries, None, low[kinds], high[kinds]),
            ]
        )

    def solution(self, values: Floats) -> Solution:
        """From whole values. A shade's dominoes are scattered, or they would lie in stripes."""
        amounts = np.rint(values).astype(np.int64)
        laid = np.flatnonzero(amounts[: self.tiles])
        scattered = np.random.default_rng(0).permutation(laid)
        by_shade = scattered[np.argsort(self.shade[scattered], kind="stable")]
        numbers = self.given.copy()
        numbers[self.cells[by_shade]] = self.delivered.repeat(amounts[self.tiles :], axis=0)
        return Solution(self.board.placements[laid], numbers.reshape(self.board.size))
