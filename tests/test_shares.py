"""A method's guess sets its share of a race, but a wrong guess loses only a small factor."""

import pytest

from pavage import Problem, Run, Spec
from pavage.backends.base import Cost
from pavage.backends.run import OutOfPatience
from pavage.backends.solvers.pysat import PySat
from pavage.scheduling.question import Entrant
from pavage.scheduling.registry import ROW
from pavage.scheduling.shares import SHORTEST_TURN, place_in_queue

FAVOURITE = Cost(promise=4.0)
OUTSIDER = Cost(promise=0.001, seconds=0.01)


def entrants_with(*costs):
    entrants = [Entrant(ROW["pysat"], None, "solve") for _ in costs]
    for entrant, cost in zip(entrants, costs, strict=True):
        entrant.cost = cost
    return entrants


def share_one_core(entrants, seconds, after_turn=lambda entrant: None):
    for turn in range(1, round(seconds / SHORTEST_TURN) + 1):
        chosen = min(entrants, key=lambda entrant: place_in_queue(entrant, turn * SHORTEST_TURN))
        chosen.used += SHORTEST_TURN
        after_turn(chosen)
    return [entrant.used for entrant in entrants]


def test_shares_follow_promise():
    first, second = share_one_core(entrants_with(Cost(promise=3.0), Cost(promise=1.0)), 20)
    assert first / second == pytest.approx(3, rel=0.02)


def test_the_least_promising_method_has_an_early_turn_and_is_never_starved():
    assert share_one_core(entrants_with(FAVOURITE, OUTSIDER), 0.4)[1] >= 0.05
    assert share_one_core(entrants_with(FAVOURITE, OUTSIDER), 100)[1] >= 4


def test_a_method_that_sees_its_end_catches_up_with_the_favourite():
    entrants = entrants_with(FAVOURITE, OUTSIDER)
    entrants[1].due = 2.0
    assert share_one_core(entrants, 4.2)[1] >= 2.0


def test_a_favourite_that_sees_no_end_makes_way():
    entrants = entrants_with(FAVOURITE, Cost(promise=1.0))
    entrants[0].due = 1e9
    favourite, other = share_one_core(entrants, 20)
    assert other > 4 * favourite > 0


def test_a_method_that_keeps_improving_does_not_fade():
    fading = Cost(promise=1.0, seconds=0.1)
    entrants = entrants_with(fading, fading)

    def improve(entrant):
        if entrant is entrants[0]:
            entrant.improved_at = entrant.used

    improving, idle = share_one_core(entrants, 20, improve)
    assert improving > 4 * idle


def test_a_trial_does_not_start_on_clauses_that_take_long_to_make():
    problem = Problem(Spec(shape="40x40", pieces={"piece": "L-tromino", "count": 99}, cover="any"))
    with pytest.raises(OutOfPatience):
        PySat().solve(problem, Run().within(0.01))
    assert "cnf" not in problem.kept
    assert PySat().solve(Problem(Spec(shape="8x8")), Run().within(0.01)).status == "solved"
