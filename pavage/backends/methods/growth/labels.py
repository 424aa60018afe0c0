"""A tiling as a table of labels. A cell's label says which form covers it, and with which cell.

Labels count through the cells of all the forms in order. Beyond a twisted seam a tile shows its
mirror image. If that is not a form of its piece, those cells have the label UNNAMED.
So have holes.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from operator import sub

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Tiles
from pavage.geometry.forms import Forms

UNNAMED = -1

Step = tuple[int, ...]
Shape = tuple[int, frozenset[Step]]  # a piece, and where its cells lie from the labelled one

# Mirror 1 reverses the rows, 2 the columns, and 3 both.
_MIRRORS: tuple[Callable[[Step], Step], ...] = (
    lambda step: step,
    lambda step: (-step[0], *step[1:]),
    lambda step: (step[0], -step[1], *step[2:]),
    lambda step: (-step[0], -step[1], *step[2:]),
)
_MIRROR_AT_SEAM = (2, 1)  # by the axis that the twisted seam closes


def _shapes(forms: Forms, move: Callable[[Step], Step]) -> list[Shape]:
    """Of each label, once moved."""
    return [
        (piece, frozenset(move(tuple(map(sub, cell, labelled))) for cell in outline))
        for piece, outline in zip(forms.piece.tolist(), forms.outlines, strict=True)
        for labelled in outline
    ]


@lru_cache(maxsize=8)
def _numbers(forms: Forms) -> dict[Shape, int]:
    """The labels, and further numbers for the mirror images that are no form."""
    shapes = dict.fromkeys(shape for mirror in _MIRRORS for shape in _shapes(forms, mirror))
    return {shape: number for number, shape in enumerate(shapes)}


@lru_cache(maxsize=8)
def _mirrored(forms: Forms) -> Ints:
    return np.array([[_numbers(forms)[shape] for shape in _shapes(forms, m)] for m in _MIRRORS])


@lru_cache(maxsize=8)
def reaching_on(forms: Forms) -> Bools:
    """For each of those numbers and each axis, whether the tile goes on past the labelled cell."""
    return np.array([np.max(list(steps), axis=0) > 0 for _, steps in _numbers(forms)])


def moved_labels(
    labels: Ints, forms: Forms, onto: Forms, axes: Step, flips: tuple[bool, ...]
) -> Ints:
    """A table's image under a motion, in the labels of `onto`, which has the image of each form."""

    def move(step: Step) -> Step:
        return tuple(-step[a] if flip else step[a] for a, flip in zip(axes, flips, strict=True))

    known = {steps: label for label, (_, steps) in enumerate(_shapes(onto, _MIRRORS[0]))}
    images = np.array([*(known[steps] for _, steps in _shapes(forms, move)), UNNAMED], np.int16)
    return np.flip(images[labels].transpose(axes), tuple(np.flatnonzero(flips))).copy()


def labels_shown(tiles: Tiles) -> tuple[Ints, Ints, Ints]:
    """(tile, cell, label) for each cell of each tile, with further numbers in place of UNNAMED."""
    board, has_cell = tiles.board, tiles.board.forms.has_cell
    tile, place = np.nonzero(has_cell[tiles.form])
    labels = (np.cumsum(has_cell).reshape(has_cell.shape) - 1)[tiles.form[tile], place]
    if twisted := board.spec.surface.twisted:
        beyond = tiles.offsets()[tile, place] // board.size % 2
        mirror = sum(beyond[:, axis] * _MIRROR_AT_SEAM[axis] for axis in twisted)
        labels = _mirrored(board.forms)[mirror, labels]
    return tile, tiles.cells[tile, place], labels


def labels_of(tiling: Tiles) -> Ints:
    _, cells, labels = labels_shown(tiling)
    table = np.full(tiling.board.cells, UNNAMED, np.int16)
    table[cells] = np.where(labels < tiling.board.forms.has_cell.sum(), labels, UNNAMED)
    return table.reshape(tiling.board.size)


def tiling_of(board: Board, labels: Ints) -> Tiles:
    """The tiles that a table of the board's size names, as the board's placements are written."""
    forms, unrolled = board.forms, board.unrolled
    form_of, place_of = np.nonzero(forms.has_cell)
    steps = forms.offsets[form_of, place_of] @ np.array(unrolled.strides, np.int32)

    def named_by(cells: Ints) -> Tiles:
        label = labels.ravel()[cells]
        return Tiles(board, form_of[label], unrolled.position[cells] - steps[label])

    # A tile that does not wrap is named once, by its first cell.
    tiles = named_by(np.flatnonzero(np.append(place_of == 0, False)[labels]))
    if board.spec.surface.glued:
        inside = tiles[tiles.wraps == 0]
        rest = np.flatnonzero((inside.owner() < 0) & (labels.ravel() != UNNAMED))
        wrapped = _one_view_each(named_by(rest))
        form = np.append(inside.form, wrapped.form)
        tiles = Tiles(board, form, np.append(inside.origin, wrapped.origin))
    return tiles[np.argsort(tiles.keys, kind="stable")]


def _one_view_each(views: Tiles) -> Tiles:
    """A wrapped tile is seen from each side of a seam. One of those views is its placement."""
    board, unrolled = views.board, views.board.unrolled
    on_board = unrolled.position[unrolled.cell[views.origin]]
    if not board.spec.surface.twisted:
        views = Tiles(board, views.form, on_board)
    elif board.forms.offsets.shape[1] == 2:  # a domino starts on the board
        views = views[views.origin == on_board]
    last_first = views[np.argsort(-views.keys, kind="stable")]
    return last_first[np.unique(np.sort(last_first.links), axis=0, return_index=True)[1]]
