"""Making a clause proof, for whatever has no shorter certificate."""

from __future__ import annotations

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from pavage.backends.base import Backend, Problem, Run
from pavage.backends.certifiers.clause_certificates import clause_certificate
from pavage.backends.rounds import rounds
from pavage.backends.solvers.pysat import PySat
from pavage.encoders.drat_files import read_drat
from pavage.geometry import Board, Solution, Tiles
from pavage.kernel import drat
from pavage.kernel.certificates.drat import Drat, Excluded, Formula, may_exclude
from pavage.kernel.certificates.lrat import Lrat
from pavage.kernel.cnf import Cnf
from pavage.models.cuts import demand_better, exclude_numbers, other_than
from pavage.results.checking import (
    Certificate,
    for_kernel,
    keep_compiling_off_the_clock,
    plain_formula,
)
from pavage.results.tiles_json import saved_tiles
from pavage.spec import Spec
from pavage.spec.goals import SIDE_CONDITIONS


def _solution(board: Board, formula: Formula, literals: list[int]) -> Solution:
    statement, numbers = formula.statement, board.spec.numbers
    true = np.isin(np.arange(statement.size) + 1, literals)
    tiles = statement.tiles[true[: len(statement.tiles)]]
    if statement.number is not None and numbers is not None and board.spec.set:
        cell, value = np.nonzero((statement.number >= 0) & true[statement.number])
        numbers = numbers.copy()
        numbers.flat[cell] = value + board.spec.set.first
    booleans = None if statement.boolean is None else true[statement.boolean]
    return Solution(Tiles(board, tiles.form, tiles.origin), numbers, booleans)


def _exclude_failures(
    board: Board, formula: Formula, best: int | None
) -> list[Excluded] | Solution:
    """Adds a clause against each array that only a side condition rules out."""
    run, stated, excluded = Run(encoding="plain"), formula.statement.problem, list[Excluded]()
    problem = Problem(board.spec, run)
    if best is not None:
        demand_better(problem.model, best)
    for known, numbers in stated.ruled_out:
        first = Solution(Tiles(problem.board, known.form, known.origin), numbers)
        problem.model.add(other_than(problem.model, first))
    for _, solution in rounds(PySat(), problem, run):
        if solution is None:
            break
        if solution.numbers is None or not may_exclude(stated, *for_kernel(stated, solution), best):
            return solution.on(board)
        tiles = saved_tiles(solution.tiles)
        excluded.append({"numbers": solution.numbers.tolist(), "tiles": tiles})
        formula.exclude(solution.numbers.ravel())
        exclude_numbers(problem.model, solution)
    return excluded


def refutation(
    formula: Formula, clauses: Cnf, prover: Backend, run: Run
) -> Drat | Lrat | list[int] | None:
    """A proof from some or all of the formula's clauses, or else the literals that satisfy them."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "proof.drat")
        outcome = clauses.has_empty_clause or prover.refute_cnf(clauses, run, path)
        if outcome is not True:
            return outcome
        with open(path, "a+b") as proof:
            empty_clause = np.zeros(1, np.int64)  # which some solvers leave out
            return clause_certificate(
                formula, lambda: chain(read_drat(proof), [empty_clause]), run.certificate
            )


def clause_proof(board: Board, prover: Backend, run: Run) -> Certificate | Solution | None:
    """A proof that there is no solution, or none better than `run.best`; or else such a solution.

    None means that the prover gave up.
    """
    formula = plain_formula(board, run.best)
    # A solver that is given clauses between calls may not log a valid proof, so first collect the
    # exclusions, and prove afresh afterwards.
    has_side_conditions = board.spec.features.intersection(SIDE_CONDITIONS)
    excluded = _exclude_failures(board, formula, run.best) if has_side_conditions else []
    if isinstance(excluded, Solution):
        return excluded
    found = refutation(formula, formula.cnf, prover, run)
    if isinstance(found, list):
        return _solution(board, formula, found)
    if found and excluded:
        found["excluded"] = excluded
    return found


def compile_loops() -> None:
    """Proves a board of one cell impossible, through each compiled loop."""
    import pysat.solvers  # noqa: F401

    from pavage.backends.certifiers.hints.lrat import write_lrat

    keep_compiling_off_the_clock()
    cnf, proof = plain_formula(Board(Spec(shape="1x1"))).cnf, np.zeros(1, np.int64)
    drat.compiled()
    drat.check_refutation(cnf.tables, proof)
    write_lrat(cnf, [proof], write=len)
