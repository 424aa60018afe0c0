"""`count`, inside a worker."""

from __future__ import annotations

from decimal import Decimal

from pavage.backends.base import Run
from pavage.counting.method import Job, TooLarge
from pavage.counting.transfer import Transfer
from pavage.geometry import Board
from pavage.results import Result
from pavage.spec import Spec


def count(spec: Spec, run: Run) -> Result:
    method = Transfer(Job(Board(spec), run))
    try:
        total = method.count().total
    except TooLarge as why:
        return Result(spec, "unknown", method.name, round(run.elapsed(), 4), str(why))
    status = "solved" if total else "impossible"
    return Result(spec, status, method.name, round(run.elapsed(), 4), count=str(Decimal(total)))
