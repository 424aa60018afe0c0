"""The turns and mirrors that keep a problem."""

from __future__ import annotations

from itertools import combinations, permutations, product

from pavage.kernel.families.boards import Boards
from pavage.kernel.families.spacing import Motion


def standing_still(axes: int) -> Motion:
    return Motion(tuple(range(axes)), (False,) * axes)


def then(first: Motion, second: Motion) -> Motion:
    pairs = zip(second.axes, second.flips, strict=True)
    flips = tuple(first.flips[axis] != flip for axis, flip in pairs)
    return Motion(tuple(first.axes[axis] for axis in second.axes), flips)


def is_rotation(motion: Motion) -> bool:
    exchanges = sum(a > b for a, b in combinations(motion.axes, 2))
    return (exchanges + sum(motion.flips)) % 2 == 0


def every_motion(axes: int) -> list[Motion]:
    """With the identity first."""
    choices = product(permutations(range(axes)), product((False, True), repeat=axes))
    return list(map(Motion._make, choices))


def kept_motions(boards: Boards) -> list[Motion]:
    """Those that keep the pieces, the rules and the corner holes, with the identity first."""
    return list(filter(boards.is_kept_by, every_motion(len(boards.axes))))


def plainest_motions(boards: Boards) -> dict[tuple[int, ...], Motion]:
    """For each order of the axes that some kept motion has, the one that reverses fewest."""
    found: dict[tuple[int, ...], Motion] = {}
    for motion in sorted(kept_motions(boards), key=lambda each: (each.axes, sum(each.flips))):
        found.setdefault(motion.axes, motion)
    return found
