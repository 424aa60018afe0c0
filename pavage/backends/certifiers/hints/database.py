"""A formula and its proof as the arrays that the compiled loops work in.

A literal is `2 * variable + negative`. All clauses lie in one array, each as a header, its literals
and a 0, and a clause is known by the place of its first literal. The header is 1 once the clause is
*core*, that is, needed for the contradiction; in the end it is its number in the LRAT file.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pavage.arrays import Bools, Ints, starts_of
from pavage.kernel.cnf import Cnf
from pavage.kernel.drat import DELETE

Unsigned = NDArray[np.uint32]  # so that compiled code need not allow for negative indices
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]  # Numba's `int` keeps the type

UNIT_SIZE = 3  # a header, a literal and a 0
_MOST_CELLS = 2**31  # a hint keeps one bit beside its clause
_STATUS = [
    ("assigned", "i8"),  # the length of the trail
    ("events", "i8"),  # how many are still to be undone
    ("free", "i8"),  # the records are written downwards, and this many cells are left
    ("stamp", "i8"),  # tells one use of `seen` from the last
    ("conflict", "i8"),  # the clause that the whole proof makes false
    (
        "units",
        "i8",
    ),  # where the clauses for units start: one for each variable, the empty one first
    ("lemmas", "i8"),  # and where the proof's own clauses start
]


class TooWide(Exception):
    """The proof has more literals, or higher variables, than the arrays can hold."""


class Steps(NamedTuple):
    """The formula's clauses and then the proof's lines."""

    clause: Ints  # that it adds, or 0 if it deletes one
    twins: Ints  # a number that it shares with the steps that have the same literals
    newest: Ints  # by that number: the last step that added such a clause and is not deleted, or -1
    earlier: Ints  # by step: the same, before it


class Database(NamedTuple):
    status: Any
    literals: Unsigned
    # A literal has room for all its clauses: core ones from the front, and others from the back.
    watches: Unsigned  # pairs: a clause, and a literal that often satisfies it
    room: Ints  # by literal: where its watches start
    watching: Unsigned  # by literal: how many others, and how many core clauses
    true: NDArray[np.int8]  # by literal
    trail: Unsigned
    position: Unsigned  # by variable: on the trail
    reason: Unsigned  # by variable
    seen: Ints  # by literal or variable: the stamp at which it was last met
    pending: Unsigned  # the variables whose units the present step needs
    events: Ints  # in order of time: each clause that is added, or minus each that is deleted


class _Lines(NamedTuple):
    cells: Unsigned  # of the clauses that they add
    lengths: Ints
    adds: Bools
    hashes: Any  # of the literals, in any order


def _lines(numbers: Ints) -> _Lines:
    ends = np.flatnonzero(numbers == 0)
    starts = np.append(0, ends[:-1] + 1)
    adds = numbers[starts] != DELETE
    codes = np.where(numbers == DELETE, 0, 2 * np.abs(numbers) + (numbers < 0)).astype(np.uint64)
    mixed = codes * np.uint64(0x9E3779B97F4A7C15)
    hashes = np.add.reduceat((mixed ^ mixed >> np.uint64(29)) * mixed, starts)
    kept, lengths = codes[adds.repeat(ends - starts + 1)], (ends - starts)[adds]
    cells = np.insert(kept.astype(np.uint32), starts_of(lengths + 1)[:-1], 0)
    return _Lines(cells, lengths, adds, hashes)


def _numbers_of(cnf: Cnf) -> Iterator[Ints]:
    return (np.pad(table, ((0, 0), (0, 1))).ravel() for table in cnf.tables if len(table))


def load(cnf: Cnf, proof: Iterable[Ints]) -> tuple[Database, Steps]:
    """`proof` is the numbers of whole lines, some at a time."""
    parts = list(map(_lines, chain(_numbers_of(cnf), proof)))
    adds = np.concatenate([part.adds for part in parts])
    starts = starts_of(np.concatenate([part.lengths for part in parts]) + 2)
    hashes = np.concatenate([part.hashes for part in parts])
    variables = max(int(part.cells.max(initial=0)) for part in parts) // 2 + 1
    if variables > cnf.variables + starts[-1] or starts[-1] + UNIT_SIZE * variables > _MOST_CELLS:
        raise TooWide
    uses = np.zeros(2 * variables, np.int64)
    for part in parts:
        np.add.at(uses, part.cells, 1)
    uses[0] = 0
    literals = np.concatenate(
        [*(p.cells for p in parts), np.zeros(UNIT_SIZE * variables, np.uint32)]
    )
    del parts
    clause = np.zeros(len(adds), np.int64)
    clause[adds] = starts[:-1] + 1
    twins = np.unique(hashes, return_inverse=True)[1]
    status = np.zeros(1, np.dtype(_STATUS, align=True))
    status["units"], status["lemmas"] = starts[-1] + 1, starts[len(cnf)] + 1
    database = Database(
        status,
        literals,
        watches=np.empty((uses.sum(), 2), np.uint32),
        room=starts_of(uses),
        watching=np.zeros((2 * variables, 2), np.uint32),
        true=np.zeros(2 * variables, np.int8),
        trail=np.zeros(variables, np.uint32),
        position=np.zeros(variables, np.uint32),
        reason=np.zeros(variables, np.uint32),
        seen=np.zeros(2 * variables, np.int64),
        pending=np.zeros(variables, np.uint32),
        events=np.zeros(len(adds) + variables + 1, np.int64),
    )
    return database, Steps(clause, twins, np.full(len(adds), -1), np.full(len(adds), -1))
