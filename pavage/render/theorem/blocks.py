"""What a written proof is made of. `page` and `paper` set the same blocks, as HTML and as LaTeX.

All words are a `Phrase`: a list of plain texts, `Formula`s and `Link`s.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from pavage.questions.classify.phrases import Formula, Paragraph, Phrase
from pavage.render.drawing import KeyEntry
from pavage.render.scene import Scene

__all__ = ["Formula", "Paragraph", "Phrase"]


class Link(str):
    """Words that lead to the claim, heading or figure with this address."""

    address: str

    def __new__(cls, text: str, address: str) -> Link:
        link = super().__new__(cls, text)
        link.address = address
        return link


def lemma_link(number: int) -> Link:
    return Link(f"Lemma {number}", f"lemma-{number}")


class Heading(NamedTuple):
    text: str
    address: str = ""  # small letters, digits and hyphens
    is_minor: bool = False


class Claim(NamedTuple):
    """The theorem, or a lemma."""

    name: str
    paragraphs: Sequence[Paragraph]
    back: Link | None = None  # to where it is used

    @property
    def address(self) -> str:
        return self.name.lower().replace(" ", "-")


class Steps(NamedTuple):
    """A list whose items are blocks, so that cases can have cases. A Paragraph has plain items."""

    items: Sequence[Sequence[Block]]
    numbered: bool = True


class Table(NamedTuple):
    head: Sequence[Phrase]
    rows: Sequence[Sequence[Phrase]]


class Figure(NamedTuple):
    """One or more pictures side by side. The caption and the key are set at the text's size."""

    scenes: Sequence[Scene]
    caption: Phrase
    key: Sequence[KeyEntry] = ()


class Folded(NamedTuple):
    """Long material. A page shows it on request, and paper in small type."""

    summary: Phrase
    blocks: Sequence[Block]


class Lookup(NamedTuple):
    """Where the reader of a page types a board. Paper leaves it out."""

    data: dict[str, Any]


Block = Heading | Claim | Paragraph | Steps | Table | Figure | Folded | Lookup
