"""`explain` and `generate`."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from itertools import islice
from math import isqrt
from typing import Any

import numpy as np

from pavage.api.inputs import SpecLike, one_spec, spec_or_sweep
from pavage.api.sheets import MAX_DRAWN_CELLS, check_drawable, save_sheet, with_own_words
from pavage.backends.base import Run, TooLarge
from pavage.dominosa.position import HARDEST_RULE, area_mismatch, refusal
from pavage.dominosa.results import BACKEND, graded, with_hidden_numbers
from pavage.errors import BadInput, Interrupted, Unsupported, require, under
from pavage.geometry import Board
from pavage.processes import publish
from pavage.questions.generate.kinds import KINDS, speaks_of_regions, usual_kind
from pavage.results import Result
from pavage.saving.drafts import write_file
from pavage.saving.kinds import PAGE, PICTURE, check_destination
from pavage.scheduling.limits import Job, limited, read_run
from pavage.scheduling.registry import the_one_to
from pavage.spec import Spec
from pavage.spec.files import PathLike, find_text, only_problem
from pavage.spec.numbers import read_set, write_numbers
from pavage.spec.readers import Reader, as_written
from pavage.spec.regions import write_names
from pavage.spec.source import Source
from pavage.spec.values import choice, integer, not_covered, word

MAX_PUZZLES = 100_000
MAX_HIDDEN_WAYS = 20_000  # to lay a domino, in a puzzle with hidden numbers; each step reads all
_MAY_NEED_REGIONS = ("confined", "constraints", "objective")
_BOARD_FEATURES = {"set", "holes", "topology", "goals.unique"}


def _too_much_hidden(spec: Spec) -> str | None:
    assert spec.numbers is not None
    if not spec.chooses_numbers:
        return None
    if (spec.numbers < 0).all():
        return "needs a puzzle with some of its `numbers` given"
    from pavage.models.numbers import pair_count

    if (ways := pair_count(Board(spec))) > MAX_HIDDEN_WAYS:
        return f"takes at most {MAX_HIDDEN_WAYS:,} ways to number a tile, and this has {ways:,}"
    return None


def _explain(hint: bool, spec: Spec, run: Run) -> Result:
    if spec.chooses_numbers:
        from pavage.questions.solve import run_search

        settings = run.but(backend=the_one_to("resume").name, unique=True)
        result = run_search(spec, settings, quiet=True).result()
        if result.status == "unknown" or (result.solution and result.unique is None):
            return Result(spec, "unknown", BACKEND, reason=result.reason)
        result = with_hidden_numbers(result, hint)
    else:
        result = graded(spec, 1 if hint else None)
    if hint:
        result.solution = result.other = None
    result.seconds = round(run.elapsed(), 4)
    return result


def explain(
    spec: SpecLike,
    hint: bool = False,
    html: PathLike | None = None,
    *,
    force: bool = False,
    time_limit: float | str | None = None,
    memory_limit: float | str | None = None,
) -> Result:
    """A puzzle's `steps` and `difficulty`; or, for a board with no numbers, its linear system.

    With `hint`, only the next step from the `given` tiles, and no solution. `html` names a page to
    write, on which to step through; with `force` it may replace any file.
    """
    spec, run = one_spec(spec), read_run(time_limit=time_limit, memory_limit=memory_limit)
    if spec.set is None:
        from pavage.questions.explain import explain_system

        if hint or html:
            cause = "--hint and --html are for puzzles, and this board has no `numbers`"
            raise BadInput(cause, where=spec.source.name)
        return limited(explain_system, spec, run)
    if refused := refusal(spec, may_hide=True) or _too_much_hidden(spec):
        raise Unsupported(f"`explain` {refused}; `pavage solve` takes it", where=spec.source.name)
    if html:
        check_drawable(spec, html, (".html", ".htm"))
        check_destination(html, PAGE, force)
    result = limited(partial(_explain, hint), spec, replace(run, backend=BACKEND))
    if html and result.steps is not None:
        from pavage.render.step_page import step_page

        write_file(html, step_page(result))
    return result


def _named_set(dominoes: Any) -> Any:
    with under("set"):
        typed = f"double-{dominoes}" if str(dominoes).isdecimal() else dominoes
        return None if dominoes is None else read_set(typed).written()


def _with_set(spec: SpecLike | None, dominoes: Any) -> Spec:
    named = _named_set(dominoes)
    if spec is None:
        return Spec(set=named or "double-6")
    return one_spec(spec).replace(set=named) if named else one_spec(spec)


def _dominosa_board(spec: SpecLike | None, dominoes: Any = None) -> Spec:
    """The board and set to make Dominosa puzzles for. A puzzle stands for its own board."""
    named = _named_set(dominoes)
    spec = _with_set(None, dominoes) if spec is None else one_spec(spec)
    beyond = set(spec.features - _BOARD_FEATURES)
    if spec.chooses_numbers and "numbers" in spec:
        beyond.add("numbers")
    if spec.set and spec.set.copies > 1:
        beyond.add("copies")
    if beyond:
        fix = "add --clues given, numbers or bounds, or give it only a board and a `set`"
        beyond = {feature for feature in beyond if feature.split(".")[0] not in beyond - {feature}}
        cause = f"`generate` for Dominosa {not_covered(beyond)}; {fix}"
        raise Unsupported(cause, where=spec.source.name)
    named = named or spec.get("set") or f"double-{max(isqrt(spec.area) - 1, 0)}"
    board = spec.replace(set=named, numbers=None, goals=None)
    if mismatch := area_mismatch(board):
        fix = "double-n needs (n+1)×(n+2); for other puzzles than Dominosa, add --clues"
        raise BadInput(f"{mismatch}; {fix}", where=spec.source.name)
    return board


def _generate(level: str, number: int, steps: bool, spec: Spec, run: Run) -> Result:
    """Publishes each puzzle. The result says only whether there were enough."""
    from pavage.dominosa.generating import puzzles
    from pavage.questions.solve import solve

    assert run.seed is not None
    if not (tiling := solve(spec.replace(set=None), Run()).solution):
        raise BadInput("dominoes cannot cover this board; `pavage prove` on its shape says why")
    found, made, since = puzzles(Board(spec), tiling.tiles.cells, level, run.seed, number), 0, 0.0
    for made, numbers in enumerate(islice(found, number), 1):
        name = f"{spec.name or spec.set} {level} {made} (seed {run.seed})"
        result = graded(
            spec.replace(name=name, numbers=write_numbers(numbers)), None if steps else 0
        )
        require(result.difficulty == level, f"a {level} puzzle was graded {result.difficulty}")
        result.seconds, since = round(run.elapsed() - since, 4), run.elapsed()
        publish(result)
    more = "further " if made else ""
    reason = f"found no {more}{level} puzzle on this board; it may have none, so try a larger set"
    return Result(spec, "solved" if made == number else "unknown", BACKEND, reason=reason)


def _set_puzzles(clues: str | None, number: int, spec: Spec, run: Run) -> Result:
    """Like `_generate`, for any spec."""
    from pavage.questions.generate.puzzles import puzzles

    since = 0.0
    try:
        for result in islice(puzzles(spec, clues, run), number):
            result.seconds, since = round(run.elapsed() - since, 4), run.elapsed()
            publish(result)
    except TooLarge as why:
        return Result(spec, "unknown", run.backend, reason=str(why))
    return Result(spec, "solved", run.backend)


def _dominosa_job(board: Spec, difficulty: str | None, number: int, steps: bool) -> Job:
    from pavage.dominosa.generating import MOST_VALUES

    assert board.set
    level = choice(difficulty or "basic", {name: name for name in HARDEST_RULE}, "difficulty")
    if board.set.values > MOST_VALUES[level]:
        raise BadInput(f"{level} puzzles go up to double-{MOST_VALUES[level] - 1}, not {board.set}")
    return partial(_generate, level, number, steps)


def _clues_job(spec: Spec, clues: str | None, difficulty: str | None, number: int) -> Job:
    if difficulty is not None:
        raise BadInput("--difficulty is only for Dominosa with every number shown; leave it out")
    if spec.free.size > MAX_DRAWN_CELLS:
        cause = f"`generate` takes such boards of up to {MAX_DRAWN_CELLS:,} cells"
        raise BadInput(cause, where=spec.source.name)
    return partial(_set_puzzles, clues, number)


def _with_some_regions(problem: Mapping[str, Any], source: Source) -> Spec:
    """If it has none, its board is one. A `shape` gives the board, or another key's picture."""
    others = {key: value for key, value in problem.items() if word(key) not in _MAY_NEED_REGIONS}
    if (board := one_spec(Spec(others, source))).regions:
        return Spec(problem, source)
    typed = {key: value for key, value in problem.items() if word(key) != "regions"}
    whole = write_names(np.where(board.free, 0, -1), ("A",), board)
    return Spec(typed | {"regions": whole}, source)


def _with_regions_to_draw(problem: SpecLike) -> Spec:
    """Rules may speak of regions that the spec does not have yet."""
    read: Callable[[Reader], SpecLike] = partial(spec_or_sweep, problem)
    if isinstance(problem, str | os.PathLike):  # standard input can be read only once
        read = partial(only_problem, find_text(problem))
    try:
        return one_spec(read(as_written))
    except BadInput as error:
        if not error.path or error.path[0] not in _MAY_NEED_REGIONS:
            raise
        if not speaks_of_regions(spec := one_spec(read(_with_some_regions))):
            raise
        return spec


def _kind_of_clue(clues: str | None) -> str | None:
    return None if clues is None else choice(clues, {kind: kind for kind in KINDS}, "kind of clue")


def to_set(spec: SpecLike | None, dominoes: Any, clues: str | None) -> tuple[Spec, bool]:
    """The spec to make puzzles of, and whether they are to be plain Dominosa."""
    if spec is not None:
        draws_regions = _kind_of_clue(clues) in (None, "regions")
        spec = _with_regions_to_draw(spec) if draws_regions else one_spec(spec)
    if clues is None and not (spec and usual_kind(spec)):
        return _dominosa_board(spec, dominoes), True
    return _with_set(spec, dominoes), False


def generate(
    spec: SpecLike | None = None,
    *,
    set: Any = None,
    clues: str | None = None,
    difficulty: str | None = None,
    number: int | str = 1,
    seed: int | None = None,
    sheet: PathLike | None = None,
    title: str | None = None,
    rules: str | None = None,
    force: bool = False,
    steps: bool = True,
    progress: Callable[[Result], None] | None = None,
    time_limit: float | str | None = None,
    memory_limit: float | str | None = None,
) -> list[Result]:
    """Different puzzles, each with one solution. A puzzle is the `spec` of its result.

    They follow the rules of the spec. `clues` is regions, cells, bounds, given or numbers; without
    it, the spec's own kind of clue is drawn anew. A bare board, or a `set` (double-6 by default),
    gives Dominosa of exactly this `difficulty` (basic by default).

    `sheet` names a PDF to write; with `force` it may replace any file. `title` and `rules` replace
    the spec's own. `progress` is called with each puzzle. If there are too few, an `unknown` result
    ends the list.
    """
    with under("number"):
        number = integer(number, 1, MAX_PUZZLES)
    board, is_dominosa = to_set(spec, set, clues)
    board = with_own_words(board, title, rules)
    if is_dominosa:
        job = _dominosa_job(board, difficulty, number, steps)
    else:
        job = _clues_job(board, _kind_of_clue(clues), difficulty, number)
    if sheet:
        check_drawable(board, sheet, (".pdf",))
        check_destination(sheet, PICTURE, force)
    seed = random.SystemRandom().randrange(10**6) if seed is None else seed
    run = read_run(seed=seed, time_limit=time_limit, memory_limit=memory_limit)
    made: list[Result] = []

    def keep(result: Result) -> None:
        made.append(result)
        if progress:
            progress(result)

    try:
        last = limited(job, board, run, keep)
    except Interrupted:
        raise Interrupted(made) from None
    # A job that was stopped gives its last puzzle again, with the reason written on it.
    backend = BACKEND if is_dominosa else last.backend
    ending = Result(board, "unknown", backend, last.seconds, last.reason)
    last.reason = None
    if sheet and made:
        save_sheet(made, sheet, may_replace=force or len(made) == number)
    return made if len(made) == number else [*made, ending]
