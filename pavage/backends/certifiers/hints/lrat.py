"""The passes in turn, with their records on the disk in between."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from pavage.arrays import Ints
from pavage.backends.certifiers.hints.database import Database, TooWide, load
from pavage.backends.certifiers.hints.passes import backwards, forwards, write_steps
from pavage.kernel.cnf import Cnf
from pavage.processes import announce

_RECORD_CELLS, _TEXT_BYTES = 2**19, 2**20  # held at a time
_NUMBER_BYTES = 12  # the most, with a sign and a space


def _find_hints(db: Database, spool: IO[bytes]) -> list[int] | None:
    """Writes the records in parts, the last steps first. Returns the parts' lengths."""
    status, lengths = db.status[0], []
    records, events = np.empty(_RECORD_CELLS + 2 * len(db.trail), np.uint32), status["events"]
    while status["events"]:
        announce(f"finding the proof's hints, {1 - status['events'] / events:.0%}")
        if not backwards.compiled(db, records):
            return None
        lengths.append(spool.write(records[status["free"] :].data))
    return lengths


def write_lrat(cnf: Cnf, proof: Iterable[Ints], write: Callable[[memoryview], object]) -> bool:
    """Writes the steps that the contradiction needs, with their hints.

    False if one of them does not follow by unit propagation: it is wrong, or it is a RAT step.
    """
    try:
        db, steps = load(cnf, proof)
    except TooWide:
        return False
    status = db.status[0]
    if not forwards.compiled(db, steps):
        return False
    events, premises = db.events[: status["events"]], steps.clause[: len(cnf)]
    with TemporaryFile() as spool:
        if (lengths := _find_hints(db, spool)) is None:
            return False
        lemmas = events[events >= status["lemmas"]]
        numbered = np.append(premises, lemmas[db.literals[lemmas - 1] > 0])
        db.literals[numbered - 1] = np.arange(1, len(numbered) + 1)
        # A step's literals, hints and deletions each number at most the variables, and a few.
        text = np.empty(_TEXT_BYTES + 4 * _NUMBER_BYTES * (len(db.trail) + 2), np.uint8)
        start = spool.tell()
        spool.flush()
        for length in reversed(lengths):
            start -= length
            records, at = np.frombuffer(os.pread(spool.fileno(), length, start), np.uint32), 0
            while at < len(records):
                at, end = write_steps.compiled(db.literals, records, at, text, _TEXT_BYTES)
                write(text[:end].data)
    return True
