"""A theorem and its proof, as blocks that a page or a LaTeX document sets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from pavage.questions.classify.facts import Fact, facts_of
from pavage.questions.classify.phrases import (
    Paragraph,
    Phrase,
    board_words,
    conditions,
    listing,
    sentence,
    tiling_words,
)
from pavage.questions.classify.statement import statement
from pavage.render.theorem import maps, placed
from pavage.render.theorem.arguments import ARGUMENTS
from pavage.render.theorem.blocks import Block, Claim, Figure, Heading
from pavage.render.theorem.chart import chart_scene
from pavage.render.theorem.lemmas import Lemma, Proof, Use
from pavage.render.theorem.motions import cited
from pavage.results import Result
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
_VERDICTS = {"solved": "such a tiling", "impossible": "no such tiling"}


def title_of(result: Result) -> str:
    family, _ = facts_of(result)
    words = tiling_words(family).replace("tiling", "tilings", 1)
    return f"{words[0].upper()}{words[1:]}: the {''.join(board_words(family))}"


def _faults(family: Family) -> Iterator[str]:
    cut = fault_noun(len(family.sides))
    seams = ", or a seam," * bool(family.surface.glued)
    yield f"A fault is a grid {cut} between cells{seams} that no tile crosses."
    if isinstance(family.fault_free, str):
        yield f"A {family.fault_free} one lies between two {_PARTED[family.fault_free]}."
    if family.surface.twisted:
        yield f"A twist joins each {cut} that meets it to its mirror image, and the two are one."


def _terms(family: Family) -> Paragraph:
    is_box = len(family.sides) == 3
    order = "rows, columns and layers" if is_box else "rows and then columns"
    sentences = [
        f"A size gives {order}. Any number of each piece may be used.",
        "A piece may be rotated and reflected, unless the theorem says otherwise.",
    ]
    if "#" in tiling_words(family):
        layers = ", and | between layers" * is_box
        sentences.append(f"A piece is drawn with # for each cell and / between rows{layers}.")
    if gluing := _SURFACES.get(family.topology):
        sentences.append(f"In each layer, {gluing}." if is_box else f"{gluing.capitalize()}.")
    if family.fault_free:
        sentences += _faults(family)
    if family.tatami:
        sentences.append("In a tatami tiling no four tiles meet at a point.")
    return Paragraph([" ".join(sentences)])


def _claim(proof: Proof, lemma: Lemma) -> list[Paragraph]:
    if proof.family.anywhere:
        return placed.claim(proof, lemma)
    if lemma.kind == "corners":
        return [Paragraph([f"There is {_VERDICTS[lemma.status]} at any size."])]
    lead = [f"There is {_VERDICTS[lemma.status]}"]
    return [sentence(lead, conditions(proof.family, lemma.families))]


def _grounds(family: Family, facts: Iterable[tuple[Fact, list[Use]]]) -> Iterator[Phrase]:
    """Families with their lemmas. Those with the same lemmas come together."""
    alike = defaultdict(list)
    for fact, uses in facts:
        alike[(": ", *cited(uses)) if uses else ()].append(fact.sizes)
    for grounds, families in alike.items():
        for condition in conditions(family, families):
            yield [*(condition or ["every size"]), *grounds]


def _cases(proof: Proof) -> Iterator[Block]:
    yield Paragraph(["Every size lies in one of the following families."])
    leads = {status: f"These have {verdict}" for status, verdict in _VERDICTS.items()}
    for status, lead in (leads | {"unknown": "These are left open"}).items():
        pairs = zip(proof.facts, proof.uses, strict=True)
        if items := list(_grounds(proof.family, (p for p in pairs if p[0].status == status))):
            yield listing([lead], items)


def blocks_of(result: Result) -> Iterator[Block]:
    family, facts = facts_of(result)
    theorem, remarks = statement(family, facts)
    proof = Proof(family, facts)
    yield _terms(family)
    yield from placed.terms(proof) if family.anywhere else ()
    yield Claim("Theorem", theorem)
    yield from remarks
    yield from maps.map_blocks(proof) if family.anywhere else [Figure([chart_scene(result)], [])]
    yield Heading("Proof", "proof")
    yield from placed.cases(proof) if family.anywhere else _cases(proof)
    for kind, way in ARGUMENTS.items():
        lemmas = [lemma for lemma in proof.lemmas if lemma.kind == kind]
        if principle := list(way.principle(proof, lemmas) if lemmas else ()):
            yield from (Heading(way.TITLE, f"principle-{kind}"), *principle)
    yield from [Heading("Lemmas", "lemmas")] * bool(proof.lemmas)
    for lemma in proof.lemmas:
        yield Claim(f"Lemma {lemma.number}", _claim(proof, lemma))
        yield from ARGUMENTS[lemma.kind].argument(proof, lemma)
