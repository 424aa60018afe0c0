"""The cells, tiles and glued edges of one layer of a board, as figures."""

from __future__ import annotations

import re
from itertools import cycle

import numpy as np

from pavage.arrays import Ints
from pavage.geometry import Board, Tiles
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.palette import (
    DOMINO_COLOURS,
    DOMINO_ORDER,
    FREE,
    GRID,
    HOLE_COLOUR,
    INK,
    NAMED_COLOURS,
    PALE,
    PAPER,
    PIECE_COLOURS,
    SEAM_COLOURS,
    channels,
    grey,
    greys,
)
from pavage.render.scene import Corner, Raster, Scene
from pavage.render.terminal import lettered_names
from pavage.render.walls import EMPTY, Layer, blocks, runs, segments

VECTOR_CELLS = 12_000  # larger boards are drawn as pixels
FEW_TILES = 2_000  # unless they have no more tiles than this
SEAM_GAP = 0.85  # from the board to the arrows along a glued edge

_LEAST_WALLED_DOTS = 6  # pixels across a cell; with fewer, walls would hide the colours
_WALL, _BORDER_PIXELS = 0.07, 1.2  # the width of a wall in cells, and the least that shows well
_LEAST_BORDERED_WIDTH, _LEAST_BORDERED_AREA = 3, 72  # in pixels, of a tile that has room for one
_LEAST_STUB_SCALE = 16  # pixels across a cell; with fewer, a stub's number cannot be read
_STUB = ((0, 0.12), (0.55, 0.2), (0.55, 0.8), (0, 0.88))  # corners: off the edge, and along it
_MONO_TILE = "#e2e2e2"
_DOMINO_WAYS = ("vertical", "horizontal", "through two layers")  # by the axis of its link


def _piece_colours(board: Board) -> Ints:
    """For each piece, an index into PIECE_COLOURS. A piece called "red" is red."""
    named = []
    for piece in board.spec.pieces:
        words = re.findall("[a-z]+", piece.name.lower())
        named.append(next((NAMED_COLOURS[word] for word in words if word in NAMED_COLOURS), None))
    others = cycle(index for index in range(len(PIECE_COLOURS)) if index not in named)
    return np.array([next(others) if index is None else index for index in named])


def tile_colours(drawing: Drawing, tiles: Tiles) -> tuple[Ints, tuple[str, ...]]:
    """An index for each tile, and the colours that it indexes."""
    board = drawing.board
    if drawing.has_pale_tiles:
        return np.zeros(len(tiles), np.int64), (PALE,)
    if len(board.spec.pieces) > 1:
        return _piece_colours(board)[tiles.piece], PIECE_COLOURS
    if board.spec.dominoes_only:  # by direction, and by the colour of the first cell
        pairs = np.argsort(DOMINO_ORDER)[board.forms.link_axis[:, 0]]
        return 2 * pairs[tiles.form] + (board.colour[tiles.cells[:, 0]] > 0), DOMINO_COLOURS
    kinds = tiles.form if len(board.forms) > 1 else np.arange(len(tiles))
    return kinds % len(PIECE_COLOURS), PIECE_COLOURS


def tile_key(drawing: Drawing) -> list[KeyEntry]:
    """What the colours of the tiles mean, where they show."""
    board, tiles, pieces = drawing.board, drawing.tiles, drawing.board.spec.pieces
    if not tiles or drawing.has_pale_tiles:
        return []
    if len(pieces) == 1 and board.spec.dominoes_only:
        axes = board.forms.link_axis[:, 0].tolist()
        return [
            KeyEntry("fill", _DOMINO_WAYS[axis], DOMINO_COLOURS[2 * pair : 2 * pair + 2])
            for pair, axis in enumerate(DOMINO_ORDER)
            if axis in axes
        ]
    if not 1 < len(pieces) <= len(PIECE_COLOURS):
        return []
    shows_letters = drawing.labels is None and board.cells <= VECTOR_CELLS
    names = lettered_names(board) if shows_letters else [piece.name for piece in pieces]
    colours = (PIECE_COLOURS[index] for index in _piece_colours(board))
    return [KeyEntry("fill", name, (colour,)) for name, colour in zip(names, colours, strict=True)]


def mono_fills(drawing: Drawing) -> dict[str, str]:
    """A grey of its own for each colour of fill, since two colours may be equally bright."""
    colours = list(dict.fromkeys(colour for _, colour in drawing.fills if colour != PAPER))
    return dict(zip(colours, greys(len(colours)), strict=True))


def paint_of(drawing: Drawing, mono: bool, outlined: bool) -> tuple[Ints, list[str]]:
    """An index into a palette for each cell."""
    spec, palette = drawing.board.spec, [PAPER, HOLE_COLOUR, FREE]
    paint = (spec.outline.astype(np.int32) + spec.free).ravel()
    if drawing.tiles:
        index, colours = tile_colours(drawing, drawing.tiles)
        owner = drawing.tiles.owner()
        if mono and outlined:  # outlines tell tiles apart, and a tint tells them from empty cells
            tinted = (owner[drawing.board.free] < 0).any() and not drawing.fills
            colours = (_MONO_TILE if tinted else PAPER,) * len(colours)
        elif mono:
            colours = tuple(greys(int(index.max()) + 1))
        paint = np.where(owner >= 0, index[owner] + len(palette), paint)
        palette += colours
    replaced = mono_fills(drawing) if mono else {}
    for cells, colour in drawing.fills:
        paint[cells] = len(palette)
        palette.append(replaced.get(colour, colour))
    if not outlined:  # too small for a ring, so the cell goes unpainted
        paint[drawing.rings] = 0
    return paint, [grey(colour) for colour in palette] if mono else palette


def draw_outlines(
    scene: Scene, drawing: Drawing, layer: Layer, paint: Ints, palette: list[str], corner: Corner
) -> None:
    for index in np.unique(paint[paint > 0]).tolist():
        row, first, length = runs(paint == index)
        boxes = np.column_stack([first + corner.x, row + corner.y, length, np.ones(len(row))])
        scene.boxes(boxes, palette[index])
    empty, shift = layer.owner == EMPTY, np.tile(corner, 2)
    grid = segments(np.pad(empty, ((1, 0), (0, 0))), np.pad(empty, ((0, 0), (1, 0))))
    scene.strokes(grid + shift, GRID, 0.03)
    scene.strokes(segments(layer.walls(0), layer.walls(1)) + shift)
    draw_large_borders(scene, drawing, layer, corner)


def draw_blocks(
    scene: Scene, drawing: Drawing, layer: Layer, paint: Ints, palette: list[str], corner: Corner
) -> bool:
    """A large board of a few large tiles, as rectangles and borders. Returns whether it is one."""
    if not drawing.tiles or len(drawing.tiles) > FEW_TILES or drawing.fills:
        return False
    boxes, colours = blocks(paint)
    if len(boxes) > VECTOR_CELLS:
        return False
    for index in np.unique(colours[colours > 0]).tolist():
        scene.boxes(boxes[colours == index] + np.array([*corner, 0, 0]), palette[index])
    walls = segments(layer.walls(0), layer.walls(1))
    scene.strokes(walls + np.tile(corner, 2), INK, max(_WALL, _BORDER_PIXELS / scene.scale))
    return True


def draw_pixels(
    scene: Scene, drawing: Drawing, layer: Layer, paint: Ints, palette: list[str], corner: Corner
) -> None:
    """The palette ends with the colour of walls."""
    colours = np.array([channels(colour) for colour in palette], np.uint8)
    dots = max(int(scene.scale), 1)
    pixels = paint.astype(np.int16).repeat(dots, 0).repeat(dots, 1)
    if dots >= _LEAST_WALLED_DOTS:
        pixels[::dots][layer.walls(0)[:-1].repeat(dots, 1)] = len(palette) - 1
        pixels[:, ::dots][layer.walls(1)[:, :-1].repeat(dots, 0)] = len(palette) - 1
    scene.figures.append(Raster((*corner, paint.shape[1], paint.shape[0]), colours[pixels]))
    if dots < _LEAST_WALLED_DOTS:
        draw_large_borders(scene, drawing, layer, corner)


def draw_large_borders(scene: Scene, drawing: Drawing, layer: Layer, corner: Corner) -> None:
    """Where cells are too small for their walls to show, the tiles that have room get borders."""
    forms, tiles, pixel = drawing.board.forms, drawing.tiles, 1 / scene.scale
    has_room = forms.extent[:, :2].min(axis=1) >= _LEAST_BORDERED_WIDTH * pixel
    has_room &= forms.extent[:, :2].prod(axis=1) >= _LEAST_BORDERED_AREA * pixel**2
    if not tiles or pixel <= _WALL or not has_room.any():
        return
    bordered = np.pad((layer.owner >= 0) & has_room[tiles.form][layer.owner.clip(0)], 1)
    level = layer.walls(0) & (bordered[:-1, 1:-1] | bordered[1:, 1:-1])
    upright = layer.walls(1) & (bordered[1:-1, :-1] | bordered[1:-1, 1:])
    scene.strokes(segments(level, upright) + np.tile(corner, 2), INK, _BORDER_PIXELS * pixel)


def draw_layer_joins(scene: Scene, layer: Layer, corner: Corner) -> None:
    """In a box, an arrowhead where a tile goes on into the layer before, or the next."""
    for joined, way in ((layer.behind[2], -1), (layer.ahead[2], 1)):
        for row, column in np.argwhere(joined).tolist():
            x, y = corner.at(0, row + 0.5, column + 0.5)
            tip, base = x + 0.42 * way, x + 0.27 * way
            scene.polygon([(tip, y), (base, y - 0.12), (base, y + 0.12)], INK)


def _seam_arrows(scene: Scene, board: Board, axis: int, corner: Corner, unit: float) -> None:
    """Edges with the same arrows are glued so that the arrows match."""
    colour, depth, length = SEAM_COLOURS[axis], board.size[axis], board.size[1 - axis]
    forward = unit if axis == 0 else -unit
    far_way = -forward if axis in board.spec.surface.twisted else forward
    for side, way in ((-SEAM_GAP * unit, forward), (depth + SEAM_GAP * unit, far_way)):
        ends = [*corner.at(axis, side, 0), *corner.at(axis, side, length)]
        scene.strokes([ends], colour, 0.05 * unit)
        for shift in (-0.15, 0.15) if axis == 0 else (0,):  # two arrowheads, or one
            middle = length / 2 + shift * way
            tip, base, half = middle + 0.2 * way, middle - 0.16 * way, 0.16 * unit
            points = ((side, tip), (side - half, base), (side + half, base))
            scene.polygon((corner.at(axis, *point) for point in points), colour)


def draw_seams(scene: Scene, board: Board, layer: Layer, corner: Corner, unit: float) -> None:
    """Arrows along glued edges. Both halves of a wrapped tile get a stub with the same number."""
    surface, number = board.spec.surface, 0
    for axis in reversed(surface.glued):
        _seam_arrows(scene, board, axis, corner, unit)
        if scene.scale < _LEAST_STUB_SCALE:
            continue
        depth, length = board.size[axis], board.size[1 - axis]
        for leaves in np.flatnonzero(layer.ahead[axis].take(-1, axis)).tolist():
            number += 1
            returns = length - 1 - leaves if axis in surface.twisted else leaves
            for edge, way, across in ((depth, 1, leaves), (0, -1, returns)):
                stub = (corner.at(axis, edge + off * way, across + along) for off, along in _STUB)
                scene.polygon(stub, SEAM_COLOURS[axis])
                middle = corner.at(axis, edge + 0.28 * way, across + 0.5)
                scene.label(*middle, str(number), 0.32, colour=PAPER, bold=True)
