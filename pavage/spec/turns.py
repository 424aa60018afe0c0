"""The turns and mirror images of a rectangle or a box, which pieces and boards share."""

from __future__ import annotations

from functools import cache
from itertools import combinations, permutations, product
from typing import Any, NamedTuple

import numpy as np


class Turn(NamedTuple):
    """New axis i is the old `axes[i]`, backwards if `signs[i]` is -1. It may be a mirror image."""

    axes: tuple[int, ...]
    signs: tuple[int, ...]

    @property
    def mirrors(self) -> bool:
        swaps = sum(first > second for first, second in combinations(self.axes, 2))
        return (swaps + self.signs.count(-1)) % 2 == 1

    def of_array(self, array: Any) -> Any:
        return array.transpose(self.axes)[tuple(slice(None, None, sign) for sign in self.signs)]

    def of_points(self, points: Any) -> Any:
        """They have their coordinates on the last axis, and turn about the origin."""
        return np.asarray(points)[..., self.axes] * self.signs


@cache
def turns_keeping(kinds: tuple[Any, ...]) -> tuple[Turn, ...]:
    """Those that exchange only axes of one kind, the identity first."""
    return tuple(
        Turn(axes, signs)
        for axes in permutations(range(len(kinds)))
        if tuple(kinds[axis] for axis in axes) == kinds
        for signs in product((1, -1), repeat=len(kinds))
    )
