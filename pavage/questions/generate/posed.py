"""What each way of making puzzles hands on."""

from __future__ import annotations

from typing import NamedTuple

from pavage.backends.base import TooLarge
from pavage.geometry import Board, Solution
from pavage.results.tiles_json import read_tiles, saved_tiles
from pavage.spec import Spec


class NoPuzzle(TooLarge):
    """This kind of clue makes no puzzle of the spec, though another kind may."""


class Posed(NamedTuple):
    """A puzzle, and what is thought to be its only solution. Neither has been checked yet."""

    puzzle: Spec
    solution: Solution


def moved_to(board: Board, solution: Solution) -> Solution:
    """The same solution with other clues, which decide the pieces if those are all that fit."""
    if board.spec.pieces == solution.tiles.board.spec.pieces:
        return solution.on(board)
    return solution._replace(tiles=read_tiles(board, saved_tiles(solution.tiles)))
