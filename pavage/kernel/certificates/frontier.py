"""Frontier states: the variables are decided in turn, and a state is the rows' sums so far.

The certificate lists the states at some cuts. From those of one cut, every way to decide the
variables up to the next must break a row or reach a listed state. The last cut has no states.

A negative weight counts as a positive one for a false variable, so sums start at 0 and only rise.
A state is some 64-bit words, in which a row has a field from its first variable until its last.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from typing import Any, Final, Literal, NamedTuple, TypedDict

import numpy as np

from ..errors import Unverified, require
from ..problem import Problem
from .linear import Linear, Numbers, read_numbers, statement_of, wanted

States = Any  # a row for each word, and a column for each state
Watch = Callable[[int, States], States]  # takes how many variables are decided, and the states

_MOST_WORDS = 2**28  # in all the states of one moment
_LISTS: Final = ("order", "places", "cuts", "sizes", "states", "probes")


class Frontier(TypedDict):
    """The variables in `order`, and the bit at which each row's field has its place.

    Cut i comes after `cuts[i]` variables and has `sizes[i]` of the `states`, each of some `words`.
    `probes` has pairs: after so many variables, drop the states in which that row cannot be met.
    """

    kind: Literal["frontier"]
    order: Numbers
    places: Numbers
    words: int
    cuts: Numbers
    sizes: Numbers
    states: Numbers
    probes: Numbers


class _Field(NamedTuple):
    place: int
    low: int
    high: int
    top: int  # the largest sum that is kept. If none is too large, all beyond `low` are alike

    @property
    def bits(self) -> int:
        return ((1 << max(self.top, 1).bit_length()) - 1) << self.place


def _distinct(states: States) -> States:
    states = np.sort(states) if len(states) == 1 else states[:, np.lexsort(states)]
    return states.compress(np.append(states.size > 0, np.diff(states).any(axis=0)), axis=1)


def _column(bits: int, states: States) -> States:
    return np.frombuffer(bits.to_bytes(8 * len(states), "little"), "<u8")[:, None]


def _after(states: States, additions: list[tuple[_Field, int, int]]) -> States:
    """Adds to each field a weight. The row's later variables could add at most `rest`."""
    filled, sums = 0, []
    for field, weight, rest in additions:
        if weight == field.high == field.top == 1 and rest:  # the usual case, done all at once
            filled |= 1 << field.place
        elif weight or rest < max(field.low, 1):
            sums.append((field, weight, rest, *divmod(field.place, 64)))
    if filled:
        bits = _column(filled, states)
        states = states.compress(~(states & bits).any(axis=0), axis=1) | bits
    for field, weight, rest, word, shift in sums:
        before = (states[word] >> shift) & (field.bits >> field.place)
        total, states = before + weight, states.copy()
        states[word] ^= (before ^ np.minimum(total, field.top if rest else 0)) << shift
        states = states.compress((total + rest >= field.low) & (total <= field.high), axis=1)
    return states


class _Scan:
    def __init__(self, linear: Linear, places: list[int], words: int) -> None:
        low, high, self.rest = (x - linear.least for x in (linear.low, linear.high, linear.most))
        top = np.where(high < self.rest, high, low).clip(0)
        self.fields = list(map(_Field, places, low.tolist(), high.tolist(), top.tolist()))
        self.starts, entries = linear.by_variable((low > 0) | (high < self.rest))
        self.entries = np.column_stack([linear.row, linear.weight])[entries]
        self.linear, self.decided = linear, set[int]()
        self.open: dict[int, int] = {}  # for a row that has begun: what is yet to come
        self.free = 2 ** (64 * words) - 1  # the bits that are in no field
        self.states: States = np.zeros((words, int((low <= high).all())), np.uint64)

    def _entries_of(self, variable: int) -> Any:
        return self.entries[self.starts[variable] : self.starts[variable + 1]].tolist()

    def probe(self, row: int) -> None:
        """Drops the states in which the row has nothing yet, and no later variable of it fits."""
        require(self.open.get(row) and not self.linear.least[row], "a probed row is not open")
        states, linear, field = self.states, self.linear, self.fields[row]
        require(field.low > 0, "a probed row needs nothing")
        stuck = np.flatnonzero(~(states & _column(field.bits, states)).any(axis=0))
        variables = set(linear.variable[linear.starts[row] : linear.starts[row + 1]].tolist())
        for variable in sorted(variables - self.decided, reverse=True):
            begun = ((self.fields[r], w) for r, w in self._entries_of(variable) if r in self.open)
            clash = sum(other.bits for other, weight in begun if weight == other.high)
            stuck = stuck[(states.take(stuck, axis=1) & _column(clash, states)).any(axis=0)]
        self.states = np.delete(states, stuck, axis=1)

    def decide(self, variable: int) -> None:
        require(0 <= variable < self.linear.variables, "`order` names no variable")
        require(variable not in self.decided, "`order` has a variable twice")
        self.decided.add(variable)
        if_true, if_false, released = [], [], 0
        for row, weight in self._entries_of(variable):
            field = self.fields[row]
            if row not in self.open:
                in_one_word = (field.bits.bit_length() - 1) // 64 == field.place // 64
                require(in_one_word and not field.bits & ~self.free, "a field has no room")
                self.open[row], self.free = int(self.rest[row]), self.free ^ field.bits
            rest = self.open[row] = self.open[row] - abs(weight)
            if_true.append((field, max(weight, 0), rest))
            if_false.append((field, max(-weight, 0), rest))
            released |= 0 if rest else field.bits
        both = np.concatenate([_after(self.states, if_false), _after(self.states, if_true)], axis=1)
        self.states, self.free = _distinct(both) if released else both, self.free | released
        if self.states.size > _MOST_WORDS:
            raise Unverified("there are too many states between two cuts")


def check(
    problem: Problem, certificate: Frontier, best: int | None, watch: Watch | None = None
) -> str:
    """With `watch`, a finder can spread its own check over several runs. `verify` gives none."""
    linear, words = Linear(statement_of(problem, best)), certificate["words"]
    order, places, cuts, sizes, states, probes = (read_numbers(certificate[k]) for k in _LISTS)
    require(0 < words <= linear.rows, "`words` is not a number of words")
    require(len(probes) % 2 == 0, "`probes` are not pairs")
    require(len(places) == linear.rows, "there is not one place for each row")
    require(((places >= 0) & (places < 64 * words)).all(), "a place is outside the words")
    require(len(cuts) == len(sizes) > 0 and not sizes[-1], "the last cut must have no states")
    require((sizes >= 0).all() and sum(sizes.tolist()) * words == len(states), "`sizes` do not fit")
    scan, done = _Scan(linear, places.tolist(), words), 0
    waiting = deque(probes.reshape(-1, 2).tolist())
    listed = np.split(states.view(np.uint64).reshape(-1, words).T, sizes.cumsum()[:-1], axis=1)
    for cut, at_cut in zip(cuts.tolist(), map(_distinct, listed), strict=True):
        require(done <= cut <= len(order), "the cuts are out of order")
        for variable in order[done:cut].tolist():
            scan.decide(variable)
            while waiting and waiting[0][0] == len(scan.decided):
                scan.probe(waiting.popleft()[1])
            if watch:
                scan.states = watch(len(scan.decided), scan.states)
        together = _distinct(np.concatenate([at_cut, scan.states], axis=1))
        require(together.size == at_cut.size, f"the cut after {cut:,} variables lacks a state")
        scan.states, done = at_cut, cut
    return (
        f"A scan of the board reaches only the listed frontier states ({sizes.sum():,}), "
        f"and every way to go on ends by breaking a rule, so there is no {wanted(best)}."
    )
