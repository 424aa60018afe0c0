"""The pieces of a puzzle, drawn beside their names."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from math import sqrt
from typing import Any, NamedTuple

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board
from pavage.render.palette import GRID, INK, PALE
from pavage.render.scene import LETTER_WIDTH, Corner, Scene
from pavage.render.solids import draw_solid, extent, least_seen
from pavage.render.terminal import lettered_names
from pavage.spec.outlines import mask_of
from pavage.spec.pieces import Piece
from pavage.spec.wording import amount_words, name_tells_shape, set_name, turning_words

BLANK, GAP = -1, -2
_SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))
_MOST_OF_A_SET = 60  # in a theorem or on a sheet, a larger set with a name goes by that alone
_MOST_LISTED = 200  # likewise beside a board
_NOTE_LETTERS = 18  # in a line under a piece's name
_CELL, _SOLID_CELL, _MARKED_CELL, _LONGEST = 1.0, 1.5, 1.5, 18.0  # in sizes of the text
_LEAST_RULED_CELL = 0.3  # likewise; a brick with smaller cells is drawn in one
_WELL_SEEN, _SEEN = 0.35, 0.1  # shares of a cube's picture
_MOST_TURNED = 30  # cubes; for a larger solid, no better view is looked for
_MOST_SOLIDS = 1_500  # in a list; more would be slow to draw, and are shown by their layers
_LEAST_WIDTH, _MOST_PIXELS = 14, 5_000  # of a picture of pieces alone


def _is_free_brick(piece: Piece) -> bool:
    is_brick = not piece.lattice and name_tells_shape(piece) and bool(mask_of(piece.outline).all())
    return is_brick and not turning_words(piece)


def _has_own_pieces(board: Board) -> bool:
    return "pieces" in board.spec.features and not (board.spec.rectangles or board.spec.graph)


def needs_shapes(board: Board) -> bool:
    """Not if their names say all, which takes in the ways that the pieces may lie."""
    pieces = board.spec.pieces
    if not _has_own_pieces(board) or all(map(_is_free_brick, pieces)):
        return False
    if len(pieces) <= _MOST_OF_A_SET or not (name := set_name(pieces)):
        return True
    if name.startswith("one-sided"):
        return not all(piece.rotate for piece in pieces)
    return any(map(turning_words, pieces))


def shows_pieces(board: Board) -> bool:
    """Beside an unsolved board: all but plain dominoes, `rectangles` and a huge set with a name."""
    spec = board.spec
    is_plain = spec.dominoes_only and len(spec.pieces) == 1
    is_listed = _has_own_pieces(board) and not is_plain and len(spec.pieces) <= _MOST_LISTED
    return is_listed or needs_shapes(board)


def pieces_left_out(board: Board) -> list[str]:
    pieces = len(board.spec.pieces)
    is_left_out = pieces > _MOST_LISTED and _has_own_pieces(board) and not needs_shapes(board)
    return [f"`pavage pieces` draws the {pieces:,} pieces."] * is_left_out


def flat_places(piece: Piece) -> Ints:
    """Each cell's place in the outline, or BLANK. The layers of a solid have a GAP between."""
    places = np.full(mask_of(piece.outline).shape, BLANK)
    places[tuple(np.array(piece.outline).T)] = np.arange(piece.area)
    if piece.lattice:  # in whole periods
        missing = -len(places[0]) % piece.lattice.kinds
        return np.pad(places, ((0, 0), (0, missing)), constant_values=BLANK)
    layers = np.pad(np.atleast_3d(places), ((0, 0), (0, 1), (0, 0)), constant_values=GAP)
    return np.hstack(list(np.moveaxis(layers, 2, 0)))[:, :-1]


def _polygons(piece: Piece, cells: Bools) -> Any:
    """Of some cells among its `flat_places`, from the top left corner of the piece."""
    rows, columns = np.nonzero(cells)
    if not piece.lattice:
        return np.column_stack([columns, rows])[:, None] + _SQUARE
    from pavage.render.mesh import mesh_of

    mesh = mesh_of(piece.lattice)
    polygons = mesh.origins(rows, columns)[:, None] + mesh.polygons[columns % mesh.kinds]
    return polygons - polygons.min(axis=(0, 1))


def _overhangs(solid: Bools) -> int:
    return int(np.count_nonzero(solid[..., 1:] & ~solid[..., :-1]))


def _has_hidden_gap(solid: Bools) -> bool:
    """One with cubes in front, to the right and on top would look the same if it were filled."""
    is_screened = solid[1:, :-1, :-1] & solid[:-1, 1:, :-1] & solid[:-1, :-1, 1:]
    return bool((is_screened & ~solid[:-1, :-1, :-1]).any())


def clearest_view(piece: Piece) -> tuple[Bools, bool]:
    """A solid, turned if it may be so that it stands well; and whether all its cubes then show."""
    solid = mask_of(piece.outline)
    may_turn = piece.rotate and not piece.marks  # marks are shown on the layers as typed
    if solid.all():
        return solid, True
    if 1 in solid.shape:  # a flat piece is stood up, to face the eye
        return np.rot90(solid, 1, (2, 0)) if may_turn and solid.shape[2] == 1 else solid, True
    if piece.area > _MOST_TURNED:
        return solid, False
    ways = map(mask_of, piece._replace(reflect=False).orientations) if may_turn else [solid]
    best, most_seen = solid, _SEEN
    for way in sorted(filterfalse(_has_hidden_gap, ways), key=_overhangs):
        if (seen := least_seen(way)) >= _WELL_SEEN:
            return way, True
        if seen > most_seen:
            best, most_seen = way, seen
    return best, most_seen > _SEEN


class _Look(NamedTuple):
    """How a piece is shown: as a solid, flat or layer by layer, or both. Lengths are in cells."""

    solid: Bools | None
    places: Ints | None  # its `flat_places`
    flat_left: float
    width: float
    height: float

    @property
    def has_layers(self) -> bool:
        return self.places is not None and bool((self.places == GAP).any())


@lru_cache  # a batch asks this of every job
def _look(piece: Piece, in_three_dimensions: bool) -> _Look:
    solid, left, high = None, 0.0, 0.0
    if in_three_dimensions and len(piece.outline[0]) == 3:
        solid, shows_all = clearest_view(piece)
        wide, high = extent(solid.shape)
        if shows_all and not piece.marks:
            return _Look(solid, None, 0, wide, high)
        left = wide + 1
    places = flat_places(piece)
    shown = places >= 0 if piece.lattice else places != GAP
    wide, flat_high = _polygons(piece, shown).max(axis=(0, 1)).tolist()
    return _Look(solid, places, left, left + wide, max(high, flat_high))


def _draw_flat(
    scene: Scene, piece: Piece, places: Ints, corner: Corner, cell: float, colour: str
) -> None:
    if (places == GAP).any():  # the blanks show how the layers lie on each other
        scene.outlines(_polygons(piece, places == BLANK) * cell + corner, GRID, cell / 12)
    polygons = _polygons(piece, places >= 0) * cell + corner
    scene.polygons(polygons, colour)
    scene.outlines(polygons, INK, cell / 12)
    for polygon, place in zip(polygons, places[places >= 0], strict=True) if piece.marks else ():
        x, y = np.unique(polygon, axis=0).mean(axis=0).tolist()
        scene.label(x, y, piece.marks[place], 0.62 * cell)


def _draw_piece(
    scene: Scene, piece: Piece, look: _Look, corner: Corner, cell: float, size: float, colour: str
) -> None:
    if look.solid is not None:
        draw_solid(scene, look.solid, corner, cell, colour, size / 11)
    if look.places is None:
        return
    corner = Corner(corner.x + look.flat_left * cell, corner.y)
    is_brick = not (piece.lattice or piece.marks) and bool((look.places >= 0).all())
    if is_brick and cell < _LEAST_RULED_CELL * size:
        whole = np.array([_SQUARE]) * look.places.shape[::-1] * cell + corner
        scene.polygons(whole, colour)
        scene.outlines(whole, INK, size / 12)
    else:
        _draw_flat(scene, piece, look.places, corner, cell, colour)


def _with_amount(name: str, piece: Piece) -> str:
    is_free = (piece.low, piece.high) == (0, None)
    amount = amount_words(piece.low, piece.high).removeprefix("exactly ")
    return name if is_free else f"{amount} of {name}"


def counted_names(board: Board) -> list[str]:
    """Each piece's name, with how many there are, and with the letter that given tiles show."""
    pieces = board.spec.pieces
    has_letters = board.spec.given and len(pieces) > 1
    names = lettered_names(board) if has_letters else [piece.name for piece in pieces]
    return list(map(_with_amount, names, pieces))


def draw_pieces(
    scene: Scene,
    pieces: Sequence[Piece],
    corner: Corner,
    size: float,
    names: Sequence[str] = (),
    colours: Sequence[str] = (),
    zoom: float = 1,
    in_three_dimensions: bool = True,
) -> float:
    """Side by side at one scale, as many as fit, each under its name. Returns the bottom.

    `size` is that of the text, and `zoom` enlarges the cells.
    """
    x, top, bottom, right = corner.x, corner.y, corner.y, scene.width - corner.x
    looks = [_look(piece, in_three_dimensions) for piece in pieces]
    largest = size * _LONGEST / max(max(look.width, look.height) for look in looks)
    for at, (piece, look) in enumerate(zip(pieces, looks, strict=True)):
        usual = _MARKED_CELL if piece.marks else _CELL if look.solid is None else _SOLID_CELL
        speck = size / max(look.width, look.height)  # a tiny piece among huge ones is enlarged
        cell = min(size * usual * zoom, max(largest, speck))
        texts = [names[at] if names else piece.name]
        texts += textwrap.wrap(turning_words(piece), _NOTE_LETTERS)
        texts += [f"{'and ' * (look.solid is not None)}layer by layer"] * look.has_layers
        width = max(look.width * cell, LETTER_WIDTH * size * max(map(len, texts)))
        if x > corner.x and x + width > right:
            x, top = corner.x, bottom
        for line, text in enumerate(texts):
            scene.label(x, top + (0.7 + 1.3 * line) * size, text, size, anchor="start")
        under = top + (0.3 + 1.3 * len(texts)) * size
        colour = colours[at] if colours else PALE
        _draw_piece(scene, piece, look, Corner(x, under), cell, size, colour)
        x, bottom = x + width + 1.5 * size, max(bottom, under + look.height * cell + 0.6 * size)
    return bottom


def block_width(pieces: int, size: float) -> float:
    """In which so many pieces under text of this size make a block that is about square."""
    return 7.8 * size * sqrt(pieces)


def pieces_scene(pieces: Sequence[Piece], title: str = "") -> Scene:
    """The pieces alone."""
    size, indent = 0.36, 0.4
    scene = Scene(max(_LEAST_WIDTH, block_width(len(pieces), size)), 0, title=title)
    scene.scale = min(scene.scale, _MOST_PIXELS / scene.width)
    top = scene.paragraph(indent, 0.3, title, size, bold=True)
    corner, are_few = Corner(indent, top + 0.1), len(pieces) <= _MOST_SOLIDS
    scene.height = draw_pieces(scene, pieces, corner, size, in_three_dimensions=are_few) + 0.2
    return scene
