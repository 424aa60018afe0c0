"""From one board with holes to a family, by letting as many of its gaps grow as will."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from pavage.questions.classify.facts import Fact, Sides, Spacing

Gap = tuple[int, int]  # an axis, and one of its gaps
Attempt = Callable[[Spacing, list[Gap]], Fact | None]  # to let these gaps grow too


def gaps_of(board: Spacing, axes: Iterable[int]) -> list[Gap]:
    """The longest first."""
    gaps = [(axis, gap) for axis in axes for gap in range(len(board.gaps[axis]))]
    return sorted(gaps, key=lambda gap: -length_of(board, gap))


def length_of(board: Spacing, gap: Gap) -> int:
    return board.gaps[gap[0]][gap[1]].first


def with_step(spacing: Spacing, gaps: Iterable[Gap], step: int, room: int) -> Spacing:
    """These gaps grow by the step, from the least length of their class that leaves `room`."""
    for gap in gaps:
        length = length_of(spacing, gap)
        spacing = spacing.with_gap(*gap, Sides(min(length, room + (length - room) % step), step))
    return spacing


def widest(board: Spacing, gaps: list[Gap], attempt: Attempt) -> Fact | None:
    """All the gaps grow at once if they can. If not, they are added one by one."""
    found = attempt(board, gaps) if gaps else None
    if found or len(gaps) < 2:
        return found
    for gap in gaps:
        found = attempt((found and found.spacing) or board, [gap]) or found
    return found
