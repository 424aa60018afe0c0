"""The one step of every repair: lift the tiles of a window, and lay them in a better way."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, Floats, Ints
from pavage.backends.base import Run
from pavage.backends.methods.roomy.layout import EMPTY, Laid
from pavage.backends.methods.roomy.rows import WindowRows, between
from pavage.backends.methods.roomy.site import Site
from pavage.backends.methods.roomy.window import Window
from pavage.geometry import Tiles
from pavage.models.rows import INFINITY

# A window of level 0 has room for this many tiles and cells. A smaller one saves no time.
_FEWEST_TILES, _FEWEST_CELLS = 16, 120
_SEARCH_SECONDS = 0.001  # at level 0
_MORE_CELLS, _MORE_SECONDS = 1.25, 1.45  # with each level
_LEVELS = 8  # after the last comes 0 again, since many cheap searches beat one more dear one
_LEVEL_FOR_ALL = 6  # below it, a tile stays if its form is not among those of the search
_SECONDS_PER_SCAN, _SECONDS_PER_CELL = 2e-4, 1e-9  # to find the empty cells of a board
# While no search fails, windows grow too, since the time then goes into setting them up.
_BOLDER, _BOLDEST = 1.02, 3.0  # factors on their cells: with each success, and in all
_EASING = 0.4  # the chance that a success takes the level down; a failure always takes it up
_APPEAL = 12.0  # as a cost, against 7 for a fit that is twice as snug
_HABIT, _LAST = -100.0, 1e6  # the costs of a tile that was there before, and of an empty cell


class Stuck(Exception):
    """The repairs have made no headway for too long."""


class Demand(NamedTuple):
    """What the new tiles of a window must achieve."""

    low: Ints  # for the tallies of the whole board
    high: Ints
    spare: Callable[[Ints], Bools] | None = None  # the cells that may stay empty; None for none
    gain: int | None = None  # at least so many more cells are covered than before
    rank: Callable[[Ints], Floats | Ints] | None = None  # of cells, for the order of the search
    lines: Ints | None = None  # faults to cross
    habit: float = 0.3  # the chance that the search tries the old tiles first


class Mender:
    """Windows grow while searches fail, and shrink while they succeed.

    It is Stuck after `patience` seconds of work in vain: since the last headway if it `forgives`,
    and otherwise in all.
    """

    def __init__(
        self, site: Site, run: Run, patience: float, seed: int, forgives: bool = True
    ) -> None:
        self.site = site
        self.run = run
        self.random = np.random.default_rng(seed)
        self.level = 0
        self._forgives = forgives
        self._boldness = 1.0
        self.forms = site.few_forms(site.usable)
        self._patience = patience
        self._stalled = 0.0  # seconds of work in vain since the last headway

    def sides(self, level: int | None = None) -> Ints:
        """Of a window; by default, of the next."""
        layout = self.site.layout
        largest = layout.area[self.forms].max(initial=1)
        cells = max(_FEWEST_TILES * largest, _FEWEST_CELLS * self._boldness)
        longest = layout.forms.extent[self.forms].max(axis=0, initial=1)
        sides = layout.sides_for(cells * _MORE_CELLS ** (self.level if level is None else level))
        return np.asarray(np.maximum(sides, np.minimum(longest + 1, layout.size)))

    def made_headway(self) -> None:
        if self._forgives:
            self._stalled = 0.0

    def charge(self, seconds: float) -> None:
        """For work in vain. Only that counts against a trial, however large the board."""
        self._stalled += seconds
        self.run.spend(seconds, "repairing windows")
        if self._stalled > self._patience or not len(self.forms) or not self.run.seconds_left():
            raise Stuck

    def charge_for_scan(self) -> None:
        """A round that finds no window to try must not go on for ever."""
        self.charge(_SECONDS_PER_SCAN + _SECONDS_PER_CELL * self.site.board.cells)

    def retile(self, box: Ints, demand: Demand, lift: bool = True) -> Ints | None:
        """Returns the window's cells if it met the demand. If not, nothing has changed."""
        site, layout = self.site, self.site.layout
        self.charge(0.0)
        old = layout.movable_on(box if lift else box[:0])
        if self.level < _LEVEL_FOR_ALL:
            old = old.only(np.isin(old.form, self.forms))
        crossed = site.crossings.total > 0 if site.crossings else None
        site.lift(old)
        cells = np.union1d(box[layout.owner[box] == EMPTY], layout.cells_of(old))
        if demand.rank:
            cells = cells[np.argsort(demand.rank(cells), kind="stable")]
        spare = demand.spare(cells) if demand.spare else np.zeros(len(cells), bool)
        window = Window(layout, cells, spare, self.forms)
        new = self._search(window, demand, old, crossed)
        site.lay(old if new is None else new)
        if new is None:
            self.level, self._boldness = (self.level + 1) % _LEVELS, 1.0
            self.charge(window.seconds)
            return None
        self._boldness = min(self._boldness * _BOLDER, _BOLDEST)
        self.level = max(self.level - (self.random.random() < _EASING), 0)
        return cells

    def _search(
        self, window: Window, demand: Demand, old: Laid, crossed: Bools | None
    ) -> Laid | None:
        site = self.site
        room = (demand.high - site.tallies.total)[site.board.forms.piece[window.tiles.form]]
        window.keep(room > 0)
        if site.spec.forbid:
            window.keep(site.permitted(window.tiles.on(site.board)))
        tiles = window.tiles.on(site.board)
        rules = [contact.rows(window.tiles) for contact in site.contacts]
        rules += self._tally_rows(window, tiles, demand)
        if demand.gain is not None:
            least = int(site.layout.area[old.form].sum()) + demand.gain
            areas = window.for_options(site.layout.area[tiles.form], 0)
            rules += between(areas, window.areas, len(window.cells), least, INFINITY)
        if site.crossings and crossed is not None:
            lines = site.crossings.faults()
            wanted = np.isin(lines, () if demand.lines is None else demand.lines)
            rules.append(site.crossings.rows(tiles, lines[crossed[lines] | wanted]))
        cost = -_APPEAL * site.tallies.appeal(tiles)
        # Awkward pieces seldom fill a whole window anew. After a failure, most of it is kept.
        if self.level and self.random.random() < demand.habit:
            cost += _HABIT * np.isin(tiles.keys, old.on(site.board).keys)
        cost = np.append(cost, np.full(len(window.spare), _LAST))
        seconds = _SEARCH_SECONDS * _MORE_SECONDS**self.level
        return window.solve(rules, cost, seconds, int(self.random.integers(2**62)))

    def _tally_rows(self, window: Window, tiles: Tiles, demand: Demand) -> list[WindowRows]:
        """A piece's count needs no row while the window is too small to matter to it."""
        tallies, cells, found = self.site.tallies, len(window.cells), []
        low, high = demand.low - tallies.total, demand.high - tallies.total
        limited = ((low > 0) | (high < cells))[: tallies.pieces]
        if limited.any():
            option = np.flatnonzero(limited[tiles.piece])
            row, pieces = np.cumsum(limited)[tiles.piece[option]] - 1, np.flatnonzero(limited)
            found.append(WindowRows(row, option, np.ones_like(option), low[pieces], high[pieces]))
        for at, each in enumerate(tallies.sums, tallies.pieces):
            weights = window.for_options(each.weights(tiles), 0)
            found += between(weights, window.areas, cells, int(low[at]), int(high[at]))
        return found
