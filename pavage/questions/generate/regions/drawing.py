"""Puzzles whose clues are their regions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from random import Random
from string import ascii_letters
from typing import Any

import numpy as np

from pavage.backends.base import Run
from pavage.questions.generate.candidates import Candidates, no_solution
from pavage.questions.generate.clues import refuse_what_clues_would_change
from pavage.questions.generate.kinds import ENDS, is_per_region
from pavage.questions.generate.oracle import Oracle
from pavage.questions.generate.posed import NoPuzzle, Posed
from pavage.questions.generate.regions.borders import Surveyor
from pavage.questions.generate.regions.growing import Grower
from pavage.questions.generate.regions.partition import Partition
from pavage.questions.generate.regions.rules import (
    Region,
    RegionRules,
    without_regions,
)
from pavage.spec import Spec
from pavage.spec.regions import write_names

_USUAL_SIZE = 6  # of a region, where neither the rules nor the spec's own regions settle it
_TIGHT_PLANTINGS = 4  # after these, every other one has gaps, which some rules need
_MOST_GAPS = 0.7
_PLANTINGS = 40  # in a row that give no puzzle, before the search gives up


def with_regions(spec: Spec, regions: list[Region], **keys: Any) -> Spec:
    """They are named in their order, by letters if there are enough."""
    labels = np.full(spec.size, -1, np.int32)
    for number, region in enumerate(regions):
        labels.flat[list(region)] = number
    are_few = len(regions) <= len(ascii_letters)
    names = sorted(ascii_letters) if are_few else [str(at + 1) for at in range(len(regions))]
    return spec.replace(regions=write_names(labels, tuple(names[: len(regions)]), spec), **keys)


def _constraints(spec: Spec, surveyor: Surveyor) -> list[dict[str, Any]]:
    """A list of bounds on regions gets the planted solution's total in each."""
    totals = np.array([surveyor.totals(region)[0] for region in surveyor.partition.regions])
    entries, measures = [], count()
    for entry, written in zip(spec.constraints, spec.get("constraints", ()), strict=True):
        if is_per_region(entry):
            own = totals[:, next(measures)].tolist()
            written = written | {end: own for end in ENDS if isinstance(written.get(end), list)}
        entries.append(written)
    return entries


def _shows_every_tile(spec: Spec, surveyor: Surveyor) -> bool:
    """Whether each tile is a whole region, with no mark or number left to find."""
    regions, tiles = set(surveyor.partition.regions), surveyor.planted.solution.tiles.cells
    return not spec.shown_marks and all(Region(t[t >= 0].tolist()) in regions for t in tiles)


def _attempt(spec: Spec, bare: Spec, run: Run, random: Random, failures: int) -> Posed | None:
    """A new solver for each, since the rows of old regions would only slow it down."""
    oracle = Oracle(bare, run.but(seed=random.randrange(2**31)), None)
    rules = RegionRules(spec, oracle.model)
    gaps = random.uniform(0, _MOST_GAPS) * (failures >= _TIGHT_PLANTINGS and failures % 2)
    if (planted := Candidates(bare, oracle, [], random, tight=True).fresh(gaps)) is None:
        raise no_solution(spec)
    assert spec.regions
    drawn = len(spec.regions.names)
    partition = Partition(oracle.model.board, random)
    wanted = drawn if drawn > 1 else max(spec.area // _USUAL_SIZE, 2)
    if not Grower(partition, rules, planted).grow(wanted):
        return None
    surveyor = Surveyor(partition, rules, oracle, planted)
    if not surveyor.single_out() or _shows_every_tile(spec, surveyor):
        return None
    puzzle = with_regions(spec, partition.regions, constraints=_constraints(spec, surveyor) or None)
    return Posed(puzzle, surveyor.planted.solution)


def with_new_regions(spec: Spec, run: Run) -> Iterator[Posed]:
    refuse_what_clues_would_change(spec, "new regions", "confined" in spec.rules)
    bare, random = without_regions(spec), Random(run.seed)
    while True:
        attempts = (_attempt(spec, bare, run, random, failures) for failures in range(_PLANTINGS))
        if (posed := next(filter(None, attempts), None)) is None:
            raise NoPuzzle(
                f"for {_PLANTINGS} random solutions, found no regions that single one out "
                "without showing every tile"
            )
        yield posed
