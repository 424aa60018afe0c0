"""New puzzles of a spec: each differs from it and from the others, and is checked to be unique."""

from __future__ import annotations

import json
from collections.abc import Iterator
from random import Random

import numpy as np

from pavage.backends.base import Run, TooLarge
from pavage.backends.search import Search
from pavage.errors import require
from pavage.processes import announce
from pavage.questions.generate.blanks import blanked, blanks_of, fillings
from pavage.questions.generate.cell_clues import CellWords, clues_of, with_clues
from pavage.questions.generate.clues import GivenTiles, Kind, ListedBounds, Numbers
from pavage.questions.generate.kinds import advice, is_blank, is_per_region, usual_kind
from pavage.questions.generate.per_tile import with_placed_clues, without_clues
from pavage.questions.generate.posed import NoPuzzle, Posed, moved_to
from pavage.questions.generate.regions.drawing import with_new_regions
from pavage.questions.generate.regions.rules import without_regions
from pavage.questions.generate.thinning import Thinner
from pavage.questions.solve import scheduled
from pavage.questions.unique import decide_uniqueness
from pavage.results import Result
from pavage.scheduling.registry import the_one_to
from pavage.spec import Spec
from pavage.spec.values import Bounds

_THINNED: dict[str, type[Kind]] = {
    "given": GivenTiles,
    "numbers": Numbers,
    "bounds": ListedBounds,
    "cells": CellWords,
}
_REJECTS = 30  # in a row that are old or no puzzle, after which there are taken to be no more
_FILLINGS = 5  # of blank lists in a row that give no puzzle, before the search gives up


def _is_thinned(spec: Spec, kind: str) -> bool:
    """Otherwise the clues are drawn anew, and the spec's own do not matter."""
    return kind in _THINNED and not (kind == "cells" and clues_of(spec).per_tile != Bounds())


def _posed(spec: Spec, kind: str, run: Run) -> Iterator[Posed]:
    if _is_thinned(spec, kind):
        return Thinner(spec, _THINNED[kind](spec), run).posed()
    return with_new_regions(spec, run) if kind == "regions" else with_placed_clues(spec, run)


def _posed_with_blanks_filled(spec: Spec, kind: str, run: Run) -> Iterator[Posed]:
    """Beside regions and the clues of cells, blank lists of bounds are shown whole."""
    blanks = blanks_of(spec) if kind in ("regions", "cells") else {}
    if kind == "regions":  # their own lists are filled as they are drawn
        blanks = {at: quota for at, quota in blanks.items() if not is_per_region(quota)}
    if not blanks:
        yield from _posed(spec, kind, run)
        return
    if kind == "regions":
        bare = without_regions(spec)
    else:
        bare = spec if _is_thinned(spec, kind) else without_clues(spec, run)
    random, failures = Random(run.seed), 0
    for filled in fillings(spec, blanks, bare, run):
        try:
            yield next(_posed(filled, kind, run.but(seed=random.randrange(2**31))))
            failures = 0
        except NoPuzzle:
            if (failures := failures + 1) == _FILLINGS:
                raise


def _identity(spec: Spec) -> str:
    """The same for two specs that are one puzzle, written in two ways."""
    keys = dict(spec) | {"name": None, "given": sorted(sorted(tile.cells) for tile in spec.given)}
    keys["constraints"] = [entry for entry in spec.get("constraints", ()) if not is_blank(entry)]
    if spec.numbers is not None:
        keys["numbers"] = spec.numbers.tolist()
    if spec.regions:  # each goes by its first cell
        _, firsts, which = np.unique(spec.regions.labels, return_index=True, return_inverse=True)
        keys["regions"] = firsts[which].tolist()
    return json.dumps(keys, sort_keys=True)


def _gives_all_away(posed: Posed) -> bool:
    """Whether no tile is left to find: each is given, or has a clue on each of its cells."""
    puzzle, tiles = posed.puzzle, posed.solution.tiles
    if not len(tiles) or len(puzzle.given) == len(tiles):
        return True
    return bool(puzzle.clues and tiles.within(puzzle.clues.labels >= 0).all())


def _checked(posed: Posed, name: str, run: Run) -> Result:
    """The puzzle as it is written is asked afresh for a second solution."""
    search = Search(posed.puzzle.replace(name=name), run.but(unique=True), quiet=True)
    solver = the_one_to("resume")
    search.offer(moved_to(search.board, posed.solution), solver.name)
    search.exhausted(solver.name)
    decide_uniqueness(search, solver)
    if search.unique is None:
        raise TooLarge(search.reason or "time limit reached")
    require(search.unique, "a generated puzzle has a second solution")
    return search.result()


def _is_the_input(spec: Spec, kind: str) -> TooLarge:
    cause = f"this already has one solution, and --clues {kind} finds nothing to leave out"
    if (usual := usual_kind(spec)) and not _is_thinned(spec, usual):
        return TooLarge(f"{cause}; for new puzzles use --clues {usual}")
    if usual:
        fix = f"leave out --clues, or take its own away and use --clues {usual}"
    elif spec.is_puzzle and kind != "numbers":
        fix = "leave out --clues, or use --clues numbers to hide some"
    else:
        fix = "take its clues away, or use a larger board"
    return TooLarge(f"{cause}; for new puzzles {fix}")


def _new_puzzles(spec: Spec, kind: str, keeps_own: bool, run: Run) -> Iterator[Posed]:
    """With `keeps_own`, the spec's own clues hold of each solution."""
    own, start = _identity(spec), spec if keeps_own else blanked(spec)
    if kind == "cells" and not keeps_own:
        start = with_clues(start, ())
    seen, rejects = {own}, 0
    for turn, posed in enumerate(_posed_with_blanks_filled(start, kind, run)):
        identity, is_too_plain = _identity(posed.puzzle), _gives_all_away(posed)
        if not turn and identity == own and keeps_own and _is_thinned(spec, kind):
            raise _is_the_input(spec, kind)
        if identity not in seen and not is_too_plain:
            seen.add(identity)
            rejects = 0
            yield posed
        elif (rejects := rejects + 1) > _REJECTS:
            if is_too_plain and len(seen) == 1:
                raise NoPuzzle("in each puzzle that was tried, the clues were the whole solution")
            break
    raise TooLarge("found no further puzzle; this spec has few solutions")


def puzzles(spec: Spec, clues: str | None, run: Run) -> Iterator[Result]:
    """Raises TooLarge, with the reason, when it can make no more.

    Without a kind of `clues`, those that the spec has are drawn anew.
    """
    kind, run, made = clues or usual_kind(spec), scheduled(run), 0
    assert kind
    announce("making puzzle 1")
    try:
        for made, posed in enumerate(_new_puzzles(spec, kind, bool(clues), run), 1):
            yield _checked(posed, f"{spec.name or 'puzzle'} {made} (seed {run.seed})", run)
            announce(f"making puzzle {made + 1}")
    except NoPuzzle as why:
        cause = "found no further puzzle" if made else f"{why}; {advice(spec, kind)}"
        raise TooLarge(cause) from None
