"""A colouring or a count of cells as a proof: the weights, each tile's, and each board's."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import prod
from operator import mul
from typing import Any

import numpy as np

from pavage.geometry import Board
from pavage.kernel.certificates.colouring_words import is_chessboard
from pavage.questions.classify.facts import AXES, Sizes
from pavage.questions.classify.words.phrases import (
    MINUS,
    joined,
    number_words,
    sentence,
    separated,
    size_words,
    slab,
)
from pavage.render.certificates import mark_certificate
from pavage.render.drawing import Drawing
from pavage.render.theorem.blocks import Block, Folded, Formula, Link, Paragraph, Phrase, Table
from pavage.render.theorem.colouring_weights import Form, Row, Weighing, factors_of
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.size_formulas import (
    for_any_steps,
    signed_sum,
    sizes_formula,
    step_letters,
    without,
)
from pavage.render.theorem.tree_words import drawn_form
from pavage.spec.families import Family

TITLE = "Areas and colourings"

_LISTED_WEIGHTS = 64  # a larger pattern is left to the picture
_LISTED_SUMS = 12  # of one line; of more, only the totals are given
_OPEN_ROWS = 16  # a longer table is folded
_CANCELLING = (
    "The weight of a block of cells is a product with a factor for each side: the sum of the "
    "labels along it, or its length if it has no labels. A tile is such a block. Whichever way "
    "it lies, one side spans whole periods of labels that add up to 0. So every tile weighs 0."
)


def _number(number: int) -> Formula:
    return Formula(str(number).replace("-", MINUS))


def _numbers(numbers: Any, last: str = ", ") -> Phrase:
    return joined(([_number(number)] for number in numbers), last)


def _is_about_area(proof: Proof, lemma: Lemma) -> bool:
    modulus = lemma.certificate.get("modulus")
    if not modulus or np.ravel(lemma.certificate["weights"]).tolist() != [1]:
        return False
    return all(piece.area % modulus == 0 for piece in proof.family.pieces)


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    family = proof.family
    if all(_is_about_area(proof, lemma) for lemma in lemmas):
        return
    cells = "free cells" if family.has_holes else "cells"
    yield Paragraph(
        [
            "A colouring gives each cell a whole number, its weight, in a pattern that repeats "
            f"from the first cell. A tile weighs the sum of its cells' weights. In a tiling, the "
            f"tiles together weigh as much as the board's {cells}. So there is no tiling if every "
            "tile weighs a multiple of some number and that total does not, or if no tile has a "
            "negative weight and that total is negative."
        ]
    )
    patterns = (np.array(lemma.certificate["weights"], object) for lemma in lemmas)
    if not family.surface.glued and all(p.size == 1 or is_chessboard(p) for p in patterns):
        return
    slabs = "rows, columns and layers" if len(family.sides) == 3 else "rows and columns"
    seams = (
        " A seam cuts the pattern off in the same place at every size of a family, since the "
        "sides grow by whole periods. So tiles across it have only a few positions too."
    )
    yield Paragraph(
        [
            "What a tile weighs depends only on which way it lies, and on where in the pattern it "
            "starts. So each lemma lists all that it can weigh, by sliding it through one period.",
            seams * bool(family.surface.glued),
            " To weigh a whole board, multiply each weight of the pattern by the number of cells "
            f"that have that place in it, which is the product of the numbers of its {slabs}. ",
            *("For example, with a period of 3, a side of ", Formula("4 + 3i"), " has "),
            *(Formula("2 + i"), " rows in the first place, and ", Formula("1 + i")),
            " in each of the others.",
        ]
    )


def _pattern_words(pattern: Any) -> Phrase:
    varying = [axis for axis, side in enumerate(pattern.shape) if side > 1]
    if not varying:
        return ["Give every cell the weight ", _number(pattern.item()), "."]
    if is_chessboard(pattern):
        first, other = map(_number, pattern.flat[:2])
        lead = "Colour the cells as a chessboard. Those of the first cell's colour weigh "
        return [lead, first, ", and the others ", other, "."]
    if len(varying) == 1:
        name = slab(varying[0])
        lead = f"Give the cells of each {name} one weight. From the first {name} on, these are "
        return [lead, *_numbers(pattern.flat), ", over and over."]
    if factors := factors_of(pattern):
        lists = [[f"the {AXES[axis]} with ", *_numbers(factors[axis])] for axis in varying]
        slabs = joined([slab(axis)] for axis in varying)
        words = [
            "Label ",
            *separated(lists, "; "),
            ". Each list starts at the first, and repeats. ",
        ]
        return [*words, "A cell weighs the product of the labels of its ", *slabs, "."]
    block = ["Repeat a ", size_words(pattern.shape), " block of weights from the first cell"]
    if pattern.size > _LISTED_WEIGHTS:
        return [*block, ", as in the picture."]
    layers = [
        joined([Formula("("), *_numbers(row), Formula(")")] for row in layer)
        for layer in np.moveaxis(np.atleast_3d(pattern), 2, 0)
    ]
    if len(layers) > 1:
        layers = [[*rows, f" in layer {at}"] for at, rows in enumerate(layers, 1)]
    return [*block, ". Its rows are ", *separated(layers, "; "), "."]


def _form_words(form: Form) -> Phrase:
    size = np.max(form, 0) + 1
    return [size_words(size) if prod(size) == len(form) else drawn_form(form)]


def _sums(coverings: Sequence[Sequence[int]]) -> Phrase:
    if len(coverings) > _LISTED_SUMS:
        return ["in all ", *_numbers(sorted(set(map(sum, coverings))), " or ")]
    terms = (" + ".join(map(str, sorted(each, key=lambda w: w < 0))) for each in coverings)
    pairs = zip(terms, map(sum, coverings), strict=True)
    sums = (f"{left} = {total}".replace("+ -", "- ").replace("-", MINUS) for left, total in pairs)
    return joined(([Formula(each)] for each in sums), " or ")


def _tiles(weighing: Weighing) -> Iterator[Block]:
    """Ways to lie that cover the same weights come together."""
    coverings, alike = weighing.coverings(), defaultdict(list)
    for (form, crosses_seam), sums in coverings.items():
        if not crosses_seam or set(sums) - set(coverings.get((form, False), ())):
            alike[crosses_seam, tuple(sums)].append(form)
    if not alike:
        yield Paragraph(["No tile fits on these boards."])
        return
    if weighing.cancels_along_a_side():
        yield Paragraph([_CANCELLING])
        return
    totals = {sum(each) for sums in coverings.values() for each in sums}
    verdict = f"a multiple of {weighing.modulus}" if weighing.modulus else "0 or more"
    verdict = "0" if totals == {0} else verdict
    forms, where = {form for form, _ in coverings}, "Wherever it lies"
    if len(forms) < len(weighing.boards.sample.grid.forms) or any(r.holes for r in weighing.rows):
        where = "Wherever it fits on these boards"
    where += ", across a seam too" * any(crosses_seam for _, crosses_seam in coverings)
    if len(alike) == 1:
        only = _sums(next(iter(alike))[1])
        yield Paragraph([where, ", a tile weighs ", *only, f". So every tile weighs {verdict}."])
        return
    items = [
        [
            *(["any tile"] if set(own) == forms else joined(map(_form_words, own), " or ")),
            *(" across a seam" * crosses_seam, ": ", *_sums(sums)),
        ]
        for (crosses_seam, sums), own in sorted(alike.items(), key=lambda item: item[0][0])
    ]
    is_drawn = any("#" in part for item in items for part in item)
    key = " (# is a cell, and / ends a row)" * is_drawn
    lead = f"{where}, a tile weighs {verdict}, as these sums show for each way to lay it{key}:"
    yield Paragraph([lead], items)


def _polynomial(family: Family, sizes: Sizes, coefficients: Any) -> Formula:
    unused = step_letters(family)
    letters = [next(unused) if sides.step else "" for sides in sizes]
    terms = [(int(n), "".join(map(mul, letters, at))) for at, n in np.ndenumerate(coefficients)]
    terms.sort(key=lambda term: (len(term[1]), list(map(letters.index, term[1]))))
    return signed_sum(terms)


def _product(family: Family, sizes: Sizes, factors: Sequence[Sequence[int]]) -> Formula:
    """The weight of a board, with the sum of the labels along each side."""
    letters, sums = step_letters(family), []
    for (first, step), labels in zip(sizes, factors, strict=True):
        start, more = (int(np.resize(labels, length).sum()) for length in (first, step))
        sums.append(signed_sum([(start, ""), (more, next(letters) if step else "")]))
    return Formula(" × ".join(each if each.isalnum() else f"({each})" for each in sums))


def _board_words(family: Family, row: Row) -> Phrase:
    return [sizes_formula(family, row.sizes), *without(row.holes)]


def _totals(family: Family, weighing: Weighing, is_area: bool) -> Block:
    head = ["Size", "Cells" if is_area else "All cells weigh"]
    head += (
        ["Holes", "Free cells"] if is_area else ["Holes weigh", "The rest weigh"]
    ) * family.has_holes
    head += [f"Remainder on division by {weighing.modulus}"] * bool(weighing.modulus)
    factors = factors_of(weighing.pattern) if weighing.cancels_along_a_side() else None
    rows: list[list[Phrase]] = []
    for row in weighing.rows:
        whole, rest = (weighing.total(row.sizes, less) for less in (0, row.of_holes))
        line: list[Phrase] = [_board_words(family, row), [_polynomial(family, row.sizes, whole)]]
        if factors:
            line[1] = [_product(family, row.sizes, factors), " = ", *line[1]]
        if family.has_holes:
            line += [[_number(row.of_holes)], [_polynomial(family, row.sizes, rest)]]
        if weighing.modulus:
            line.append(number_words(weighing.remainders(row)))
        rows.append(line)
    table = Table([[words] for words in head], rows)
    return table if len(rows) <= _OPEN_ROWS else Folded([f"The {len(rows)} totals"], [table])


def _figure(proof: Proof, lemma: Lemma, weighing: Weighing) -> Sequence[Block]:
    """Of a size that is larger than the pattern, along each axis that can be."""
    sizes = max((row.sizes for row in weighing.rows), key=lambda s: sum(e.step > 0 for e in s))
    pairs = zip(sizes, weighing.pattern.shape, strict=True)
    size = [
        next(at for at in range(first, first + 4 * step + 1, step) if at > max(period, 2))
        if step
        else first
        for (first, step), period in pairs
    ]
    if weighing.pattern.size == 1 or prod(size) == 1:
        return []
    drawing = Drawing(Board(proof.family.sized(tuple(size), ())))
    mark_certificate(drawing, lemma.certificate)
    return board_figure(drawing, ["The weights at the size ", size_words(size), "."])


def claim(proof: Proof, lemma: Lemma) -> list[Paragraph]:
    """With holes anywhere, all that matters is what they weigh."""
    family, weighing = proof.family, Weighing(proof, lemma)
    weights = defaultdict(list)
    for row in weighing.rows:
        weights[row._replace(of_holes=0)].append(row.of_holes)
    holes = "the hole weighs " if family.anywhere == 1 else "the holes together weigh "
    boards = defaultdict(list)
    for row, of_holes in weights.items():
        boards[() if row.holes else tuple(of_holes)].append(_board_words(family, row))
    items = []
    for totals, alike in boards.items():
        weigh = [holes, *_numbers(totals, " or "), " and "] if totals else []
        items.append([*weigh, "the size is ", *joined(alike, " or ")])
    steps = for_any_steps(family, (row.sizes for row in weighing.rows))
    lead = ["Then", *steps, "," * bool(steps), " there is no such tiling"]
    return [sentence([*_pattern_words(weighing.pattern), " ", *lead], items)]


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    family, weighing = proof.family, Weighing(proof, lemma)
    steps = for_any_steps(family, (row.sizes for row in weighing.rows))
    multiple = f"a multiple of {weighing.modulus}"
    cells = "free cells" if family.has_holes else "cells"
    if _is_about_area(proof, lemma):
        areas = _numbers(sorted({piece.area for piece in family.pieces}), " or ")
        lead = ["A tile covers ", *areas, f" cells, so a tiling covers {multiple}. "]
        yield Paragraph([*lead, f"The number of {cells} is no such multiple", *steps, ":"])
        yield _totals(family, weighing, True)
        return
    if not family.anywhere or weighing.pattern.size == 1:  # or else the claim has the weights
        yield Paragraph(_pattern_words(weighing.pattern))
    yield from _figure(proof, lemma, weighing)
    yield from _tiles(weighing)
    clash = f"is not {multiple}" if weighing.modulus else "is negative"
    total = Link("weight", "principle-colouring")
    lead = ["But the total ", total, f" of the {cells} {clash}", *steps]
    yield Paragraph([*lead, ", so no tiles can cover them:"])
    yield _totals(family, weighing, False)
