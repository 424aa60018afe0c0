"""A few hundred cells whose tiles are lifted, and the search for another way to cover them."""

from __future__ import annotations

from itertools import cycle

import numpy as np

from pavage.arrays import Bools, Floats, Ints, starts_of
from pavage.backends.base import TooLarge
from pavage.backends.methods.exact_cover.matrix import Entries, matrix_of
from pavage.backends.methods.exact_cover.restarts import luby
from pavage.backends.methods.exact_cover.schedules import policies, shortest
from pavage.backends.methods.exact_cover.tree import Tree
from pavage.backends.methods.exact_cover.walk import SECONDS_PER_WORK
from pavage.backends.methods.roomy.layout import Laid, Layout
from pavage.backends.methods.roomy.rows import WindowRows

_MEMO_BYTES = 2**24
_WORK_PER_PAIR = 1  # of cells: each step of a descent looks at every cell
_MOST_LOOKUPS = 20_000_000  # cells, times those of all the forms; each takes about 20 bytes
_SETUP_SECONDS, _SECONDS_PER_OPTION = 5e-4, 5e-7  # estimates, for the allowance


class Window:
    """Its options are the `tiles` that fit on its cells, and then one to leave each `spare` cell.

    The cells are all empty, and come in the order in which the search should meet them.
    """

    def __init__(self, layout: Layout, cells: Ints, spare: Bools, forms: Ints) -> None:
        self.layout = layout
        self.cells = cells
        self.spare = np.flatnonzero(spare)
        steps = layout.steps[forms, : layout.area[forms].max()]
        if steps.size * len(cells) > _MOST_LOOKUPS:
            raise TooLarge("the pieces are too large or too many for a search by windows")
        layout.slot[cells] = np.arange(len(cells))
        slots = layout.slot[layout.cell_at[steps.T[..., None] + layout.position[cells]]]
        layout.slot[cells] = -1
        form, anchor = np.nonzero(slots.min(axis=0) >= 0)
        self.tiles = Laid(cells[anchor], forms[form])
        self._slots = slots[:, form, anchor].T
        self.seconds = _SETUP_SECONDS + _SECONDS_PER_OPTION * len(form)
        self.refuted = False  # whether the search came to its end with nothing

    def keep(self, kept: Bools) -> None:
        self.tiles, self._slots = self.tiles.only(kept), self._slots[kept]

    def for_options(self, of_tiles: Ints, of_spare: int) -> Ints:
        return np.append(of_tiles, np.full(len(self.spare), of_spare))

    @property
    def areas(self) -> Ints:
        return self.for_options(self.layout.area[self.tiles.form], 1)

    def _entries(self, rules: list[WindowRows]) -> Entries:
        real = self.layout.forms.has_cell[self.tiles.form, : self._slots.shape[1]]
        tiles = len(real)
        options = tiles + len(self.spare)
        slot = np.append(self._slots[real], self.spare)
        option = np.append(np.nonzero(real)[0], np.arange(tiles, options))
        once = np.ones(len(self.cells), np.int64)
        parts = [WindowRows(slot, option, np.ones_like(option), once, once), *rules]
        firsts = starts_of(np.array([len(part.low) for part in parts]))
        parts = [part._replace(row=part.row + at) for part, at in zip(parts, firsts, strict=False)]
        row, option, weight, low, high = map(np.concatenate, zip(*parts, strict=True))
        too_heavy = np.zeros(options, bool)
        too_heavy[option[weight > high[row]]] = True
        light = ~too_heavy[option]
        return Entries(options, row[light], option[light], weight[light], low, high)

    def solve(
        self, rules: list[WindowRows], cost: Floats, seconds: float, seed: int
    ) -> Laid | None:
        """Short searches for about so long. Cheap options are tried first."""
        matrix = matrix_of(self._entries(rules))
        ways = policies(matrix, np.append(cost, 0.0))
        ways.sort(key=lambda policy: policy.plenty)  # a scan comes first: it packs tightly
        tree = Tree(matrix, ways[0], _MEMO_BYTES, seed)
        descent = shortest(matrix) + _WORK_PER_PAIR * len(self.cells) ** 2
        lengths = (length * descent for length in luby() for _ in ways)
        for tree.policy, work in zip(cycle(ways), lengths):
            tree.start()
            found = tree.advance(work, most=1).ravel()
            if len(found) or tree.finished or tree.work * SECONDS_PER_WORK > seconds:
                break
        self.seconds += tree.work * SECONDS_PER_WORK
        if not len(found):
            self.refuted = tree.finished
            return None
        return self.tiles.only(found[(found >= 0) & (found < len(self.tiles.form))])
