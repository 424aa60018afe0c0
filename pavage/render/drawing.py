"""A board, its tiles and any marks on it, laid out as a Scene."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, sqrt
from typing import Any

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.geometry import Board, Tiles
from pavage.render.scene import INK, Polygon, Raster, Scene
from pavage.render.terminal import cell_labels
from pavage.render.walls import EMPTY, Layer, layers_of

PAPER, FREE, HOLE_COLOUR, GRID = "#ffffff", "#f6f3ec", "#3d4852", "#d5d0c4"
RED, BLUE = "#d1342f", "#1f6fb5"
SEAM_COLOURS = ("#7a3fb0", "#0d8577")
DOMINO_COLOURS = ("#f5c86b", "#ee9a7c", "#8dc0e6", "#9bd3a5", "#c9aee3", "#e8b4cf")
PALE = "#fdf3d8"
PIECE_COLOURS = (
    *DOMINO_COLOURS,
    *("#7fd1cb", "#d6dd7a", "#c7a887", "#a4aef0", "#f2a3a3", "#b9c4cc", "#ffe59a", "#6fb98f"),
)
MOST_LAYERS = 100
VECTOR_CELLS = 12_000  # larger boards are drawn as pixels


@dataclass
class Drawing:
    """What to show of a board. Cells and links are the board's indices."""

    board: Board
    tiles: Tiles | None = None
    numbers: Ints | None = None
    title: str = ""
    caption: str = ""
    fills: list[tuple[Any, str]] = field(default_factory=list)  # cells, and their colour
    labels: dict[int, str] | None = None  # in place of the numbers
    bars: list[tuple[Ints, str]] = field(default_factory=list)  # links drawn from cell to cell
    lines: dict[int, tuple[str, str]] = field(default_factory=dict)  # grid line -> text, colour
    frequencies: dict[str, int] | None = None  # shown as a heat map

    def marked_lines(self) -> Iterator[tuple[int, int, str, str]]:
        """Axis, position, text and colour, at each place where a line shows. One has the text."""
        lines = self.board.lines
        for axis in (0, 1) if self.lines else ():
            after = lines.after[lines.first[axis] :][: self.board.size[axis]].tolist()
            for at, line in enumerate([after[-1], *after]):
                if line in self.lines:
                    text, colour = self.lines[line]
                    yield axis, at, text * (at == line - lines.first[axis]), colour


def _tile_colours(drawing: Drawing, tiles: Tiles) -> tuple[Ints, tuple[str, ...]]:
    board = drawing.board
    if drawing.numbers is not None:
        return np.zeros(len(tiles), np.int64), (PALE,)
    if len(board.spec.pieces) > 1:
        return tiles.piece % len(PIECE_COLOURS), PIECE_COLOURS
    if board.spec.dominoes_only:  # by direction, and by the colour of the first cell
        return 2 * tiles.form + (board.colour[tiles.cells[:, 0]] > 0), DOMINO_COLOURS
    return (tiles.form if len(board.forms) > 1 else np.arange(len(tiles))) % len(
        PIECE_COLOURS
    ), PIECE_COLOURS


def _paint(drawing: Drawing) -> tuple[Ints, list[str]]:
    """An index into a palette for each cell."""
    spec, palette = drawing.board.spec, [PAPER, HOLE_COLOUR, FREE]
    paint = (spec.outline.astype(np.int32) + spec.free).ravel()
    if drawing.tiles is not None and len(drawing.tiles):
        index, colours = _tile_colours(drawing, drawing.tiles)
        owner = drawing.tiles.owner()
        paint = np.where(owner >= 0, index[owner] + len(palette), paint)
        palette += colours
    for cells, colour in drawing.fills:
        paint[cells] = len(palette)
        palette.append(colour)
    return paint, palette


def _runs(mask: Bools) -> tuple[Ints, Ints, Ints]:
    """Row, first column and length of each run of True."""
    steps = np.diff(np.pad(mask.astype(np.int8), ((0, 0), (1, 1))))
    row, first = np.nonzero(steps == 1)
    return row, first, np.nonzero(steps == -1)[1] - first


def _edges(level: Bools, upright: Bools, x: float, y: float) -> Any:
    row, first, length = _runs(level)
    column, top, height = _runs(upright.T)
    across = np.column_stack([first, row, first + length, row])
    return np.vstack([across, np.column_stack([column, top, column, top + height])]) + np.array(
        [x, y, x, y]
    )


def _vector(
    scene: Scene, layer: Layer, paint: Ints, palette: list[str], x: float, y: float
) -> None:
    for index in np.unique(paint[paint > 0]).tolist():
        row, first, length = _runs(paint == index)
        scene.boxes(
            np.column_stack([first + x, row + y, length, np.ones(len(row))]), palette[index]
        )
    empty = layer.owner == EMPTY
    scene.strokes(
        _edges(np.pad(empty, ((1, 0), (0, 0))), np.pad(empty, ((0, 0), (1, 0))), x, y), GRID, 0.03
    )
    scene.strokes(_edges(layer.walls(0), layer.walls(1), x, y))


def _raster(
    scene: Scene, layer: Layer, paint: Ints, palette: list[str], x: float, y: float
) -> None:
    colours = np.array([list(bytes.fromhex(colour[1:])) for colour in (*palette, INK)], np.uint8)
    dots = max(int(scene.scale), 1)
    pixels = paint.astype(np.int16).repeat(dots, 0).repeat(dots, 1)
    if dots >= 6:
        pixels[::dots][layer.walls(0)[:-1].repeat(dots, 1)] = len(palette)
        pixels[:, ::dots][layer.walls(1)[:, :-1].repeat(dots, 0)] = len(palette)
    scene.figures.append(Raster((x, y, paint.shape[1], paint.shape[0]), colours[pixels]))


def _at(axis: int, along: float, across: float, x: float, y: float) -> tuple[float, float]:
    """The point so far along one axis of the board, and so far across it."""
    return (x + across, y + along) if axis == 0 else (x + along, y + across)


def _seams(scene: Scene, board: Board, layer: Layer, x: float, y: float, unit: float) -> None:
    """Arrows along glued edges. Both halves of a wrapped tile get a stub with the same number."""
    surface, number = board.spec.surface, 0
    for axis in reversed(surface.glued):
        colour, (depth, length) = SEAM_COLOURS[axis], (board.size[axis], board.size[1 - axis])
        for far in (False, True):
            side = depth + 0.85 * unit if far else -0.85 * unit
            scene.strokes(
                [[*_at(axis, side, 0, x, y), *_at(axis, side, length, x, y)]], colour, 0.05 * unit
            )
            way = unit * (1 if axis == 0 else -1) * (-1 if far and axis in surface.twisted else 1)
            for middle in (
                length / 2 + shift * way for shift in ((-0.15, 0.15) if axis == 0 else (0,))
            ):
                corners = (
                    (side, middle + 0.2 * way),
                    *((side + s * unit, middle - 0.16 * way) for s in (-0.16, 0.16)),
                )
                scene.figures.append(
                    Polygon([_at(axis, *corner, x, y) for corner in corners], colour)
                )
        if scene.scale < 16:
            continue
        for at in np.flatnonzero(layer.ahead[axis].take(-1, axis)).tolist():
            number += 1
            for edge, way, across in (
                (depth, 1, at),
                (0, -1, length - 1 - at if axis in surface.twisted else at),
            ):
                ends = (
                    (edge, 0.12),
                    (edge + 0.55 * way, 0.2),
                    (edge + 0.55 * way, 0.8),
                    (edge, 0.88),
                )
                scene.figures.append(
                    Polygon([_at(axis, a, across + b, x, y) for a, b in ends], colour)
                )
                scene.label(
                    *_at(axis, edge + 0.28 * way, across + 0.5, x, y),
                    str(number),
                    0.32,
                    colour=PAPER,
                    bold=True,
                )


def _marks(
    scene: Scene, drawing: Drawing, layer: Layer, labels: dict[int, str], x: float, y: float
) -> None:
    board = drawing.board
    place = {int(cell): (x + c + 0.5, y + r + 0.5) for (r, c), cell in np.ndenumerate(layer.cells)}
    for links, colour in drawing.bars:
        halves = []
        for link in links.tolist():
            axis, first = divmod(link, board.cells)
            for cell, way in ((first, 1), (int(board.link_end[link]), -1)):
                if cell in place:
                    near, far = (0.28 if labels else 0) * way, 0.5 * way * (axis < 2)
                    halves.append(
                        [*_at(axis, near, 0, *place[cell]), *_at(axis, far, 0, *place[cell])]
                    )
        scene.strokes(halves, colour, 0.16)
    if scene.scale < 12:
        return
    for cell, middle in place.items():
        if text := labels.get(cell):
            scene.label(*middle, text, min(0.52, 1.25 / len(text)))
    if len(layer.ahead) == 3:  # the tile goes on into the layer before, or the next
        for joined, way in ((layer.behind[2], -1), (layer.ahead[2], 1)):
            for cx, cy in (place[cell] for cell in layer.cells[joined].tolist()):
                tip = [
                    (cx + 0.42 * way, cy),
                    (cx + 0.27 * way, cy - 0.12),
                    (cx + 0.27 * way, cy + 0.12),
                ]
                scene.figures.append(Polygon(tip, INK))


def _grid_lines(scene: Scene, drawing: Drawing, x: float, y: float, unit: float) -> None:
    for axis, at, text, colour in drawing.marked_lines():
        length = drawing.board.size[1 - axis]
        ends = [*_at(axis, at, 0, x, y), *_at(axis, at, length + 0.15, x, y)]
        scene.strokes([ends], colour, 0.08 if len(drawing.lines) > 1 else 0.1 * unit)
        if scene.scale >= 12:
            scene.label(*_at(axis, at, length + 0.42, x, y), text, 0.42, colour=colour, bold=True)


def _heat_map(scene: Scene, frequencies: dict[str, int], x: float, y: float, side: float) -> None:
    pairs = {tuple(map(int, name.split("-"))): count for name, count in frequencies.items()}
    first, last, least = min(pairs)[0], max(pairs)[1], min(pairs.values())
    span = max(max(pairs.values()) - least, 6)
    step = side / (last - first + 2)
    for number in range(first, last + 1):
        at = (number - first + 1.5) * step
        scene.label(x + at, y + step / 2, str(number), 0.45 * step, bold=True)
        scene.label(x + step / 2, y + at, str(number), 0.45 * step, bold=True)
    for (a, b), count in pairs.items():
        heat = sqrt((count - least) / span)
        colour = (
            "#"
            + bytes(
                round(low + heat * (high - low))
                for low, high in zip((255, 247, 222), (176, 32, 38), strict=True)
            ).hex()
        )
        left, top = x + (b - first + 1) * step, y + (a - first + 1) * step
        scene.boxes([[left, top, 0.94 * step, 0.94 * step]], colour)
        scene.label(
            left + 0.47 * step,
            top + 0.47 * step,
            str(count),
            0.45 * step,
            colour=PAPER if heat > 0.6 else INK,
        )
    scene.label(x + step, y + side - step / 2, "frequencies", 0.45 * step, anchor="start")


def scene_of(drawing: Drawing) -> Scene:
    board = drawing.board
    (rows, columns), layers = board.size[:2], layers_of(board, drawing.tiles)
    cut = f" The first {MOST_LAYERS} of {len(layers):,} layers are shown." * (
        len(layers) > MOST_LAYERS
    )
    layers, caption = (
        layers[:MOST_LAYERS],
        (drawing.caption.rstrip(".") + "." + cut).lstrip(". ") if cut else drawing.caption,
    )
    abreast = (
        len(layers) if len(layers) * columns <= 24 else ceil(sqrt(len(layers) * rows / columns))
    )
    longest = max(columns * abreast, rows * ceil(len(layers) / abreast))
    scale = max(min(44, 1600 // longest), 1) if longest <= 4000 else 4000 / longest
    unit = max(
        1, 30 / scale, longest / 30
    )  # of margins and text, which keep their size as cells shrink
    margin = (1.4 if board.spec.surface.glued else 0.8 if drawing.lines else 0.5) * unit
    wide, high = columns + 2 * margin, rows + 2 * margin + 0.4 * unit * (len(board.size) == 3)
    heat = rows if drawing.frequencies and len(drawing.frequencies) <= 500 else 0
    boards = wide * abreast + (heat + margin if heat else 0)
    scene = Scene(max(boards, 11 * unit if drawing.title else 0), 0, scale, drawing.title)
    top = (
        scene.paragraph(0.5 * unit, 0.3 * unit, drawing.title, 0.36 * unit, bold=True)
        if drawing.title
        else 0
    )
    left = (scene.width - boards) / 2 + margin

    paint, palette = _paint(drawing)
    small = rows * columns * len(layers) <= VECTOR_CELLS
    labels = (
        cell_labels(board, drawing.tiles, drawing.numbers)
        if small and drawing.labels is None
        else drawing.labels
    )
    for index, layer in enumerate(layers):
        x, y = left + index % abreast * wide, top + (index // abreast + 1) * high - rows - margin
        (_vector if small else _raster)(scene, layer, paint[layer.cells], palette, x, y)
        _seams(scene, board, layer, x, y, unit)
        _grid_lines(scene, drawing, x, y, unit)
        if small:
            _marks(scene, drawing, layer, labels or {}, x, y)
        if len(board.size) == 3:
            scene.label(x + columns / 2, y - margin + 0.1 * unit, f"layer {index + 1}", 0.32 * unit)
    if heat and drawing.frequencies:
        _heat_map(scene, drawing.frequencies, left + wide - margin, top + margin, heat)
    scene.height = top + high * ceil(len(layers) / abreast)
    if caption:
        scene.height = scene.paragraph(0.5 * unit, scene.height, caption, 0.32 * unit) + 0.3 * unit
    return scene
