"""`solve` and `prove`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pavage.api.classes import with_classes
from pavage.api.inputs import SpecLike, is_split, one_spec
from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.processes import Headway
from pavage.questions import solve as jobs
from pavage.results import Result
from pavage.scheduling.headway import with_headway
from pavage.scheduling.limits import limited, read_run
from pavage.scheduling.registry import certificate_kinds
from pavage.spec import Spec
from pavage.spec.files import PathLike
from pavage.spec.values import choice

Progress = Callable[[Result], None]


def _with_uniqueness(run: Run, spec: Spec, unique: bool, classes: bool, turns_only: bool) -> Run:
    if classes and not unique:
        raise BadInput("--up-to-symmetry says which second solutions count; add --unique")
    return with_classes(run, spec, classes, turns_only).but(unique=unique)


def solve(
    spec: SpecLike,
    backend: str = "auto",
    *,
    unique: bool = False,
    up_to_symmetry: bool = False,
    turns_only: bool = False,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Finds a solution, or the best one if the spec has an objective. Returns a Result.

    Its `status` is `solved`, `optimal`, `feasible` (the best so far), `impossible`, or `unknown` if
    a limit came first. A solution is checked, and is in `tiles`.

    With `unique`, the result also says whether there is a second solution, and holds it. With
    `up_to_symmetry` too, a turn or a mirror image of the first is not a second one. If
    `turns_only` is added, a mirror image is.

    `settings` are `time_limit` (in seconds), `memory_limit`, `threads`, `seed`, `encoding` and the
    backend's own `options`. `progress` is called with each better result. Ctrl-C raises
    Interrupted, which holds the best.
    """
    run, problem = read_run(backend, **settings), one_spec(spec)
    run = _with_uniqueness(run, problem, unique, up_to_symmetry, turns_only)
    return limited(jobs.solve, problem, run, progress)


def prove(
    spec: SpecLike,
    backend: str = "auto",
    *,
    certificate: str | None = None,
    unique: bool = False,
    up_to_symmetry: bool = False,
    turns_only: bool = False,
    out: PathLike | None = None,
    scheduler: str | None = None,
    cubes: int | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Result:
    """Like `solve`, but says "impossible", "optimal" or "unique" only with a checked certificate.

    A certificate is evidence that `verify` can check again. `certificate` names the only kind that
    will do. If none of that kind is found, the status is `unknown`.

    With `out`, the problem is split into parts, called cubes, whose proofs are kept in that folder.
    They run on `threads` cores or on the Dask cluster at `scheduler`, and calling it again resumes.
    `progress` then also gets a result each second, whose `reason` says how far the cubes have come.
    """
    run, problem = read_run(backend, **settings), one_spec(spec)
    run = _with_uniqueness(run, problem, unique, up_to_symmetry, turns_only)
    if certificate is not None:
        kinds = {kind: kind for kind in certificate_kinds()}
        run = replace(run, certificate=choice(certificate, kinds, "kind of certificate"))
    if is_split(out, scheduler, cubes):
        from pavage.api.splitting import split

        if unique:
            raise BadInput("--unique cannot be split; leave out --out")
        return split("prove", problem, run, out, scheduler, cubes, progress)
    headway: dict[str, Headway] = {}
    result = limited(jobs.prove, problem, run, progress, headway)
    folder = "" if unique else ", or with --out DIR, which keeps its progress"
    return with_headway(result, headway, f"Run it with a longer --time-limit{folder}.")
