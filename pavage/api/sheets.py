"""`sheet`, and the saving of sheets for `generate`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from pavage.api.custom import Rules
from pavage.api.inputs import SpecLike, one_spec
from pavage.api.solving import solve
from pavage.errors import BadInput
from pavage.results import Result
from pavage.saving.drafts import Draft, is_occupied
from pavage.saving.kinds import PICTURE, check_destination, known_suffix
from pavage.saving.results import UNFINISHED, Kept, tell
from pavage.spec import Spec
from pavage.spec.files import PathLike, find_text, problems_in
from pavage.spec.sweep import Sweep

MAX_DRAWN_CELLS = 4_000  # on a page or a sheet, where every number must be legible
_LETTERS_NAMED = 10

Puzzle = SpecLike | Result


def check_drawable(spec: Spec, path: PathLike, suffixes: Sequence[str]) -> None:
    known_suffix(path, suffixes)
    if spec.free.size > MAX_DRAWN_CELLS:
        cause = f"the board is too large to read there; the limit is {MAX_DRAWN_CELLS:,} cells"
        raise BadInput(cause, where=str(path))


def with_own_words(spec: Spec, title: str | None, rules: str | None) -> Spec:
    """Those that are given replace the spec's own."""
    words = {key: text for key, text in (("title", title), ("rules", rules)) if text is not None}
    return spec.replace(**words) if words else spec


def save_sheet(puzzles: list[Result], path: PathLike, may_replace: bool) -> None:
    from pavage.render.sheet import sheet_fonts, sheet_pdf

    if lacking := sheet_fonts(puzzles).lacking[:_LETTERS_NAMED]:
        tell(path, f"no installed font has {' '.join(lacking)}, so they are printed as boxes")
    with Draft(path) as draft:
        draft.write(sheet_pdf(puzzles))
        if may_replace or not is_occupied(path):
            draft.place()
        else:
            tell(path, Kept(UNFINISHED, same_problem=False, new_path=draft.place_beside()))


def _specs(puzzles: Puzzle | Iterable[Puzzle]) -> Iterator[Spec]:
    if isinstance(puzzles, str | os.PathLike):
        yield from map(one_spec, problems_in(find_text(puzzles)))
    elif isinstance(puzzles, Result):
        yield puzzles.spec
    elif isinstance(puzzles, Mapping | Rules | Sweep) or not isinstance(puzzles, Iterable):
        yield one_spec(puzzles)
    else:
        for each in puzzles:
            yield from _specs(each)


def sheet(
    puzzles: Puzzle | Iterable[Puzzle],
    path: PathLike,
    *,
    title: str | None = None,
    rules: str | None = None,
    force: bool = False,
    **limits: Any,
) -> list[Result]:
    """Saves a PDF to hand out, with the solutions on later pages, and returns those.

    `puzzles` are specs, results, or files of them. Each must have just one solution. `title` and
    `rules` replace their own. `time_limit` and `memory_limit` are for each puzzle: if one comes
    first, that puzzle's result ends the list, and nothing is saved.
    """
    if not (specs := [with_own_words(spec, title, rules) for spec in _specs(puzzles)]):
        raise BadInput("there is no puzzle to print")
    for spec in specs:
        check_drawable(spec, path, (".pdf",))
    check_destination(path, PICTURE, force)
    results = []
    for number, spec in enumerate(specs, 1):
        results.append(result := solve(spec, unique=True, **limits))
        if result.status == "impossible" or result.unique is False:
            found = "more than one solution" if result.solution else "no solution"
            cause = f"puzzle {number} has {found}; `pavage solve --unique` says more"
            raise BadInput(cause, where=spec.source.name)
        if not result.unique:
            return results
    save_sheet(results, path, may_replace=True)
    return results
