"""Scanning a strip until its states recur.

The certificate names at most the recurring states, so that checking it is the same work as finding
it. Hence the scan is the kernel's own, `pavage.kernel.families.strip`, under a budget, and the
prover that then checks the facts keeps its steps.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from pavage.backends.base import Run, TooLarge
from pavage.kernel.errors import Unverified
from pavage.kernel.families.strip import allowing, kept_strip, rim_of
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.chart import CODES, Axis, Chart
from pavage.questions.classify.facts import AXES, Fact, Sides, Spacing, sizes_from, with_axis
from pavage.questions.classify.fewest_families import fewest_families
from pavage.results.parts import Verdict
from pavage.spec.shapes import Size

_MOST_LAYERS = 1_000  # before the states must recur
_LONG = 10**6  # a length at which the gap between the margins has a middle layer


class StripScan:
    """Along one axis of boards whose other sides are those of `size`, with their corner holes.

    With a `depth`, it covers only so many rows from the edge, of a board of any greater height.
    """

    def __init__(self, prover: Prover, size: Size, axis: int, depth: int = 0) -> None:
        self.axis, self.depth = axis, depth
        self._boards = boards = prover.boards
        self._across = sizes_from(size)
        if depth:
            near, far = boards.margins(1 - axis)
            self._across = with_axis(self._across, 1 - axis, Sides(max(depth, near) + far + 1, 1))
        self._strip = kept_strip(prover.strips, boards, self._scanned(_LONG).size, axis, depth)

    def _scanned(self, length: int) -> Spacing:
        """The one board of this length that the scan covers."""
        spacing = self._boards.spacing(with_axis(self._across, self.axis, Sides(length)))
        return rim_of(self._boards, spacing, self.axis, self.depth) if self.depth else spacing

    def _allow(self, most_states: int, run: Run) -> None:
        count = allowing(most_states)

        def watch(states: int) -> None:
            count(states)
            if not run.seconds_left():
                raise TooLarge("the strip has too many states")

        self._strip.watch = watch

    def _recurrence(self) -> tuple[int, int, dict[str, Any]]:
        """The length from which the verdicts repeat, their period, and the certificate."""
        strip = self._strip
        (short,) = strip.shorts(self._scanned(_LONG))
        layers, middle = strip.layers(short.length, short.holes), max(short.extra)
        states = strip.reached[0]
        for layer in layers[:middle]:
            states = strip.after(layer, states)
        orbit, start = strip.orbit(layers[middle], states, _MOST_LAYERS)
        if len(orbit) > _MOST_LAYERS:
            raise TooLarge("the strip's states take too long to recur")
        period = len(orbit) - start
        certificate: dict[str, Any] = {"kind": "strip", "along": AXES[self.axis]}
        certificate |= {"depth": self.depth} if self.depth else {}
        if not self._boards.corner_holes:
            certificate |= {"start": middle + start, "period": period}
            certificate["states"] = sorted(orbit[start])
        return short.length + strip.fold * start, strip.fold * period, certificate

    def _verdict(self, length: int) -> Verdict:
        ((_, is_solved),) = self._strip.verdicts(self._scanned(length))
        return "solved" if is_solved else "impossible"

    def facts(self, most_states: int, run: Run) -> list[Fact]:
        """The verdict on every length. Raises TooLarge, and can then go on with more states."""
        self._allow(most_states, run)
        margins = self._boards.margins(self.axis)
        shortest, apart = max(1, *margins), max(1, sum(margins))
        try:
            settled, period, certificate = self._recurrence()
            verdicts = {at: self._verdict(at) for at in range(shortest, settled + period)}
        except Unverified as limit:
            raise TooLarge(str(limit)) from None
        # Until the margins are apart, the holes have another order at each length.
        found = [(Sides(length), verdicts.pop(length)) for length in range(shortest, apart)]
        found += _progressions(list(verdicts.values()), apart, period)
        return [
            Fact(with_axis(self._across, self.axis, lengths), verdict, certificate)
            for lengths, verdict in found
            if verdict == "impossible" or not self.depth
        ]


def _progressions(table: list[Verdict], first: int, period: int) -> Iterator[tuple[Sides, Verdict]]:
    """As few as possible, for the verdicts from length `first` on, which end with a period."""
    axes = (Axis(1, 1, 0), Axis(1, len(table) - period, period))
    chart = Chart(axes, np.array([[CODES[verdict] for verdict in table]])).shortest()
    for verdict in sorted(set(table), reverse=True):
        for _, sides in fewest_families(chart, chart.codes == CODES[verdict]):
            yield Sides(sides.first + first - 1, sides.step), verdict
