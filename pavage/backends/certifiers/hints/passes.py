"""Forwards to the contradiction, backwards through the steps that it needs, and out as text.

This is the method of Heule, Hunt and Wetzler's drat-trim. Each literal that is true for good gets
a unit clause of its own here, so that no later step repeats its derivation.

A record is a step's clause, its number of hints, and the hints. A hint is twice a clause, plus one
if no later step uses that clause.
"""

from __future__ import annotations

from typing import Any

from pavage.backends.certifiers.hints.database import UNIT_SIZE, Database, Steps, Unsigned, signed
from pavage.backends.certifiers.hints.propagation import (
    assign,
    attach,
    choose_watches,
    detach,
    propagate,
)
from pavage.jit import BareLoop, helper

_ZERO, _SPACE, _MINUS, _NEWLINE, _D = b"0 -\nd"


@helper
def _note(db: Database, event: int) -> None:
    db.events[db.status[0].events] = event
    db.status[0].events += 1


@helper
def _drop_repeats(db: Database, clause: int) -> None:
    status, literals, kept, at = db.status[0], db.literals, clause, clause
    status.stamp += 1
    while literals[at]:
        literal = literals[at]
        if db.seen[literal] != status.stamp:
            db.seen[literal], literals[kept] = status.stamp, literal
            kept += 1
        at += 1
    literals[kept] = 0


@helper
def _add(db: Database, clause: int) -> int:
    """Takes a clause on trust, with the units that follow. Returns a false clause, or 0."""
    status = db.status[0]
    _drop_repeats(db, clause)
    choose_watches(db, clause)
    attach(db, clause)
    _note(db, clause)
    first, second = db.literals[clause], db.literals[clause + 1]
    if not first or db.true[first ^ 1]:
        return clause
    if db.true[first] or (second and not db.true[second ^ 1]):
        return 0
    before = status.assigned
    assign(db, first, clause)
    conflict = propagate(db, before)
    for at in range(before, status.assigned):
        unit = status.units + UNIT_SIZE * signed(db.trail[at] >> 1)
        db.literals[unit] = db.trail[at]
        _note(db, unit)
    return conflict


@BareLoop
def forwards(db: Database, steps: Steps) -> bool:
    """Returns whether the clauses come to a contradiction, if the steps are true."""
    status = db.status[0]
    for step in range(len(steps.clause)):
        twins = steps.twins[step]
        newest = steps.newest[twins]
        if steps.clause[step]:
            steps.earlier[step], steps.newest[twins] = newest, step
            status.conflict = _add(db, steps.clause[step])
            if status.conflict:
                db.literals[status.units - 1] = 1
                _note(db, status.units)
                return True
        elif newest >= 0:
            steps.newest[twins] = steps.earlier[newest]
            detach(db, steps.clause[newest])
            _note(db, -steps.clause[newest])
    return False


@helper
def _hint(db: Database, records: Unsigned, clause: int) -> None:
    is_new = not db.literals[clause - 1]
    if is_new:
        detach(db, clause)
        db.literals[clause - 1] = 1
        attach(db, clause)
    db.status[0].free -= 1
    records[db.status[0].free] = 2 * clause + is_new


@helper
def _record(db: Database, records: Unsigned, lemma: int, conflict: int, units: int) -> None:
    """Follows the reasons back from a conflict. The first `units` of the trail hold for good."""
    status, literals = db.status[0], db.literals
    status.stamp += 2
    given, needed, end, at = status.stamp - 1, status.stamp, status.free, lemma
    while literals[at]:
        db.seen[literals[at] >> 1] = given
        at += 1
    clause, position, pending = conflict, status.assigned, 0
    while clause:
        _hint(db, records, clause)
        while literals[clause]:
            variable = literals[clause] >> 1
            if db.seen[variable] < given:
                db.seen[variable] = needed
                if db.position[variable] < units:
                    db.pending[pending] = variable
                    pending += 1
            clause += 1
        position -= 1
        while position >= units and db.seen[db.trail[position] >> 1] != needed:
            position -= 1
        clause = signed(db.reason[db.trail[position] >> 1]) if position >= units else 0
    for at in range(pending):
        _hint(db, records, status.units + UNIT_SIZE * signed(db.pending[at]))
    status.free -= 2
    records[status.free], records[status.free + 1] = lemma, end - status.free - 2


@helper
def _undo(db: Database, assigned: int) -> None:
    for at in range(assigned, db.status[0].assigned):
        db.true[db.trail[at]] = 0
    db.status[0].assigned = assigned


@helper
def _take_back(db: Database, clause: int) -> int:
    """Removes the newest clause. If it is a core step, returns what its denial makes false."""
    status, literals = db.status[0], db.literals
    if clause == status.units:
        return signed(status.conflict)
    if clause > status.units:
        _undo(db, status.assigned - 1)
        return signed(db.reason[literals[clause] >> 1])
    detach(db, clause)
    if clause < status.lemmas or not literals[clause - 1]:
        return 0
    before = status.assigned
    while literals[clause]:
        literal = literals[clause]
        if not db.true[literal ^ 1]:
            assign(db, literal ^ 1, 0)
        clause += 1
    return propagate(db, before)


@BareLoop
def backwards(db: Database, records: Unsigned) -> bool:
    """Goes on until the start, or until `records` is full. False if a needed step fails."""
    status = db.status[0]
    status.free = len(records)
    while status.events and status.free > len(db.trail) + 3:
        status.events -= 1
        clause = db.events[status.events]
        if clause < 0:
            choose_watches(db, -clause)
            attach(db, -clause)
            continue
        units = status.assigned - (clause > status.units)
        conflict = _take_back(db, clause)
        if clause >= status.lemmas and db.literals[clause - 1]:
            if not conflict:
                return False
            _record(db, records, clause, conflict, units)
            _undo(db, units)
    return True


@helper
def _write_number(text: Any, end: int, number: int) -> int:
    """With a space after it. Returns the new end."""
    digits, power, rest = 1, 10, signed(number)
    while power <= rest:
        digits, power = digits + 1, power * 10
    for at in range(end + digits - 1, end - 1, -1):
        text[at], rest = _ZERO + rest % 10, rest // 10
    text[end + digits] = _SPACE
    return end + digits + 1


@helper
def _end_line(text: Any, end: int) -> int:
    text[end], text[end + 1] = _ZERO, _NEWLINE
    return end + 2


@BareLoop
def write_steps(literals: Unsigned, records: Unsigned, at: int, text: Any, enough: int) -> Any:
    """The records from `at` as LRAT, until there are `enough` bytes. Returns where both end."""
    end = 0
    while at < len(records) and end < enough:
        clause, first = signed(records[at]), at + 2
        number, at = literals[clause - 1], first + signed(records[at + 1])
        end = _write_number(text, end, number)
        while literals[clause]:
            literal = literals[clause]
            text[end] = _MINUS
            end = _write_number(text, end + signed(literal & 1), literal >> 1)
            clause += 1
        end, spent = _write_number(text, end, 0), 0
        for index in range(first, at):
            end = _write_number(text, end, literals[(records[index] >> 1) - 1])
            spent |= signed(records[index] & 1)
        end = _end_line(text, end)
        if spent:
            end = _write_number(text, end, number)
            text[end], text[end + 1] = _D, _SPACE
            end += 2
            for index in range(first, at):
                if records[index] & 1:
                    end = _write_number(text, end, literals[(records[index] >> 1) - 1])
            end = _end_line(text, end)
    return at, end
