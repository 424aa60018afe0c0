"""Each certificate of a theorem as a lemma, with its picture."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any

import numpy as np

from pavage.backends.methods.growth.bands import Growth
from pavage.backends.methods.growth.labels import tiling_of
from pavage.geometry import Board
from pavage.questions.classify.facts import AXES, Fact, Sizes, holds, sizes_from, with_axis
from pavage.questions.classify.phrases import Paragraph, Phrase, joined, size_words
from pavage.render.certificates import mark_certificate
from pavage.render.drawing import Drawing
from pavage.render.layout import scene_of
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import DOMINO_COLOURS, SCARCE
from pavage.render.scene import Scene
from pavage.render.theorem.corners import corners_argument, corners_drawing
from pavage.render.theorem.weights import area_argument, is_about_area, weight_argument
from pavage.render.words import counted
from pavage.results.checking import check_certificate
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_PIXELS = 26  # across a cell, at most
_BAND_COLOURS = (DOMINO_COLOURS[0], SCARCE, DOMINO_COLOURS[4])  # by axis
_CROSSING_COLOUR = DOMINO_COLOURS[3]
_BAND_NAMES = ("yellow", "blue", "purple")

Uses = list[tuple[int, bool]]  # numbers of lemmas, and whether each is used transposed


@dataclass
class Lemma:
    number: int
    status: str
    certificate: dict[str, Any]
    families: list[Sizes] = field(default_factory=list)


def _leaves(fact: Fact, transposed: bool = False) -> Iterator[tuple[Fact, bool]]:
    """The facts that a certificate is made of, and whether each is used transposed."""
    match fact.certificate:
        case {"kind": "cases", "cases": cases}:
            for case in cases:
                yield from _leaves(Fact.from_saved(case), transposed)
        case {"kind": "transposed", "of": certificate}:
            yield from _leaves(Fact(fact.sizes[::-1], fact.status, certificate), not transposed)
        case {"kind": "growth"}:
            growth = Growth.from_certificate(fact.certificate or {})
            yield fact._replace(sizes=sizes_from(growth.smallest, growth.steps)), transposed
        case {"kind": _}:
            yield fact, transposed


def lemmas_of(facts: Sequence[Fact]) -> tuple[list[Lemma], list[Uses]]:
    """The lemmas, and those that each fact rests on."""
    lemmas: dict[str, Lemma] = {}
    uses: list[Uses] = [[] for _ in facts]
    for fact, used in zip(facts, uses, strict=True):
        for (sizes, status, certificate, _), transposed in _leaves(fact):
            assert certificate
            key = json.dumps([status, certificate, _scope(sizes, certificate)])
            lemma = lemmas.setdefault(key, Lemma(len(lemmas) + 1, status, certificate))
            lemma.families += [sizes] * (sizes not in lemma.families)
            used += [(lemma.number, transposed)] * ((lemma.number, transposed) not in used)
    return list(lemmas.values()), uses


def smallest_tiling(family: Family, facts: Sequence[Fact]) -> Drawing | None:
    """Of the least board that is known to have one, if it is not too large to draw."""
    solved = [fact for fact in facts if fact.status == "solved"]
    sizes = (tuple(sides.first for sides in fact.sizes) for fact in solved)
    size = min(sizes, key=lambda size: (prod(size), size), default=None)
    if size is None or prod(size) > VECTOR_CELLS:
        return None
    for leaf, transposed in (each for fact in solved for each in _leaves(fact)):
        as_proved = size[::-1] if transposed else size
        certificate = leaf.certificate or {}
        if certificate.get("kind") == "growth" and holds(leaf.sizes, as_proved):
            board = Board(family.sized(as_proved))
            labels = Growth.from_certificate(certificate).at(as_proved)
            return Drawing(board, tiling_of(board, labels))
    return None


def _scope(sizes: Sizes, certificate: dict[str, Any]) -> Any:
    """What two uses of equal certificates must share, to be one argument."""
    if certificate["kind"] == "strip":
        return with_axis(sizes, AXES.index(certificate["along"]), None)
    return None if certificate["kind"] == "corners" or _weighs_cells_only(certificate) else sizes


def _weighs_cells_only(certificate: dict[str, Any]) -> bool:
    """Only such a colouring can serve for more than one board."""
    return certificate["kind"] == "colouring" and not certificate.keys() & {"pieces", "scale"}


def _scene(drawing: Drawing, title: str = "") -> Scene | None:
    if drawing.board.cells > VECTOR_CELLS:
        return None
    scene = scene_of(drawing)
    scene.scale, scene.title = min(scene.scale, _PIXELS), title or size_words(drawing.board.size)
    return scene


def _band_words(axis: int, bands: Sequence[range]) -> Phrase:
    spans = [[f"{b.start + 1} to {b.stop}" if len(b) > 1 else str(b.stop)] for b in bands]
    together = ", together" * (len(bands) > 1)
    slabs = AXES[axis] if sum(map(len, bands)) > 1 else AXES[axis].removesuffix("s")
    return [f"{slabs} ", *joined(spans), f" ({_BAND_NAMES[axis]}{together})"]


def _growth(family: Family, lemma: Lemma) -> tuple[Phrase, Scene | None]:
    growth = Growth.from_certificate(lemma.certificate)
    size = growth.labels.shape
    board = Board(family.sized(size))
    drawing, in_bands = Drawing(board, tiling_of(board, growth.labels)), np.zeros(size, int)
    for axis, bands in enumerate(growth.bands):
        if bands:
            inside = np.isin(np.indices(size)[axis], np.concatenate(bands))
            drawing.fills.append((inside.ravel(), _BAND_COLOURS[axis]))
            in_bands += inside
    if in_bands.max() > 1:
        drawing.fills.append(((in_bands > 1).ravel(), _CROSSING_COLOUR))
    scene = _scene(drawing)
    shown = "below" if scene else "in the certificate"
    if not any(growth.bands):
        return [f"There is one {shown}."], scene
    bands_named = joined(_band_words(axis, b) for axis, b in enumerate(growth.bands) if b)
    return [
        *("In the ", size_words(size), f" tiling {shown}, ", *bands_named),
        " can be left out, or repeated any number of times.",
    ], scene


def _strip(family: Family, lemma: Lemma) -> Phrase:
    saved, axis = lemma.certificate, AXES.index(lemma.certificate["along"])
    slab, words = AXES[axis].removesuffix("s"), []
    if depth := saved.get("depth"):
        rim = AXES[1 - axis].removesuffix("s") if depth == 1 else f"{depth} {AXES[1 - axis]}"
        words.append(
            f"Any tiling covers the first {rim} by the rules, so try to cover just that much, "
            "with tiles free to stick out beyond. "
        )
    if axis in family.surface.glued or family.surface.mirrors(axis):
        words.append(f"Fold the strip, and scan it one {slab} from each end at a time. ")
    else:
        words.append(f"Scan the strip one {slab} at a time. ")
    after = counted(saved["start"], "step")
    if not saved["states"]:
        return [*words, f"No state is left after {after}. Shorter boards are scanned in full."]
    states = counted(len(saved["states"]), "state")
    again = f"{saved['period']} steps later" if saved["period"] > 1 else "at the next step"
    return [
        *words,
        f"The set of {states} that is reached after {after} is reached again {again}. So the "
        "verdict on long boards is periodic. The others, and a whole period, are scanned in full.",
    ]


def _marked(family: Family, size: Size, certificate: dict[str, Any]) -> Scene | None:
    drawing = Drawing(Board(family.sized(size)), title=size_words(size))
    mark_certificate(drawing, certificate)
    is_marked = drawing.fills or drawing.lines or drawing.labels
    return _scene(drawing) if is_marked else None


def _colouring(family: Family, lemma: Lemma) -> tuple[Paragraph, Scene | None]:
    """Drawn on the first size that is larger than the pattern, along each axis that can be."""
    if is_about_area(lemma.certificate):
        return area_argument(lemma.certificate), None
    pairs = zip(lemma.families[0], np.shape(lemma.certificate["weights"]), strict=True)
    size = tuple(first + step * (first <= period) for (first, step), period in pairs)
    words = weight_argument(lemma.certificate, lemma.families)
    return words, _marked(family, size, lemma.certificate)


def _one_board(family: Family, lemma: Lemma) -> tuple[Paragraph, Scene | None]:
    """As `prove` words and draws it."""
    size = tuple(sides.first for sides in lemma.families[0])
    words = check_certificate(Board(family.sized(size)), lemma.certificate)
    return Paragraph([words]), _marked(family, size, lemma.certificate)


def argument(family: Family, lemma: Lemma) -> tuple[Paragraph, Scene | None]:
    """The proof of a lemma in words, and its picture if it has one."""
    if _weighs_cells_only(lemma.certificate):
        return _colouring(family, lemma)
    match lemma.certificate["kind"]:
        case "growth":
            words, scene = _growth(family, lemma)
            return Paragraph(words), scene
        case "strip":
            return Paragraph(_strip(family, lemma)), None
        case "corners":
            corners = lemma.certificate["corners"]
            drawing = corners_drawing(family, corners)
            return corners_argument(corners), _scene(drawing, "The corners") if drawing else None
        case "drat" | "lrat":
            return Paragraph(["A clause proof shows that the rules contradict each other."]), None
    return _one_board(family, lemma)
