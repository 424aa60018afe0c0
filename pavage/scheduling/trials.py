"""The one scheduler: short trials in this process, and then a race.

It knows a method only by its Cost, and a question only by which methods it still wants.
"""

from __future__ import annotations

from collections.abc import Generator, Iterator
from math import inf
from typing import Any

from pavage.backends.base import Run, TooLarge
from pavage.backends.run import OutOfPatience
from pavage.processes import announce
from pavage.scheduling.question import Entrant, Question

News = tuple[Entrant, Any]

_UNANNOUNCED_CELLS = 1_000  # on a smaller board a trial is over before anyone would be told


def attempt(question: Question, entrant: Entrant, run: Run, seconds: float) -> Iterator[Any]:
    """An entrant's work within an allowance, which is lifted once it has something to show."""
    run = run if seconds == inf else run.within(seconds)
    for news in question.work(entrant, run):
        if run.allowance:
            run.allowance.seconds = inf
        yield news


def run_here(question: Question, entrant: Entrant, run: Run, seconds: float) -> Iterator[News]:
    if question.racing or entrant.problem.board.cells > _UNANNOUNCED_CELLS:
        announce(f"running {entrant.row.name}")
    try:
        for news in attempt(question, entrant, run, seconds):
            question.learn(entrant, news)
            yield entrant, news
    except TooLarge as why:
        may_race = isinstance(why, OutOfPatience) and seconds < inf and not question.racing
        if not may_race:
            question.end(entrant, why)
    except Exception as error:
        question.end(entrant, error)
    else:
        question.end(entrant, None)


def _needs_no_lane(question: Question, alone: Entrant) -> bool:
    """Without one, the time limit kills this process, which then could not report an error."""
    has_error = any(entrant.is_broken for entrant in question.entrants)
    return not alone.raced and not has_error and question.can_wait_for(alone)


def schedule(question: Question, run: Run, quick: bool = False) -> Generator[News, None, None]:
    """Yields what the entrants find, until none is wanted or the time is up.

    With `quick`, there are only the trials.
    """
    for entrant in question.entrants:
        if question.wants(entrant) and entrant.cost.trial and run.seconds_left():
            yield from run_here(question, entrant, run, entrant.cost.trial)
            if question.closed:
                return
    question.racing = True
    if not quick and any(question.wants(e) and e.in_race for e in question.entrants):
        from pavage.scheduling.race import Race

        with Race(question, run) as race:
            while (wanted := race.wanted() or race.second_chances()) and run.seconds_left():
                alone = wanted[0]
                if len(wanted) == 1 and _needs_no_lane(question, alone):
                    yield from run_here(question, alone, run, min(alone.cost.limit, alone.limit))
                else:
                    yield from race.turn(wanted)


def settle(question: Question, run: Run, quick: bool = False) -> None:
    """For a question that keeps what it learns."""
    for _ in schedule(question, run, quick):
        pass
