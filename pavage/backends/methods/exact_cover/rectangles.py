"""The backend for a fixed stock of rectangles, such as a squared square."""

from __future__ import annotations

import numpy as np

from pavage.arrays import Ints
from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.methods.exact_cover.backend import FAVOURITE
from pavage.backends.methods.exact_cover.restarts import Restarts, first_solution, luby, seed_of
from pavage.backends.methods.exact_cover.skyline import SkylineWalk, Stock, stock_of
from pavage.geometry import Board, Solution
from pavage.geometry.tiles import Tiles
from pavage.spec import Spec

_MOST_TILES = 2_000  # with the empty cells; the search keeps a skyline for each
_FEW_CELLS = 100  # other methods settle such a board before Numba has loaded
_FEW_PIECES = 2  # and so they do with no more kinds than this
_TRIAL_SECONDS = 1.5
_SHORTEST = 300_000  # work in the shortest search: 30,000 nodes


def _spare_cells(spec: Spec) -> int:
    return spec.area - sum(piece.low * piece.area for piece in spec.pieces)


class _Packing:
    """The board lies with its shorter side as the floor, and the options are its forms by size."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.axes = np.argsort(board.size, kind="stable")
        self.forms = np.argsort(-board.forms.extent.prod(axis=1), kind="stable")

    def stock(self) -> Stock:
        """The last piece is an empty cell."""
        spec, forms = self.board.spec, self.board.forms
        sides = np.vstack([forms.extent[self.forms][:, self.axes], [1, 1]])
        piece = np.append(forms.piece[self.forms], len(spec.pieces))
        copies = np.array([*(piece.low for piece in spec.pieces), _spare_cells(spec)])
        return stock_of(np.array(self.board.size)[self.axes], sides, piece, copies)

    def solution(self, row: Ints) -> Solution:
        board = self.board
        corner, option = np.divmod(row[row >= 0], len(self.forms) + 1)
        real = option < len(self.forms)
        up, across = np.divmod(corner[real], board.size[self.axes[0]])
        cell = np.array(board.strides)[self.axes] @ [across, up]
        tiles = Tiles(board, self.forms[option[real]], board.unrolled.position[cell])
        return Solution(tiles[np.argsort(tiles.keys)])


class Skyline(Backend):
    name = "skyline"
    summary = "Depth-first search on all cores, for a fixed stock of rectangles in a rectangle"
    features = frozenset({"pieces", "cover"})

    def refusal(self, problem: Problem) -> str | None:
        spec, forms = problem.spec, problem.board.forms
        if refusal := super().refusal(problem):
            return refusal
        if spec.objective or spec.area < spec.free.size:
            return "does not cover objectives, or boards with holes"
        if (forms.extent.prod(axis=1) != forms.area).any():
            return "needs every piece to be a rectangle"
        if spec.cover == "all" and any(piece.low != piece.high for piece in spec.pieces):
            return "needs an exact count for every piece"
        if sum(piece.low for piece in spec.pieces) + max(_spare_cells(spec), 0) > _MOST_TILES:
            return f"is for at most {_MOST_TILES:,} tiles and empty cells"
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        if task != "solve" or spec.area <= _FEW_CELLS or len(spec.pieces) <= _FEW_PIECES:
            return NEVER
        return Cost(_TRIAL_SECONDS, FAVOURITE, cores=problem.run.cores)

    def load(self) -> None:
        self.solve(
            Problem(Spec(shape="1x2", pieces=[{"piece": "1x2", "count": 1}])), Run(threads=1)
        )

    def solve(self, problem: Problem, run: Run) -> Answer:
        spare = _spare_cells(problem.spec)
        if spare < 0 or (spare and problem.spec.cover == "all"):
            return Answer("impossible")
        packing, searches = _Packing(problem.board), []
        stock = packing.stock()
        for thread in range(run.cores):
            shuffled = SkylineWalk(stock, hash((seed_of(run), thread)))
            restarts = Restarts(shuffled, (length * _SHORTEST for length in luby()))
            searches.append((restarts, SkylineWalk(stock)))
        found = first_solution(searches, run)
        nodes = sum(short.walk.nodes + complete.nodes for short, complete in searches)
        if found is None:
            return Answer("impossible", counters={"nodes": nodes})
        return Answer("solved", packing.solution(found), counters={"nodes": nodes})
