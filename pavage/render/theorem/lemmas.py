"""A theorem taken apart: each certificate is a lemma, and each family rests on some of them."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import prod
from typing import Any, NamedTuple

from pavage.geometry import Board
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.coverage import Part
from pavage.kernel.families.spacing import Motion, Spacing
from pavage.kernel.families.theorem import moved
from pavage.questions.classify.facts import AXES, Fact, Sizes, sizes_of, with_axis
from pavage.questions.classify.motions import standing_still
from pavage.spec.families import Family

# In the order of their lemmas. A certificate of any other kind is about a single board.
_KINDS = ("colouring", "slice", "corners", "fault", "pocket", "strip", "single", "growth")


@dataclass(eq=False)
class Lemma:
    """Its `parts` are its families: sizes, or with holes anywhere mostly Spacings."""

    number: int
    status: str
    parts: list[Part] = field(default_factory=list)
    certificates: list[dict[str, Any]] = field(default_factory=list)  # of each part
    uses: list[Use] = field(default_factory=list, repr=False)

    @property
    def certificate(self) -> dict[str, Any]:
        """That of all its parts, unless it is about a strip."""
        return self.certificates[0]

    @property
    def kind(self) -> str:
        return _kind_of(self.certificate)

    @property
    def verdict(self) -> str:
        """How its claim begins."""
        return f"There is {'such a' if self.status == 'solved' else 'no such'} tiling"

    @property
    def families(self) -> list[Sizes]:
        """The sizes alone."""
        return list(map(sizes_of, self.parts))


class Use(NamedTuple):
    """The `motion` takes the boards of `part` to boards of the lemma."""

    lemma: Lemma
    part: Part
    motion: Motion

    @property
    def is_moved(self) -> bool:
        return self.motion != standing_still(len(self.motion.axes))


def _kind_of(certificate: dict[str, Any]) -> str:
    """Only a colouring that weighs nothing but cells can serve for more than one board."""
    is_general = certificate["kind"] in _KINDS and not certificate.keys() & {"pieces", "scale"}
    return str(certificate["kind"]) if is_general else "single"


class Proof:
    """`uses` has, for each of the `facts`, the lemmas that it rests on."""

    def __init__(self, family: Family, facts: Sequence[Fact]) -> None:
        self.family, self.facts, self.boards = family, facts, Boards(dict(family))
        self.search_work = 0  # that the document has spent on plainer arguments so far
        self.first_scans: dict[Any, int] = {}  # for some states, the lemma that shows them
        self._lemmas: dict[str, Lemma] = {}
        self.uses = [list(self._uses(fact)) for fact in facts]
        self.lemmas = sorted(self._lemmas.values(), key=self._rank)
        for number, lemma in enumerate(self.lemmas, 1):
            lemma.number = number

    @staticmethod
    def _rank(lemma: Lemma) -> tuple[int, int]:
        least = min(prod(sides.first for sides in sizes) for sizes in lemma.families)
        return _KINDS.index(lemma.kind), least

    def _argument(self, part: Part, certificate: dict[str, Any]) -> Any:
        """What two families must share, to be in one lemma."""
        match _kind_of(certificate):
            case "strip":
                across = with_axis(sizes_of(part), AXES.index(certificate["along"]), None)
                return across, certificate.get("depth")
            case "fault":
                sides = self.boards.spacing(part).sides
                return certificate, [0 if step else first for first, step in sides]
            case "pocket":
                return certificate, self.boards.spacing(part).holes
            case "single":
                return certificate, part
        return certificate

    def _uses(self, fact: Fact) -> Iterator[Use]:
        for leaf, motion in fact.leaves():
            part, certificate = leaf.part, leaf.certificate or {}
            key = json.dumps([fact.status, self._argument(part, certificate)])
            lemma = self._lemmas.setdefault(key, Lemma(0, fact.status))
            if part not in lemma.parts:
                lemma.parts.append(part)
                lemma.certificates.append(certificate)
            lemma.uses.append(Use(lemma, moved(part, motion.inverse), motion))
            yield lemma.uses[-1]

    def spacings(self, lemma: Lemma) -> list[Spacing]:
        """Its families by their gaps. One about the area, wherever the holes are, has none."""
        placed = (p for p in lemma.parts if isinstance(p, Spacing) or not self.family.anywhere)
        return list(map(self.boards.spacing, placed))

    def board(self, spacing: Spacing) -> Board:
        """The family's first, with its holes."""
        return Board(self.family.sized(spacing.size, spacing.holes))
