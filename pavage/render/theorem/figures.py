"""A board as a figure of a proof, with numbered rows and columns and a key."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import ceil
from typing import Any

from pavage.questions.classify.words.phrases import MINUS, size_words
from pavage.render.drawing import Drawing, KeyEntry
from pavage.render.layout import layer_scenes
from pavage.render.legends import key_of
from pavage.render.paint import VECTOR_CELLS
from pavage.render.palette import FAINT
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.blocks import Figure, Phrase

_PIXELS, _LEAST_PIXELS, _PAGE_PIXELS = 30, 16, 720  # across a cell, and across the page
_NUMBER_SIZE, _DIGIT_WIDTH = 0.42, 0.3  # in cells

Overlay = Callable[[Scene, Corner, int], Any]  # given the board's corner, and its layer from 0


def _number(scene: Scene, corner: Corner, size: Sequence[int], away: float) -> None:
    for axis, side in enumerate(size[:2]):
        every = ceil(_DIGIT_WIDTH * len(str(side))) if axis else 1
        for at in range(0, side, every):
            scene.label(*corner.at(axis, at + 0.5, -away), str(at + 1), _NUMBER_SIZE, colour=FAINT)


def board_scenes(
    drawing: Drawing, overlay: Overlay | None = None, numbered: bool = True, pixels: int = _PIXELS
) -> list[Scene]:
    """One for each layer, or none if the board is too large to draw."""
    board, scenes = drawing.board, list[Scene]()
    if board.cells > VECTOR_CELLS:
        return []
    scale = max(min(pixels, _PAGE_PIXELS // (board.size[1] + 3)), min(pixels, _LEAST_PIXELS))
    for scene, corner, rim in layer_scenes(drawing, scale, 0.6 * numbered):
        scene.title = drawing.title or size_words(board.size)
        if numbered:
            _number(scene, corner, board.size, rim)
        if overlay:
            overlay(scene, corner, len(scenes))
        scenes.append(scene)
    return scenes


def board_key(*drawings: Drawing) -> list[KeyEntry]:
    """What they `explain`, with their holes, seams and tabs."""
    entries = dict.fromkeys(entry for drawing in drawings for entry in key_of(drawing))
    signed = (entry._replace(text=entry.text.replace(" -", f" {MINUS}")) for entry in entries)
    return sorted(signed, key=lambda entry: entry.symbol == "note")


def board_figure(drawing: Drawing, caption: Phrase, overlay: Overlay | None = None) -> list[Figure]:
    """One figure, or none if the board is too large to draw."""
    scenes = board_scenes(drawing, overlay)
    return [Figure(scenes, caption, board_key(drawing))] if scenes else []
