"""The turns and mirror images that take one problem to another with the same answer."""

from __future__ import annotations

import hashlib
import json
from functools import lru_cache
from typing import Any

import numpy as np

from pavage.geometry.lines import DIRECTIONS
from pavage.spec import Spec
from pavage.spec.outlines import normalised
from pavage.spec.pieces import Piece
from pavage.spec.turns import Turn, turns_keeping

_BOARD_KEYS = {"name", "shape", "holes"}
# Rules that name no cell. Any other rule, and any that is added later, keeps a problem apart.
_PLACELESS_KEYS = {"topology", "fault_free", "tatami", "cover", "pieces"}
_PLACELESS_PIECE_KEYS = {"piece", "name", "count", "rotate", "reflect"}


@lru_cache(maxsize=64)
def _keeping(pieces: tuple[Piece, ...], kinds: tuple[Any, ...]) -> list[Turn]:
    """Those that swap only axes of one kind, and under which each piece may lie as before."""
    return [
        turn
        for turn in turns_keeping(kinds)
        if all(
            normalised(turn.of_points(outline)) in piece.orientations
            for piece in pieces
            for outline in piece.orientations
        )
    ]


def turns_of(spec: Spec) -> list[Turn]:
    """The turns of the board that leave the rules as they are; none if some rule might not be."""
    if not spec.is_square:
        return []
    plain_pieces = all(_PLACELESS_PIECE_KEYS.issuperset(p) for p in spec.get("pieces", ()))
    if not plain_pieces or not (_BOARD_KEYS | _PLACELESS_KEYS).issuperset(spec):
        return []
    surface = spec.surface
    kinds = tuple(
        (axis in surface.glued, axis in surface.twisted, spec.fault_free == DIRECTIONS[axis])
        for axis in range(len(spec.size))
    )
    return _keeping(spec.pieces, kinds)


def _rules(spec: Spec) -> str:
    return json.dumps({key: spec[key] for key in spec if key not in _BOARD_KEYS})


def class_of(spec: Spec) -> bytes | None:
    """The same for two problems just when one is an image of the other."""
    if not (turns := turns_of(spec)):
        return None
    images = (turn.of_array(spec.free) for turn in turns)
    size, cells = min((image.shape, image.tobytes()) for image in images)
    return hashlib.sha256(f"{_rules(spec)}{size}".encode() + cells).digest()


def turn_between(original: Spec, image: Spec) -> Turn | None:
    turns = turns_of(original) if _rules(original) == _rules(image) else []
    return next((t for t in turns if np.array_equal(t.of_array(original.free), image.free)), None)
