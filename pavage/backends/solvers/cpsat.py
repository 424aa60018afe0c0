"""The CP-SAT solver of OR-Tools, an optional extra."""

from __future__ import annotations

import sys
import threading
from importlib.util import find_spec
from typing import Any

import numpy as np

from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task, is_loose
from pavage.backends.solvers.highs import (
    guarded,
    is_hopeless_as_a_program,
    trivial_answer,
    whole_bound,
)
from pavage.encoders.ilp import Ilp
from pavage.errors import BadInput, SolverFailed, under
from pavage.models.rows import INFINITY
from pavage.spec.values import choice, flag, integer, listed, shown

_OTHER_LANES = 3  # that a race mostly has
_LOOSE_PROMISE = 1.5
_LOCAL_SEARCH_WORKERS = 2  # with fewer it makes no local search, which loose packings need
_IMPORT_SECONDS, _SECONDS_PER_PLACEMENT = 0.2, 2e-5  # before its search begins


def _program(ilp: Ilp) -> Any:
    """Written straight into the model's message, which is faster than building expressions."""
    from ortools.sat.python.cp_model import CpModel

    program = CpModel()
    message = program.proto
    for _ in range(ilp.size):
        message.variables.add().domain.extend((0, 1))
    for variables, weights, low, high in ilp.rows.each():
        row = message.constraints.add()
        counts = weights.count(1) == len(weights)
        if counts and (low, high) == (1, 1):
            row.exactly_one.literals.extend(variables)
        elif counts and (low, high) == (1, None):
            row.bool_or.literals.extend(variables)
        elif counts and (low, high) == (None, 1):
            row.at_most_one.literals.extend(variables)
        else:
            row.linear.vars.extend(variables)
            row.linear.coeffs.extend(weights)
            ends = (-INFINITY if low is None else low, INFINITY if high is None else high)
            row.linear.domain.extend(ends if ends[0] <= ends[1] else ())
    if len(used := np.flatnonzero(ilp.costs)):
        message.objective.vars.extend(used.tolist())
        message.objective.coeffs.extend((-ilp.costs if ilp.maximize else ilp.costs)[used].tolist())
    return program


def _set_option(parameters: Any, key: str, value: Any) -> None:
    """Options may come as text, so each is read as the type that the parameter already has."""
    if not isinstance(getattr(type(parameters), key, None), property):
        raise BadInput("CP-SAT has no such parameter; its sat_parameters.proto lists them")
    current = getattr(parameters, key)
    try:
        if isinstance(current, bool):
            value = flag({"1": True, "0": False}.get(str(value), value))
        elif members := getattr(current, "__members__", None):
            value = choice(value, members, "value")
        elif isinstance(current, int):
            value = integer(value, -(2**63), 2**63 - 1)
        elif isinstance(current, float | str):
            value = type(current)(value)
        else:
            current.extend(value.split(",") if isinstance(value, str) else listed(value))
            return
        setattr(parameters, key, value)
    except BadInput:
        raise
    except (TypeError, ValueError, AttributeError, RuntimeError):
        raise BadInput(f"CP-SAT does not take {shown(value)} here") from None


def _workers(problem: Problem, run: Run) -> int:
    """A lane may have more workers than cores: the second is idle all through the presolve."""
    if run.rivals and is_loose(problem.spec):
        return max(run.cores, min(_LOCAL_SEARCH_WORKERS, problem.run.cores))
    return run.cores


def _solver(run: Run, workers: int) -> Any:
    from ortools.sat.python.cp_model import CpSolver

    solver = CpSolver()
    solver.parameters.catch_sigint_signal = False
    solver.parameters.num_workers = workers
    if run.seed is not None:
        solver.parameters.random_seed = run.seed
    for key, value in run.options.items():
        with under(f"--option {key}"):
            _set_option(solver.parameters, key, value)
    limit = min(solver.parameters.max_time_in_seconds, run.seconds_left())
    solver.parameters.max_time_in_seconds = limit
    return solver


class CpSat(Backend):
    name = "cpsat"
    summary = "the CP-SAT solver of OR-Tools"
    takes_rows = True
    takes_options = True
    imports = ("ortools.sat.python.cp_model",)

    def missing(self) -> str | None:
        return None if find_spec("ortools") else 'run `pip install ".[cpsat]"` in a clone of Pavage'

    def cost(self, problem: Problem, task: Task) -> Cost:
        """Its search gains from every core that the other lanes can spare."""
        if is_hopeless_as_a_program(problem):
            return NEVER
        start = _SECONDS_PER_PLACEMENT * len(problem.board.placements)
        start += 0 if "ortools" in sys.modules else _IMPORT_SECONDS
        promise = _LOOSE_PROMISE if is_loose(problem.spec) else 1.0
        return Cost(promise=promise, cores=problem.run.cores - _OTHER_LANES, start=start)

    def solve(self, problem: Problem, run: Run) -> Answer:
        from ortools.sat.python.cp_model import CpSolverSolutionCallback

        ilp = problem.ilp
        with problem.encoding():
            program = _program(ilp)
        solver = _solver(run, _workers(problem, run))
        if answer := trivial_answer(ilp):
            return answer
        sign, optimising = -1 if ilp.maximize else 1, bool(ilp.costs.any())
        reporting = threading.Lock()  # bounds and solutions arrive from different threads

        def bound_of(value: float) -> int | None:
            return whole_bound(ilp.constant + sign * value, ilp.maximize) if optimising else None

        def report(answer: Answer) -> None:
            with reporting:
                if run.report(answer):  # the Model's own bound is met
                    solver.stop_search()

        class Improvements(CpSolverSolutionCallback):  # type: ignore[misc]
            def on_solution_callback(self) -> None:
                values = list(self.response_proto.solution)
                tell(Answer("solved", values=values, bound=bound_of(self.best_objective_bound)))

        with guarded(report, solver.stop_search) as tell:
            if optimising:
                solver.best_bound_callback = lambda at: tell(Answer("unknown", bound=bound_of(at)))
            status = solver.solve(program, Improvements() if optimising else None).name
        response = solver.response_proto
        if status == "MODEL_INVALID":
            refusal = BadInput if run.options else SolverFailed
            raise refusal(f"CP-SAT refused to start: {response.solution_info.splitlines()[0]}")
        counters = {
            "conflicts": response.num_conflicts,
            "decisions": response.num_branches,
            "propagations": response.num_binary_propagations + response.num_integer_propagations,
            "restarts": response.num_restarts,
            "simplex_iterations": response.num_lp_iterations,
        }
        if status == "INFEASIBLE":
            return Answer("impossible", counters=counters)
        if status == "UNKNOWN":  # its bound means nothing before a solution
            # It stops early if its next look at the clock might come too late.
            timed = run.time_limit is not None and not run.options
            return Answer(
                "unknown", reason="time limit reached" if timed else None, counters=counters
            )
        # A user's option may have set a gap, so "optimal" must show in the numbers too.
        gap = response.objective_value - response.best_objective_bound
        return Answer(
            "optimal" if status == "OPTIMAL" and gap < 0.5 else "solved",
            values=list(response.solution),
            bound=bound_of(response.best_objective_bound),
            counters=counters,
        )
