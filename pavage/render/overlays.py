"""What a spec's rules add to its board, gathered by where it is written."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from pavage.arrays import Ints, components, distinct_values
from pavage.geometry import Board, Solution, Tiles
from pavage.models.overlays import CIRCLES, Clues, Marks, Notes, Regions, Remark, overlays_of
from pavage.spec import Spec
from pavage.spec.cells import column_name

_SLABS = ("rows", "columns", "layers")
_PLAIN_NOTES = "covered cells in its region"
_NAMES_A_CELL = re.compile(r"\[-?\d+, -?\d+")


def _counted(clues: Clues) -> str:
    is_mark = len(clues.label) == 1
    return f"cells that show “{clues.label}”" if is_mark else clues.label or "cells covered"


def _parts(board: Board, labels: Ints) -> Ints:
    """For each cell, the first that equal labels join it to within the picture."""
    cells = np.arange(board.cells).reshape(board.size)
    if board.spec.graph:  # which shows no borders
        return cells.ravel()
    if board.spec.lattice:
        from pavage.render.mesh import board_mesh

        pairs = np.array(board_mesh(board).either_side(cells, -1)).reshape(2, -1)
    else:
        lines = (np.moveaxis(cells, axis, 0) for axis in range(cells.ndim))
        pairs = np.hstack([[at[:-1].ravel(), at[1:].ravel()] for at in lines])
    return components(board.cells, *pairs[:, (pairs[1] >= 0) & np.equal(*labels[pairs])])


def cell_notation(spec: Spec) -> str:
    """How to find a cell in a picture."""
    if not (lattice := spec.lattice):
        parts = ", ".join(slabs.removesuffix("s") for slabs in _SLABS[: len(spec.size)])
        return f"A cell is [{parts}], counted from 1 at the top left."
    kinds = "; z is 0 if it points up" * (lattice.cell_noun == "triangle")
    return f"A cell is {lattice.notation}: x grows to the right, and y up the slope{kinds}."


class Overlays(NamedTuple):
    regions: Ints | None  # in reading order: each cell's region, or -1
    region_names: tuple[str, ...]
    clues: list[Clues]  # those of one axis stack outwards
    marks: dict[int, str]  # in the middle of a cell; in a solution, a tile's hides the board's
    notes: dict[int, str]  # in its corner
    note_labels: list[str]  # what the notes count; several kinds go by the letters a, b, ...
    remarks: list[Remark]
    signs: dict[int, str]  # the marks that pictures draw as figures

    @property
    def is_empty(self) -> bool:
        return self.regions is None and not (self.clues or self.marks or self.notes)

    def clue_meanings(self, obvious: bool = False, place: str = "in the corner of") -> list[str]:
        """Sentences on what the clues count. Only with `obvious` if that is just covered cells."""
        sentences = []
        for axis, slabs in enumerate(_SLABS[:2]):
            stack = [clues for clues in self.clues if clues.axis == axis]
            if any(obvious or clues.label for clues in stack):
                order = ", from the board outwards" if len(stack) > 1 else ""
                named = "; ".join(map(_counted, stack))
                sentences.append(f"Clues of {slabs}{order}: {named}.")
        if len(labels := self.note_labels) > 1:
            named = "; ".join(f"{column_name(at)}: {label}" for at, label in enumerate(labels, 1))
            sentences.append(f"Clue {place} a cell, by its letter. {named}.")
        elif labels and (obvious or labels != [_PLAIN_NOTES]):
            sentences.append(f"Clue {place} a cell: {labels[0]}.")
        return sentences

    def layer_clues(self) -> list[str]:
        """They stand nowhere on the board."""
        return [
            f"Clues of layers ({_counted(clues)}): {', '.join(t or 'any' for t in clues.texts)}."
            for clues in self.clues
            if clues.axis == 2
        ]

    def rules_in_words(self) -> list[str]:
        has_circles = any(circle in text for text in self.marks.values() for circle in CIRCLES)
        circles = ["Cover every {1} and no {0}.".format(*CIRCLES)] * has_circles
        rules = (remark.text for remark in self.remarks if not remark.is_clue)
        return [*dict.fromkeys(rules), *circles]

    def clues_in_words(self, spec: Spec) -> list[str]:
        texts = [remark.text for remark in self.remarks if remark.is_clue]
        if not spec.graph and any(map(_NAMES_A_CELL.search, texts)):
            texts.append(cell_notation(spec))
        return texts

    def names_to_show(self, board: Board) -> dict[int, str]:
        """On the first cell of each part of a region, if its borders do not say enough.

        That is so if a sentence names it, if it has several parts, or if some cell is in none.
        """
        if self.regions is None:
            return {}
        region = np.where(board.free, self.regions, -1)
        part = _parts(board, region)
        firsts = distinct_values(part[region >= 0])
        named = {name for remark in self.remarks for name in remark.regions}
        is_shown = np.bincount(region[firsts], minlength=len(self.region_names)) > 1
        is_shown |= [name in named for name in self.region_names]
        is_shown |= bool(board.spec.graph) or (region[board.free] < 0).any()
        shown = firsts[is_shown[region[firsts]]].tolist()
        return {cell: self.region_names[region[cell]] for cell in shown}


def add_texts(texts: dict[int, str], more: Iterable[tuple[int, str]]) -> dict[int, str]:
    """A cell that has a text already keeps that too."""
    for cell, text in more:
        texts[cell] = f"{texts[cell]} {text}" if texts.get(cell, text) != text else text
    return texts


def is_solved(board: Board, tiles: Tiles | None) -> bool:
    """Whether there are more tiles than the puzzle gives."""
    return tiles is not None and len(tiles) > len(board.spec.given)


def gather(board: Board, tiles: Tiles | None = None, numbers: Ints | None = None) -> Overlays:
    overlays = overlays_of(board, Solution(tiles, numbers) if tiles else None)
    if not overlays:
        return Overlays(None, (), [], {}, {}, [], [], {})
    labels = list(dict.fromkeys(each.label for each in overlays if isinstance(each, Notes)))
    regions, names, clues, remarks = None, tuple[str, ...](), [], []
    printed: dict[int, str] = {}
    shown: dict[int, str] = {}
    notes: dict[int, str] = {}
    signs: dict[int, str] = {}
    for overlay in overlays:
        match overlay:
            case Regions():
                regions, names = overlay.labels.ravel(), overlay.names
            case Clues():
                clues += [overlay] * any(overlay.texts)
            case Marks(cells, texts, given, are_signs):
                signs.update(zip(cells.tolist(), texts, strict=True) if are_signs else ())
                add_texts(printed if given else shown, zip(cells.tolist(), texts, strict=True))
            case Notes(cells, texts, label):
                letter = f"{column_name(labels.index(label) + 1)}:" if len(labels) > 1 else ""
                add_texts(notes, zip(cells.tolist(), (letter + t for t in texts), strict=True))
            case Remark():
                remarks.append(overlay)
    marks = printed | shown if is_solved(board, tiles) else add_texts(printed, shown.items())
    return Overlays(regions, names, clues, marks, notes, labels, remarks, signs)
