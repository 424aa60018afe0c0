"""What has no special structure: SAT, the ILP and colourings take turns that double in length.

Each is quick where another is hopeless (SAT on counting arguments, the ILP on tight puzzles), and
turns keep the cost within a small multiple of the best one's, on one core.
"""

from __future__ import annotations

import numpy as np

from pavage.backends.highs import Highs
from pavage.backends.pysat import PySat
from pavage.backends.registry import find_backend
from pavage.search.loop import Search
from pavage.search.refute import odd_region

_FIRST_TURN = 0.1  # seconds
_CPSAT_TURN = 0.8  # from then on CP-SAT, if it is installed, is worth the time to load it
_LARGE = 20_000  # placements, from which small patterns cost less than even loading the clauses
_CONFLICTS = 2_000  # between looks at the clock
_ILP_SECONDS_PER_VARIABLE = 2e-5  # a shorter turn would end before HiGHS had started
_SAT_OBJECTIVE_TERMS = 3_000  # counting more than these in clauses swamps the solver


def _sat_turn(search: Search, seconds: float) -> None:
    """The solver keeps what it has learnt from turn to turn."""
    end = search.run.elapsed() + seconds
    while not search.settled and search.run.seconds_left() and search.run.elapsed() < end:
        search.use(PySat(conflicts=_CONFLICTS), end - search.run.elapsed())


def _seek_colouring(search: Search, seconds: float, whole: bool) -> None:
    if search.solution is None and "pieces" in search.spec.features and not search.certificate:
        from pavage.search.colourings import find_colouring

        search.refute(
            odd_region(search.board) or find_colouring(search.board, None, whole, seconds)
        )


def take_turns(search: Search) -> None:
    large = len(search.board.placements) > _LARGE
    if large:
        _seek_colouring(search, _FIRST_TURN, whole=False)
    if search.settled:
        return
    model, turn = search.problem.model, _FIRST_TURN
    if (goal := model.objective) and (
        len(goal.weights) > _SAT_OBJECTIVE_TERMS or np.abs(goal.weights).max(initial=0) > 1
    ):
        search.use(Highs())
        return
    while not search.settled and search.run.seconds_left():
        _sat_turn(search, turn)
        if (turn == _FIRST_TURN and not large) or (turn == 16 * _FIRST_TURN and not search.settled):
            _seek_colouring(search, turn, whole=turn > _FIRST_TURN)
        share = 2 * turn if goal else turn / 2
        if not search.settled and share >= _ILP_SECONDS_PER_VARIABLE * model.size:
            search.use(Highs(), share)
        if (
            not search.settled
            and turn >= _CPSAT_TURN
            and not (cpsat := find_backend("cpsat")).missing()
        ):
            search.use(cpsat, turn)
        turn *= 2
