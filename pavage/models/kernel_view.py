"""The kernel's own reading of a board's spec, made once for all that check or consult it."""

from __future__ import annotations

from pavage.errors import Unsupported
from pavage.geometry import Board
from pavage.kernel.errors import Unreadable
from pavage.kernel.problem import Problem
from pavage.kernel.rules import read_problem


def problem_of(board: Board) -> Problem:
    try:
        return board.remembered("kernel's problem", lambda: read_problem(dict(board.spec)))
    except Unreadable as error:
        raise Unsupported(f"no answer could be checked: {error}") from None
