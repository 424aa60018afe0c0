"""Whether a solution is the only one: the search for a second, and the proof that there is none.

Two solutions differ if a tile or a number does. With an objective, only the best ones count.
Up to symmetry, the second must also differ from every image of the first.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import Any

from pavage.backends.base import Backend, Problem, Run, TooLarge
from pavage.backends.methods.twins import Rivalry
from pavage.backends.search import Search
from pavage.errors import require
from pavage.kernel.errors import Unverified
from pavage.questions.solve import Certifying, Solving, explain_failure, use_named
from pavage.results.checking import for_kernel, problem_of
from pavage.scheduling.question import Entrant, entered
from pavage.scheduling.registry import rows_that
from pavage.scheduling.trials import settle


class Doubting(Solving):
    """Is there a second solution? Solvers get a row against the first; other methods list two."""

    def __init__(self, second: Search) -> None:
        assert isinstance(second.problem, Rivalry)
        spec, self.rivalry = second.spec, second.problem
        # Where there are numbers to choose or goals about them, lists are of arrays, or blind.
        lists = () if spec.chooses_numbers or spec.goals.keys() - {"faults"} else rows_that("list")
        self.listers = entered(lists, Problem(spec, second.run), "enumerate")
        solvers = entered(rows_that("doubt"), second.problem, "solve")
        super().__init__(second, solvers + self.listers)

    def wants(self, entrant: Entrant) -> bool:
        """A lister that starts from a solution would only ask the solvers for one."""
        return not (self.search.settled or entrant.backend.needs_solution)

    def work(self, entrant: Entrant, run: Run) -> Iterator[Any]:
        if entrant not in self.listers:
            yield from super().work(entrant, run)
            return
        search, name = self.search, entrant.row.name
        listed = chain.from_iterable(entrant.backend.solutions(entrant.problem, run))
        if other := next(filter(self.rivalry.is_rival, listed), None):
            search.offer(other.on(search.board), name)
        else:
            search.exhausted(name)
        if run.rivals:
            yield search.findings()


def _search_for_second(search: Search, value: int | None) -> Search:
    """It is settled by a solution of this value, or by there being none."""
    assert search.solution
    problem = Rivalry(search.problem, search.solution)
    second = Search(search.spec, search.run, problem, quiet=True)
    if value is not None and search.spec.objective:
        second.bound = value
        second.to_beat = value - 1 if search.spec.objective.maximize else value + 1
    return second


def _certify(search: Search, second: Search) -> None:
    """The one certificate shows both that nothing is better and that nothing else is as good."""
    from pavage.kernel.symmetry import images_of  # only proofs need it

    assert search.solution
    stated = problem_of(second.board)
    claim: dict[str, Any] = {
        "up_to_symmetry": search.run.up_to_symmetry,
        "turns_only": search.run.turns_only,
        "group_order": search.group_order,
    }
    try:
        stated.ruled_out = images_of(stated, claim, for_kernel(stated, search.solution))
    except Unverified as lack:
        search.reason = f"no second solution was found, but no certificate can be checked: {lack}"
        return
    question = Certifying(second, entered(rows_that("certify-unique"), second.problem, "certify"))
    settle(question, search.run)
    if proof := second.proof:
        search.proof = proof._replace(certificate=proof.certificate | {"unique": True})
        search.unique = True
        return
    explain_failure(question)
    kind = f"`{search.run.certificate}` " if search.run.certificate else ""
    search.reason = (
        second.reason or f"no second solution was found, but no {kind}certificate either"
    )


def decide_uniqueness(search: Search, named: Backend | None) -> None:
    """Leaves `unique` undecided if a limit comes first, or if a proof is due and none is found."""
    assert search.solution
    known, search.reason, search.compared = search.unique, None, True
    if known is False and search.run.up_to_symmetry:  # its second solution may be an image
        known = None
    search.unique = None
    if search.run.up_to_symmetry:
        search.publish()
        try:
            search.group_order = len(search.problem.class_group)
        except TooLarge as why:
            search.reason = str(why)
            return
    if known is False or (known and not search.proving):  # the method that solved it has said
        search.unique = known
        return
    search.publish()
    second = _search_for_second(search, search.facts.objective)
    if known:
        second.exhausted(search.backend)
    elif named and named.takes_rows:
        use_named(second, named)
    else:
        settle(question := Doubting(second), search.run)
        if not second.settled:
            explain_failure(question)
    if second.solution:
        assert isinstance(second.problem, Rivalry)
        require(second.problem.is_rival(second.solution), f"{second.backend} gave no new solution")
        search.note_uniqueness(False, second.solution, second.backend)
    elif not second.settled:
        search.reason = second.reason or "every method gave up on the search for a second solution"
    elif search.proving:
        _certify(search, second)
    else:
        search.unique = True
    if search.unique is None and not search.run.seconds_left():
        search.reason = "time limit reached"
