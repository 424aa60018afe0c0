"""`tatami` and `apart`. Both limit how many tiles meet in each small group of cells."""

from __future__ import annotations

from itertools import product

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.roomy.layout import Laid, Layout
from pavage.backends.methods.roomy.rows import WindowRows
from pavage.geometry import Tiles
from pavage.spec import Spec

_SIDES_OF_SQUARE = ([0, 0, 1, 2], [1, 2, 3, 3])  # the pairs of neighbours among its four cells


class Contact:
    """A group has cells at these `offsets` from its first, and goes by the number of that cell."""

    def __init__(
        self, layout: Layout, offsets: list[tuple[int, ...]], tatami: bool, like_only: bool = False
    ) -> None:
        self.layout = layout
        self.tatami = tatami
        self.members = np.array(offsets) @ layout.strides
        piece = layout.forms.piece
        self.kind = piece if like_only else np.zeros_like(piece)  # only tiles of a kind clash
        # For each form: the steps to the groups that it meets, and its weight in each.
        touched = [np.unique(steps[:, None] - self.members) for steps in layout.steps]
        self.steps = np.zeros((len(touched), max(map(len, touched))), np.int64)
        self.weight = np.zeros_like(self.steps)
        for form, steps in enumerate(touched):
            inside = np.isin(steps[:, None] + self.members, layout.steps[form])
            self.steps[form, : len(steps)] = steps
            self.weight[form, : len(steps)] = self._meeting(np.where(inside, 0, -1))

    def _meeting(self, owners: Ints) -> Ints:
        """From the tile on each cell of some groups, how much of each group's limit is taken."""
        covered = owners >= 0
        if not self.tatami:
            return np.asarray(covered.any(axis=1), np.int64)
        first, second = _SIDES_OF_SQUARE
        joined = covered[:, first] & (owners[:, first] == owners[:, second])
        return np.asarray(covered.sum(axis=1) - joined.sum(axis=1))

    def rows(self, tiles: Laid) -> WindowRows:
        layout, kinds = self.layout, int(self.kind.max()) + 1
        groups = layout.cell_at[layout.position[tiles.anchor, None] + self.steps[tiles.form]]
        weights = self.weight[tiles.form]
        real = (groups >= 0) & (weights > 0)
        option = np.nonzero(real)[0]
        names = groups[real].astype(np.int64) * kinds + self.kind[tiles.form[option]]
        names, row = np.unique(names, return_inverse=True)
        group, kind = np.divmod(names, kinds)
        owners = layout.owner[layout.cell_at[layout.position[group, None] + self.members]]
        owners[self.kind[layout.form_at[owners]] != kind[:, None]] = -1
        room = (3 if self.tatami else 1) - self._meeting(owners)
        return WindowRows(row, option, weights[real], np.zeros_like(room), room)

    def is_broken(self, tiles: Tiles) -> bool:
        """Whether too many meet next to any of these tiles, which are laid."""
        layout, cells = self.layout, tiles.cells[tiles.cells >= 0]
        groups = layout.cell_at[layout.position[cells, None] - self.members]
        firsts = layout.position[groups[groups >= 0], None]
        owners = layout.owner[layout.cell_at[firsts + self.members]]
        if self.tatami:
            return bool((self._meeting(owners) > 3).any())
        kinds = np.where(owners >= 0, self.kind[layout.form_at[owners]], -1)[:, None]
        alike = (kinds == kinds.swapaxes(1, 2)) & (kinds >= 0)
        return bool((alike & (owners[:, None] != owners[..., None])).any())


def contacts_of(spec: Spec, layout: Layout) -> list[Contact]:
    found, axes = [], len(layout.size)
    if spec.tatami:
        found.append(Contact(layout, list(product((0, 1), repeat=2)), tatami=True))
    if spec.apart:
        cube = list(product(*(range(min(side, 2)) for side in layout.size)))
        links = [[(0,) * axes, offset] for offset in cube if sum(offset) == 1]
        for offsets in [cube] if spec.apart.by == "corners" else links:
            found.append(Contact(layout, offsets, False, like_only=bool(spec.apart.only)))
    return found


def with_neighbours(cells: Bools) -> Bools:
    """These cells and all that touch them, if only at a corner or across a seam."""
    for axis in range(cells.ndim):
        cells = cells | np.roll(cells, 1, axis) | np.roll(cells, -1, axis)
    return cells
