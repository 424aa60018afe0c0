"""The claims of a result about one board: a tiling, none, none better, or no other."""

from __future__ import annotations

from functools import cached_property
from math import gcd
from typing import Any, NamedTuple

from .certificates import check_certificate, theorem, value_to_beat
from .errors import CheckFailed, Unverified, require
from .problem import Goal, Problem, Solution
from .recount import Recount, Recounted, best_solutions, count_solutions
from .solution import Facts, check, check_goals, read_booleans, read_solution
from .statement import Statement
from .symmetry import images_of

_NO_CERTIFICATE = "there is no certificate; `pavage prove` gives one"
_GLANCE = 40  # a search that only a false claim could end gets this much less work


def _need(condition: object, lack: str) -> None:
    if not condition:
        raise Unverified(lack)


class _Counted(NamedTuple):
    """The best solutions. Where the goals rule out a puzzle's numbers, there is no search."""

    number: int
    objective: int | None
    search: tuple[Statement, Recount, Recounted] | None


class Review:
    """Each public method checks one claim, and returns what it found."""

    def __init__(self, problem: Problem, saved: dict[str, Any], work: float) -> None:
        self.problem, self.saved, self.work = problem, saved, work
        self.solution: Solution | None = None  # once it is checked
        self.facts = Facts(None, None)
        self.refuted = self.is_optimal = False
        self.theorems: dict[str, str] = {}  # by claim
        self.recount_work = work if saved.keys() & {"count", "unique_among"} else work / _GLANCE

    @cached_property
    def _recounted(self) -> _Counted | Unverified:
        problem, objective = self.problem, None
        try:
            if self.saved.get("laid") and problem.chooses_numbers:
                from .laid import laid_solutions  # few results need it

                return _Counted(*laid_solutions(problem, self.recount_work), None)
            if problem.numbers is not None and not problem.chooses_numbers:
                try:
                    objective = check_goals(problem, problem.numbers, self.work).objective
                except CheckFailed:
                    return _Counted(0, None, None)
            statement, recount, tally = search = best_solutions(problem, self.recount_work)
        except Unverified as lack:
            return lack
        objective = recount.objective(tally) if statement.objective else objective
        return _Counted(tally.count, objective if tally.count else None, search)

    def _recount(self) -> _Counted:
        if self.refuted:
            return _Counted(0, None, None)
        if isinstance(self._recounted, Unverified):
            raise self._recounted
        return self._recounted

    def _goal(self) -> Goal:
        if self.problem.goal is None:
            raise CheckFailed("the spec has no objective")
        return self.problem.goal

    def _certified(self, claim: str, best: int | None) -> str:
        """Without a certificate, a quick recount can still show that the claim is false."""
        if "certificate" not in self.saved:
            if isinstance(found := self._recounted, _Counted) and found.number:
                require(best is not None, "a recount finds a solution")
                require(found.objective == best, f"a recount reaches {found.objective}")
            raise Unverified(_NO_CERTIFICATE)
        best = value_to_beat(self.problem, self.saved, self.solution, best)
        words = check_certificate(self.problem, self.saved["certificate"], best)
        self.theorems[claim] = theorem(self.saved["certificate"])
        return words

    def tiling(self) -> str:
        _need("tiles" in self.saved, "the result has no tiles")
        solution = read_solution(self.problem, self.saved["tiles"], self.saved.get("numbers"))
        booleans = read_booleans(self.problem.booleans, self.saved.get("booleans"))
        facts = check(self.problem, *solution, self.work, booleans)
        counted = self.saved.get("frequencies", facts.frequencies)
        require(counted == facts.frequencies, "the frequencies are miscounted")
        self.solution, self.facts = solution, facts
        return f"{len(solution[0]):,} tiles obey every rule"

    def impossibility(self) -> str:
        require(not self.solution, "the result itself holds a solution")
        if "count" in self.saved and "certificate" not in self.saved:
            require(not self._recount().number, "a recount finds a solution")
            return "a recount finds no solution"
        words = self._certified("impossibility", None)
        self.refuted = True
        return words

    def objective(self) -> str:
        goal = self._goal()
        _need(self.solution or "count" in self.saved, "there is no checked tiling")
        value = self.facts.objective if self.solution else self._recount().objective
        require(value is not None, "there is no solution")
        require(value == self.saved["objective"], f"it is {value:,}")
        if "count" in self.saved:  # which is of the solutions with this value
            best = self._recount().objective
            require(value == best, f"the solutions that are counted reach {best}")
        return f"{goal} = {value:,}"

    def optimality(self) -> str:
        self._goal()
        _need(self.solution, "there is no checked tiling")
        value = self.facts.objective
        require(self.saved.get("bound", value) == value, "the bound is not the objective")
        words = self._certified("optimality", value)
        self.is_optimal = True
        return words

    def bound(self) -> str:
        problem, goal, bound = self.problem, self._goal(), self.saved["bound"]
        value = self.facts.objective
        require(value is None or not goal.better(value, bound), "the tiling beats it")
        if goal.quantity == "cover":
            unit = gcd(*(piece.area for piece in problem.pieces))
            stock = sum(problem.area if p.high is None else p.high * p.area for p in problem.pieces)
            if (most := min(problem.area - problem.area % unit, stock)) <= bound:
                return f"the areas of the board and the pieces allow {most:,}"
        if problem.set:
            from .certificates import counting

            counted = counting.bound(problem)
            if counted is not None and not goal.better(counted, bound):
                self.theorems["bound"] = counting.THEOREM
                return f"counting the pairs that the numbers can form gives {counted:,}"
        _need(isinstance(self._recounted, _Counted), "it is the solver's word")
        best = self._recount().objective
        require(best is None or not goal.better(best, bound), f"a recount reaches {best}")
        return "a recount finds nothing better"

    def _alike(self) -> list[Solution]:
        """The result's solution, and with `up_to_symmetry` its images."""
        _need(self.solution, "there is no checked tiling")
        assert self.solution
        return images_of(self.problem, self.saved, self.solution)

    def _second_solution(self) -> str:
        saved, alike = self.saved, self._alike()
        by_class = bool(saved.get("up_to_symmetry"))
        shown = saved.get("other_numbers", saved.get("numbers"))
        other, its_numbers = read_solution(self.problem, saved["other_tiles"], shown)
        booleans = read_booleans(self.problem.booleans, self.saved.get("other_booleans"))
        value = check(self.problem, other, its_numbers, self.work, booleans).objective
        require(
            "unique_among" not in saved or value == self.facts.objective, "they differ in value"
        )
        for tiles, numbers in alike:
            renumbered = numbers is not None and ((numbers != its_numbers) & (numbers >= 0)).any()
            moved = set(other.keys.tolist()) != set(tiles.keys.tolist())
            require(moved or renumbered, "the two solutions agree" + " up to symmetry" * by_class)
        require(not saved.get("unique"), "the result itself holds a second solution")
        if saved.get("unique_among") == "best":
            is_best = saved["status"] == "optimal" and (
                self.is_optimal or self._recount().objective == value
            )
            _need(is_best, "the two are not known to be among the best")
        return "a second solution obeys every rule" + ", and is no image of the first" * by_class

    def _rivals(self, enough: int) -> int:
        """How many solutions are as good as the result's own, or at least `enough`."""
        problem = self.problem
        if problem.goal or problem.goals:
            found, value, _ = self._recount()
            require(value == self.facts.objective, f"a recount reaches {value}")
            return found
        if problem.chooses_numbers:  # a search that is not over at once seldom ends
            return count_solutions(problem, None, enough, self.work / _GLANCE)
        return count_solutions(problem, problem.numbers, enough, self.work)

    def uniqueness(self) -> str:
        """Without `unique_among` it is about the tilings of these numbers, whatever their value."""
        problem, unique = self.problem, self.saved.get("unique", False)
        among = "best" if problem.goal else "all"
        miswritten = f"`unique_among` should be `{among}`"
        require(self.saved.get("unique_among", among) == among, miswritten)
        require("unique_among" in self.saved or not self.saved.get("up_to_symmetry"), miswritten)
        # Only a puzzle, or an array that the goals made one, is judged whatever its objective.
        is_puzzle = problem.set and (not problem.chooses_numbers or "unique" in problem.goals)
        require("unique_among" in self.saved or is_puzzle or not problem.goal, miswritten)
        if "other_tiles" in self.saved:
            is_meant = "unique_among" in self.saved or not problem.chooses_numbers
            require(is_meant or not problem.goal, miswritten)
            return self._second_solution()
        strays = self.saved.keys() & {"other_numbers", "other_booleans"}
        require(not strays, "the second solution has no tiles")
        if self.saved.get("certificate", {}).get("unique"):
            require("unique_among" in self.saved or not problem.goal, miswritten)
            _need(self.solution, "there is no checked tiling")
            require(unique, "its own certificate says that the solution is unique")
            return self._certified("uniqueness", self.facts.objective)
        if "unique_among" in self.saved:
            alike = len(self._alike())
            try:
                found = self._rivals(alike + 1)
            except Unverified as lack:
                raise Unverified(f"{lack}; `pavage prove --unique` gives a certificate") from None
            require(found == alike if unique else found > alike, "a recount disagrees")
            rival = f"solution besides the {alike:,} images of this one"
            rival = rival if alike > 1 else "second solution"
            return f"a recount finds {'no' if unique else 'a'} {rival}"
        _need(self.solution or not problem.chooses_numbers, "there is no checked tiling")
        numbers = self.solution[1] if self.solution else problem.numbers
        if not self.solution and numbers is not None:
            check_goals(problem, numbers, self.work)
        found = min(count_solutions(problem, numbers, 2, self.work), 2)
        subject = "these numbers have" if problem.chooses_numbers else "the problem has"
        words = f"{subject} {('no solution', 'just one solution', 'several solutions')[found]}"
        require(found == (1 if unique else 2), words)
        if unique and problem.chooses_numbers:
            _need(is_puzzle, f"{words}, but other arrays of numbers may fit the spec too")
        return words
