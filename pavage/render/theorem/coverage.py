"""Every size with the lemma that decides it, in a table that splits on one letter after another."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.chart import Axis, Chart, blank_axes, with_room
from pavage.questions.classify.phrases import number_words
from pavage.render.theorem.blocks import Block, Folded, Formula, Paragraph, Phrase, Table
from pavage.render.theorem.lemmas import Proof, Use
from pavage.render.theorem.motions import cited

_MOST_UNFOLDED = 60  # rows
_LISTED_RESIDUES = 2  # more are written with one common step
_ANSWERS = {"solved": "yes", "impossible": "no"}


def _precedence(use: Use) -> tuple[int, ...]:
    sizes = use.part.sides if isinstance(use.part, Spacing) else use.part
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
    """Those values of a letter, from `least` on, whose places on the axis are chosen."""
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
    return [part for each in words for part in ("; or ", *each)][1:]


def _split(codes: Ints, letters: Sequence[tuple[Axis, int]]) -> Iterator[tuple[list[Phrase], int]]:
    """Rows of the table. Values of a letter share a case if all that follows is the same."""
    if not letters:
        yield [], int(codes)
        return
    (axis, least), alike = letters[0], defaultdict(list)
    for place, slab in enumerate(codes):
        alike[slab.tobytes()].append(place)
    for places in alike.values():
        words = _values_words(axis, np.isin(np.arange(len(codes)), places), least)
        for at, (others, code) in enumerate(_split(codes[places[0]], letters[1:])):
            yield [[] if at else words, *others], code


def cases(proof: Proof) -> Iterator[Block]:
    family, (chart, uses) = proof.family, _deciding(proof)
    free = [axis for axis in chart.axes if axis.period]
    codes = chart.codes.reshape([axis.length for axis in free])
    grounds = [[["open"], []], *([[_ANSWERS[use.lemma.status]], cited([use])] for use in uses)]
    splits = _split(codes, list(zip(free, family.least_values, strict=True)))
    letters: list[Phrase] = [[Formula(letter)] for letter in family.letters]
    table = Table([*letters, ["Tiling"], ["Why"]], [[*row, *grounds[code]] for row, code in splits])
    lead = ["The first column of this table lists each value of ", *letters[0], " once."]
    for letter in letters[1:]:
        lead += [" Under each of those cases, the next lists each value of ", *letter, " once."]
    yield Paragraph([*lead, " So every size is in one row."])
    is_long = len(table.rows) > _MOST_UNFOLDED
    yield Folded([f"The {len(table.rows):,} cases"], [table]) if is_long else table
