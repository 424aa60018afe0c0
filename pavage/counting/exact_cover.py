"""Distinct pieces, by exact cover. One piece is tried in just one place of each symmetry class."""

from __future__ import annotations

import time
from collections.abc import Iterator
from functools import cached_property
from random import Random

import numpy as np

from pavage.arrays import Ints
from pavage.counting.bitsets import Cover
from pavage.counting.method import BATCH, Batches, Method, Tally, TooLarge, spans
from pavage.geometry import Solution

_MAX_BITS = 60_000  # the table of compatible options is this squared
_SECONDS_PER_NODE = 1e-8
_DESCENTS = 2_000


class ExactCover(Method):
    name = "exact-cover"

    def refusal(self) -> str | None:
        spec = self.spec
        if spec.chooses_numbers or spec.objective or {"fault_free", "tatami"} & spec.features:
            return "does not cover `fault_free`, `tatami`, objectives or numbers to be chosen"
        system = self.job.system
        if (system.high != 1).any() or (system.weight != 1).any():
            return "needs each piece to be unlimited, or used at most once, and likewise each row"
        return None

    @cached_property
    def _step_of_cell(self) -> Ints:
        return self.job.system.narrowest_order()

    @cached_property
    def _cover(self) -> Cover:
        system = self.job.system
        if system.options + 64 * system.cells > _MAX_BITS:
            raise TooLarge("there are too many placements for exact cover")
        return Cover(system, self._step_of_cell)

    @cached_property
    def _openings(self) -> list[tuple[list[int], list[Ints]]]:
        """Options to lay first, with the maps that turn their solutions into all the others."""
        system, piece = self.job.system, self.board.placements.piece
        once = [at for at, one in enumerate(self.spec.pieces) if one.low == one.high == 1]
        if not once:
            return [([], [np.arange(len(piece))])]
        sizes = np.bincount(piece, minlength=len(self.spec.pieces))
        rarest = min(once, key=lambda index: sizes[index])
        own = np.flatnonzero((piece == rarest) & (self._cover.slot[: len(piece)] >= 0))
        maps = [symmetry.placements for symmetry in self.job.group]
        # A piece near the start of the search cuts it down soonest.
        own = own[np.argsort(system.first_steps(self._step_of_cell)[own], kind="stable")]
        openings, seen = [], set[int]()
        for option in own.tolist():
            if option not in seen:
                images = {int(to[option]): to for to in maps if piece[to[option]] == rarest}
                seen.update(images)
                openings.append(([option], list(images.values())))
        return openings

    def _foresee(self) -> None:
        random, openings = Random(0), self._openings
        nodes = sum(self._cover.size(random.choice(openings)[0], random) for _ in range(_DESCENTS))
        self.job.foresee(nodes / _DESCENTS * len(openings) * _SECONDS_PER_NODE, "exact cover")

    def _tables(self, whole: bool = True) -> Iterator[tuple[Ints, list[Ints]]]:
        """Solutions as rows of placements padded with -1, and the maps that give their images."""
        if self.job.system.unmet().any():
            return
        placed, forecast_at = len(self.board.placements), time.process_time() + 5
        for laid, maps in self._openings:
            for table in self._cover.solutions(laid):
                table = np.hstack([np.tile(np.array(laid, int), (len(table), 1)), table])
                yield np.where(table < placed, table, -1), maps
                if whole and time.process_time() > forecast_at:
                    self._foresee()
                    whole = False

    def count(self) -> Tally:
        return Tally(sum(len(table) * len(maps) for table, maps in self._tables()))

    def uses(self) -> tuple[Tally, list[int]]:
        total, uses = 0, np.zeros(len(self.board.placements), np.int64)
        for table, maps in self._tables():
            total += len(table) * len(maps)
            for image in maps:
                uses[image] += np.bincount(table[table >= 0], minlength=len(uses))
        return Tally(total), uses.tolist()

    def solutions(self) -> Batches:
        placements, numbers = self.board.placements, self.spec.numbers
        for table, maps in self._tables(whole=False):
            for image in maps:
                for span in spans(len(table), BATCH):
                    rows = (np.sort(image[row[row >= 0]]) for row in table[span.start : span.stop])
                    yield [Solution(placements[row], numbers) for row in rows]
