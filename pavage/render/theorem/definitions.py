"""What the words of a theorem mean."""

from __future__ import annotations

from collections.abc import Iterator

from pavage.questions.classify.words.phrases import in_words, joined, slab
from pavage.questions.classify.words.subject import tiling_words
from pavage.render.theorem.blocks import Formula, Paragraph, Phrase
from pavage.spec.families import Family
from pavage.spec.wording import fault_noun

_SURFACES = {
    "cylinder": "the left and right edges are glued",
    "torus": "the left and right edges are glued, and so are the top and bottom",
    "mobius": "the left and right edges are glued with a twist",
    "klein": "the left and right edges are glued with a twist, and the top and bottom without",
    "projective": "each pair of opposite edges is glued with a twist",
}
_PARTED = {"horizontal": "rows", "vertical": "columns"}  # by a fault
_FAR_EDGES = ("bottom", "right", "last")


def _letters(family: Family) -> Phrase:
    bounds = zip(family.letters, family.least_values, strict=True)
    named: list[Phrase] = [[Formula(f"{letter} ≥ {least}")] for letter, least in bounds]
    if not named:
        return []
    whole = " are whole numbers." if len(named) > 1 else " is a whole number."
    return [" Here ", *joined(named), whole]


def _corner_holes(family: Family) -> Iterator[str]:
    def place(axis: int, at: int) -> str:
        return f"{slab(axis)} {abs(at)}" + f" from the {_FAR_EDGES[axis]}" * (at < 0)

    cells = [in_words(map(place, range(len(cell)), cell)) for cell in family.corner_holes]
    if len(cells) == 1:
        yield f"The hole is in {cells[0]}."
    elif cells:
        yield f"There is one hole in {'; and one in '.join(cells)}."
        yield "Where two of them are the same cell of a small board, that is one hole."


def _board(family: Family) -> Paragraph:
    is_box = len(family.sides) == 3
    order = "rows, columns and layers" if is_box else "rows and then columns"
    sentences = ["Rows count from 1 at the top, and columns from 1 at the left."]
    layer = ", l" * is_box, " of layer l" * is_box
    sentences.append("The cell [r, c{}] is in row r and column c{}.".format(*layer))
    if family.has_holes:
        sentences.append("A hole is a cell that is taken out of the board; the others are free.")
        sentences += _corner_holes(family)
    if gluing := _SURFACES.get(family.topology):
        sentences.append(f"In each layer, {gluing}." if is_box else f"{gluing.capitalize()}.")
        sentences.append("Two glued edges make a seam, which tiles may cross.")
    if twisted := family.surface.twisted:
        columns = ", and likewise for the ends of the columns" * (len(twisted) > 1)
        sentences.append(
            "With a twist, the right end of the first row meets the left end of the last, that of "
            f"the second row meets that of the last but one, and so on{columns}."
        )
    return Paragraph([f"A size gives {order}.", *_letters(family), " ", " ".join(sentences)])


def _faults(family: Family) -> Iterator[str]:
    cut = fault_noun(len(family.sides))
    seams = ", or a seam," * bool(family.surface.glued)
    yield f"A fault is a grid {cut} between cells{seams} that no tile crosses."
    if isinstance(family.fault_free, str):
        yield f"A {family.fault_free} one lies between two {_PARTED[family.fault_free]}."
    else:
        yield "A fault-free tiling has none."
    if family.has_holes:
        yield f"A {cut} with nothing but holes on one side does not count."
    if family.surface.twisted:
        yield f"A twist joins each {cut} that meets it to its mirror image, and the two are one."


def _tilings(family: Family) -> Paragraph:
    sentences = [
        f"A tiling covers each{' free' * family.has_holes} cell once, and a tile is a piece as "
        "it lies there. Any number of each piece may be used.",
        "A piece may be rotated and reflected, unless the theorem says otherwise.",
    ]
    if family.surface.twisted and not all(p.rotate and p.reflect for p in family.pieces):
        sentences.append("A tile that crosses a twist need only be allowed as seen from one side.")
    if family.has_holes:
        sentences.append("A board that has only holes is tiled with no tiles.")
    if "#" in tiling_words(family):
        layers = ", and | between layers" * (len(family.sides) == 3)
        sentences.append(f"A piece is drawn with # for each cell and / between rows{layers}.")
    if family.fault_free:
        sentences += _faults(family)
    if family.tatami:
        sentences.append("In a tatami tiling no four tiles meet at a point.")
    return Paragraph([" ".join(sentences)])


def definitions(family: Family) -> list[Paragraph]:
    return [_board(family), _tilings(family)]
