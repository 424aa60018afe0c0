"""What is still possible in a puzzle, as one table of integers.

An *item* is a cell or a domino of the set, and a solution uses each exactly once. Cells come
first. A *placement* has three items: two cells, and the domino that they show.

Everything is in one array because Numba passes one array between functions far faster than twenty.
Plain Python runs the same code on a memoryview of it.
"""

from __future__ import annotations

from typing import Any

from pavage.jit import Loop, helper

Table = Any

# The rows. By placement:
FIRST, SECOND, DOMINO, STATE, CHAIN = range(5)
# By item. Its open placements are the first COUNT of MEMBERS from START, and removed ones follow.
START, COUNT, MEMBERS, NUMBER = range(5, 9)
# Lists: cells in order of their number; placements removed (p) or laid (~p); items with one
# placement left; what the last deduction rests on.
BY_NUMBER, TRAIL, QUEUE, WITNESS = range(9, 13)
# For any rule's own use. An entry of MARK counts only while it equals the latest `new_mark`.
MARK, STACK, SCRATCH = range(13, 16)
TOTALS = SCRATCH + 4
ROWS = TOTALS + 1

# The columns of TOTALS. Those before CELLS say how far the work has come. STUCK is an item with no
# placement left, or NONE.
TRAILED, QUEUED, SERVED, LAID_COUNT, STUCK = range(5)
CELLS, ITEMS, PLACEMENTS, VALUES, WITNESSES, MARKED = range(5, 11)

OPEN, REMOVED, LAID = range(3)
NONE = -1


@helper
def option(t: Table, item: int, index: int) -> Any:
    return t[MEMBERS, t[START, item] + index]


@helper
def covers(t: Table, placement: int, cell: int) -> Any:
    return t[FIRST, placement] == cell or t[SECOND, placement] == cell


@helper
def partner(t: Table, placement: int, cell: int) -> Any:
    return t[FIRST, placement] + t[SECOND, placement] - cell


@helper
def domino_of(t: Table, a: int, b: int) -> Any:
    """The item for two numbers, counted from 0, in the order of `DominoSet.kind`."""
    low, high = (a, b) if a < b else (b, a)
    return t[TOTALS, CELLS] + low * (2 * t[TOTALS, VALUES] - low - 1) // 2 + high


@helper
def new_mark(t: Table) -> Any:
    t[TOTALS, MARKED] += 1
    return t[TOTALS, MARKED]


@helper
def push(t: Table, row: int, total: int, value: int) -> None:
    t[row, t[TOTALS, total]] = value
    t[TOTALS, total] += 1


@helper
def witness(t: Table, first: int, second: int) -> None:
    """Records the one or two things that a deduction rests on."""
    t[WITNESS, 0], t[WITNESS, 1] = first, second
    t[TOTALS, WITNESSES] = 1 if second == NONE else 2


@helper
def _notice(t: Table, item: int) -> None:
    if t[COUNT, item] == 1:
        push(t, QUEUE, QUEUED, item)
    elif t[COUNT, item] == 0 and t[TOTALS, STUCK] == NONE:
        t[TOTALS, STUCK] = item


@helper
def remove(t: Table, placement: int) -> None:
    """Swaps it with each of its items' last open placement, so walk those lists backwards."""
    t[STATE, placement] = REMOVED
    push(t, TRAIL, TRAILED, placement)
    for row in range(3):
        item = t[row, placement]
        t[COUNT, item] -= 1
        at = last = t[START, item] + t[COUNT, item]
        while t[MEMBERS, at] != placement:
            at -= 1
        t[MEMBERS, at], t[MEMBERS, last] = t[MEMBERS, last], placement
        _notice(t, item)


@helper
def lay(t: Table, placement: int) -> None:
    t[STATE, placement] = LAID
    t[TOTALS, LAID_COUNT] += 1
    push(t, TRAIL, TRAILED, ~placement)
    for row in range(3):
        item = t[row, placement]
        while t[COUNT, item] > 1:
            remove(t, option(t, item, 1 if option(t, item, 0) == placement else 0))


@Loop
def reset(t: Table) -> None:
    """Opens every placement, for the numbers now in NUMBER."""
    cells, items, values = t[TOTALS, CELLS], t[TOTALS, ITEMS], t[TOTALS, VALUES]
    for total in range(STUCK):
        t[TOTALS, total] = 0
    t[TOTALS, STUCK] = NONE
    for item in range(items):
        t[COUNT, item] = t[SCRATCH, item] = 0
    for placement in range(t[TOTALS, PLACEMENTS]):
        t[STATE, placement] = OPEN
        t[DOMINO, placement] = domino_of(
            t, t[NUMBER, t[FIRST, placement]], t[NUMBER, t[SECOND, placement]]
        )
        for row in range(3):
            t[COUNT, t[row, placement]] += 1
    for item in range(items):
        t[START, item + 1] = t[START, item] + t[COUNT, item]
        _notice(t, (item + cells) % items)  # players look for a domino's only place first
    for placement in range(t[TOTALS, PLACEMENTS]):
        for row in range(3):
            item = t[row, placement]
            t[MEMBERS, t[START, item] + t[SCRATCH, item]] = placement
            t[SCRATCH, item] += 1
    for number in range(values):
        t[SCRATCH, number] = number * (values + 1)
    for cell in range(cells):
        t[BY_NUMBER, t[SCRATCH, t[NUMBER, cell]]] = cell
        t[SCRATCH, t[NUMBER, cell]] += 1
