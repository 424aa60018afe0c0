"""A puzzle part of the way to its solution, and the order in which the rules are tried."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.dominosa import table
from pavage.dominosa.chain_rules import chains
from pavage.dominosa.easy_rules import (
    blocks_domino,
    forces_duplicate,
    only_option,
    parity,
    same_domino,
)
from pavage.dominosa.set_rules import sets
from pavage.dominosa.table import COUNT, MEMBERS, NONE, START, STATE, STUCK, TOTALS, TRAIL, Table
from pavage.geometry import Board, Solution
from pavage.jit import Loop
from pavage.spec import Spec
from pavage.spec.values import not_covered

FEATURES = frozenset({"set", "holes", "topology", "given", "forbid"})  # that the rules cover

ONLY, SAME, BLOCKS, DUPLICATE, PAIR, PARITY, SETS, DOUBLES, CHAINS = range(9)
HARDEST_RULE = {"trivial": ONLY, "basic": PARITY, "hard": SETS, "extreme": CHAINS}

_SMALL_SETS = (2, 3, 4, 6)  # the sizes that a step tries first
_RESET_SECONDS_PER_PLACEMENT = 3e-6  # in plain Python


def level_of(rule: int) -> str:
    return next(level for level, hardest in HARDEST_RULE.items() if rule <= hardest)


def refusal(spec: Spec, may_hide: bool = False) -> str | None:
    """Why the rules do not fit this problem, if they do not. `may_hide` allows `?`."""
    if beyond := spec.features - FEATURES:
        return not_covered(beyond)
    if not spec.set or not (spec.is_puzzle or may_hide):
        return "needs a puzzle with all its `numbers` given"
    return "does not cover `copies`" if spec.set.copies > 1 else None


def area_mismatch(spec: Spec) -> str | None:
    """A Position needs a board of the set's own area."""
    assert spec.set
    if spec.area == 2 * spec.set.kinds:
        return None
    return f"the {spec.set} set covers {2 * spec.set.kinds} cells, but the board has {spec.area}"


@Loop
def _deduce(t: Table, easiest: int, hardest: int, once: bool, largest: int) -> int:
    rule, used = easiest, NONE
    while rule <= hardest and t[TOTALS, STUCK] == NONE:
        if rule == ONLY:
            changed = only_option(t, once)
        elif 2 * t[TOTALS, table.LAID_COUNT] == t[TOTALS, table.CELLS]:
            break
        elif rule == SAME:
            changed = same_domino(t, once)
        elif rule == BLOCKS:
            changed = blocks_domino(t, once)
        elif rule <= PAIR:
            changed = forces_duplicate(t, rule == PAIR or not once, once)
            rule = rule if once else PAIR
        elif rule == PARITY:
            changed = parity(t, once)
        elif rule <= DOUBLES:
            changed = sets(t, rule == DOUBLES, once, largest)
        else:
            changed = chains(t, once)
        if changed and once:
            return rule
        if changed and rule > used:
            used = rule
        rule = easiest if changed and rule != ONLY else rule + 1
    return used


class Position:
    """Cells here count only the board's free ones, and placements are `board.placements`."""

    def __init__(self, board: Board, numbers: Ints | None = None) -> None:
        """`numbers` are for the free cells, and count from 0. They default to the spec's."""
        spec = board.spec
        assert spec.set and spec.numbers is not None and not area_mismatch(spec)
        self.board, self.set, self.tiles = board, spec.set, board.placements
        self.board_cells = np.flatnonzero(board.free)
        self.cells, self.size = spec.area, len(self.tiles)
        self.items = self.cells + spec.set.kinds
        self.array = np.zeros((table.ROWS, max(3 * self.size, self.items) + 16), np.int64)
        self.t: Table = self.array.data
        self.array[:2, : self.size] = (np.cumsum(board.free) - 1)[self.tiles.cells].T
        self.array[table.NUMBER, : self.cells] = (
            spec.numbers[spec.free] - spec.set.first if numbers is None else numbers
        )
        sizes = (self.cells, self.items, self.size, spec.set.values)
        self.array[TOTALS, table.CELLS : table.VALUES + 1] = sizes
        self._compiled = False
        self.expect(self.size * _RESET_SECONDS_PER_PLACEMENT)
        self.reset()
        for tile in spec.given:
            ways = self.options(int(np.searchsorted(self.board_cells, board.cell(tile[0]))))
            if len(ways) == 1 and self.t[STATE, ways[0]] == table.OPEN:
                self.lay(ways[0])

    def expect(self, seconds: float) -> None:
        """Turns to compiled code if plain Python would need this long for what comes next."""
        self._compiled = self._compiled or _deduce.for_work(seconds) is not _deduce.python

    def _run(self, loop: Loop[Any], *arguments: Any) -> Any:
        if self._compiled:
            return loop.compiled(self.array, *arguments)
        return loop.python(self.t, *arguments)

    def reset(self) -> None:
        self._run(table.reset)

    def deduce(self, hardest: int = CHAINS) -> int:
        """Applies the rules up to this one while they help. Returns the hardest used, or NONE."""
        return int(self._run(_deduce, ONLY, hardest, False, self.cells))

    def step(self) -> int:
        """Makes the easiest deduction, with as small a set as it can. Returns its rule, or NONE."""
        if (rule := int(self._run(_deduce, ONLY, PARITY, True, 0))) != NONE:
            return rule
        with self.trying():
            rule = int(self._run(_deduce, SETS, CHAINS, True, self.cells))
        small_sets = _SMALL_SETS if rule in (SETS, DOUBLES) else ()
        for largest in (*small_sets, self.cells):
            if rule != NONE and self._run(_deduce, rule, rule, True, largest) != NONE:
                break
        return rule

    def lay(self, placement: int) -> None:
        table.lay(self.t, placement)

    def remove(self, placement: int) -> None:
        table.remove(self.t, placement)

    @contextmanager
    def trying(self) -> Iterator[None]:
        """Takes back whatever is laid or removed in this block."""
        totals = self.array[TOTALS, : table.CELLS].copy()
        yield
        changes = self.array[TRAIL, totals[table.TRAILED] : self.changes]
        removed = changes[changes >= 0]
        self.array[STATE, removed] = self.array[STATE, ~changes[changes < 0]] = table.OPEN
        np.add.at(self.array[COUNT], self.array[:3, removed], 1)
        self.array[TOTALS, : table.CELLS] = totals

    @property
    def changes(self) -> int:
        return int(self.t[TOTALS, table.TRAILED])

    @property
    def laid(self) -> int:
        return int(self.t[TOTALS, table.LAID_COUNT])

    @property
    def solved(self) -> bool:
        return 2 * self.laid == self.cells

    @property
    def stuck(self) -> int | None:
        """A cell or a domino with no placement left."""
        return None if self.t[TOTALS, STUCK] == NONE else int(self.t[TOTALS, STUCK])

    def options(self, item: int) -> list[int]:
        start = self.t[START, item]
        return sorted(self.array[MEMBERS, start : start + self.t[COUNT, item]].tolist())

    def removed_since(self, changes: int) -> list[int]:
        return sorted(p for p in self.array[TRAIL, changes : self.changes].tolist() if p >= 0)

    def items_of(self, placement: int) -> tuple[int, int, int]:
        return self.t[0, placement], self.t[1, placement], self.t[2, placement]

    def having(self, state: int) -> Ints:
        """The placements that are OPEN, REMOVED or LAID."""
        return np.flatnonzero(self.array[STATE, : self.size] == state)

    def solution(self, placements: Ints) -> Solution:
        return Solution(self.tiles[np.sort(placements)], self.board.spec.numbers)
