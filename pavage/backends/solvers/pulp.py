"""Any ILP solver that PuLP drives, CBC by default. Works with PuLP 3 and PuLP 4."""

from __future__ import annotations

import re
import warnings
from contextlib import nullcontext
from math import floor
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

from pavage.backends.base import Answer, Backend, Problem, Run
from pavage.backends.solvers.highs import checked_answer, trivial_answer
from pavage.encoders.digits import LightProgram, lightened
from pavage.errors import BadInput, SolverFailed, Unsupported
from pavage.processes import callers_environment
from pavage.spec.values import choice

CBC = "COIN_CMD"
GLPK = "GLPK_CMD"  # which takes only whole seconds, and one thread

# GLPK's simplex method can cycle on costs near a million, and even near a thousand. Such costs
# only steer the search, so it gets them divided down to about 1.
_GLPK_COST_SCALE = 2**20
_LONGEST_SECONDS = 2_000_000  # GLPK counts milliseconds in 32 bits

# Options with which a solver may stop short of the optimum, and PuLP still call it optimal.
_STOPS_EARLY = re.compile(r"gap|ratio|allow|limit|tmlim|^sec|^max|^options$", re.IGNORECASE)


def _program(light: LightProgram, scale: int) -> tuple[Any, list[Any]]:
    import pulp

    program = pulp.LpProblem("pavage", pulp.LpMinimize)
    ranges = enumerate(zip(light.lower.tolist(), light.upper.tolist(), strict=True))
    x = [program.add_variable(f"x{index}", *ends, cat="Integer") for index, ends in ranges]

    def total(variables: Any, weights: list[Any]) -> Any:
        terms = zip(variables, weights, strict=True)
        return pulp.lpSum(x[index] if weight == 1 else weight * x[index] for index, weight in terms)

    used = light.costs.nonzero()[0].tolist()
    program += total(used, (light.costs[used] / scale).tolist())
    for variables, weights, low, high in light.rows.each():
        if variables and low is not None:
            row = total(variables, weights)
            program += row == low if low == high else row >= low
        if variables and high is not None and high != low:
            program += total(variables, weights) <= high
    return program, x


def _outcome(program: Any, returned: Any) -> tuple[str, bool]:
    """Optimal, Infeasible or something else, and whether there is a solution."""
    if hasattr(returned, "has_solution"):  # PuLP 4
        return returned.status.name, returned.has_solution
    # PuLP 3 reports Optimal after a time-out too; `sol_status` tells the two apart.
    if program.status == -1:
        return "Infeasible", False
    return "Optimal" if program.sol_status == 1 else "Stopped", program.sol_status in (1, 2)


def _scratch_folder() -> TemporaryDirectory[str]:
    """For the solver's files. PuLP 3 splits CBC's command at spaces, so the path has none."""
    return TemporaryDirectory(dir="/tmp" if re.search(r"\s", gettempdir()) else None)


class Pulp(Backend):
    name = "pulp"
    summary = "ILP solvers through PuLP (CBC by default)"
    takes_rows = True
    takes_options = True

    def __init__(self, solver: str = CBC) -> None:
        self.solver = solver

    def variant(self, argument: str) -> Backend:
        import pulp

        names = {name: name for name in pulp.listSolvers()} | {"cbc": CBC, "PULP_CBC_CMD": CBC}
        short = {name.removesuffix("_CMD"): solver for name, solver in names.items()}
        backend = Pulp(choice(argument, short | names, "PuLP solver"))
        backend.name = f"pulp:{argument.lower()}"
        return backend

    def variants(self) -> list[str]:
        import pulp

        with warnings.catch_warnings(action="ignore"):
            found = pulp.listSolvers(onlyAvailable=True)
        return ["cbc", *(name.lower() for name in found if name not in (CBC, "PULP_CBC_CMD"))]

    def load(self) -> None:
        import pulp  # noqa: F401

        if self.solver == CBC:
            import cbcbox  # noqa: F401

    def _seconds(self, run: Run) -> float | None:
        """The solver hands over its best solution only as it stops, so it stops a little early."""
        if run.time_limit is None:
            return None
        left = run.seconds_left()
        seconds = min(left - min(1.0, left / 10), _LONGEST_SECONDS)
        return max(floor(seconds), 1) if self.solver == GLPK else max(seconds, 0.05)

    def _solver(self, run: Run, seconds: float | None) -> Any:
        import pulp

        settings: dict[str, Any] = {"msg": False, "timeLimit": seconds}
        if self.solver == CBC:
            import cbcbox  # by its full path: an environment that is not activated has no `cbc`

            # The CBC that PuLP 4 installs crashes while it looks for a torus's symmetries.
            ours = {"Orbital": "off", **({"randomCbcSeed": run.seed} if run.seed else {})}
            options = [f"{key} {value}" for key, value in (ours | dict(run.options)).items()]
            settings |= {"path": cbcbox.cbc_bin_path(), "options": options, "gapRel": 0}
        else:
            if self.solver.startswith(("HiGHS", "GUROBI", "CPLEX", "SCIP")):
                settings["gapRel"] = 0
            settings |= run.options
        if self.solver == "HiGHS":
            import highspy

            highspy.Highs.resetGlobalScheduler(True)  # or a change of `threads` is an error
        threaded = self.solver.startswith("HiGHS") or (run.threads != 1 and self.solver != GLPK)
        if run.threads and threaded:
            settings["threads"] = run.threads
        try:
            solver = pulp.getSolver(self.solver, **settings)
        except TypeError as error:
            raise BadInput(f"PuLP's {self.solver} does not take these settings: {error}") from None
        if not solver.available():
            raise Unsupported(
                f"PuLP cannot find {self.solver}; `pavage backends` lists what it has"
            )
        return solver

    def solve(self, problem: Problem, run: Run) -> Answer:
        import pulp

        ilp = problem.ilp
        if answer := trivial_answer(ilp):
            return answer
        with problem.encoding():
            light = lightened(ilp)
            scaled = self.solver == GLPK and light.doubt
            program, x = _program(light, _GLPK_COST_SCALE if scaled else 1)
        seconds = self._seconds(run)
        solver, began = self._solver(run, seconds), run.elapsed()
        # The CBC that comes with Pavage is one of its libraries. Other solvers are the caller's.
        environment = nullcontext() if self.solver == CBC else callers_environment()
        try:
            with _scratch_folder() as solver.tmpDir, environment:
                status, solved = _outcome(program, program.solve(solver))
        except pulp.PulpSolverError as error:
            raise SolverFailed(f"{self.name} failed: {error}") from None
        # When time runs out, CBC may report "infeasible" and GLPK's solution comes as "optimal".
        in_time = seconds is None or run.elapsed() - began < 0.9 * seconds
        if not solved:
            return Answer("impossible" if status == "Infeasible" and in_time else "unknown")
        # A variable that is in no row and costs nothing has no value.
        values = [variable.value() or 0 for variable in x]
        finished = in_time and not any(map(_STOPS_EARLY.search, run.options))
        return checked_answer(ilp, values, status == "Optimal" and finished and not light.doubt)
