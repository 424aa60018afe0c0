"""Scanning a strip until its states recur.

The certificate names only the recurring states, so that checking it is the same work as finding
it. Hence the scan is the kernel's own, `pavage.kernel.families.strip`, under a budget.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pavage.backends.base import Run, TooLarge
from pavage.kernel.errors import Unverified
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.strip import States, Strip
from pavage.questions.classify.chart import IMPOSSIBLE, SOLVED, Axis, Chart
from pavage.questions.classify.facts import AXES, Fact, Sides, sizes_from, with_axis
from pavage.questions.classify.fewest import fewest_families
from pavage.spec.families import Family
from pavage.spec.shapes import Size

_MOST_LAYERS = 1_000  # before the states must recur
_WORK_PER_STATE = 1_000  # a scan may handle this many times as many states as it may hold at once


class StripScan:
    """Along one axis of boards whose other sides are those of `size`.

    With a `depth`, it covers only so many rows from the edge, of a board of any greater height.
    """

    def __init__(self, family: Family, size: Size, axis: int, depth: int = 0) -> None:
        self.axis, self.depth, boards = axis, depth, Boards(dict(family))
        self.size = with_axis(size, 1 - axis, depth + boards.reach) if depth else size
        self._strip = Strip(boards, self.size, axis, depth)

    def _allow(self, most_states: int, run: Run) -> None:
        work_left = most_states * _WORK_PER_STATE

        def watch(states: int) -> None:
            nonlocal work_left
            work_left -= states
            if states > most_states or work_left <= 0 or not run.seconds_left():
                raise TooLarge("the strip has too many states")

        self._strip.watch = watch

    def _recurrence(self) -> tuple[int, int]:
        """After how many layers the states first are some that come again, and how soon they do."""
        seen: dict[States, int] = {}
        for passed in range(1, _MOST_LAYERS):
            start = seen.setdefault(self._strip.states(passed), passed)
            if start < passed:
                return start, passed - start
        raise TooLarge("the strip's states take too long to recur")

    def facts(self, most_states: int, run: Run) -> list[Fact]:
        """The verdict on every length. Raises TooLarge, and can then go on with more states."""
        self._allow(most_states, run)
        strip = self._strip
        try:
            start, period = self._recurrence()
            longest = strip.fold * (max(start, 3) + period + strip.last_layers - 1)
            solved = [strip.is_solved(length, start, period) for length in range(1, longest + 1)]
        except Unverified as limit:
            raise TooLarge(str(limit)) from None
        certificate: dict[str, Any] = {"kind": "strip", "along": AXES[self.axis]}
        certificate |= {"depth": self.depth} if self.depth else {}
        certificate |= {"start": start, "period": period, "states": sorted(strip.states(start))}
        return list(self._families(solved, strip.fold * period, certificate))

    def _families(self, solved: list[bool], period: int, certificate: Any) -> Iterator[Fact]:
        lengths = Axis(1, len(solved) - period, period)
        chart = Chart((Axis(1, 1, 0), lengths), np.where([solved], SOLVED, IMPOSSIBLE)).shortest()
        across = sizes_from(self.size)
        if self.depth:
            across = with_axis(across, 1 - self.axis, Sides(self.depth + 1, 1))
        else:
            for _, sides in fewest_families(chart, chart.codes == SOLVED):
                yield Fact(with_axis(across, self.axis, sides), "solved", certificate)
        for _, sides in fewest_families(chart, chart.codes == IMPOSSIBLE):
            yield Fact(with_axis(across, self.axis, sides), "impossible", certificate)
