"""Jobs in turn, so that a short one ends soon however long the others are."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from pavage.processes import Worker, attend
from pavage.processes.inside import report_workers

K = TypeVar("K")
T = TypeVar("T")

_FIRST_TURN = 1.0  # seconds
_GROWTH = 4  # of the turns, after each round
_LOOK_SECONDS = 0.05


def _within(seconds: float, job: Callable[[], T]) -> list[T]:
    """Its result, unless it needs more time. Time in which this process is paused is not used."""
    with Worker.doing(job) as worker:
        try:
            while seconds > 0 or worker.compiling:
                report_workers(worker.running_pids)  # so that they pause when this process does
                seconds -= _LOOK_SECONDS
                for _, (kind, content) in attend([worker], _LOOK_SECONDS):
                    if kind == "error":
                        raise content
                    if kind == "done":
                        return [content]
        finally:
            report_workers([])
    return []


def in_turn(jobs: Mapping[K, Callable[[], T]]) -> Iterator[tuple[K, T]]:
    """Yields each result as it comes. A job that runs out of time starts again in the next round.

    The last job to be left is not run, since it has nobody to wait for.
    """
    waiting, seconds = dict(jobs), _FIRST_TURN
    while len(waiting) > 1:
        for key in list(waiting):
            for result in _within(seconds, waiting[key]) if len(waiting) > 1 else ():
                del waiting[key]
                yield key, result
        seconds *= _GROWTH
