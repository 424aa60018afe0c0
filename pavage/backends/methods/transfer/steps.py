"""Compiles linear rows into the steps of a scan, on states packed into 64-bit words.

At each step at most one option is chosen. A state remembers just the *open* rows: those that an
earlier and a later option are both in. A row takes one bit if it asks for at most or at least one
option, and otherwise a field for its running sum. The bits are used again once the row has closed.

Nothing here knows the grid. The caller says at which step each option comes up.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from operator import and_
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints, Words, starts_of
from pavage.models.system import System

NO_OPTION = -1
_ANY_NUMBER = 2**50  # of options, on a board of any length: above every bound but "none"
_NO_SUM = (1, 0)  # as a range


class SparseRows(NamedTuple):
    """Entry i gives `option[i]` the weight `weight[i]` in `row[i]`. The rest is by row."""

    row: Ints
    option: Ints
    weight: Ints
    low: Ints
    high: Ints
    soft: Bools  # it asks for at least one option, and is scored instead of failing


class Field(NamedTuple):
    """A running sum at one step. It is 0 while its bits are out of use."""

    word: int
    shift: int
    mask: int
    closes: bool
    added: Ints  # by each choice
    possible: tuple[int, int]  # the sums from which the row can still be met
    safe: tuple[int, int]  # those from which it is sure to be, which are all kept as the first


class Step(NamedTuple):
    """A state that has the step's own bit takes the last choice, and any other takes the rest."""

    options: Ints  # of each choice. The last is NO_OPTION
    word: int  # where the own bit is, which mostly says that the step's cell is covered
    bit: int
    clashes: Words  # by word and choice: the bits that must be clear
    sets: Words
    needed: Words  # by word: the bits that must be set afterwards
    scored: Words  # those that add to the objective if they are clear
    closed: Words  # those that are then forgotten
    fields: list[Field]

    @property
    def words(self) -> int:
        return len(self.closed)


@dataclass(slots=True)
class OpenRow:
    """Its sum is taken less the least that the steps so far could give, so it only rises."""

    low: int
    high: int
    rest: int  # the most that later steps can add
    last_step: int
    is_bit: bool
    is_limited: bool  # some sum would be too high
    is_soft: bool
    width: int = 1
    place: int = 0  # of its first bit

    @property
    def bits(self) -> int:
        return ((1 << self.width) - 1) << self.place


class Steps:
    """Yields the steps in turn. Between two of them, `open` has the rows that a state remembers.

    Every row that has no entries must already be known to hold. The `endless` rows, whose weights
    must be positive, are taken to have any number of further options before their last.

    With `as_kernel`, the states are those that the kernel's check of a frontier reaches. That does
    not know that a step's options exclude each other, nor that some limited sums are alike.
    """

    def __init__(
        self,
        rows: SparseRows,
        step_of_option: Ints,
        steps: int,
        endless: Bools | None = None,
        as_kernel: bool = False,
    ) -> None:
        self.open: dict[int, OpenRow] = {}
        self.places = np.zeros(len(rows.low), np.int64)  # of each row that has been open
        self._used, self._spare = 0, defaultdict[int, list[int]](list)  # places, by their width
        self._as_kernel = as_kernel
        # These give the least that a step can add from its negative weights, and the most.
        self._falls: np.ufunc = np.add if as_kernel else np.minimum
        self._rises: np.ufunc = np.add if as_kernel else np.maximum

        when = step_of_option[rows.option]
        visits = when * len(rows.low) + rows.row  # a visit is a row at one step
        order = np.argsort(visits, kind="stable")
        row, weight, when = rows.row[order], rows.weight[order], when[order]
        firsts = np.flatnonzero(np.diff(visits[order], prepend=-1))
        least, most, heaviest, last_step = np.zeros((4, len(rows.low)), np.int64)
        np.add.at(least, row[firsts], self._falls.reduceat(weight.clip(max=0), firsts))
        np.add.at(most, row[firsts], self._rises.reduceat(weight.clip(min=0), firsts))
        np.maximum.at(heaviest, row, weight)
        np.maximum.at(last_step, row, when)
        if endless is not None:
            most[endless] = _ANY_NUMBER

        low, high = np.maximum(rows.low, least) - least, np.minimum(rows.high, most) - least
        is_limited = rows.high < most
        is_bit = (least == 0) & (low <= 1) & (~is_limited | (high == 1) & (heaviest == 1))
        columns = (low, high, most - least, last_step, is_bit, is_limited, rows.soft)
        self._rows = np.column_stack(columns)  # as in an OpenRow
        can_fail = (is_limited | (low > 0))[row]
        self._entries = np.column_stack([row, rows.option[order], weight])[can_fail]
        self._starts = starts_of(np.bincount(when[can_fail], minlength=steps))

    @classmethod
    def of(cls, system: System, step_of_cell: Ints, endless: Bools | None = None) -> Steps:
        """One step for each cell, with the options whose first cell it is."""
        rows = SparseRows(*(getattr(system, column) for column in SparseRows._fields))
        return cls(rows, system.first_steps(step_of_cell), system.cells, endless)

    def __iter__(self) -> Iterator[Step]:
        for step, (start, end) in enumerate(pairwise(self._starts)):
            yield self._step(step, self._entries[start:end].tolist())

    def packed(self, masks: list[int]) -> Words:
        """A column of words for each mask."""
        words = max(-(-self._used // 64), 1)
        data = b"".join([mask.to_bytes(8 * words, "little") for mask in masks])
        return np.frombuffer(data, "<u8").reshape(len(masks), words).T

    def _opened(self, number: int) -> OpenRow:
        """It gets a run of bits within one word."""
        row = self.open[number] = OpenRow(*self._rows[number].tolist())
        row.width = max(row.high if row.is_limited else row.low, 1).bit_length()
        if self._spare[row.width]:
            row.place = self._spare[row.width].pop()
        else:
            if self._used % 64 + row.width > 64:
                self._used += -self._used % 64
            row.place, self._used = self._used, self._used + row.width
        self.places[number] = row.place
        return row

    def _field(self, row: OpenRow, weights: dict[int, int], choices: int, closes: bool) -> Field:
        added = np.zeros(choices, np.int64)
        added[list(weights)] = list(weights.values())
        least = int(self._falls.reduce(np.minimum(added, 0)))
        most = int(self._rises.reduce(np.maximum(added, 0)))
        row.rest = 0 if closes else row.rest - (most - least)
        possible = (row.low - row.rest, row.high)
        safe = _NO_SUM if self._as_kernel and row.is_limited else (row.low, row.high - row.rest)
        word, shift = divmod(row.place, 64)
        return Field(word, shift, (1 << row.width) - 1, closes, added - least, possible, safe)

    def _step(self, step: int, entries: list[list[int]]) -> Step:
        options = sorted({option for _, option, _ in entries})
        choice_of = {option: choice for choice, option in enumerate(options)}
        touched = defaultdict[int, dict[int, int]](dict)  # by row and choice, the weight
        for number, option, weight in entries:
            touched[number][choice_of[option]] = weight
        rows = {number: self.open.get(number) or self._opened(number) for number in touched}

        sets, sums = [0] * len(options), []
        exclusive = needed = scored = closed = 0
        for number, row in rows.items():
            if closes := row.last_step == step:
                self._spare[row.width].append(self.open.pop(number).place)
            if not row.is_bit:
                sums.append((row, touched[number], closes))
                continue
            bit = 1 << row.place
            for choice in touched[number]:
                sets[choice] |= bit
            if row.high == 1:
                exclusive |= bit
            if closes:
                closed |= bit
                if row.is_soft:
                    scored |= bit
                elif row.low:
                    needed |= bit

        # The own bit is of a row that closes here, wants exactly one option, and has all of these.
        # If there is none, no state takes the last choice, so doing nothing is added to the rest.
        shared = reduce(and_, sets, needed & exclusive)
        word, shift = divmod(max(shared.bit_length() - 1, 0), 64)
        own, idle = (1 << (64 * word + shift), 1) if shared else (0, 2)
        options, sets = options + [NO_OPTION] * idle, sets + [0] * idle
        clashes = [bits & exclusive for bits in sets]
        masks = self.packed([needed ^ own, scored, closed, *sets, *clashes])
        return Step(
            options=np.array(options, np.int32),
            word=word,
            bit=own >> (64 * word),
            needed=masks[:, 0],
            scored=masks[:, 1],
            closed=masks[:, 2],
            sets=masks[:, 3 : 3 + len(sets)],
            clashes=masks[:, 3 + len(sets) :],
            fields=[self._field(row, weights, len(sets), closes) for row, weights, closes in sums],
        )
