"""Before a comparison starts: who enters by default, and a look at each entrant."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from pavage.backends.base import Run
from pavage.backends.solvers.command import Command
from pavage.errors import BadInput, CheckFailed, SolverFailed, Unsupported
from pavage.processes import LimitReached, Worker, call
from pavage.runner.comparison.entrants import Entrant
from pavage.runner.comparison.race import run_of
from pavage.runner.jobs import Fields, Work, named_backend
from pavage.runner.machine import solver_version
from pavage.scheduling.limits import own_parts
from pavage.spec import Spec

_SOLVERS = ("auto", "pysat", "highs", "pulp", "cpsat")
DEFAULT_BACKENDS = {  # of which those that are installed enter
    "solve": _SOLVERS,
    "prove": _SOLVERS,
    "count": ("auto", "kasteleyn", "transfer", "exact-cover"),
}
_TRIAL_SECONDS = 10


def default_entrants(task: str, earlier: list[Entrant]) -> list[Entrant]:
    """A study's own entrants, or else the usual ones.

    A folder may come from anyone, so it is never the source of a command or a solver's option.
    """
    if not earlier:
        backends = {name: named_backend(name) for name in DEFAULT_BACKENDS[task]}
        return [Entrant(name, name) for name, b in backends.items() if not (b and b.missing())]
    for entrant in earlier:
        if entrant.options or _program(entrant):
            raise BadInput(
                f"name the entrants to run; this study's {entrant.name} has a command or options, "
                "which are never taken from a folder"
            )
    return earlier


def _program(entrant: Entrant) -> Command | None:
    backend = named_backend(entrant.backend)
    return backend if isinstance(backend, Command) else None


def _try_options(entrant: Entrant, task: str) -> None:
    """Solvers judge their options only when they run, so this gives one a tiny problem."""
    run = replace(run_of(entrant, Run()), time_limit=_TRIAL_SECONDS)
    later = (Unsupported, SolverFailed, CheckFailed, LimitReached)  # these the runs will show
    try:
        with Worker(inherit=bool(own_parts())) as worker, suppress(*later):
            call(worker, Work(task).answer, Spec(shape="2x3"), run, {}, seconds=_TRIAL_SECONDS)
    except BadInput as error:
        error.where = f"entrant {entrant.name}"
        raise


def admit(entrants: list[Entrant], saved: dict[str, Fields], task: str) -> list[str]:
    """Refuses bad options, and adds to `saved` the versions of newcomers. Returns any warnings."""
    warnings = []
    for entrant in entrants:
        known, program = saved[entrant.name], _program(entrant)
        if "version" not in known:
            if entrant.options and entrant.backend.partition(":")[0] not in own_parts():
                _try_options(entrant, task)
            known["version"] = program.version() if program else solver_version(entrant.backend)
        if program and known.setdefault("sha256", digest := program.digest()) != digest:
            warnings.append(
                f"the program of {entrant.name} has changed since its first runs; to compare two "
                "builds, give each a name of its own with --entrant"
            )
    return warnings
