"""`enumerate` and `sample`, inside a worker, which hands over one checked batch at each call."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

from pavage.arrays import Bools, Ints
from pavage.backends.base import Run, TooLarge
from pavage.geometry import Solution
from pavage.processes import LimitReached
from pavage.questions.count.classes import is_first_of_class
from pavage.questions.count.solutions import SolutionSet
from pavage.results.checking import Facts, check
from pavage.spec import Spec


class Request(NamedTuple):
    method: str
    number: int | None  # of solutions, at most
    random: bool = False
    laid: bool = False


class Found(NamedTuple):
    """A solution without its board, which the caller has."""

    form: Ints
    origin: Ints
    numbers: Ints | None
    booleans: Bools | None
    facts: Facts


Batch = tuple[str, list[Found]]  # with the method's name

_open: Iterator[Batch] = iter(())


def _checked(plan: SolutionSet, solution: Solution) -> Found:
    if plan.fixed_goals and plan.fixed_facts:  # recounting for each solution would tell nothing new
        check(plan.problem.board, solution)
        facts = plan.fixed_facts
    else:
        facts = check(plan.board, plan.as_asked(solution))
    return Found(
        solution.tiles.form, solution.tiles.origin, solution.numbers, solution.booleans, facts
    )


def batches(spec: Spec, run: Run, request: Request) -> Iterator[Batch]:
    plan, left = SolutionSet(spec, run, request.method, request.laid), request.number
    if plan.fixed_goals and plan.fixed_facts is None:
        return
    found = plan.samples(Random(run.seed), left or 1) if request.random else plan.solutions()
    for batch in found:
        if run.up_to_symmetry:
            batch = [solution for solution in batch if is_first_of_class(plan.problem, solution)]
        if batch:
            yield plan.name, [_checked(plan, solution) for solution in batch[:left]]
        if left is not None:
            left -= len(batch)
            if left <= 0:
                return


def start(spec: Spec, run: Run, request: Request) -> Batch | None:
    global _open
    _open = batches(spec, run, request)
    return more()


def more() -> Batch | None:
    try:
        return next(_open, None)
    except TooLarge as why:
        raise LimitReached(str(why)) from None
