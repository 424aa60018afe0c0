"""The SAT solvers that come with PySAT."""

from __future__ import annotations

import gc
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Literal

from pavage.backends.base import Answer, Backend, Cost, Problem, Run, Task, TooLarge, is_loose
from pavage.backends.run import OutOfPatience
from pavage.errors import BadInput, under
from pavage.spec import Spec
from pavage.spec.goals import INEXACT
from pavage.spec.values import choice, integer, shown, suggestion

if TYPE_CHECKING:
    from pathlib import Path

    from pavage.kernel.cnf import Cnf

DEFAULT = "cadical195"
SOLVERS = (
    *("cadical103", "cadical153", "cadical195", "cadical300", "ergo", "glucose3", "glucose4"),
    *("glucose42", "gluecard3", "gluecard4", "kissat404", "lingeling", "maplechrono", "maplecm"),
    *("maplesat", "mergesat3", "minicard", "minisat22", "minisat-gh", "minisatep"),
)
_SHORT = {"cadical": DEFAULT, "glucose": "glucose4", "kissat": "kissat404", "minisat": "minisat22"}
# The solvers that take options, and what each calls its seed.
_SEED_OPTION = {
    "cadical153": "seed",
    "cadical195": "seed",
    "cadical300": "seed",
    "glucose42": "rnd-seed",
}
_GLUCOSE_OPTIONS = ("rnd-seed", "rnd-freq", "rnd-pol", "rnd-init-act", "rnd-first-descent")

# How the names begin of the solvers whose proofs are valid. MapleSat's variables are off by one.
_PROVERS = ("cadical", "glucose", "gluecard", "lingeling", "maplechrono", "maplecm")
_WORK = "the SAT solver"
SECONDS_PER_CONFLICT, _SECONDS_PER_CALL = 2e-5, 1e-3  # what a trial is charged
_SLICE = 2_000  # conflicts between looks at what the rivals have found
# With a core to spare a race starts at once; on one, the others would only get in its way.
_TRIAL_SECONDS, _LONE_TRIAL_SECONDS = 0.01, 0.06
_TILING_PROMISE = 2.0  # of two cores, that is half of one while exact cover has a whole one
_ENCODING_PATIENCE = 10  # a trial may take this many times its allowance to make and load clauses
_TRIAL_PLACEMENTS = 20_000  # loading more clauses than these make would hold up the race
_TRIAL_PLACEMENTS_OF_A_SET = 1_000  # distinct pieces make long rows, and tight puzzles
# Models of numbers up to these sizes, with and without goals, are often solved before Numba loads.
_SMALL_PAIRS, _EASY_PAIRS = 2_000, 6_000
_NUMBERS_TRIAL_SECONDS = 0.06
_OBJECTIVE_TERMS = 3_000  # counting more than these in clauses swamps the solver


def fits_in_clauses(problem: Problem) -> bool:
    """For numbers to be chosen: whether the Model is small enough to be built at all."""
    from pavage.models.numbers import MAX_PAIRS, pair_count

    return pair_count(problem.board) <= MAX_PAIRS


def is_bounded_apart(spec: Spec) -> bool:
    """Whether the objective counts numbers, so that values near its bound are worth refuting."""
    goal = spec.goals.objective
    return bool(spec.chooses_numbers and goal and goal.quantity not in (*INEXACT, "faults"))


def _has_heavy_objective(spec: Spec) -> bool:
    goal = spec.objective
    if goal and goal.quantity in ("cover", "count"):
        return spec.area > _OBJECTIVE_TERMS
    if goal and goal.key == "objective" and goal.quantity != "terms":
        return True
    terms = goal.terms if goal else ()
    return len(terms) > _OBJECTIVE_TERMS or any(abs(weight) > 1 for _, weight in terms)


def _whole_option(value: Any) -> int:
    return integer({"true": 1, "false": 0}.get(str(value).lower(), value), -(2**31), 2**31 - 1)


def _glucose_option(key: str, value: Any) -> int | float:
    """Glucose ignores an option that it does not know, so the names are checked here."""
    if key not in _GLUCOSE_OPTIONS:
        raise BadInput(f"glucose42 has no such option; {suggestion(key, _GLUCOSE_OPTIONS)}")
    if key == "rnd-seed":
        return integer(value, 1, 2**31 - 1)  # its generator is stuck at 0
    if key != "rnd-freq":
        return bool(_whole_option(value))
    with suppress(TypeError, ValueError):
        if 0 <= float(value) <= 1:
            return float(value)
    raise BadInput(f"expected a number from 0 to 1, found {shown(value)}")


def load_clauses(solver: Any, cnf: Cnf, first_table: int = 0) -> None:
    gc.disable()  # collecting among millions of short-lived lists doubles the time
    try:
        for chunk in cnf.chunks(first_table):
            solver.append_formula(chunk)
    finally:
        gc.enable()


def within(solver: Any, conflicts: int) -> bool | None:
    """Whether there is a solution; None if so many conflicts were too few to tell."""
    solver.conf_budget(max(conflicts, 1))
    found: bool | None = solver.solve_limited()
    return found


class PySat(Backend):
    name = "pysat"
    summary = "SAT solvers through PySAT (CaDiCaL 1.9.5 by default)"
    takes_rows = True
    uses_cnf = True
    takes_options = True
    imports = ("pysat.card", "pysat.solvers")

    def __init__(self, solver: str = DEFAULT, conflicts: int | None = None) -> None:
        """With `conflicts`, each call gives up after that many."""
        self.solver = solver
        self.conflicts = conflicts
        self.writes_proofs = solver.startswith(_PROVERS)

    def variant(self, argument: str) -> Backend:
        backend = PySat(choice(argument, {name: name for name in SOLVERS} | _SHORT, "PySAT solver"))
        backend.name = f"pysat:{backend.solver}"
        return backend

    def variants(self) -> list[str]:
        return list(SOLVERS)

    def cost(self, problem: Problem, task: Task) -> Cost:
        spec = problem.spec
        if spec.chooses_numbers:
            from pavage.models.numbers import too_many_pairs

            if limit := too_many_pairs(problem.board):
                raise TooLarge(f"{limit}; use a smaller set or board")
        if _has_heavy_objective(spec):
            return Cost(promise=0.1)
        if spec.chooses_numbers:
            from pavage.models.numbers import pair_count

            most = _SMALL_PAIRS if spec.goals.keys() else _EASY_PAIRS
            trial = _NUMBERS_TRIAL_SECONDS if pair_count(problem.board) <= most else 0.0
            return Cost(trial, 0.0 if is_bounded_apart(spec) else 1.0)
        most = _TRIAL_PLACEMENTS_OF_A_SET if spec.distinct_pieces else _TRIAL_PLACEMENTS
        trial = _TRIAL_SECONDS if problem.run.cores > 1 else _LONE_TRIAL_SECONDS
        is_tiling = "pieces" in spec.features and not is_loose(spec)
        is_pencil_puzzle = spec.regions and spec.constraints
        promise = _TILING_PROMISE if (is_tiling or is_pencil_puzzle) and not spec.objective else 1.0
        return Cost(trial if len(problem.board.placements) <= most else 0.0, promise)

    def _options(self, run: Run) -> dict[str, int | float]:
        if self.solver not in _SEED_OPTION:
            if run.options:
                raise BadInput(f"{self.solver} takes no options; {', '.join(_SEED_OPTION)} do")
            return {}
        options: dict[str, int | float] = {_SEED_OPTION[self.solver]: run.seed} if run.seed else {}
        for key, value in run.options.items():
            with under(f"--option {key}"):
                is_glucose = self.solver == "glucose42"
                options[key] = _glucose_option(key, value) if is_glucose else _whole_option(value)
        return options

    def _new_solver(self, run: Run, with_proof: bool = False) -> Any:
        from pysat.solvers import Solver

        solver = Solver(name=self.solver, with_proof=with_proof)
        for key, value in self._options(run).items():
            solver.configure({key: value})  # glucose42 takes one in each call
        return solver

    def refute_cnf(self, cnf: Cnf, run: Run, proof: Path) -> Literal[True] | list[int] | None:
        import shutil

        from pysat.solvers import pysolvers

        from pavage.backends.solvers.programs import check_room

        with self._new_solver(run, with_proof=True) as solver, open(proof, "wb") as copy:
            load_clauses(solver, cnf)
            if solver.solve():
                return list(solver.get_model() or [])
            # `get_proof` would make a string of each line, in a loop over every byte.
            pysolvers.flushpr(solver.solver.prfp)
            solver.solver.prfile.seek(0)
            shutil.copyfileobj(solver.solver.prfile, copy)
            copy.flush()
            check_room(proof)  # while the solver's own file still holds its space
        return True

    def _start(self, problem: Problem, run: Run) -> Any:
        solver = self._new_solver(run)
        objective, goal = problem.model.objective, problem.spec.objective
        if objective and goal and self.solver not in ("cadical103", "kissat404"):
            wanted = (objective.weights > 0) == goal.maximize
            solver.set_phases(((objective.variables + 1) * (2 * wanted - 1)).tolist())
        return solver

    def _search(self, solver: Any, problem: Problem, run: Run) -> bool | None:
        """Whether there is a solution; None if it stopped first. Only a budget can stop it."""
        if self.conflicts:
            return within(solver, self.conflicts)
        if run.patience and run.allowance:
            before = solver.accum_stats()["conflicts"]
            found = within(solver, int((run.patience - run.allowance.spent) / SECONDS_PER_CONFLICT))
            if found is None:
                del problem.kept[self.solver]  # it does better in one go, as it does when named
                raise OutOfPatience(f"{_WORK} would take too long")
            conflicts = solver.accum_stats()["conflicts"] - before
            run.allowance.spent += _SECONDS_PER_CALL + SECONDS_PER_CONFLICT * conflicts
            return found
        if run.rivals and problem.spec.objective:
            while (found := within(solver, _SLICE)) is None and not run.outdated():
                pass
            return found
        return bool(solver.solve())

    def solve(self, problem: Problem, run: Run) -> Answer:
        run.foresee(0, _WORK)
        if run.patience and "cnf" not in problem.kept:
            from pavage.encoders.forecast import seconds_as_clauses

            run.foresee(seconds_as_clauses(problem.model) / _ENCODING_PATIENCE, _WORK)
        cnf = problem.cnf
        if cnf.has_empty_clause or not len(cnf):  # some of the solvers crash on these
            return Answer("impossible") if len(cnf) else Answer("solved", literals=[])
        solver, formula, loaded = problem.kept.get(self.solver, (None, None, 0))
        if formula is not cnf or self.solver == "kissat404":  # which takes no clauses after solving
            solver, loaded = self._start(problem, run), 0
        with problem.encoding():
            load_clauses(solver, cnf, loaded)
        problem.kept[self.solver] = (solver, cnf, len(cnf.tables))
        found = self._search(solver, problem, run)
        counters = {} if self.solver == "kissat404" else solver.accum_stats()
        if found:
            return Answer("solved", literals=solver.get_model() or [], counters=counters)
        return Answer("unknown" if found is None else "impossible", counters=counters)
