"""A forward DRAT checker: each added clause must follow by unit propagation, or be RAT.

A literal is coded as `2 * variable + negative`. Clause c is `literals[starts[c]:ends[c]]` and
watches its first two literals through the nodes 2c and 2c + 1, which form a linked list for each
literal. Units are never forgotten, and count as clauses in the RAT test, so deletions are safe.
"""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from .errors import CheckFailed, require
from .saved import Ints

DELETE = 2**31 - 1  # stands for `d` among a proof's numbers
REFUTED, UNFINISHED = -1, -2

_NUMBA_SECONDS = 0.3  # to load it
# Each is given Numba's form of the checker, so that a caller can time and keep its compilation.
before_compiling: set[Callable[[Any], None]] = set()


def integers_in(text: str | bytes) -> Ints:
    """Raises ValueError for text that has anything else, of which NumPy before 2.3 only warns."""
    with warnings.catch_warnings(action="error"):
        try:
            return np.fromstring(text, np.int64, sep=" ")
        except DeprecationWarning as warning:
            raise ValueError(warning) from None


def read_text_proof(text: str) -> Ints:
    if "c" in text:
        text = "\n".join(line for line in text.splitlines() if not line.startswith("c"))
    try:
        numbers = integers_in(text.strip().replace("d", f"{DELETE} "))
    except ValueError:
        raise CheckFailed("the proof is not in DRAT format") from None
    require(((numbers > -DELETE) & (numbers <= DELETE)).all(), "the proof has a huge variable")
    return numbers


def _propagate(database: Any, true: Ints, trail: Ints, done: int, size: int) -> tuple[bool, int]:
    """Propagates `trail[done:size]`. Returns whether there is a conflict, and the new size."""
    literals, starts, ends, alive, first, following, blocker = database
    while done < size:
        false = trail[done] ^ 1
        done += 1
        previous, node = -1, first[false]
        while node >= 0:
            after, clause, stays = following[node], node >> 1, True
            if not true[blocker[node]]:
                start, end, side = starts[clause], ends[clause], node & 1
                other = blocker[node] = literals[start + 1 - side]
                if not alive[clause]:
                    stays = False
                elif not true[other]:
                    at = start + 2
                    while at < end and true[literals[at] ^ 1]:
                        at += 1
                    if at < end:
                        new, stays = literals[at], False
                        literals[start + side], literals[at] = new, false
                        following[node], first[new] = first[new], node
                    elif true[other ^ 1]:
                        return True, size
                    else:
                        true[other], trail[size] = 1, other
                        size += 1
            if stays:
                previous = node
            elif previous < 0:
                first[false] = after
            else:
                following[previous] = after
            node = after
    return False, size


def _deny(
    database: Any, true: Ints, trail: Ints, size: int, clause: int, but: int
) -> tuple[bool, int]:
    """Makes a clause's literals false, all but one, and propagates."""
    (literals, starts, ends), done = database[:3], size
    for literal in literals[starts[clause] : ends[clause]]:
        if literal != but and true[literal]:
            return True, size
        if literal != but and not true[literal ^ 1]:
            true[literal ^ 1], trail[size] = 1, literal ^ 1
            size += 1
    return _propagate(database, true, trail, done, size)


def _undo(true: Ints, trail: Ints, size: int, back_to: int) -> None:
    for literal in trail[back_to:size]:
        true[literal] = 0


def _follows(database: Any, true: Ints, trail: Ints, units: int, clause: int) -> bool:
    literals, starts, ends, alive = database[:4]
    pivot = literals[starts[clause]] if ends[clause] > starts[clause] else -1
    may_be_rat = pivot >= 0 and not true[pivot ^ 1]
    holds, size = _deny(database, true, trail, units, clause, -1)
    if not holds and may_be_rat:
        holds = True
        for other in range(clause):
            if holds and alive[other] and (pivot ^ 1) in literals[starts[other] : ends[other]]:
                holds, further = _deny(database, true, trail, size, other, pivot ^ 1)
                _undo(true, trail, further, size)
    _undo(true, trail, size, units)
    return holds


def _drop_repeats(literals: Ints, start: int, end: int, seen: Ints, stamp: int) -> tuple[int, int]:
    """Stamps a clause's literals. Returns its new end, and a hash that ignores their order."""
    kept, code = start, 0
    for at in range(start, end):
        literal = int(literals[at])
        if seen[literal] != stamp:
            seen[literal], literals[kept] = stamp, literal
            kept += 1
            code += (((literal * 1103515245) >> 7) ^ (literal * literal)) & 0x3FFFFFFF
    return kept, code


def _first_bad_step(literals: Ints, starts: Ints, ends: Ints, deletes: Any, premises: int) -> int:
    """The first clause that does not follow, or REFUTED, or UNFINISHED."""
    count, codes = len(starts), (literals.max() | 1) + 1
    alive, true = np.zeros(count, np.int8), np.zeros(codes, np.int8)
    first, seen = np.full(codes, -1, np.int32), np.full(codes, -1, np.int32)
    following, blocker = np.zeros(2 * count, np.int32), np.zeros(2 * count, np.int32)
    bucket, chain = np.full(count, -1, np.int32), np.full(count, -1, np.int32)
    database = (literals, starts, ends, alive, first, following, blocker)
    trail, units = np.zeros(codes, np.int32), 0
    for clause in range(count):
        start = starts[clause]
        end, code = _drop_repeats(literals, start, ends[clause], seen, clause)
        ends[clause] = end
        if deletes[clause]:
            old = bucket[code % count]
            while old >= 0:
                same = alive[old] and ends[old] - starts[old] == end - start
                if same and (seen[literals[starts[old] : ends[old]]] == clause).all():
                    alive[old] = 0
                    break
                old = chain[old]
            continue
        if clause >= premises and not _follows(database, true, trail, units, clause):
            return clause
        alive[clause], chain[clause], bucket[code % count] = 1, bucket[code % count], clause
        open_end = start  # the literals that are not false go to the front
        for at in range(start, end):
            if not true[literals[at] ^ 1]:
                literals[open_end], literals[at] = literals[at], literals[open_end]
                open_end += 1
        if open_end == start:
            return REFUTED
        if open_end > start + 1:
            for side in range(2):
                node, literal = 2 * clause + side, literals[start + side]
                following[node], first[literal] = first[literal], node
                blocker[node] = literals[start + 1 - side]
        elif not true[literals[start]]:
            true[literals[start]], trail[units] = 1, literals[start]
            conflict, units = _propagate(database, true, trail, units, units + 1)
            if conflict:
                return REFUTED
    return UNFINISHED


@cache
def compiled() -> Callable[..., int]:
    """The same function through Numba, if that is installed."""
    try:
        import numba
        from numba.extending import register_jitable
    except ImportError:
        return _first_bad_step
    for helper in (_propagate, _deny, _undo, _follows, _drop_repeats):
        register_jitable(helper)
    dispatcher = numba.njit(nogil=True)(_first_bad_step)
    with suppress(RuntimeError):  # there is no folder to write in, so each process compiles
        dispatcher.enable_caching()
    for prepare in before_compiling:
        prepare(dispatcher)
    return dispatcher  # type: ignore[no-any-return]


def _checker_for(seconds: float) -> Callable[..., int]:
    """The faster form for a proof that plain Python would check in about this time."""
    loaded = compiled.cache_info().currsize
    return compiled() if loaded or seconds > _NUMBA_SECONDS else _first_bad_step


def check_refutation(tables: Sequence[Ints], proof: Ints) -> int:
    """Raises CheckFailed unless the proof refutes the clauses. Returns its number of steps."""
    require(not len(proof) or proof[-1] == 0, "the proof is cut short")
    premises = sum(map(len, tables))
    numbers = np.concatenate([*(np.pad(t, ((0, 0), (0, 1))).ravel() for t in tables), proof, [0]])
    ends = np.flatnonzero(numbers == 0)  # the last 0 asks for the empty clause
    starts = np.append(0, ends[:-1] + 1)
    deletes = numbers[starts] == DELETE
    numbers[starts[deletes]] = 0
    require(not (numbers == DELETE).any(), "the proof is not in DRAT format")
    variables = np.abs(numbers)
    if variables.max() > len(numbers):  # a proof may bring variables of its own, of any number
        variables = np.unique(variables, return_inverse=True)[1]
    literals = (2 * variables + (numbers < 0)).astype(np.int32)
    seconds = 2e-6 * len(numbers) + 2e-7 * len(proof) * len(numbers) ** 0.5
    if variables.max() > variables[: starts[premises]].max(initial=0):  # so there are RAT steps
        seconds += 1e-6 * len(ends) ** 2
    step = _checker_for(seconds)(literals, starts + deletes, ends, deletes, premises)
    require(step != len(ends) - 1, "the proof ends before it reaches a contradiction")
    require(step == REFUTED, f"step {step - premises + 1} of the proof does not follow")
    return int(np.count_nonzero(~deletes[premises:-1]))
