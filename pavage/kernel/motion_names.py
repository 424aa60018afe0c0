"""A motion in words."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from fractions import Fraction

IDENTITY = "the identity"
_FLAT = {
    (1, 2): IDENTITY,
    (-1, -2): "a half turn",
    (2, -1): "a quarter turn clockwise",
    (-2, 1): "a quarter turn anticlockwise",
    (1, -2): "the left-right mirror",
    (-1, 2): "the top-bottom mirror",
    (2, 1): "the mirror in the diagonal",
    (-2, -1): "the mirror in the anti-diagonal",
}
_PARTS = {2: "half", 3: "third", 4: "quarter", 6: "sixth"}  # no lattice has other turns
_TURN_OF_TRACE = {-1: "a half turn", 0: "a third of a turn", 1: "a quarter turn"}


def _solid(axes: Sequence[int]) -> str:
    """Each motion of a box is a turn, or a turn and then the reflection through the centre."""
    matrix = np.zeros((3, 3), int)
    matrix[range(3), np.abs(axes) - 1] = np.sign(axes)
    is_mirrored = np.cross(matrix[0], matrix[1]) @ matrix[2] < 0
    turn = -matrix if is_mirrored else matrix
    if (trace := int(turn.trace())) == 3:
        return "the reflection through the centre" if is_mirrored else IDENTITY
    if trace == -1:  # a half turn has no sense
        axis = next(row for row in turn + np.eye(3, dtype=int) if row.any())
    else:
        axis = (turn - turn.T)[[2, 0, 1], [1, 2, 0]]
    direction = tuple(np.sign(axis).tolist())
    if is_mirrored and trace == -1:
        return f"the mirror across the direction {direction}"
    then = ", then the reflection through the centre" * bool(is_mirrored)
    return f"{_TURN_OF_TRACE[trace]} about the direction {direction}{then}"


def box_motion_name(axes: Sequence[int], shift: Sequence[int]) -> str:
    """It takes axis `abs(axes[i])`, from 1, to axis i, and reverses it if that is below 0."""
    name = _solid(axes) if len(axes) == 3 else _FLAT[axes[0], axes[1]]
    ways = zip(shift, ("row", "column"), ("down", "to the right"), strict=False)
    slides = [f"{steps} {slab}{'s' * (steps != 1)} {way}" for steps, slab, way in ways if steps]
    if not slides:
        return name
    return f"{name}, then " * (name != IDENTITY) + f"a shift of {' and '.join(slides)}"


def lattice_rule_name(part: Fraction, mirrors: bool) -> str:
    """As `symmetry` has it: a turn by this part of a whole one, after any left-right mirror."""
    if mirrors:
        angle = _mirror_angle(part)
        return {0: "top-bottom", 90: "left-right"}.get(angle, f"mirror-{angle}")
    return f"{_PARTS[part.denominator]}-turn" if part.numerator == 1 else ""


def _mirror_angle(part: Fraction) -> int:
    """Of its axis, in degrees anticlockwise from the x axis."""
    return int(90 + 180 * part) % 180


def lattice_motion_name(part: Fraction, mirrors: bool, taking: Sequence[Any] | None) -> str:
    """On a glued board, it is told from others by `taking` one cell to another."""
    name = "a half turn" if part else IDENTITY
    if mirrors:
        angle = _mirror_angle(part)
        across = f"the {lattice_rule_name(part, mirrors)} mirror"
        name = f"the mirror at {angle} degrees" if angle % 90 else across
    elif part.denominator > 2:
        sense = "anticlockwise" if 2 * part < 1 else "clockwise"
        name = f"a {_PARTS[part.denominator]} of a turn {sense}"
    if not taking or (name == IDENTITY and taking[0] == taking[1]):
        return name
    return f"{'a shift' if name == IDENTITY else name}, taking {taking[0]} to {taking[1]}"


def cycles_name(image: Sequence[int], vertices: Sequence[Any]) -> str:
    """A permutation of a graph's vertices, as `symmetry` takes it under `cycles`."""
    cycles, seen = [], set[int]()
    for vertex in range(len(image)):
        cycle = []
        while vertex not in seen:
            seen.add(vertex)
            cycle.append(vertices[vertex])
            vertex = image[vertex]
        cycles += [cycle] * (len(cycle) > 1)
    return f"the cycles {json.dumps(cycles, ensure_ascii=False)}" if cycles else IDENTITY
