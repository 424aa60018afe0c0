"""Whether a saved `theorem` says what its families prove.

It does if it is their statement in today's words. Version 0.2.0 had other words, which were not
always true. Its conditions are therefore read back, and the rest is made again here, but only for
problems of which it is true.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

from pavage.backends.methods.growth.bands import area_unit, has_sums
from pavage.errors import BadInput
from pavage.questions.classify.chart import SOLVED, UNKNOWN
from pavage.questions.classify.classify import classify
from pavage.questions.classify.facts import Fact, facts_of, with_axis
from pavage.questions.classify.words.phrases import in_words, size_words
from pavage.questions.classify.words.sizes.letter_table import LetterTable
from pavage.questions.classify.words.sizes.old_sentences import says_just
from pavage.questions.classify.words.sizes.remarks import (
    common_period,
    naming,
    on_common_period,
    primes,
    smallest_among,
)
from pavage.questions.classify.words.statement import statement
from pavage.questions.classify.words.subject import tiling_by
from pavage.questions.solve import prove
from pavage.results import Result
from pavage.scheduling.limits import limited, read_run
from pavage.spec.families import Family
from pavage.spec.outlines import Outline, orientations
from pavage.spec.pieces import Piece, read_pieces
from pavage.spec.shapes import Size
from pavage.spec.wording import name_tells_shape

_OLD_REMARK = "The smallest boards, from which the others come"
_NAMED_PIECES = 4  # more kinds of piece than this were only counted
_SECONDS = 60  # for each proof of something that the old words say, and the families do not


def _old_piece_words(piece: Piece) -> str:
    name = piece.name + "es" if piece.name.endswith("omino") else f"copies of {piece.name}"
    if re.fullmatch(r"\d+(x\d+)+", piece.name):
        name = f"{piece.name.replace('x', '×')} bricks"
    if piece.orientations == orientations(piece.outline, True, True):
        return name
    barred = ["rotated"] * (not piece.rotate) + ["reflected"] * (not piece.reflect)
    return f"{name} (not {' or '.join(barred)})"


def _old_remarks(table: LetterTable) -> Iterator[str]:
    """With every size, and then as they were for a problem that is the same when transposed."""
    family, is_partial = table.family, UNKNOWN in table.codes
    one = several = f"The smallest board{' known to have one' * is_partial} is "
    if has_sums(family):
        across = " across a free side" * (len(family.free_axes) < len(family.sides))
        noun, nouns = ("box", "boxes") if len(family.sides) == 3 else ("rectangle", "rectangles")
        meaning = f"which no straight cut{across} parts into two that can be tiled"
        several = f"The prime {nouns}, {meaning}, {'include' if is_partial else 'are'} "
        one = several if is_partial else f"The only prime {noun}, {meaning}, is "
        sizes = primes(table)
    elif len(family.free_axes) == 1 or common_period(table) == 1 or is_partial:
        sizes = table.smallest(table.codes == SOLVED)[:1]
    else:
        several = f"{_OLD_REMARK} by adding multiples of {common_period(table)} to the sides, are "
        chart = on_common_period(table)
        sizes = table.sizes_where(smallest_among(chart, chart.codes == SOLVED))
    is_symmetric = len(table.alike) == len(family.sides)
    for named in [sizes, {min(size, size[::-1]) for size in sizes}][: 1 + is_symmetric]:
        yield "".join(f"\n{remark.text()}" for remark in naming(one, several, named))


def _is_old_text(table: LetterTable, kinds: int, text: str) -> bool:
    """Whether it states the table. `kinds` is the number of pieces that the sentence is about."""
    family, pieces = table.family, f"the {kinds} given pieces"
    if kinds <= _NAMED_PIECES:
        pieces = in_words(_old_piece_words(piece) for piece in family.pieces)
    noun = "box" if len(family.sides) == 3 else family.surface.title
    board, tiling = f"{size_words(family.sides)} {noun}", tiling_by(family, pieces)
    return any(
        text.endswith(remark) and says_just(table, board, tiling, text.removesuffix(remark))
        for remark in _old_remarks(table)
    )


def _is_well_named(piece: Piece) -> bool:
    """Whether its name is neither another piece's nor a part of a sentence."""
    with suppress(BadInput):
        meant = read_pieces(piece.name, len(piece.outline[0]))
        return len(meant) == 1 and piece.outline in orientations(meant[0].outline, True, True)
    return not re.search(r"[,.:;\n]| (and|or|if|with|has) ", piece.name)


def _forms(family: Family) -> set[Outline]:
    return {outline for piece in family.pieces for outline in piece.orientations}


def _holds_for_free_pieces(family: Family, text: str) -> bool:
    """Pieces that were only counted lost their `rotate: false` and `reflect: false`."""
    is_flat = len(family.sides) == 2
    freed = [p._replace(rotate=True, reflect=p.reflect or is_flat) for p in family.pieces]
    free = Family(dict(family) | {"pieces": [piece.written() for piece in freed]})
    if _forms(free) == _forms(family):
        return True
    result = limited(classify, free, read_run(time_limit=_SECONDS))
    return _is_old_text(LetterTable(*facts_of(result)), len(freed), text)


def _is_proved_impossible(family: Family, size: Size) -> bool:
    if prod(size) % area_unit(family):
        return True
    result = limited(prove, family.sized(size), read_run(time_limit=_SECONDS))
    return result.status == "impossible" and bool(result.certificate)


def _is_prime(family: Family, size: Size) -> bool:
    """For a size that no cut parts within the family. In `2mx2n`, odd cuts were never tried."""
    return all(
        any(_is_proved_impossible(family, with_axis(size, axis, part)) for part in parts)
        for axis in family.free_axes
        for parts in ((cut, size[axis] - cut) for cut in range(1, size[axis] // 2 + 1))
        if parts[0] % family.sides[axis].times
    )


def _is_true_old_text(family: Family, facts: Sequence[Fact], text: str) -> bool:
    if not family.is_plain or len(family.letters) > 2:
        return False
    table, kinds = LetterTable(family, facts), len(family.pieces)
    if not _is_old_text(table, kinds, text):
        return False
    if len(family.sides) == 3 and family.surface.glued:
        return False
    called_prime = primes(table) if has_sums(family) else []
    if not all(_is_prime(family, size) for size in called_prime):
        return False
    if kinds > _NAMED_PIECES:
        return _holds_for_free_pieces(family, text)
    return all(map(_is_well_named, family.pieces))


def is_stated_by(result: Result) -> bool:
    """Whether `theorem` says what `families` prove. The kernel must have checked those."""
    if not (result.theorem and result.families and isinstance(result.spec, Family)):
        return False
    try:
        family, facts = facts_of(result)
        is_todays = result.theorem == statement(family, facts).text()
        return is_todays or _is_true_old_text(family, facts, result.theorem)
    except Exception:  # families that cannot be put into words vouch for no sentence
        return False


def may_mislead(result: Result) -> bool:
    """Whether a text that `is_stated_by` accepts has words of 0.2.0 that nobody should vouch for.

    Its remark on the smallest boards listed some from which nothing grows, and left out transposes.
    It also called a piece by its user's name for it alone, which may be "2×2 squares".
    """
    text = result.theorem or ""
    names = (piece.name for piece in result.spec.pieces if not name_tells_shape(piece))
    own_names = (name for name in names if not re.fullmatch("piece-[0-9]+", name))
    is_only_named = any(f"copies of {name}" in text for name in own_names)
    return _OLD_REMARK in text or (is_only_named and text != statement(*facts_of(result)).text())
