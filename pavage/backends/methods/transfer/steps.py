"""A System as one step for each cell, on states packed into 64-bit words.

A state remembers just the rows that some earlier and some later option are both in. A row takes
one bit if it asks for at most or at least one option, and otherwise a field for its running sum.
The bits are used again once the row's last option has gone by.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, Words, group_by
from pavage.models.system import System

_ANY_NUMBER = 2**50  # of options, on a board of any length: above every bound but "none"


class Field(NamedTuple):
    """A running sum at one step. The field holds the sum less `floor`, or 0 while out of use."""

    word: int
    shift: int
    mask: int
    floor: int
    opens: bool
    closes: bool
    weights: Ints  # of each choice
    possible: tuple[int, int]  # the sums from which the row can still be met
    safe: tuple[int, int]  # those from which it is sure to be, and which are therefore alike


class Step(NamedTuple):
    """The choices at a cell are its options and, last, to pass because it is already covered."""

    options: Ints  # -1 for the pass
    word: int  # where the cell's own bit is
    bit: int
    clashes: Words  # by word and choice: the bits that must be clear
    sets: Words
    needed: Words  # by word: the bits that must be set afterwards
    scored: Words  # those that add to the objective if they are clear
    closed: Words  # those that are then forgotten
    fields: list[Field]


class Slots:
    """Hands out runs of bits that lie within one word."""

    def __init__(self) -> None:
        self.used = 0
        self.spare: dict[int, list[int]] = defaultdict(list)
        self.first: dict[int, int] = {}  # for each row that a state now remembers: its first bit
        self.width: dict[int, int] = {}

    def take(self, row: int, width: int) -> None:
        self.width[row] = width
        if self.spare[width]:
            self.first[row] = self.spare[width].pop()
            return
        if self.used % 64 + width > 64:
            self.used += -self.used % 64
        self.first[row] = self.used
        self.used += width

    def release(self, row: int) -> int:
        slot = self.first.pop(row)
        self.spare[self.width.pop(row)].append(slot)
        return slot

    def words(self, masks: list[int]) -> Words:
        size = -(-self.used // 64)
        packed = b"".join(mask.to_bytes(8 * size, "little") for mask in masks)
        return np.frombuffer(packed, "<u8").reshape(len(masks), size).T


class _Sum:
    """A row that needs a field, and the least and the most that its later options can add."""

    def __init__(self, low: int, high: int, steps: Ints, weights: Ints, endless: bool) -> None:
        which = np.unique(steps, return_inverse=True)[1]
        least, most = np.zeros((2, which.max() + 1), np.int64)
        np.minimum.at(least, which, weights)
        np.maximum.at(most, which, weights)
        self.least, self.most = int(least.sum()), _ANY_NUMBER if endless else int(most.sum())
        self.low, self.high, self.floor = low, high, self.least
        ceiling = min(self.most, (high if high < self.most else low) - self.floor)
        self.width = max(ceiling - self.floor, 1).bit_length()

    def field(self, slot: int, weights: Ints, opens: bool, closes: bool) -> Field:
        self.least -= int(weights.min())
        self.most = 0 if closes else self.most - int(weights.max())
        return Field(
            *divmod(slot, 64),
            (1 << self.width) - 1,
            self.floor,
            opens,
            closes,
            weights,
            (self.low - self.most, self.high - self.least),
            (self.low - self.least, self.high - self.most),
        )


def steps_of(
    system: System, step_of_cell: Ints, slots: Slots | None = None, endless: Bools | None = None
) -> Iterator[Step]:
    """Every row that has no entries must already be known to hold.

    After each step, `slots` says where the rows are kept. The `endless` rows, whose weights must
    be positive, are taken to have any number of further options before their last.
    """
    rows, first = len(system.low), system.first_steps(step_of_cell)
    slots, endless = slots or Slots(), np.zeros(rows, bool) if endless is None else endless
    when = first[system.option]
    last = np.full(rows, -1)
    np.maximum.at(last, system.row, when)
    last[: system.cells] = step_of_cell

    lightest, total = np.ones(rows, np.int64), np.zeros(rows, np.int64)
    np.minimum.at(lightest, system.row, system.weight)
    np.add.at(total, system.row, system.weight)
    total[endless] = _ANY_NUMBER
    one_bit = (lightest > 0) & (system.low <= 1)
    exclusive = one_bit & (system.high == 1)
    one_bit &= exclusive | (system.high >= total)
    starts, order = group_by(system.row, rows)
    sums = {}
    for row in np.flatnonzero(~one_bit & (last >= 0)).tolist():
        own = order[starts[row] : starts[row + 1]]
        low, high = int(system.low[row]), int(system.high[row])
        sums[row] = _Sum(low, high, when[own], system.weight[own], endless[row])

    matters = ~one_bit | exclusive | (system.low > 0)
    entries = np.flatnonzero(matters[system.row])
    entry_starts, by_step = group_by(when[entries], system.cells)
    table = np.column_stack([system.row, system.option, system.weight])[entries[by_step]]
    ending = np.flatnonzero(matters & (last >= 0))
    end_starts, by_end = group_by(last[ending], system.cells)
    slot_of = slots.first

    for step, cell in enumerate(np.argsort(step_of_cell).tolist()):
        here = table[entry_starts[step] : entry_starts[step + 1]].tolist()
        options = sorted({option for _, option, _ in here})
        choice_of = {option: choice for choice, option in enumerate(options)}
        clashes, sets = [0] * (len(options) + 1), [0] * (len(options) + 1)
        weights: dict[int, Ints] = {}
        opened = set()
        for row, option, weight in here:
            if row not in slot_of:
                slots.take(row, sums[row].width if row in sums else 1)
                opened.add(row)
            if row in sums:
                if row not in weights:
                    weights[row] = np.zeros(len(sets), np.int64)
                weights[row][choice_of[option]] = weight
            else:
                sets[choice_of[option]] |= 1 << slot_of[row]
                if exclusive[row]:
                    clashes[choice_of[option]] |= 1 << slot_of[row]
        fields = [
            sums[row].field(slot_of[row], added, row in opened, last[row] == step)
            for row, added in weights.items()
        ]
        word, bit = divmod(slot_of[cell], 64)
        needed = scored = closed = 0
        for row in ending[by_end[end_starts[step] : end_starts[step + 1]]].tolist():
            slot = slots.release(row)
            if row not in sums:
                closed |= 1 << slot
                if system.soft[row]:
                    scored |= 1 << slot
                elif row != cell and system.low[row] > 0:
                    needed |= 1 << slot
        needed_words, scored_words, closed_words = slots.words([needed, scored, closed]).T
        yield Step(
            options=np.array([*options, -1], np.int32),
            word=word,
            bit=1 << bit,
            clashes=slots.words(clashes),
            sets=slots.words(sets),
            needed=needed_words,
            scored=scored_words,
            closed=closed_words,
            fields=fields,
        )
