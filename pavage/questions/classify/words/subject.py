"""What a theorem is about, in words: its boards, holes, pieces and rules."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from pavage.questions.classify.words.phrases import (
    MINUS,
    Formula,
    Phrase,
    formulas,
    in_words,
    joined,
    size_words,
)
from pavage.spec.families import Family
from pavage.spec.pieces import Piece
from pavage.spec.sides import Side
from pavage.spec.wording import board_noun, name_tells_shape, set_name, shape_words, turning_words

_CORNERS: dict[tuple[int, ...], str] = {
    (1, 1): "top left",
    (1, -1): "top right",
    (-1, 1): "bottom left",
    (-1, -1): "bottom right",
}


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
    return in_words(dict.fromkeys(map(_piece_words, pieces)))


def tiling_by(family: Family, pieces: str) -> str:
    kind = "fault-free " * (family.fault_free is True) + "tatami " * family.tatami
    one_way = "" if isinstance(family.fault_free, bool) else f" with no {family.fault_free} fault"
    return f"{kind}tiling by {pieces}{one_way}"


def tiling_words(family: Family) -> str:
    """Such as "fault-free tiling by dominoes"."""
    return tiling_by(family, _pieces_words(family.pieces))


def _coordinate(side: Side, at: int) -> str:
    """Of a corner hole. From the far edge it is a sum, such as 2n-1."""
    if at > 0 or not side.letter:
        return str(at if at > 0 else side.times + 1 + at)
    return str(side._replace(offset=side.offset + 1 + at)).strip("()").replace("-", MINUS)


def _corner_words(family: Family) -> str:
    """Nothing, if the holes are not corners that have names."""
    holes, dimensions = family.corner_holes, len(family.sides)
    if any(abs(at) > 1 for hole in holes for at in hole):
        return ""
    if len(holes) == 2**dimensions:
        return f"its {'four' if dimensions == 2 else 'eight'} corners"
    mirrored = all(piece.rotate and piece.reflect for piece in family.pieces)
    if mirrored and len(holes) == 2 and all(a != b for a, b in zip(*holes, strict=True)):
        return "two opposite corners"
    if dimensions == 3:
        return "a corner cell" * (mirrored and len(holes) == 1)
    return f"its {in_words(_CORNERS[h] for h in holes)} cell{'s' * (len(holes) > 1)}"


def names_cells(family: Family) -> bool:
    """Whether `board_words` gives holes by their coordinates."""
    return bool(family.corner_holes) and not _corner_words(family)


def _hole_words(family: Family) -> Phrase:
    if family.anywhere:
        return ["one cell" if family.anywhere == 1 else "two cells"]
    if not names_cells(family):
        return [_corner_words(family)]
    cells = (", ".join(map(_coordinate, family.sides, hole)) for hole in family.corner_holes)
    names: list[Phrase] = [[Formula(f"({cell})")] for cell in dict.fromkeys(cells)]
    return [f"the cell{'s' * (len(names) > 1)} ", *joined(names)]


def board_words(family: Family) -> Phrase:
    """Such as "m×n board without two opposite corners"."""
    board = [size_words(family.sides), f" {board_noun(family.surface, len(family.sides))}"]
    return [*board, " without ", *_hole_words(family)] if family.has_holes else board


def subject_words(family: Family) -> Phrase:
    """The start of a theorem. It says where each letter starts, unless that is at 1."""
    sharing = defaultdict(list)
    for letter, least in zip(family.letters, family.least_values, strict=True):
        if least != 1:
            sharing[least].append(letter)
    if not sharing:
        return ["The ", *board_words(family)]
    bounds = formulas(f"{', '.join(names)} ≥ {least}" for least, names in sharing.items())
    return ["For ", *joined(bounds), ", the ", *board_words(family)]
