"""One step of a scan, for all its states at once."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, Words
from pavage.backends.methods.transfer.steps import Step

_PAIRS_AT_ONCE = 200_000  # of a state and an option: tests for clashes then stay in the cache
_MIX = np.uint64(0x9E3779B97F4A7C15)


class Moves(NamedTuple):
    """Those of one step that break no row. The states after them still have the closed bits."""

    after: Words
    source: Ints
    choice: Ints
    tried: int  # how many had no clash, which is a measure of the work


def moves_of(states: Words, step: Step, most: float) -> Moves | None:
    """None if more than `most` would have to be tried."""
    if len(states) < step.words:
        states = np.pad(states, ((0, step.words - len(states)), (0, 0)))
    allowed = _without_clashes(states, step, most)
    return _applied(states, step, *allowed) if allowed else None


def _without_clashes(states: Words, step: Step, most: float) -> tuple[Ints, Ints] | None:
    """The state and the choice of each move that covers no cell twice; None if over `most`."""
    covered = states[step.word] & np.uint64(step.bit) != 0
    passing, waiting = covered.nonzero()[0], (~covered).nonzero()[0]
    options, found, before = len(step.options) - 1, len(passing), states[:, waiting]
    sources, choices = [passing], [np.full(found, options)]
    at_once = max(_PAIRS_AT_ONCE // max(len(waiting), 1), 1)
    for first in range(0, options, at_once):
        clashes = step.clashes[:, first : min(first + at_once, options), None]
        clash = clashes[0] & before[0]
        for word in range(1, len(before)):
            clash |= clashes[word] & before[word]
        choice, source = np.divmod(np.flatnonzero(clash == 0), max(len(waiting), 1))
        if (found := found + len(source)) > most:
            return None
        sources.append(waiting[source])
        choices.append(choice + first)
    return np.concatenate(sources), np.concatenate(choices)


def _applied(states: Words, step: Step, source: Ints, choice: Ints) -> Moves:
    after = states.take(source, axis=1) | step.sets.take(choice, axis=1)
    good = np.ones(len(source), bool)
    for word in step.needed.nonzero()[0].tolist():
        good &= after[word] & step.needed[word] == step.needed[word]
    for field in step.fields:
        shift = np.uint64(field.shift)
        total = (after[field.word] >> shift & np.uint64(field.mask)).view(np.int64)
        total += field.added[choice]
        after[field.word] &= ~np.uint64(field.mask << field.shift)
        good &= (field.possible[0] <= total) & (total <= field.possible[1])
        if not field.closes:
            total[(field.safe[0] <= total) & (total <= field.safe[1])] = field.safe[0]
            after[field.word] |= total.view(np.uint64) << shift
    if good.all():
        return Moves(after, source, choice, len(good))
    return Moves(after.compress(good, axis=1), source[good], choice[good], len(good))


def grouped(states: Words) -> tuple[Ints, Ints]:
    """An order that brings equal states together, and where each run starts.

    Should two long states share a hash, one of them is merely kept twice.
    """
    key = states[0]
    for word in states[1:]:
        key = (key ^ key >> np.uint64(31)) * _MIX
        key = (key ^ key >> np.uint64(29)) * _MIX + word
    order = np.argsort(key)
    ordered = states.take(order, axis=1)
    fresh = np.ones(len(order), bool)
    fresh[1:] = (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)
    return order, np.flatnonzero(fresh)
