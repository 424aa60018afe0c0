"""A portrait's dominoes: dark, with white pips, and lighter for each pip."""

from __future__ import annotations

from itertools import product

import numpy as np

from pavage.arrays import Ints
from pavage.render.drawing import Drawing
from pavage.render.palette import PAPER
from pavage.render.scene import Corner, Discs, Scene
from pavage.render.walls import Layer

_PIP_RADIUS, _PIP_PLACES = 0.105, (0.24, 0.5, 0.76)
_PIPS = (  # by number: three rows of three places
    *("... ... ...", "... .o. ...", "o.. ... ..o", "o.. .o. ..o", "o.o ... o.o"),
    *("o.o .o. o.o", "o.o o.o o.o", "o.o ooo o.o", "ooo o.o ooo", "ooo ooo ooo"),
)
_DARKEST = 16
_LIGHTEST, _LIGHTEST_UNDER_PIPS = 250, 176  # white pips must still show


def is_portrait(drawing: Drawing) -> bool:
    solved = bool(drawing.tiles) and drawing.numbers is not None
    return solved and not drawing.fills and "objective.distance" in drawing.board.spec.features


def _shown(drawing: Drawing) -> Ints:
    """The number on each covered cell, and -1 elsewhere."""
    assert drawing.tiles and drawing.numbers is not None
    return np.where(drawing.tiles.owner() >= 0, drawing.numbers.ravel(), -1)


def _has_pips(drawing: Drawing) -> bool:
    assert drawing.board.spec.set
    return drawing.board.spec.set.double < len(_PIPS)


def shaded(
    drawing: Drawing, paint: Ints, palette: list[str], outlined: bool
) -> tuple[Ints, list[str]]:
    """The paint of the board, with a grey for each number."""
    dominoes, shown = drawing.board.spec.set, _shown(drawing)
    assert dominoes
    lightest = _LIGHTEST_UNDER_PIPS if outlined and _has_pips(drawing) else _LIGHTEST
    levels = np.linspace(_DARKEST, lightest, dominoes.values).astype(int).tolist()
    greys = ["#" + f"{level:02x}" * 3 for level in levels]
    return np.where(shown >= 0, shown - dominoes.first + len(palette), paint), palette + greys


def draw_pips(scene: Scene, drawing: Drawing, layer: Layer, corner: Corner) -> None:
    if _has_pips(drawing):
        has_pip = np.array([[sign == "o" for sign in pips.replace(" ", "")] for pips in _PIPS])
        places = list(product(_PIP_PLACES, repeat=2))
        chosen = has_pip.T[:, _shown(drawing)[layer.cells].clip(0)]
        scene.stamp(Discs([(x, y) for y, x in places], PAPER, _PIP_RADIUS), chosen, corner)
