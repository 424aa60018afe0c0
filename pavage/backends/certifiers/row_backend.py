"""The finders of certificates that argue about the kernel's rows, and so take every rule."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from pavage.backends.base import CERTAIN, NEVER, Answer, Backend, Cost, Problem, Run, Task, TooLarge
from pavage.errors import CheckFailed, Unsupported
from pavage.results.checking import Certificate, problem_of, rows_of_claim

if TYPE_CHECKING:
    from pavage.kernel.certificates.frontier import Frontier
    from pavage.kernel.statement import Statement

# With fewer placements a clause proof comes at once, and outside checkers can read it.
_FEW_DOMINOES, _FEW_PLACEMENTS = 500, 150
_TRIAL_PLACEMENTS = 5_000  # with more, even stating the rows would hold up the race
_FRONTIER_TRIAL_SECONDS = 0.05
_FRONTIER_SECONDS = 6.0  # a narrow board's states have mostly been listed and checked by then
_FAVOURITE = 12.0  # as a promise: it gives the verdict and the certificate in one search
_SCAN_OF_CUBES = 0.25  # as a promise: cubes keep apart the very cases that a scan merges
_DUALS_TRIAL_SECONDS = 0.5
_NUMBA_SECONDS = 0.2  # to load the compiled search
_TREE_IN_A_BOX = 4  # about how much faster than clauses it is there, even for copies of one piece
_MOST_BITS = 3e9  # placements times cells, as for exact cover


class _RowCertifier(Backend):
    def refusal(self, problem: Problem) -> str | None:
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        """It cannot start on an optimum before that is known."""
        if problem.spec.objective and task != "certify":
            return NEVER
        if problem.run.certificate:  # it would not be asked if that were another kind
            return Cost(promise=1.0)
        return self.cost_by_choice(problem, task)

    def cost_by_choice(self, problem: Problem, task: Task) -> Cost:
        raise NotImplementedError

    def find(self, problem: Problem, statement: Statement, run: Run) -> Certificate | None:
        raise NotImplementedError

    def solve(self, problem: Problem, run: Run) -> Answer:
        try:
            statement = rows_of_claim(problem.board, run.best)
        except Unsupported as limit:  # another method may yet settle it
            raise TooLarge(limit.cause) from None
        found = self.find(problem, statement, run)
        return Answer("impossible", certificate=found) if found else Answer("unknown")


def _suits_clauses(problem: Problem) -> bool:
    few = _FEW_DOMINOES if problem.spec.pairs_only else _FEW_PLACEMENTS
    return problem.spec.chooses_numbers or len(problem.board.placements) < few


def _has_distinct_pieces(problem: Problem) -> bool:
    """Each subset of those makes frontier states of its own."""
    return bool(problem.spec.set) or problem.spec.distinct_pieces


class FrontierStates(_RowCertifier):
    name = "frontier-states"
    summary = "the states that the transfer matrix reaches, for narrow boards and dead ends"
    certificates = frozenset({"frontier"})
    imports = ("pavage.backends.certifiers.frontier_states",)

    def cost_by_choice(self, problem: Problem, task: Task) -> Cost:
        """On a wide board it ends only if every way to lay the first few lines does."""
        spec = problem.spec
        has_no_frontier = spec.connected or spec.coronas  # their rows join all parts of the board
        if _suits_clauses(problem) or _has_distinct_pieces(problem) or has_no_frontier:
            return NEVER
        from pavage.backends.methods.transfer.backend import is_narrow

        small = len(problem.board.placements) <= _TRIAL_PLACEMENTS
        trial = _FRONTIER_TRIAL_SECONDS * (small and (task == "certify" or not spec.pairs_only))
        if is_narrow(problem.board) and (small or task == "certify"):
            return Cost(trial, _FAVOURITE, _FRONTIER_SECONDS)
        return Cost(trial, 0.5, seconds=1.0) if small or task == "certify" else NEVER

    def find(self, problem: Problem, statement: Statement, run: Run) -> Certificate | None:
        from pavage.backends.certifiers.frontier_states import frontier_certificate
        from pavage.geometry.scan_orders import narrowest_scan

        scan = None if problem.spec.is_square else narrowest_scan(problem.board)
        return frontier_certificate(statement, run, scan)

    def promise_on_cubes(self, problem: Problem) -> float:
        return min(super().promise_on_cubes(problem), _SCAN_OF_CUBES)

    def have_checked(self, problem: Problem, certificate: Certificate, run: Run) -> str:
        from pavage.backends.certifiers.frontier_states import check_in_stages

        stated = problem_of(problem.board)
        if stated.ruled_out:  # only the general check words a claim of uniqueness
            return super().have_checked(problem, certificate, run)
        try:
            return check_in_stages(stated, cast("Frontier", certificate), run)
        except CheckFailed:
            if run.checkpoints:
                run.checkpoints.discard()
            raise


class SearchTree(_RowCertifier):
    name = "search-tree"
    summary = "the finished search of exact cover, for packing puzzles"
    certificates = frozenset({"tree"})
    imports = ("pavage.backends.certifiers.search_tree",)

    def refusal(self, problem: Problem) -> str | None:
        too_large = problem.spec.area * len(problem.board.placements) > _MOST_BITS
        return "is for boards of at most some thousands of cells" if too_large else None

    def cost_by_choice(self, problem: Problem, task: Task) -> Cost:
        """Until there is a verdict, exact cover does the same search faster."""
        if task != "certify" or _suits_clauses(problem) or "pieces" not in problem.spec.features:
            return NEVER
        promise = 2.0 if _has_distinct_pieces(problem) else 0.5
        return Cost(promise=promise, start=_NUMBA_SECONDS)

    def promise_on_cubes(self, problem: Problem) -> float:
        promise = super().promise_on_cubes(problem)
        return _TREE_IN_A_BOX * promise if "box" in problem.spec.features else promise

    def find(self, problem: Problem, statement: Statement, run: Run) -> Certificate | None:
        from pavage.backends.certifiers.search_tree import tree_certificate

        return tree_certificate(statement, run)


class LpDuals(_RowCertifier):
    name = "lp-duals"
    summary = "exact duals of the linear program, with branching, for optima and for sums"
    certificates = frozenset({"duals"})
    imports = ("highspy", "pavage.backends.certifiers.lp_duals")

    def cost_by_choice(self, problem: Problem, task: Task) -> Cost:
        """The program says little about frequencies, or about tiles with no sum to bound."""
        spec = problem.spec
        if spec.goals.keys():
            return NEVER
        if spec.objective:
            small = len(problem.board.placements) <= _TRIAL_PLACEMENTS and not spec.chooses_numbers
            return Cost(_DUALS_TRIAL_SECONDS * small, 2.0)
        return Cost(promise=0.5, seconds=1.0) if task == "certify" and spec.constraints else NEVER

    def find(self, problem: Problem, statement: Statement, run: Run) -> Certificate | None:
        from pavage.backends.certifiers.lp_duals import duals_certificate

        return duals_certificate(statement, run)


class PortraitDuals(Backend):
    name = "portrait-duals"
    summary = "exact duals of a portrait's linear program, found from its shades"
    certificates = frozenset({"duals"})

    def refusal(self, problem: Problem) -> str | None:
        from pavage.backends.methods.portrait.backend import Portrait

        return Portrait().refusal(problem)

    def cost(self, problem: Problem, task: Task) -> Cost:
        return CERTAIN if task == "certify" and problem.spec.chooses_numbers else NEVER

    def solve(self, problem: Problem, run: Run) -> Answer:
        from pavage.backends.certifiers.portrait_duals import portrait_certificate

        found = portrait_certificate(problem.board, run)
        return Answer("impossible", certificate=found) if found else Answer("unknown")
