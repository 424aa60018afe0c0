"""The HiGHS ILP solver."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import ceil, floor, isfinite
from typing import Any

import numpy as np

from pavage.backends.base import NEVER, Answer, Backend, Cost, Problem, Run, Task, is_loose
from pavage.encoders.digits import LightProgram, lightened
from pavage.encoders.ilp import Ilp
from pavage.errors import BadInput, SolverFailed
from pavage.models.rows import INFINITY, Rows
from pavage.spec.goals import BLIND_TO_NUMBERS

# Symmetries help only in branching. On a larger board, finding them takes half of the whole solve.
_SYMMETRY_VARIABLES = 20_000
_SECONDS_PER_PLACEMENT = 2e-5  # for presolve and the first linear program
_LARGEST_BOUND = 1e15  # not far above this, floats skip whole numbers
_ABSOLUTE_SLACK, _RELATIVE_SLACK = 1e-3, 1e-7  # by which a solver's bound may overshoot
_PROMISE = 1.5
_AT_ONCE_PROMISE = 2.0  # as much as SAT has on polyominoes, for that first moment
_AT_ONCE_SECONDS = 0.1


def is_hopeless_as_a_program(problem: Problem) -> bool:
    """Frequency goals have a useless linear relaxation, and annealing does far better on them."""
    spec = problem.spec
    if not spec.chooses_numbers:
        return False
    from pavage.backends.solvers.pysat import fits_in_clauses

    others = spec.features - BLIND_TO_NUMBERS
    return all(key.startswith("goals.") for key in others) or not fits_in_clauses(problem)


def trivial_answer(ilp: Ilp) -> Answer | None:
    """ILP solvers mishandle programs without variables, and rows without them."""
    if ilp.contradictory:
        return Answer("impossible")
    return None if ilp.size else Answer("optimal", values=[])


def whole_bound(bound: float, maximize: bool) -> int | None:
    """A solver's floating-point bound, rounded towards the solutions only past its tolerance."""
    if not isfinite(bound) or abs(bound) > _LARGEST_BOUND:
        return None
    slack = _ABSOLUTE_SLACK + _RELATIVE_SLACK * abs(bound)
    return floor(bound + slack) if maximize else ceil(bound - slack)


def _bound(ilp: Ilp, program: LightProgram, least_cost: float) -> int | None:
    """A solver's bound on the program, as one on the spec's objective."""
    least = whole_bound(least_cost - program.doubt, maximize=False)
    return None if least is None else ilp.constant + program.unit * least


def checked_answer(ilp: Ilp, values: Any, optimal: bool) -> Answer:
    """A floating-point solver's solution, rounded, if the rows then hold in whole numbers."""
    rounded = np.asarray(values)[: ilp.size] > 0.5
    if not ilp.holds(rounded):
        reason = "the solver's tolerances are too loose for these weights; use an exact backend"
        return Answer("unknown", reason=reason)
    return Answer("optimal" if optimal else "solved", values=rounded)


@contextmanager
def guarded(
    callback: Callable[..., None], stop: Callable[[], None] | None = None
) -> Iterator[Callable[..., None]]:
    """An error must not unwind through a solver's C++, so it is raised at the end of the block."""
    failures: list[Exception] = []

    def call(*arguments: Any) -> None:
        try:
            callback(*arguments)
        except Exception as error:
            failures.append(error)
            if stop:
                stop()

    yield call
    if failures:
        raise failures[0]


def new_highs(
    rows: Rows, costs: Any, lower: Any, upper: Any, whole: bool, options: dict[str, Any]
) -> Any:
    """A HiGHS that minimises `costs . x` over the rows. It returns errors, so each is checked."""
    import highspy

    highspy.Highs.resetGlobalScheduler(True)  # or a change of `threads` is an error
    highs = highspy.Highs()
    for key, value in ({"output_flag": False} | options).items():
        if highs.setOptionValue(key, value) != highspy.HighsStatus.kOk:
            raise BadInput(f"HiGHS has no option {key!r} that takes {value!r}")
    size = len(costs)
    status = highs.passModel(
        *(size, rows.height, len(rows.variables), int(highspy.MatrixFormat.kRowwise), 1, 0.0),
        *(np.broadcast_to(values, size).astype(float) for values in (costs, lower, upper)),
        np.where(rows.low <= -INFINITY, -np.inf, rows.low),
        np.where(rows.high >= INFINITY, np.inf, rows.high),
        rows.starts.astype(np.int32),
        rows.variables.astype(np.int32),
        rows.all_weights().astype(float),
        np.full(size, whole, np.int32),
    )
    if status == highspy.HighsStatus.kError:
        raise SolverFailed("HiGHS refused the model")
    return highs


class Highs(Backend):
    name = "highs"
    summary = "the HiGHS ILP solver"
    takes_rows = True
    takes_options = True
    imports = ("highspy",)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """Where it settles a packing of distinct pieces at all, it mostly does so at once."""
        spec = problem.spec
        if is_hopeless_as_a_program(problem):
            return NEVER
        start = _SECONDS_PER_PLACEMENT * len(problem.board.placements)
        if spec.objective or is_loose(spec) or not spec.distinct_pieces:
            return Cost(promise=_PROMISE, start=start)
        return Cost(promise=_AT_ONCE_PROMISE, seconds=_AT_ONCE_SECONDS + 2 * start, start=start)

    def solve(self, problem: Problem, run: Run) -> Answer:
        ilp = problem.ilp
        if answer := trivial_answer(ilp):
            return answer
        # The default gap of 1e-4 calls near misses optimal.
        # Left to itself HiGHS takes half the cores, but of the whole machine.
        threads = run.threads or (run.cores + 1) // 2
        options = {"mip_rel_gap": 0.0, "random_seed": run.seed or 0, "threads": threads}
        options["mip_detect_symmetry"] = ilp.size <= _SYMMETRY_VARIABLES
        with problem.encoding():
            program = lightened(ilp)
            columns = (program.costs, program.lower, program.upper)
            highs = new_highs(program.rows, *columns, True, options | dict(run.options))
        if run.time_limit is not None:
            highs.setOptionValue("time_limit", run.seconds_left())

        def report(event: Any, values: Any = None) -> None:
            news = Answer("unknown") if values is None else checked_answer(ilp, values, False)
            news.bound = _bound(ilp, program, event.data_out.mip_dual_bound)
            if run.report(news) and values is None:
                event.interrupt()  # the Model's own bound is met

        with guarded(report) as tell:
            if ilp.costs.any():
                highs.cbMipImprovingSolution.subscribe(lambda e: tell(e, e.data_out.mip_solution))
                highs.cbMipInterrupt.subscribe(tell)
            highs.run()
        status, info, solution = highs.getModelStatus().name, highs.getInfo(), highs.getSolution()
        counters = {
            "nodes": info.mip_node_count,
            "simplex_iterations": info.simplex_iteration_count,
        }
        if status in ("kInfeasible", "kUnboundedOrInfeasible"):
            return Answer("impossible", counters=counters)
        if "Error" in status:
            raise SolverFailed(f"HiGHS ended with {status}")
        bound = _bound(ilp, program, info.mip_dual_bound) if ilp.costs.any() else None
        if not solution.value_valid or info.primal_solution_status != 2:
            return Answer("unknown", bound=bound, counters=counters)
        # A user's option may have set a gap, so "optimal" must show in the numbers too.
        proved = status == "kOptimal" and info.objective_function_value - info.mip_dual_bound < 0.5
        answer = checked_answer(ilp, solution.col_value, proved and not program.doubt)
        answer.bound, answer.counters = bound, counters
        return answer
