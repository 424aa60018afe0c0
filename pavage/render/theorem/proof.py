"""A theorem and its proof, as blocks that a page or a LaTeX document sets."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.geometry import Board
from pavage.questions.classify.facts import facts_of
from pavage.questions.classify.words.phrases import sentence
from pavage.questions.classify.words.sizes.conditions import conditions
from pavage.questions.classify.words.statement import statement
from pavage.questions.classify.words.subject import board_words, tiling_words
from pavage.render.piece_shapes import draw_pieces, needs_shapes
from pavage.render.scene import Corner, Scene
from pavage.render.theorem import crossings, maps, motions, place_cases, size_cases
from pavage.render.theorem.arguments import ARGUMENTS
from pavage.render.theorem.blocks import (
    Block,
    Claim,
    Figure,
    Heading,
    Link,
    Lookup,
    Paragraph,
    lemma_link,
    marks_in,
)
from pavage.render.theorem.chart import chart_figure
from pavage.render.theorem.definitions import definitions
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.lookup import lookup_data
from pavage.render.theorem.size_formulas import any_of
from pavage.results import Result
from pavage.spec.families import Family

_CASES = Heading("Proof", "proof")
_MOST_MARKS = 250_000  # in the arguments of a document, which then has about 8 MB
_LEFT_OUT = "Its proof is left to the certificate in the saved result."
_PIECES_WIDTH, _PIECES_PIXELS = 21, 15  # in units of the size of their names, and that size


def title_of(result: Result) -> str:
    family, _ = facts_of(result)
    words = tiling_words(family).replace("tiling", "tilings", 1)
    return f"{words[0].upper()}{words[1:]}: the {''.join(board_words(family))}"


def _pieces(family: Family) -> Iterator[Figure]:
    if needs_shapes(Board(family.sample)):
        scene = Scene(_PIECES_WIDTH * (1 + (len(family.pieces) > 3)), 0, _PIECES_PIXELS, "Pieces")
        scene.height = draw_pieces(scene, family.pieces, Corner(0.5, 0.3), 1)
        yield Figure([scene], [])


def _is_about_other_shapes(proof: Proof, lemma: Lemma) -> bool:
    """Whether it is used on images of the boards that the shape's letters cannot describe."""
    boards = proof.boards
    shape = boards.sides if proof.family.is_tied else boards.every
    return any(tuple(shape[axis] for axis in use.motion.axes) != shape for use in lemma.uses)


def _claim(proof: Proof, lemma: Lemma) -> list[Paragraph]:
    family, lead = proof.family, lemma.verdict
    if family.anywhere:
        return place_cases.claim(proof, lemma)
    if lemma.kind == "corners":
        return [Paragraph([lead, " at any size."])]
    if _is_about_other_shapes(proof, lemma):
        return [Paragraph([lead, " at the size ", *any_of(family, lemma.families), "."])]
    return [sentence([lead], conditions(family, lemma.families))]


def _arguments(proof: Proof) -> list[list[Block]]:
    """Of the lemmas in order, until the document is full."""
    arguments, room = [], _MOST_MARKS
    for lemma in proof.lemmas:
        if room < 0:
            break
        arguments.append(list(ARGUMENTS[lemma.kind].argument(proof, lemma)))
        room -= marks_in(arguments[-1])
    return arguments


def _section(
    proof: Proof, lemmas: Sequence[Lemma], arguments: list[list[Block]]
) -> Iterator[Block]:
    way, back = ARGUMENTS[lemmas[0].kind], Link("back to the cases", _CASES.address)
    yield Heading(way.TITLE, f"principle-{lemmas[0].kind}")
    yield from way.principle(proof, lemmas)
    for lemma in lemmas:
        yield Claim(f"Lemma {lemma.number}", _claim(proof, lemma), back)
        is_argued = lemma.number <= len(arguments)
        yield from arguments[lemma.number - 1] if is_argued else [Paragraph([_LEFT_OUT])]


def _contents(sections: dict[str, list[Lemma]]) -> Iterator[Paragraph]:
    def span(lemmas: Sequence[Lemma]) -> str:
        first, last = lemmas[0].number, lemmas[-1].number
        link = "to" if len(lemmas) > 2 else "and"
        return f" (Lemma {first})" if first == last else f" (Lemmas {first} {link} {last})"

    items = [
        [Link(ARGUMENTS[kind].TITLE, f"principle-{kind}"), span(lemmas)]
        for kind, lemmas in sections.items()
    ]
    if items:
        yield Paragraph(["The proof is by cases, and each rests on a lemma from below."], items)


def blocks_of(result: Result) -> Iterator[Block]:
    family, facts = facts_of(result)
    theorem, remarks = statement(family, facts)
    proof, sections = Proof(family, facts), dict[str, list[Lemma]]()
    for lemma in proof.lemmas:
        sections.setdefault(lemma.kind, []).append(lemma)

    yield from definitions(family)
    yield from _pieces(family)
    yield Claim("Theorem", theorem)
    yield from remarks
    yield Lookup(lookup_data(proof))
    yield from maps.map_blocks(proof) if family.anywhere else [chart_figure(proof)]
    yield _CASES
    yield from _contents(sections)
    if len(arguments := _arguments(proof)) < len(proof.lemmas):
        lead = ["This document is too long to be complete: from ", lemma_link(len(arguments) + 1)]
        yield Paragraph(
            [*lead, " on, the lemmas are only stated. “pavage verify” checks them all."]
        )
    yield from place_cases.cases(proof) if family.anywhere else size_cases.cases(proof)
    yield from motions.principle(proof)
    counting = (proof.lemmas[at] for at, blocks in enumerate(arguments) if crossings.is_in(blocks))
    first_count = next(counting, None)
    for lemmas in sections.values():
        if first_count in lemmas:
            yield from crossings.principle(proof)
        yield from _section(proof, lemmas, arguments)
