"""Laying tiles by hand: how the piece in hand turns, and where it would land.

The tiles that a user lays are the spec's `given`.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.arrays import Ints
from pavage.editor.figures import in_layers
from pavage.editor.pieces import MOST_CARDS, colours_of
from pavage.editor.reading import Reading
from pavage.errors import BadInput
from pavage.geometry import Board, Tiles
from pavage.render.walls import given_tiles

_CLOCKWISE = np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]])  # each multiplies a row, column and layer
_FORWARDS = np.array([[0, 0, -1], [0, 1, 0], [1, 0, 0]])


def board_of(reading: Reading) -> Board:
    if not reading.board:
        raise BadInput("tiles can be laid once the mistake in the text is mended")
    return reading.board


def _copies_left(board: Board) -> list[int | None]:
    laid, pieces = given_tiles(board), board.spec.pieces
    used = np.bincount(laid.piece, minlength=len(pieces)).tolist() if laid else [0] * len(pieces)
    return [piece.high and piece.high - n for piece, n in zip(pieces, used, strict=True)]


def stock_in_hand(board: Board) -> list[dict[str, Any]]:
    """Each piece, with the number of the form in which it was drawn."""
    pieces, first_form, found = board.spec.pieces[:MOST_CARDS], 0, []
    for piece, left, colour in zip(pieces, _copies_left(board), colours_of(board), strict=False):
        form = first_form + piece.forms.index((piece.outline, piece.marks))
        figure = in_layers(piece.outline, piece.lattice, colour)
        found.append({"name": piece.name, "left": left, "form": form, "figure": figure})
        first_form += len(piece.forms)
    return found


def _moves(board: Board, form: int) -> dict[str, int | None]:
    """The form after each move, or None if the piece may not lie so."""
    forms, space, lattice = board.forms, board.spec.space, board.spec.lattice
    places, marks = np.array(forms.outlines[form]), forms.mark_texts[form]
    axes = places.shape[1]
    images = {"mirror": space.images(places, False, True)[1]}
    if lattice:
        images["turn"] = space.images(places, True, False)[-1]
    else:
        images["turn"] = places @ _CLOCKWISE[:axes, :axes]
    if axes == 3:
        images["tip"] = places @ _FORWARDS
    own = np.flatnonzero(forms.piece == forms.piece[form]).tolist()
    numbers = {(forms.outlines[each], forms.mark_texts[each]): each for each in own}

    def form_of(image: Ints) -> int | None:
        marked = sorted(zip(image.tolist(), marks, strict=False))
        return numbers.get((space.outline(image), "".join(mark for _, mark in marked)))

    return {move: form_of(image) for move, image in images.items()}


def _landings(board: Board, form: int) -> tuple[Tiles, Ints]:
    """The form's placements on empty cells; and for each cell the one that lands there, or -1.

    A piece is held as near to its middle as lets it fit.
    """
    if not 0 <= form < len(board.forms):
        raise BadInput("the pieces have changed; pick one again")
    fitting = board.all_placements[board.all_placements.form == form]
    if laid := given_tiles(board):
        fitting = fitting[~fitting.meeting(laid.owner() >= 0)]
    places = np.array(board.forms.outlines[form])
    landing = np.full(board.cells, -1)
    for held in np.argsort(-np.square(places - places.mean(axis=0)).sum(axis=1), kind="stable"):
        landing[fitting.cells[:, held]] = np.arange(len(fitting))
    return fitting, landing


def in_hand(reading: Reading, form: int) -> dict[str, Any]:
    board = board_of(reading)
    fitting, landing = _landings(board, form)
    colour = colours_of(board)[board.forms.piece[form]]
    frame, reached = board.spec.frame, np.flatnonzero(landing >= 0)
    return {
        "colour": colour,
        "figure": in_layers(board.forms.outlines[form], board.spec.lattice, colour),
        "moves": _moves(board, form),
        "tiles": frame.written(fitting.cells[:, : board.forms.area[form]]),
        "landings": list(zip(frame.written(reached), landing[reached].tolist(), strict=True)),
    }


def tile_at(board: Board, form: int, cell: list[int]) -> Any:
    """As `given` lists it."""
    fitting, landing = _landings(board, form)
    piece = board.forms.piece[form]
    if (left := _copies_left(board)[piece]) is not None and left <= 0:
        raise BadInput(f"no {board.spec.pieces[piece].name} is left; lift one first")
    if (number := landing[board.cell(board.spec.frame.read(cell))]) < 0:
        raise BadInput("the piece does not fit there; turn it, or try another place")
    return fitting[[number]].named()[0].written()
