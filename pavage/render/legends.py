"""What stands beside a board to explain it: the key, and the heat map of frequencies."""

from __future__ import annotations

from math import sqrt

import numpy as np

from pavage.render.annotations import draw_crosses, draw_rings
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.overlays import cell_notation
from pavage.render.paint import mono_fills, tile_key
from pavage.render.palette import HOLE_COLOUR, INK, PAPER, blend
from pavage.render.scene import LETTER_WIDTH, Corner, Scene

_COLD, _HOT = "#fff7de", "#b02026"
_LEAST_SPAN = 6  # of frequencies, so that a difference of one never looks like the whole range


def key_of(drawing: Drawing, mono: bool = False) -> list[KeyEntry]:
    """What the colours and marks of a drawing mean."""
    spec, greys = drawing.board.spec, mono_fills(drawing) if mono else {}
    key = tile_key(drawing)
    if mono:  # only the letters of pieces are left to explain
        letters = ", ".join(entry.text for entry in key if len(spec.pieces) > 1)
        key = [KeyEntry("note", letters, ())] if letters and drawing.labels is None else []
    for entry in drawing.key:
        if mono and entry.symbol == "fill":
            entry = entry._replace(colours=tuple(greys.get(one, one) for one in entry.colours))
        key.append(entry)
    if np.count_nonzero(spec.outline) > spec.area:
        key.append(KeyEntry("fill", "hole", (HOLE_COLOUR,)))
    notes = []
    if spec.surface.glued:
        notes.append("Edges with the same arrows are glued so that the arrows match.")
    if spec.surface.shear:
        notes.append(f"The top and bottom are glued with a shift of {spec['shear']}, in two parts.")
    if spec.surface.glued and drawing.tiles and np.count_nonzero(drawing.tiles.wraps):
        notes.append("Tabs with the same number join the parts of one tile.")
    if spec.surface.glued and any(
        len(drawing.line_positions(line)[1]) > 1 for line in drawing.lines
    ):
        notes.append(f"Two lines with the same letter are one line of the {spec.surface.title}.")
    if spec.lattice:
        notes.append("The numbers below the board are x, and the bold ones to its right are y.")
        notes += [cell_notation(spec)] * (cell_notation(spec) not in drawing.clue_texts)
    if len(spec.size) == 3 and drawing.tiles:
        notes.append("An arrowhead points to the layer in which its tile goes on.")
    key += [KeyEntry("note", note, ()) for note in notes]
    return sorted(key, key=lambda entry: entry.symbol == "note")


def _symbol(scene: Scene, symbol: str, colour: str, x: float, y: float, side: float) -> None:
    """Fills the square of this side whose left edge has its middle at x, y."""
    middle = np.array([[x + side / 2, y]])
    if symbol == "fill":
        square = middle + side / 2 * np.array([[(-1, -1), (1, -1), (1, 1), (-1, 1)]])
        scene.polygons(square, colour)
        scene.outlines(square, INK, side / 16)
    elif symbol in ("bar", "line"):
        width = side * (0.4 if symbol == "bar" else 0.22)
        scene.strokes([[x + width / 2, y, x + side - width / 2, y]], colour, width)
    elif symbol == "cross":
        draw_crosses(scene, middle, 0.33 * side)
    elif symbol == "ring":
        draw_rings(scene, middle, side / 2)
    else:
        scene.discs(middle, colour, side / 5)


def symbol_scene(entry: KeyEntry, pixels: float) -> Scene:
    """The symbol of an entry alone, for a key that is set as text."""
    scene = Scene(len(entry.colours) + 0.2, 1.2, pixels)
    for rank, colour in enumerate(entry.colours):
        _symbol(scene, entry.symbol, colour, rank + 0.1, 0.6, 1)
    return scene


def draw_key(scene: Scene, key: list[KeyEntry], corner: Corner, size: float) -> float:
    """Entries side by side, as many as fit, and then the notes. Returns the bottom."""
    side, leading, gap = 1.15 * size, 1.65 * size, 0.45 * size
    x, top, bottom = corner.x, corner.y, corner.y
    for symbol, text, colours in key:
        if symbol == "note":
            bottom = scene.paragraph(corner.x, bottom, text, size)
            continue
        indent = len(colours) * side + gap
        width = indent + LETTER_WIDTH * size * len(text)
        if x > corner.x and x + width > scene.width - corner.x:
            x, top = corner.x, bottom
        for rank, colour in enumerate(colours):
            _symbol(scene, symbol, colour, x + rank * side, top + 0.7 * size, side)
        if x + width > scene.width - corner.x:
            bottom = scene.paragraph(x + indent, top, text, size) + 0.25 * size
        else:
            scene.label(x + indent, top + 0.7 * size, text, size, anchor="start")
            bottom = top + leading
        x += width + 3 * gap
    return bottom


def draw_heat_map(scene: Scene, frequencies: dict[str, int], corner: Corner, side: float) -> None:
    pairs = {tuple(map(int, name.split("-"))): count for name, count in frequencies.items()}
    first, last, least = min(pairs)[0], max(pairs)[1], min(pairs.values())
    span = max(max(pairs.values()) - least, _LEAST_SPAN)
    step = side / (last - first + 2)
    size, square = 0.45 * step, 0.94 * step
    for number in range(first, last + 1):
        for axis in (0, 1):
            middle = corner.at(axis, step / 2, (number - first + 1.5) * step)
            scene.label(*middle, str(number), size, bold=True)
    for (low, high), count in pairs.items():
        heat = sqrt((count - least) / span)
        left, top = corner.at(0, (low - first + 1) * step, (high - first + 1) * step)
        scene.boxes([[left, top, square, square]], blend(_COLD, _HOT, heat))
        colour = PAPER if heat > 0.6 else INK
        scene.label(left + square / 2, top + square / 2, str(count), size, colour=colour)
    scene.label(*corner.at(0, side - step / 2, step), "frequencies", size, anchor="start")
