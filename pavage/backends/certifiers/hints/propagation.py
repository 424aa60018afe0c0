"""Unit propagation with two watched literals, which tries the core clauses first."""

from __future__ import annotations

from pavage.backends.certifiers.hints.database import Database, signed
from pavage.jit import helper

_NOT_FALSE = 2**32  # later than any position on the trail


@helper
def _place(db: Database, literal: int, core: int, index: int) -> int:
    return signed(db.room[literal] + index if core else db.room[literal + 1] - 1 - index)


@helper
def _watch(db: Database, literal: int, core: int, clause: int, blocker: int) -> None:
    at = _place(db, literal, core, db.watching[literal, core])
    db.watches[at, 0], db.watches[at, 1] = clause, blocker
    db.watching[literal, core] += 1


@helper
def _unwatch(db: Database, literal: int, core: int, at: int) -> None:
    db.watching[literal, core] -= 1
    last = _place(db, literal, core, db.watching[literal, core])
    db.watches[at, 0], db.watches[at, 1] = db.watches[last, 0], db.watches[last, 1]


@helper
def choose_watches(db: Database, clause: int) -> None:
    """Brings to the front the two literals that will stop being false first, as time runs back."""
    literals = db.literals
    for front in range(clause, clause + 2):
        at, best, latest = front, front, -1
        while literals[clause] and literals[at] and latest < _NOT_FALSE:
            literal = literals[at]
            when = signed(db.position[literal >> 1]) if db.true[literal ^ 1] else _NOT_FALSE
            if when > latest:
                best, latest = at, when
            at += 1
        literals[front], literals[best] = literals[best], literals[front]


@helper
def attach(db: Database, clause: int) -> None:
    literals = db.literals
    if literals[clause] and literals[clause + 1]:
        for side in range(2):
            other = literals[clause + 1 - side]
            _watch(db, literals[clause + side], literals[clause - 1], clause, other)


@helper
def detach(db: Database, clause: int) -> None:
    literals, core = db.literals, db.literals[clause - 1]
    if literals[clause] and literals[clause + 1]:
        for side in range(2):
            literal = literals[clause + side]
            index = signed(db.watching[literal, core]) - 1
            while db.watches[_place(db, literal, core, index), 0] != clause:
                index -= 1
            _unwatch(db, literal, core, _place(db, literal, core, index))


@helper
def assign(db: Database, literal: int, reason: int) -> None:
    status = db.status[0]
    db.true[literal], db.trail[status.assigned] = 1, literal
    db.reason[literal >> 1], db.position[literal >> 1] = reason, status.assigned
    status.assigned += 1


@helper
def _visit(db: Database, false: int, core: int, index: int) -> int:
    """Goes through a false literal's watches from `index`, and returns minus any false clause.

    Otherwise it returns where to go on, if a clause outside the core has given a unit, or else 0.
    """
    literals, true, watches = db.literals, db.true, db.watches
    first, direction = _place(db, false, core, 0), 1 if core else -1
    while index < db.watching[false, core]:
        at = first + direction * index
        index += 1
        if true[watches[at, 1]]:
            continue
        clause = watches[at, 0]
        other = signed(literals[clause] ^ literals[clause + 1]) ^ false
        watches[at, 1] = other
        if true[other]:
            continue
        spare = clause + 2
        while true[literals[spare] ^ 1]:  # the closing 0 is never false
            spare += 1
        new = literals[spare]
        if new:
            literals[clause], literals[clause + 1], literals[spare] = other, new, false
            _watch(db, new, core, clause, other)
            _unwatch(db, false, core, at)
            index -= 1
        elif true[other ^ 1]:
            return -signed(clause)
        else:
            assign(db, other, clause)
            if not core:
                return index
    return 0


@helper
def propagate(db: Database, done: int) -> int:
    """From this place on the trail. Returns a clause that has become false, or 0."""
    status, done_in_core, index = db.status[0], done, 0
    while done < status.assigned:
        if done_in_core < status.assigned:
            outcome = _visit(db, db.trail[done_in_core] ^ 1, 1, 0)
            done_in_core += 1
        else:
            index = _visit(db, db.trail[done] ^ 1, 0, index)
            outcome = index
            done += index == 0
        if outcome < 0:
            return -outcome
    return 0
