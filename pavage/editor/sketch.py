"""A board as the page draws it, and the keys that say it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.editor.document import Keys
from pavage.editor.reading import MOST_CELLS, Reading
from pavage.errors import BadInput
from pavage.spec import Spec
from pavage.spec.clue_pictures import letter_of
from pavage.spec.frames import Cell, SquareFrame
from pavage.spec.lattice_pictures import picture_rows
from pavage.spec.lattices import Lattice
from pavage.spec.letters import NO_LETTER
from pavage.spec.shapes import Size, write_picture, write_size

Words = dict[Cell, str]

UNLABELLED = "·"  # under `labels`, a `.` would take the cell off the board


@dataclass
class Sketch:
    """Cells are as users name them."""

    lattice: Lattice | None
    size: Size | None  # of the paper; a lattice has no end
    cells: set[Cell]  # with the holes
    holes: set[Cell]  # with those that `show` leaves in view
    regions: Words
    labels: Words
    clues: Words

    def copy(self) -> Sketch:
        return Sketch(*map(copy, vars(self).values()))

    def tidy(self) -> None:
        """Drops whatever has lost its cell."""
        self.holes &= self.cells
        free = self.cells - self.holes
        self.regions = {cell: name for cell, name in self.regions.items() if cell in self.cells}
        self.labels = {cell: name for cell, name in self.labels.items() if cell in self.cells}
        self.clues = {cell: clue for cell, clue in self.clues.items() if cell in free}


def _words(spec: Spec, numbers: Ints, names: Sequence[str]) -> Words:
    named = np.flatnonzero(numbers >= 0)
    words = (names[number] for number in numbers.ravel()[named].tolist())
    return dict(zip(spec.frame.cells(named), words, strict=True))


def _labels(spec: Spec) -> Words:
    rows = spec.rules["labels"].value if "labels" in spec.rules else ()
    return {
        (row, column): label
        for row, labels in enumerate(rows, 1)
        for column, label in enumerate(labels, 1)
        if label not in (NO_LETTER, UNLABELLED)
    }


def _left_in_view(reading: Reading, spec: Spec) -> set[Cell]:
    if reading.typed("show") and "labels" in spec.rules:
        with suppress(BadInput):
            shown = Spec(labels=spec["labels"], show=reading.typed("show"))["show"]
            return {cell for cell, label in _labels(spec).items() if label in shown}
    return set()


def sketch_of(reading: Reading) -> Sketch | None:
    if not (spec := reading.drawn) or spec.free.size > MOST_CELLS:
        return None
    holes = set(spec.frame.cells(np.flatnonzero(spec.outline & ~spec.free)))
    clues = spec.clues
    sketch = Sketch(
        lattice=spec.lattice,
        size=spec.size if spec.is_square else None,
        cells=set(spec.frame.cells(np.flatnonzero(spec.outline))),
        holes=holes | _left_in_view(reading, spec),
        regions=_words(spec, spec.regions.labels, spec.regions.names) if spec.regions else {},
        labels=_labels(spec),
        clues=_words(spec, clues.labels, list(map(letter_of, clues.words))) if clues else {},
    )
    sketch.tidy()
    return sketch


def _shape(sketch: Sketch, is_explicit: bool) -> Any:
    if sketch.lattice:
        cells = sorted(sketch.cells)
        if is_explicit or np.min(cells, axis=0)[:2].any():  # a picture's x and y start from 0
            return {"cells": cells}
        rows = picture_rows(sketch.lattice.places(cells), sketch.lattice)
        return "".join(row.lstrip().rjust(len(row), NO_LETTER) + "\n" for row in rows)
    assert sketch.size
    mask = SquareFrame(sketch.size).mask(sketch.cells)
    if mask.all() or sketch.labels:  # which have the outline
        return write_size(sketch.size)
    picture = {"cell": "#"} | write_picture(mask)
    return picture | {"spaced": False} if is_explicit else picture.get("picture", picture)


def _rows(words: list[list[str]]) -> str:
    width = max(len(name) for row in words for name in row)
    return "".join(" ".join(name.ljust(width) for name in row).rstrip() + "\n" for row in words)


def _picture(words: Words, size: Size | None, is_explicit: bool) -> Any:
    if not words:
        return None
    if size is None:
        cells: dict[str, list[Cell]] = {}
        for cell, name in sorted(words.items()):
            cells.setdefault(name, []).append(cell)
        return {"cells": cells}
    everywhere = np.full(size, NO_LETTER, object)
    everywhere[tuple(np.transpose(list(words)) - 1)] = list(words.values())
    matrices = np.moveaxis(np.atleast_3d(everywhere), 2, 0).tolist()
    layers = matrices if is_explicit else list(map(_rows, matrices))
    return {"layers": layers} if len(size) == 3 else layers[0]


def keys_of(sketch: Sketch, is_explicit: bool = False) -> Keys:
    """In the forms that are easiest to read, or else in those that have only one meaning.

    A hole that alone has its label goes by that label. Of `clues`, this is only the picture.
    """
    uses = Counter(sketch.labels.values())
    by_label = {cell for cell in sketch.holes if uses[sketch.labels.get(cell, "")] == 1}
    labels = dict.fromkeys(sketch.cells, UNLABELLED) | sketch.labels if sketch.labels else {}
    return {
        "shape": _shape(sketch, is_explicit),
        "holes": sorted(sketch.holes - by_label) or None,
        "labels": _picture(labels, sketch.size, is_explicit),
        "show": [sketch.labels[cell] for cell in sorted(by_label)] or None,
        "regions": _picture(sketch.regions, sketch.size, is_explicit),
        "clues": _picture(sketch.clues, sketch.size, is_explicit),
    }
