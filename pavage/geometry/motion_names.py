"""A symmetry in words."""

from __future__ import annotations

from pavage.geometry.lines import SLABS
from pavage.geometry.symmetry import Symmetry
from pavage.kernel.motion_names import IDENTITY, motion_name

_ONWARDS = ("down", "to the right")


def name_of(symmetry: Symmetry) -> str:
    motion, spec = symmetry.motion, symmetry.board.spec
    name = motion_name(motion.signed_axes)
    slides = []
    for axis in spec.surface.glued:
        if steps := motion.shifts[axis] - (spec.size[axis] - 1) * (motion.signs[axis] < 0):
            slides.append(f"{steps} {SLABS[axis]}{'s' * (steps != 1)} {_ONWARDS[axis]}")
    if not slides:
        return name
    return f"{name}, then " * (name != IDENTITY) + f"a shift of {' and '.join(slides)}"
