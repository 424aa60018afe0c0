"""What a written proof is made of. `page` and `paper` set the same blocks, as HTML and as LaTeX.

All words are a `Phrase`: a list of plain texts, `Formula`s and `Link`s.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from pavage.questions.classify.words.phrases import Formula, Paragraph, Phrase
from pavage.render.drawing import KeyEntry
from pavage.render.scene import Scene, Shapes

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


Block = Heading | Claim | Paragraph | Table | Figure | Folded | Lookup


def marks_in(blocks: Iterable[Block]) -> int:
    """Roughly how much there is to set: lines, shapes, labels and entries."""
    return sum(map(_marks, blocks))


def _marks(block: Block) -> int:
    match block:
        case Figure(scenes):
            figures = (figure for scene in scenes for figure in scene.figures)
            return sum(len(each[0]) if isinstance(each, Shapes) else 1 for each in figures)
        case Folded(_, blocks):
            return marks_in(blocks)
        case Table(head, rows):
            return len(head) * len(rows)
    return 1
