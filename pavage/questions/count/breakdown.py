"""A count broken down: by the value of a quantity, or by the cells under one kind of tile."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from itertools import chain
from math import inf
from typing import Any

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import TooLarge
from pavage.errors import BadInput, require, under
from pavage.geometry import Board
from pavage.models.counts import counted_forms
from pavage.questions.count.solutions import SolutionSet
from pavage.scheduling.registry import takers
from pavage.spec import Spec
from pavage.spec.values import choice, word

FAULTS = "faults"
DIRECTIONS = ("vertical", "horizontal")

_SECONDS_TO_LIST = 2e-5  # for one solution
_SCAN_SECONDS = 0.3  # that a scan deserves, however short the list would be
_LONG_LIST_SECONDS = 60  # beyond this, a scan may take as long as it needs


def _read_kind(typed: Any, spec: Spec, kinds: tuple[str, ...]) -> str:
    """One of these words, or the name of a piece."""
    names = [piece.name for piece in spec.pieces]
    if word(typed) in kinds and word(typed) in map(word, names):
        raise BadInput(f"`{typed}` may be the piece or the quantity; rename the piece")
    if word(typed) in kinds:
        spec.refuse_off_squares(f"`{typed}`")
    kinds = kinds if spec.is_square else ()
    if typed in names:  # `A` and `a` may be two pieces
        return str(typed)
    if spec.rectangles and (name := spec.rectangles.name_of(typed)):
        return name
    lettered = [name for name in names if word(name.split("-")[0]) == word(typed)]
    if len(lettered) == 1 and word(typed) not in (*kinds, *map(word, names)):
        return lettered[0]  # `X` for the X-pentomino
    return choice(typed, {name: name for name in (*kinds, *names)}, "piece or quantity")


def read_quantity(typed: Any, spec: Spec) -> str:
    with under("by"):
        if word(typed) == FAULTS:
            spec.refuse_shear(f"`{FAULTS}`")
            if spec.coronas:
                raise BadInput("a patch with `coronas` has no board whose lines could be faults")
        return _read_kind(typed, spec, (*DIRECTIONS, FAULTS))


def read_piece(typed: Any, spec: Spec) -> str:
    with under("map"):
        return _read_kind(typed, spec, DIRECTIONS)


def _of_kind(board: Board, kind: str) -> Bools:
    return np.asarray(counted_forms(board, kind)[board.placements.form])


def _by_listing(plan: SolutionSet, quantity: str) -> dict[int, int]:
    board, found = plan.problem.board, Counter[int]()
    forms = None if quantity == FAULTS else counted_forms(board, quantity)
    for tiles in (solution.tiles for solution in chain.from_iterable(plan.solutions())):
        if forms is None:
            found[int((board.lines.real & ~board.lines.crossed(tiles.links)).sum())] += 1
        else:
            found[int(forms[tiles.form].sum())] += 1
    return dict(sorted(found.items()))


def solutions_by(plan: SolutionSet, quantity: str, total: int) -> dict[int, int]:
    """By a scan, unless going through all `total` solutions is quicker. Raises TooLarge."""
    listing, found = min(total, 10**30) * _SECONDS_TO_LIST, None
    counted = None if quantity == FAULTS else _of_kind(plan.problem.board, quantity)
    can_list = listing <= min(plan.run.seconds_left(), _LONG_LIST_SECONDS)
    run = plan.run.within(_SCAN_SECONDS + listing if can_list else inf)
    for method in chain(takers("divide", plan.problem), takers("break-down", plan.problem)):
        with suppress(TooLarge):
            found = method.distribution(plan.problem, run, counted, total)
            break
    if found is None:
        plan.run.foresee(listing, "it is beyond the transfer matrix, and listing every solution")
        found = _by_listing(plan, quantity)
    require(sum(found.values()) == total, "the distribution does not add up to the count")
    return found


def solutions_by_cell(board: Board, kind: str, uses: list[int]) -> list[int]:
    """From the number of solutions that use each placement, if there are any."""
    counts = np.zeros(board.cells + 1, object)
    if uses:
        chosen = _of_kind(board, kind)
        np.add.at(counts, board.placements.cells[chosen], np.array(uses, object)[chosen, None])
    return list(counts[:-1].tolist())
