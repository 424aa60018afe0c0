"""Clues that are drawn as figures and not as text: the parts of ships, and proportions."""

from __future__ import annotations

from typing import Any

import numpy as np

from pavage.render.palette import BLUE, INK
from pavage.render.scene import Polygons, Scene, Strokes

# Lengths are in cells, from the middle of one.
_HULL = 0.33  # half the width of a ship
_ARM, _LINE = 0.25, 0.09  # of +, - and |
_WAVE_LENGTH, _WAVE_HEIGHT, _WAVE_GAP, _WAVE_LINE = 0.6, 0.05, 0.2, 0.05


def _arc(start: float, end: float) -> Any:
    """From one angle to another, in turns."""
    angles = 2 * np.pi * np.linspace(start, end, round(24 * (end - start)) + 1)
    return _HULL * np.column_stack([np.cos(angles), np.sin(angles)])


def _waves() -> Any:
    along = np.linspace(-0.5, 0.5, 13)
    crest = np.column_stack([_WAVE_LENGTH * along, _WAVE_HEIGHT * np.sin(4 * np.pi * along)])
    waves = [crest + np.array([0, side * _WAVE_GAP / 2]) for side in (-1, 1)]
    return np.vstack([np.hstack([wave[:-1], wave[1:]]) for wave in waves])


_LEFT_END = np.vstack([_arc(0.25, 0.75), [(_HULL, -_HULL), (_HULL, _HULL)]])
_ACROSS, _DOWN = (-_ARM, 0, _ARM, 0), (0, -_ARM, 0, _ARM)
_FIGURES: dict[str, Polygons | Strokes] = {
    "<": Polygons(_LEFT_END, INK),
    ">": Polygons(-_LEFT_END, INK),
    "^": Polygons(_LEFT_END[:, ::-1], INK),
    "v": Polygons(-_LEFT_END[:, ::-1], INK),
    "#": Polygons(_HULL * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]), INK),
    "o": Polygons(_arc(0, 1)[:-1], INK),
    "~": Strokes(_waves(), BLUE, _WAVE_LINE),
    "+": Strokes(np.array([_ACROSS, _DOWN]), INK, _LINE),
    "-": Strokes(np.array([_ACROSS]), INK, _LINE),
    "|": Strokes(np.array([_DOWN]), INK, _LINE),
}


def draw_sign(scene: Scene, sign: str, middles: Any) -> None:
    """At each of these points."""
    match _FIGURES[sign]:
        case Polygons(corners, colour):
            scene.polygons(middles[:, None] + corners, colour)
        case Strokes(segments, colour, width):
            scene.strokes((np.tile(middles, 2)[:, None] + segments).reshape(-1, 4), colour, width)
