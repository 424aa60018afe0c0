"""A symmetry in words."""

from pavage.geometry.symmetry import Symmetry


def name_of(symmetry: Symmetry) -> str:
    return symmetry.motion.name
