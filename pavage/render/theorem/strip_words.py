"""Strips and their families in words."""

from __future__ import annotations

from collections.abc import Sequence

from pavage.kernel.families.spacing import Cell, Spacing
from pavage.questions.classify.facts import AXES, Sides
from pavage.questions.classify.words.phrases import in_words, slab
from pavage.render.theorem.strip_states import Strip, holes_before
from pavage.render.words import counted


def lengths_words(lengths: Sides) -> str:
    first, step = lengths
    return f"{first}, {first + step}, {first + 2 * step}, …" if step else str(first)


def whole_words(axis: int, lengths: Sides) -> str:
    return f"{lengths_words(lengths)} {slab(axis) if lengths == (1, 0) else AXES[axis]}"


def _cells_words(axis: int, cells: Sequence[Cell]) -> str:
    """Of one column."""
    if len(cells[0]) == 3:
        return ", ".join(str([*cell[:axis], *cell[axis + 1 :]]) for cell in cells)
    places = in_words(cell[1 - axis] for cell in cells)
    return f"{slab(1 - axis) if len(cells) == 1 else AXES[1 - axis]} {places}"


def holes_words(axis: int, holes: Sequence[Cell]) -> str:
    if not holes:
        return f"a {slab(axis)} with no hole in the rim"
    some = "holes" if holes[1:] else "a hole"
    return f"a {slab(axis)} with {some} in {_cells_words(axis, holes)}"


def layout_words(spacing: Spacing, axis: int) -> str:
    """A family of strips from one end to the other."""
    parts = []
    for gap, lengths in enumerate(spacing.gaps[axis]):
        parts += [holes_words(axis, holes_before(spacing, axis, gap))] * bool(gap)
        parts += [whole_words(axis, lengths)] * any(lengths)
    return "; then ".join(parts)


def width_words(strip: Strip) -> str:
    sides = ((at, n) for at, n in enumerate(strip.size) if at != strip.axis)
    return in_words(counted(n, slab(at)) for at, n in sides)


def opening(strip: Strip) -> str:
    if not strip.depth:
        return f"The strip has {width_words(strip)}, and grows by {AXES[strip.axis]}. "
    across = 1 - strip.axis
    rim = slab(across) if strip.depth == 1 else f"{strip.depth} {AXES[across]}"
    return (
        f"Try only to cover the first {rim}, which we call the rim, with tiles that may stick out "
        "beyond it. Any tiling of one of these boards does so. "
    )
