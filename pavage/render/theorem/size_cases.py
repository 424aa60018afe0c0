"""Every size with the lemma that decides it, in a table that splits on one letter after another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import lcm, prod

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.chart import Axis, Chart, blank_axes, with_room
from pavage.questions.classify.facts import sizes_of
from pavage.questions.classify.motions import standing_still
from pavage.questions.classify.words.phrases import number_words, separated
from pavage.render.theorem.blocks import Block, Folded, Formula, Link, Paragraph, Phrase, Table
from pavage.render.theorem.lemmas import Proof, Use
from pavage.render.theorem.motions import ADDRESS, cited

_MOST_IN_FULL, _MOST_UNFOLDED, _MOST_ROWS = 24, 60, 3_000  # rows of the table
_LISTED_RESIDUES = 2  # more are written with one common step
_ANSWERS = {"solved": "yes", "impossible": "no"}


def _precedence(use: Use) -> tuple[int, ...]:
    sizes = sizes_of(use.part)
    steps = [sides.step for sides in sizes if sides.step]
    return -len(steps), prod(steps), prod(sides.first for sides in sizes), use.is_moved


def widest_first(proof: Proof) -> list[Use]:
    """Where families overlap, the first decides a board."""
    return sorted((use for uses in proof.uses for use in uses), key=_precedence)


def _deciding(proof: Proof) -> tuple[Chart, list[Use]]:
    """A chart whose codes count through the uses from 1."""
    placed = [(u, u.part) for u in widest_first(proof)[::-1] if not isinstance(u.part, Spacing)]
    blank = blank_axes(proof.boards.every, proof.boards.ties)
    axes = with_room(blank, [sizes for _, sizes in placed])
    chart = Chart(axes, np.zeros([axis.length for axis in axes], np.int32))
    numbers: dict[object, tuple[int, Use]] = {}
    for use, sizes in placed:
        number, _ = numbers.setdefault((use.lemma.number, use.motion), (len(numbers) + 1, use))
        chart.codes[chart.part(sizes)] = number
    return chart.shortest(), [use for _, use in numbers.values()]


def _values_words(axis: Axis, chosen: Bools, least: int) -> Phrase:
    """Those values of a letter, from `least` on, whose slots on the axis are chosen."""
    _, head, period, *_ = axis.shortest(chosen.astype(int))
    singles = {least + at for at in np.flatnonzero(chosen[:head]).tolist()}
    firsts = []
    for value in (least + head + at for at in range(period) if chosen[head + at]):
        while value - period in singles:
            singles.remove(value := value - period)
        firsts.append(value)
    firsts.sort()
    words = [number_words(sorted(singles))] if singles else []
    if period == 1 and firsts:
        words.append(["any"] if firsts == [least] else [Formula(firsts[0]), " or more"])
    elif len(firsts) > _LISTED_RESIDUES:
        words.append([*number_words(firsts), f", plus any multiple of {period}"])
    else:
        words += [[Formula(f"{at}, {at + period}, {at + 2 * period}, …")] for at in firsts]
    return separated(words, "; or ")


def _split(
    codes: Ints, letters: Sequence[tuple[Axis, int]], left: Bools | None
) -> Iterator[tuple[list[Phrase], int]]:
    """Rows of the table. Values of a letter share a case if all that follows is the same.

    If the letters may be exchanged, `left` has the slots that no earlier case has taken.
    """
    if not letters:
        yield [], int(codes)
        return
    axis, least = letters[0]
    waiting = np.ones(len(codes), bool) if left is None else left.copy()
    while waiting.any():
        others = None if left is None else waiting.copy()
        seen = codes if others is None else codes[np.ix_(*_all_then(others, codes.ndim))]
        first = int(waiting.argmax())
        alike = waiting & (seen == seen[first]).reshape(len(codes), -1).all(axis=1)
        words = _values_words(axis, alike, least)
        for at, (rest, code) in enumerate(_split(codes[first], letters[1:], others)):
            yield [[] if at else words, *rest], code
        waiting &= ~alike


def _all_then(chosen: Bools, axes: int) -> list[Bools]:
    return [np.ones_like(chosen), *[chosen] * (axes - 1)]


def _table(proof: Proof, chart: Chart, uses: Sequence[Use], by_symmetry: bool) -> Table:
    if by_symmetry:
        head, period = max(a.head for a in chart.axes), lcm(*(a.period or 1 for a in chart.axes))
        axes = [a._replace(head=head, period=period) if a.period else a for a in chart.axes]
        chart = chart.spread(axes)
    family, free = proof.family, [axis for axis in chart.axes if axis.period]
    codes = chart.codes.reshape([axis.length for axis in free])
    left = np.ones(len(codes), bool) if by_symmetry else None
    splits = _split(codes, list(zip(free, family.least_values, strict=True)), left)
    grounds = [[["open"], []], *([[_ANSWERS[use.lemma.status]], cited([use])] for use in uses)]
    letters: list[Phrase] = [[Formula(letter)] for letter in family.letters]
    return Table([*letters, ["Tiling"], ["Why"]], [[*row, *grounds[code]] for row, code in splits])


def _is_symmetric(proof: Proof) -> bool:
    """Whether the letters may be exchanged, as the section on motions explains."""
    boards, free = proof.boards, proof.family.free_axes
    still = standing_still(len(boards.axes))
    swaps = [
        still._replace(axes=tuple({one: other, other: one}.get(axis, axis) for axis in still.axes))
        for one, other in combinations(free, 2)
    ]
    are_alike = len({boards.every[axis] for axis in free}) == 1
    is_explained = any(use.motion in swaps for use in widest_first(proof))
    may_swap = are_alike and not proof.family.is_tied and all(map(boards.is_kept_by, swaps))
    return may_swap and is_explained


def cases(proof: Proof) -> Iterator[Block]:
    chart, uses = _deciding(proof)
    table = _table(proof, chart, uses, by_symmetry=False)
    first, *others = map(Formula, proof.family.letters)
    lead = ["The first column of this table lists each value of ", first, " once."]
    if len(table.rows) > _MOST_IN_FULL and _is_symmetric(proof):
        table = _table(proof, chart, uses, by_symmetry=True)
        lead += [" The sides ", Link("may be exchanged", ADDRESS), ", so look each of them up in "]
        lead += ["that column, and let ", first, " be the one that stands highest. The values "]
        lead += ["that stand higher still are then left out of the next column."]
        lead += [" Choose ", others[0], " from the other two in the same way."] * (len(others) > 1)
        lead += [" So every size, in some order of its sides, is in a row."]
    else:
        for letter in others:
            lead += [" Under each case, the next column lists each value of ", letter, " once."]
        lead += [" So every size is in one row."]
    yield Paragraph(lead)
    if len(table.rows) > _MOST_ROWS:
        yield Paragraph(
            [f"Only the first {_MOST_ROWS:,} of its {len(table.rows):,} rows are shown."]
        )
        table = table._replace(rows=table.rows[:_MOST_ROWS])
    is_long = len(table.rows) > _MOST_UNFOLDED
    yield Folded([f"The {len(table.rows):,} cases"], [table]) if is_long else table
