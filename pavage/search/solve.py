"""`solve` and `prove`, inside a worker."""

from __future__ import annotations

from pavage.backends.base import Run
from pavage.backends.registry import backend_for, find_backend, is_auto
from pavage.errors import BadInput
from pavage.results import Result
from pavage.search.auto import auto
from pavage.search.loop import Search
from pavage.spec import Spec


def run_search(spec: Spec, run: Run) -> Search:
    """A named backend really runs: nothing answers in its place."""
    search = Search(spec, run)
    backend = None if is_auto(run.backend) else backend_for(run.backend, search.problem)
    if run.options and not (backend and backend.takes_options):
        raise BadInput(f"the {run.backend} backend takes no --option; name a solver with --backend")
    if backend:
        search.use(backend)
    else:
        auto(search)
    if spec.is_puzzle:
        search.decide_uniqueness(
            backend if backend and backend.features is None else find_backend("pysat")
        )
    return search


def solve(spec: Spec, run: Run) -> Result:
    return run_search(spec, run).result()
