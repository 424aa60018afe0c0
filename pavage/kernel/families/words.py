"""A shape with free sides, and what was proved about all its boards, in words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ..problem_words import problem_in_words
from .boards import Shape
from .sizes import Family, Side
from .spacing import Spacing

Fields = dict[str, Any]

_COUNTERS = "ijklpqrstuvw"  # for the steps that a side or a gap has taken
_CLAIMS = {"solved": "There is a solution", "impossible": "There is no solution"}


def _coordinate(at: int, side: Side) -> str:
    """Of a corner hole, counted from the first edge."""
    if at > 0 or not side.letter:
        return str(at if at > 0 else side.times + 1 + at)
    offset = side.offset + 1 + at
    return f"{side.times if side.times > 1 else ''}{side.letter}" + f"{offset:+}" * bool(offset)


def _holes(shape: Shape) -> str:
    if shape.anywhere:
        return f"without {('any one cell', 'any two different cells')[shape.anywhere - 1]}"
    cells = [f"[{', '.join(map(_coordinate, cell, shape.sides))}]" for cell in shape.corner_holes]
    if len(cells) < 2:
        return f"without the cell {cells[0]}" if cells else "with no hole"
    return f"without the cells {', '.join(cells)}, which need not be different"


def problem_of(saved: Fields) -> list[str]:
    shape = Shape(saved["spec"])
    sample = shape.problem([sides.first for sides in shape.every], ())
    board, *rest = problem_in_words(sample, (saved["spec"]["shape"], _holes(shape)))
    if not shape.least:
        return [board, *rest]
    ranges = " and ".join(f"{letter} ≥ {least}" for letter, least in shape.least.items())
    tied = ", with the same value wherever a letter occurs" * (len(shape.ties) < len(shape.axes))
    return [board, f"There is one such problem for all whole {ranges}{tied}.", *rest]


def _sizes(family: Family, counters: Sequence[str]) -> str:
    return "×".join(
        f"({first}+{step if step > 1 else ''}{counter})" if step else str(first)
        for (first, step), counter in zip(family, counters, strict=False)
    )


def _boards(spacing: Spacing, counters: Sequence[str]) -> str:
    """Each gap that grows has a counter, which moves every hole and edge beyond it."""
    unused, sides, lines = iter(counters), [], []
    for gaps in spacing.gaps:
        before, grown, ends = 0, "", []
        for first, step in gaps:
            before += first + 1
            grown += f"+{step if step > 1 else ''}{next(unused)}" if step else ""
            ends.append(f"{before}{grown}")
        lines.append(ends)
        sides.append(f"({before - 1}{grown})" if grown else str(before - 1))
    cells = ([ends[at - 1] for ends, at in zip(lines, cell, strict=True)] for cell in spacing.order)
    return f"{'×'.join(sides)} without " + " and ".join(f"[{', '.join(cell)}]" for cell in cells)


def _for_all(shape: Shape, counters: Sequence[str], parts: list[str]) -> str:
    """A family stands only for those of the spec's boards that lie in it."""
    used = [counter for counter in counters if any(counter in p.split(" ")[0] for p in parts)]
    may_stray = shape.anywhere or len(shape.ties) < len(shape.axes)
    if not used:
        return ", where they are boards of the problem" * bool(may_stray)
    within = " that give a board of the problem" * bool(may_stray)
    return f", for all whole {', '.join(used)} ≥ 0{within}"


def of_a_theorem(saved: Fields, checked: list[str]) -> Iterator[str]:
    if "families" not in checked:
        return
    shape = Shape(saved["spec"])
    counters = [counter for counter in _COUNTERS if counter not in shape.least]
    families = [(each["status"], shape.family(each)) for each in saved.get("families", [])]
    for status in (*_CLAIMS, "unknown"):
        parts = [part for its_status, part in families if its_status == status]
        sizes = [_sizes(part, counters) for part in parts if not isinstance(part, Spacing)]
        boards = [_boards(part, counters) for part in parts if isinstance(part, Spacing)]
        if status == "unknown" and parts:
            more = "more " * bool(shape.anywhere)
            yield f"Nothing {more}is claimed of these sizes: {', '.join(sizes + boards)}."
            continue
        if sizes:
            where = "at these sizes" + ", wherever the holes are" * bool(shape.anywhere)
            for_all = _for_all(shape, counters, sizes)
            yield f"{_CLAIMS[status]} {where}{for_all}: {', '.join(sizes)}."
        if boards:
            for_all = _for_all(shape, counters, boards)
            yield f"{_CLAIMS[status]} on these boards{for_all}: {'; '.join(boards)}."
    if "completeness" in checked:
        places = ", with each place of the holes," * bool(shape.anywhere)
        yield f"Each size of the board{places} is among those."


def of_a_sequence(saved: Fields, checked: list[str]) -> Iterator[str]:
    shape = Shape(saved["spec"])
    ((letter, least),) = shape.least.items()
    side = next(side for side in shape.sides if side.letter)
    empty = least > 0 and side.at(least - 1) == 0 and not shape.corner_holes
    ends = [f"{letter} = {least - 1} is the empty board"] * empty
    ends += [f"a({letter}) = 0 for {letter} < {least - empty}"] * (least > empty)
    where = f", where {' and '.join(ends)}" * bool(ends)
    yield f"Let a({letter}) be the number of solutions{where}."
    if "function" in checked:
        yield (
            f"The sum of a({letter}) x^{letter} is P(x)/Q(x), where P has the coefficients "
            f"{saved['numerator']} and Q has {saved['denominator']}, from the constant term on."
        )
    if "terms" in checked:
        yield f"From {letter} = {saved['offset']} on, it is {', '.join(saved['terms'])}."
    if "far_term" in checked:
        modulo = f", modulo {saved['modulo']}" if "modulo" in saved else ""
        yield f"a({saved['at']}) is {saved['count']}{modulo}."
