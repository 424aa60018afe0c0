"""Sizes, pieces and conditions in words."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from pavage.questions.classify.facts import Sides, Sizes, with_axis
from pavage.spec.families import Family
from pavage.spec.pieces import Piece
from pavage.spec.wording import board_noun, name_tells_shape, set_name, shape_words, turning_words

_SHORTEST_RUN = 4  # of consecutive numbers, that is written with just its ends


class Formula(str):
    """Mathematics: digits, letters, spaces, commas and the signs = ≠ ≤ ≥ × …"""


Phrase = list[str]  # words and Formulas


class Paragraph(NamedTuple):
    lead: Phrase
    items: Sequence[Phrase] = ()

    def text(self) -> str:
        return "\n".join(["".join(self.lead), *("  - " + "".join(item) for item in self.items)])


class Statement(NamedTuple):
    theorem: list[Paragraph]
    remarks: list[Paragraph]

    def text(self) -> str:
        return "\n".join(paragraph.text() for paragraph in (*self.theorem, *self.remarks))


def ended(phrase: Phrase) -> Phrase:
    return phrase if phrase[-1].endswith("…") else [*phrase, "."]


def listing(lead: Phrase, items: Sequence[Phrase]) -> Paragraph:
    return Paragraph([*lead, ":"], [*([*item, ";"] for item in items[:-1]), ended(items[-1])])


def joined(phrases: Iterable[Phrase], last: str = " and ") -> Phrase:
    *others, final = list(phrases)
    with_commas = [part for phrase in others for part in (*phrase, ", ")]
    return [*with_commas[:-1], last, *final] if others else final


def size_words(size: Iterable[object]) -> Formula:
    return Formula("×".join(map(str, size)))


def number_words(numbers: Sequence[int]) -> Phrase:
    """Any of them, as in "1, 4 to 10 or 12"."""
    parts: list[Phrase] = []
    for _, pairs in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [Formula(number) for _, number in pairs]
        parts += [[run[0], " to ", run[-1]]] if len(run) >= _SHORTEST_RUN else [[n] for n in run]
    return joined(parts, " or ")


def _progression_words(letter: str, first: int, step: int) -> Phrase:
    bounded = Formula(f"{letter} ≥ {first}" if first > step else letter)
    if step == 1:
        return [bounded] if first > 1 else []
    if step == 2:
        return [bounded, " is odd" if first % 2 else " is even"]
    if first % step == 0:
        return [bounded, f" is a multiple of {step}"]
    return [Formula(f"{letter} = {first}, {first + step}, {first + 2 * step}, …")]


def _side_words(family: Family, axis: int, choices: list[Sides]) -> Phrase:
    """That a side is in one progression, or is one of several sides; nothing if it always is.

    In `4x2n`, the condition is on n wherever it can be.
    """
    times, letter, _ = family.sides[axis]
    if any(number % times for sides in choices for number in sides):
        times, letter = 1, str(family.sides[axis])
    firsts = [sides.first // times for sides in choices]
    if choices[0].step:
        return _progression_words(letter, firsts[0], choices[0].step // times)
    if len(firsts) == 1:
        return [Formula(f"{letter} = {firsts[0]}")]
    if firsts == list(range(1, len(firsts) + 1)):
        return [Formula(f"{letter} ≤ {firsts[-1]}")]
    return [Formula(letter), " is ", *number_words(firsts)]


Line = dict[int, list[Sides]]  # for each free axis, one progression or several single sides


def grouped(family: Family, families: Iterable[Sizes]) -> tuple[list[Line], list[Sizes]]:
    """Families that differ only in one single side share a line. Single boards come apart."""
    axes, boards = family.free_axes, list[Sizes]()
    lines: dict[tuple[int, Sizes], list[Sides]] = defaultdict(list)
    for sizes in sorted(set(families)):
        if len(axes) == 2 and not any(sides.step for sides in sizes):
            boards.append(sizes)
        else:
            axis = next((axis for axis in axes if not sizes[axis].step), axes[0])
            shared = sizes if sizes[axis].step else with_axis(sizes, axis, Sides(0))
            lines[axis, shared].append(sizes[axis])
    return [
        {at: choices if at == axis else [shared[at]] for at in axes}
        for (axis, shared), choices in lines.items()
    ], boards


def conditions(family: Family, families: Iterable[Sizes]) -> list[Phrase]:
    """The families in words."""
    (lines, boards), phrases = grouped(family, families), []
    for line in lines:
        parts = [_side_words(family, axis, choices) for axis, choices in line.items()]
        last = ", and " if re.search("…| or ", "".join(parts[0])) else " and "
        phrases.append(joined([part for part in parts if part] or [["the size is any"]], last))
    names: list[Phrase] = [[size_words(sides.first for sides in sizes)] for sizes in boards]
    return phrases + ([["the size is ", *joined(names, " or ")]] if boards else [])


def _with_turning(noun: str, turning: str) -> str:
    return f"{noun} ({turning})" if turning else noun


def _needs_drawing(piece: Piece) -> bool:
    """Whether its name leaves its shape, or the way that it must lie, unsaid."""
    return not name_tells_shape(piece) or bool(not piece.rotate and turning_words(piece))


def _piece_words(piece: Piece) -> str:
    """A name of the user's own is left out: it proves nothing, and may even be another piece's."""
    name = shape_words(piece) if _needs_drawing(piece) else piece.name
    if re.fullmatch(r"\d+(x\d+)+", name):
        noun = f"{name.replace('x', '×')} bricks"
    elif "#" in name:
        noun = f"copies of [{name}]"
    else:
        noun = name + "es" if name.endswith("omino") else f"copies of {name}"
    return _with_turning(noun, turning_words(piece))


def _pieces_words(pieces: Sequence[Piece]) -> str:
    all_turn_alike = all(p.rotate and p.reflect == pieces[0].reflect for p in pieces)
    if all_turn_alike and (name := set_name(pieces)):
        return _with_turning(name, max(map(turning_words, pieces)))
    return "".join(joined([words] for words in dict.fromkeys(map(_piece_words, pieces))))


def tiling_by(family: Family, pieces: str) -> str:
    kind = "fault-free " * (family.fault_free is True) + "tatami " * family.tatami
    one_way = "" if isinstance(family.fault_free, bool) else f" with no {family.fault_free} fault"
    return f"{kind}tiling by {pieces}{one_way}"


def tiling_words(family: Family) -> str:
    """Such as "fault-free tiling by dominoes"."""
    return tiling_by(family, _pieces_words(family.pieces))


def board_words(family: Family) -> Phrase:
    return [size_words(family.sides), f" {board_noun(family.surface, len(family.sides))}"]
