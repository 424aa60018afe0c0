"""The rough layout: blocks side by side, or a pattern that repeats."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.methods.roomy.blocks import Block, Catalogue, sizes_up_to
from pavage.backends.methods.roomy.contacts import contacts_of
from pavage.backends.methods.roomy.layout import Laid, Layout
from pavage.backends.methods.roomy.site import Site
from pavage.spec.shapes import Size

_MOST_TILES, _MOST_CELLS = 150, 2_000  # in a block; a search seldom fills a larger one
_SHARE_OF_ONE_BOX = 1 / 40  # of the time for all of them


class Drafter:
    """It keeps what it has learnt about small boxes from one call to the next."""

    def __init__(self, site: Site, among: Bools) -> None:
        self.spec = spec = site.spec
        self.forms = site.board.forms
        self.wraps = site.layout.wraps
        self.has_contacts = bool(site.contacts)
        plentiful = ~site.scarce & (site.tallies.total < site.tallies.high)[: site.tallies.pieces]
        if spec.cover == "any":
            plentiful = site.tallies.low[: site.tallies.pieces] > 0
        among = among & plentiful[self.forms.piece]
        self.searched = site.few_forms(among)
        self.areas = site.layout.area[self.searched]
        every = np.flatnonzero(site.usable & among)
        self.catalogue = Catalogue(self.forms, every)
        whole_pieces = np.isin(self.forms.piece, self.forms.piece[among]) == among
        self._turns = all(piece.rotate for piece in spec.pieces) and whole_pieces.all()
        self._refuted: set[Size] = set()
        self._seed = 0

    def from_known_blocks(self) -> Laid | None:
        """Tiles that fill the board's whole box, as if it had no holes."""
        make = None if self.has_contacts else self.catalogue.filling(self.spec.size)
        return make().within(self.spec.size) if make else None

    def draft(self, seconds: float, turn: int) -> Laid | None:
        """Searches small boxes for about so long. If none fills the board, a rim stays empty."""
        if not len(self.searched):
            return None
        size, unit = self.spec.size, int(np.gcd.reduce(self.areas))
        if not self.has_contacts:
            if whole := self.from_known_blocks():
                return whole
            for box, block in self._solved(seconds, (), self.searched):
                self.catalogue.add(box, block)
                if prod(size) % unit:
                    break
                if whole := self.from_known_blocks():
                    return whole
            if not self.wraps and (nearly := self.catalogue.nearly_filling(size)):
                return nearly().within(size)
        # Each turn starts differently, and the late ones with no pattern at all.
        # One form alone makes the plainest pattern, such as a brick wall, which is easy to end.
        choices = [self.searched[-1:], self.searched][turn:]
        for forms in choices:
            if pattern := self._pattern(seconds, forms):
                return pattern
        nearly = None if self.has_contacts else self.catalogue.nearly_filling(size)
        return nearly().within(size) if nearly else None

    def _pattern(self, seconds: float, forms: Ints) -> Laid | None:
        """The tiling of a small torus or cylinder, over and over. It is ragged at a wall."""
        size, anywhere = self.spec.size, self.has_contacts or self.spec.cover != "all"
        wraps = tuple(range(len(size))) if anywhere else self.wraps
        if not wraps:
            return None
        for box, block in self._solved(seconds, wraps, forms):
            for axis, (period, side) in enumerate(zip(box, size, strict=True)):
                block = block.repeated(axis, np.arange(0, side, period))
            return block.within(size)
        return None

    def _suits(self, box: Size, wraps: tuple[int, ...]) -> bool:
        if not wraps:
            return not self.catalogue.has(box)
        longest = self.forms.extent[self.searched].max()
        closes = all(self.spec.size[axis] % box[axis] == 0 for axis in self.wraps)
        return closes and all(box[axis] > longest for axis in wraps)

    def _solved(
        self, seconds: float, wraps: tuple[int, ...], forms: Ints
    ) -> Iterator[tuple[Size, Block]]:
        """The boxes that a short search fills, from the smallest, until the time is used up."""
        from pavage.backends.methods.roomy.window import Window

        volume = min(_MOST_TILES * int(self.areas.max()), _MOST_CELLS)
        each = seconds * _SHARE_OF_ONE_BOX
        for box in sizes_up_to(volume, int(np.gcd.reduce(self.areas)), self.spec.size):
            kind = tuple(sorted(box)) if self._turns else box
            if (not wraps and kind in self._refuted) or not self._suits(box, wraps):
                continue
            fitting = forms[(self.forms.extent[forms] <= box).all(axis=1)]
            if not len(fitting):
                continue
            layout = Layout(self.forms, np.ones(box, bool), wraps)
            # A scan along the longest side has the smallest front.
            cells = np.arange(prod(box)).reshape(box).transpose(np.argsort(box)[::-1]).ravel()
            window = Window(layout, cells, np.zeros(len(cells), bool), fitting)
            rules = [contact.rows(window.tiles) for contact in contacts_of(self.spec, layout)]
            self._seed += 1
            found = window.solve(rules, np.zeros(len(window.areas)), each, self._seed)
            if found:
                yield box, Block(layout.coordinates(found.anchor).astype(np.int32), found.form)
            elif window.refuted and not wraps:
                self._refuted.add(kind)
            seconds -= window.seconds
            if seconds < 0:
                return
