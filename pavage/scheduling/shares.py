"""Who is next in a race. A method's guess at its own promise sets its share, within three limits.

Each one in the race gets an early turn, which comes later if it is slow to load. None is starved.
And what a method shows, a forecast or a better value, outweighs what it guessed.
"""

from __future__ import annotations

from pavage.scheduling.question import Entrant

SHORTEST_TURN = 0.02
_EARLY_SECONDS, _EARLY_PROMISE = 0.06, 1.0  # for so long, no method has less promise
_LEAST_PROMISE = 0.2
_OVERDUE_PRICE = 5  # each second past the time in which it hoped to answer is charged as this many
# A method that will end within this many times the race so far has its promise multiplied. That
# is about a core to itself, for a time that the others can spare even if it is wrong.
_IN_SIGHT, _FINISHING_FAVOUR = 3.0, 4.0
_FINISHING_PROOF = 2.0  # the least promise of such a certifier, which needs no other's verdict
_OUT_OF_SIGHT = 300.0  # times the race so far; a method that ends later has the least promise
_IMPROVING_GRACE = 2.0  # one that improves the value or bound is not overdue until this times then


def _charged(entrant: Entrant) -> float:
    """Its seconds until it could next answer, with the price of those that are overdue."""
    hoped = max(min(entrant.cost.seconds, entrant.fades_after), _EARLY_SECONDS)
    overdue = max(entrant.used - max(hoped, _IMPROVING_GRACE * entrant.improved_at), 0)
    return max(entrant.used + SHORTEST_TURN, entrant.cost.start) + (_OVERDUE_PRICE - 1) * overdue


def place_in_queue(entrant: Entrant, race_seconds: float) -> float:
    """What it has been charged, for each unit of its promise. The lowest goes next."""
    promise, left = entrant.cost.promise, entrant.due - entrant.used
    if 0 < left < _IN_SIGHT * race_seconds:
        least = _FINISHING_PROOF if entrant.row.can("certify") else _EARLY_PROMISE
        return entrant.used / (_FINISHING_FAVOUR * max(promise, least))
    if entrant.used < _EARLY_SECONDS:
        promise = max(promise, _EARLY_PROMISE)
    latest = max(entrant.used + SHORTEST_TURN, entrant.cost.start) / _LEAST_PROMISE
    if entrant.has_forecast and left > _OUT_OF_SIGHT * race_seconds:
        return latest
    return min(_charged(entrant) / promise, latest)
