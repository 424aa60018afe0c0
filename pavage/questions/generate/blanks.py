"""Lists of bounds that are all null, such as the rows of Battleships, filled in from a solution."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from pavage.backends.base import Run
from pavage.models.counts import areas_of, counts_of
from pavage.questions.generate.candidates import Candidates, no_solution
from pavage.questions.generate.kinds import is_blank, listed_ends
from pavage.questions.generate.oracle import Oracle, evaluated
from pavage.spec import Spec
from pavage.spec.constraints import Quota


def blanks_of(spec: Spec) -> dict[int, Quota]:
    """By their places among the constraints."""
    quotas = ((at, entry) for at, entry in enumerate(spec.constraints) if isinstance(entry, Quota))
    return {at: quota for at, quota in quotas if is_blank(quota.written())}


def blanked(spec: Spec) -> Spec:
    """With null for every listed bound."""
    entries: list[dict[str, Any]] = [
        entry | {end: [None] * len(entry[end]) for end in listed_ends(entry)}
        for entry in spec.get("constraints", ())
    ]
    return spec.replace(constraints=entries or None)


def fillings(spec: Spec, blanks: dict[int, Quota], bare: Spec, run: Run) -> Iterator[Spec]:
    """The spec with the counts of one random solution of `bare` after another."""
    oracle = Oracle(bare, run, None)
    counts = {
        at: counts_of(oracle.model, quota.counted, areas_of(quota.counted, spec))
        for at, quota in blanks.items()
    }
    candidates = Candidates(bare, oracle, [], Random(run.seed))
    if (found := candidates.fresh()) is None:
        raise no_solution(spec)
    while found:
        entries = [dict(entry) for entry in spec["constraints"]]
        for at, count in counts.items():
            totals = evaluated(count, found.values).tolist()
            entries[at] |= dict.fromkeys(listed_ends(entries[at]), totals)
        yield spec.replace(constraints=entries)
        candidates.strike_out(found)
        found = candidates.fresh()
