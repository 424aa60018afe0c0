"""`count`, `enumerate` and `sample`."""

from __future__ import annotations

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

from pavage.api.classes import with_classes
from pavage.api.inputs import SpecLike, is_split, one_spec
from pavage.backends.base import Run
from pavage.errors import BadInput, Interrupted, under
from pavage.geometry import Board, Solution, Tiles
from pavage.processes import LimitReached, call
from pavage.questions.count import counting
from pavage.results import Result
from pavage.scheduling.limits import borrowed_worker, limited, read_run, starting, stopped
from pavage.scheduling.registry import METHODS
from pavage.spec import Spec
from pavage.spec.files import PathLike
from pavage.spec.values import choice, integer

if TYPE_CHECKING:
    from pavage.questions.count.stream import Request

Results = Generator[Result, None, None]
Limit = float | str | None

MAX_SAMPLES = 10**9


def _method(name: str) -> str:
    return choice(name, {known: known for known in ("auto", *METHODS)}, "method")


def _checked_laid(laid: bool, spec: Spec, run: Run) -> bool:
    """Where no number is to be chosen, it changes nothing."""
    if laid and spec.chooses_numbers and run.up_to_symmetry:
        raise BadInput("--up-to-symmetry is for arrays of numbers, and does not go with --laid")
    return bool(laid and spec.chooses_numbers)


def _extras(
    spec: Spec, by: str | None, piece: str | None, modulo: int | str | None
) -> dict[str, Any]:
    """The checked values of `by`, `map` and `modulo`, if any was given."""
    if by is None and piece is None and modulo is None:
        return {}
    from pavage.api.integers import read_modulus
    from pavage.questions.count.breakdown import read_piece, read_quantity

    return {
        "by": None if by is None else read_quantity(by, spec),
        "map": None if piece is None else read_piece(piece, spec),
        "modulo": read_modulus(modulo),
    }


def count(
    spec: SpecLike,
    *,
    up_to_symmetry: bool = False,
    turns_only: bool = False,
    by_placement: bool = False,
    by: str | None = None,
    map: str | None = None,
    modulo: int | str | None = None,
    laid: bool = False,
    method: str = "auto",
    time_limit: Limit = None,
    memory_limit: Limit = None,
    threads: int | None = None,
    out: PathLike | None = None,
    scheduler: str | None = None,
    cubes: int | None = None,
    progress: Callable[[Result], None] | None = None,
) -> Result:
    """Counts the solutions, or the best ones if the spec has an objective. Returns a Result.

    The exact number is `int(result.count)`. The status is `unknown` if a limit comes first.

    With `up_to_symmetry`, solutions that are turns or mirror images of each other count as one, and
    the result adds `group_order`, `total` and `fixed`. With `turns_only` too, mirror images are
    told apart.

    `by_placement` adds `placements`: how many solutions use each tile. `by` names a quantity, and
    adds its `distribution`. `map` names a piece, and adds a `map` of how often it covers each cell.
    With `modulo`, all counts are remainders by that number.

    Where numbers are to be chosen it counts arrays, or with `laid` tilings with their numbers.
    With `out`, the count is split into parts as by `prove`, and kept in that folder.
    """
    run = read_run(threads=threads, time_limit=time_limit, memory_limit=memory_limit)
    problem = one_spec(spec)
    run = with_classes(run, problem, up_to_symmetry, turns_only)
    extras = _extras(problem, by, map, modulo)
    laid = _checked_laid(laid, problem, run)
    if is_split(out, scheduler, cubes):
        from pavage.api.splitting import split

        if laid:
            raise BadInput("--laid cannot be split; leave out --out")
        if by_placement or extras:
            raise BadInput(
                "--by-placement, --by, --map and --modulo cannot be split; leave out --out"
            )
        where = (out, scheduler, cubes, progress)
        return split("count", problem, run, *where, _method(method))
    job = partial(
        counting.count,
        method=_method(method),
        up_to_symmetry=up_to_symmetry,
        by_placement=by_placement,
        laid=laid,
        **extras,
    )
    return limited(job, problem, run)


def _results(spec: Spec, run: Run, request: Request) -> Results:
    from pavage.questions.count import stream

    run, board = starting(run, spec), Board(spec)
    step: tuple[Any, ...] = (stream.start, spec, run, request)
    try:
        with borrowed_worker() as worker:
            while True:
                if not (seconds := run.seconds_left()):
                    raise LimitReached("time limit reached")
                if not (batch := call(worker, *step, seconds=seconds, memory=run.memory_limit)):
                    return
                for form, origin, numbers, booleans, facts in batch[1]:
                    yield Result(
                        spec,
                        "optimal" if spec.objective else "solved",
                        batch[0],
                        round(run.elapsed(), 4),
                        solution=Solution(Tiles(board, form, origin), numbers, booleans),
                        frequencies=facts.frequencies,
                        objective=facts.objective,
                        bound=facts.objective,
                    )
                step = (stream.more,)
    except LimitReached as limit:
        yield stopped(spec, run, None, str(limit))
    except KeyboardInterrupt:
        raise Interrupted(stopped(spec, run, None, "interrupted")) from None


def enumerate(
    spec: SpecLike,
    limit: int | None = None,
    *,
    up_to_symmetry: bool = False,
    turns_only: bool = False,
    laid: bool = False,
    method: str = "auto",
    time_limit: Limit = None,
    memory_limit: Limit = None,
) -> Results:
    """Yields a Result for each solution as it is found, up to `limit` of them. Each is checked.

    With `up_to_symmetry`, it leaves out the turns and mirror images of earlier ones. Where numbers
    are to be chosen, `laid` gives each array once for each of its tilings.
    If a time or memory limit cuts the list short, the last result is `unknown` and has no tiles.
    """
    from pavage.questions.count.stream import Request

    with under("limit"):
        limit = None if limit is None else integer(limit, 1)
    run = read_run(time_limit=time_limit, memory_limit=memory_limit)
    run = with_classes(run, problem := one_spec(spec), up_to_symmetry, turns_only)
    request = Request(_method(method), limit, laid=_checked_laid(laid, problem, run))
    return _results(problem, run, request)


def random_results(
    spec: SpecLike, number: int = 1, *, laid: bool = False, method: str = "auto", **settings: Any
) -> Results:
    """`sample`, one result at a time."""
    from pavage.questions.count.stream import Request

    with under("number"):
        request = Request(_method(method), integer(number, 1, MAX_SAMPLES), random=True, laid=laid)
    problem, run = one_spec(spec), read_run(**settings)

    def results() -> Results:
        result = None
        for result in _results(problem, run, request):
            yield result
        if result is None:
            yield Result(problem, "impossible", request.method, round(run.elapsed(), 4), count="0")

    return results()


def sample(
    spec: SpecLike,
    number: int = 1,
    *,
    seed: int | None = None,
    laid: bool = False,
    method: str = "auto",
    time_limit: Limit = None,
    memory_limit: Limit = None,
) -> list[Result]:
    """Picks `number` solutions at random, each with exactly the same chance. Returns their Results.

    The picks are independent, so one may repeat. The same `seed` gives the same ones.

    Where numbers are to be chosen, each array is as likely, or with `laid` each numbered tiling.
    If there is no solution, the one result is `impossible`. At a limit, the last is `unknown`.
    """
    limits = {"time_limit": time_limit, "memory_limit": memory_limit}
    return list(random_results(spec, number, laid=laid, method=method, seed=seed, **limits))
