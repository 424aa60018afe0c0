"""The finders of certificates, as methods. Each takes every spec, since its work is checked."""

from __future__ import annotations

from dataclasses import replace

from pavage.backends.base import CERTAIN, NEVER, Answer, Backend, Cost, Problem, Run, Task
from pavage.backends.certifiers import short
from pavage.geometry import Solution
from pavage.results.checking import Certificate

_FEW_PLACEMENTS = 500  # a colouring with a weight for each cell is then found in a moment
_MANY_PLACEMENTS = 20_000  # from here on, small patterns cost less than even loading the clauses
_PATTERN_SECONDS = 0.1  # a pattern that refutes mostly comes within this
_LATTICE_SECONDS = 5.0  # a longer search for one colouring is left out
_COLOURING_SECONDS = 1.0  # worth waiting for, in place of a clause proof


class _Certifier(Backend):
    def refusal(self, problem: Problem) -> str | None:
        return None

    def find(self, problem: Problem, run: Run) -> Certificate | None:
        raise NotImplementedError

    def solve(self, problem: Problem, run: Run) -> Answer:
        certificate = self.find(problem, run)
        return Answer("impossible" if certificate else "unknown", certificate=certificate)


def _about_cells(problem: Problem, run: Run) -> bool:
    """Whether the claim is one that an argument about cells and tiles could prove."""
    return run.best is None or problem.spec.cover == "most"


class Arithmetic(_Certifier):
    name = "arithmetic"
    summary = "areas, the chessboard colouring, crossings of lines, and counts of number pairs"
    certificates = frozenset({"parity", "colouring", "crossings", "counting"})
    usual_cost = CERTAIN

    def find(self, problem: Problem, run: Run) -> Certificate | None:
        return short.quick_certificate(problem.board, run.best, run.certificate)


class Regions(_Certifier):
    name = "regions"
    summary = "a walled-off region of odd area"
    certificates = frozenset({"parity"})

    def cost(self, problem: Problem, task: Task) -> Cost:
        """A matching finds any such region among dominoes, so there it only simplifies a proof."""
        return CERTAIN if task == "certify" or not problem.spec.pairs_only else NEVER

    def find(self, problem: Problem, run: Run) -> Certificate | None:
        return short.odd_region(problem.board) if run.best is None else None


class Obstacle(_Certifier):
    name = "obstacle"
    summary = "why two-cell pieces do not fit, other rules aside, by Hall's or Tutte's theorem"
    certificates = frozenset({"parity", "hall", "tutte"})

    def cost(self, problem: Problem, task: Task) -> Cost:
        return CERTAIN if task == "certify" or not problem.spec.is_puzzle else NEVER

    def find(self, problem: Problem, run: Run) -> Certificate | None:
        if not _about_cells(problem, run):
            return None
        return short.matching_certificate(problem.board, run.best, run.certificate)


class Colouring(_Certifier):
    name = "colouring"
    summary = "weights for cells and pieces, from a linear program or a lattice"
    certificates = frozenset({"colouring"})
    imports = ("flint", "highspy")

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        useful = "pieces" in spec.features or spec.is_puzzle or problem.run.certificate
        return None if useful else "is no stronger than a matching on plain dominoes"

    def cost(self, problem: Problem, task: Task) -> Cost:
        placements = len(problem.board.placements)
        if task == "certify" and placements <= _FEW_PLACEMENTS:
            return CERTAIN
        if task == "certify":
            return Cost(_PATTERN_SECONDS, 1.0, _COLOURING_SECONDS)
        return Cost(_PATTERN_SECONDS * (placements > _MANY_PLACEMENTS), 1.0, _PATTERN_SECONDS)

    def find(self, problem: Problem, run: Run) -> Certificate | None:
        from pavage.backends.certifiers.colourings import find_colouring

        if not _about_cells(problem, run):
            return None
        for whole in (False, True):
            seconds = run.patience or _LATTICE_SECONDS
            if found := find_colouring(problem.board, run.best, whole, seconds):
                return found
        if run.patience:  # what was left out may have its turn in the race
            run.spend(2 * run.patience, "a search for colourings")
        return None


class ClauseProof(Backend):
    name = "clause-proof"
    summary = "a SAT solver's refutation of the plain encoding; any verdict has one"
    certificates = frozenset({"drat", "lrat"})

    def refusal(self, problem: Problem) -> str | None:
        return None

    def cost(self, problem: Problem, task: Task) -> Cost:
        """It cannot start on an optimum before that is known."""
        if task == "certify":
            return Cost(promise=1.0)
        return NEVER if problem.spec.objective else Cost(promise=0.5)

    def load(self) -> None:
        from pavage.backends.certifiers.clause_proof import compile_loops

        compile_loops()

    def solve(self, problem: Problem, run: Run) -> Answer:
        from pavage.backends.certifiers.clause_proof import clause_proof
        from pavage.backends.solvers.pysat import DEFAULT, PySat

        if (prover := run.ask.prover(run)) is None:
            prover, run = PySat().variant(DEFAULT), replace(run, options={})
        found = clause_proof(problem.board, prover, run)
        if found is None:
            return Answer("unknown", reason=f"{prover.name} gave up on the proof")
        if isinstance(found, Solution):
            return Answer("solved", found)
        return Answer("impossible", certificate=found, proved_by=prover.name)
