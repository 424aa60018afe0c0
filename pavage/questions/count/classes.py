"""Solutions up to symmetry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import chain
from random import Random

import numpy as np

from pavage.arrays import as_keys, components
from pavage.backends.base import Backend, Problem, Run, Tally
from pavage.errors import require
from pavage.geometry import Solution
from pavage.geometry.box_motions import BoxMotion
from pavage.geometry.motions import Motion
from pavage.geometry.symmetry import Symmetry
from pavage.results import Result
from pavage.results.parts import Fixed
from pavage.scheduling.registry import the_one_to

_TELLING = 64  # so many cells and placements nearly always tell the symmetries apart
_CONJUGATORS = 16  # and so many symmetries generate the group

Writer = Callable[[int], str]  # of a count, as a result holds it


def _looks(problem: Problem, solution: Solution, symmetries: list[Symmetry]) -> Iterator[bytes]:
    """Its image under each, in a form that sorts."""
    if problem.spec.chooses_numbers and solution.numbers is not None:
        numbers = solution.numbers.ravel()
        return (numbers[symmetry.cells].tobytes() for symmetry in symmetries)
    laid = problem.board.placements.index_of(solution.tiles)
    return (np.sort(symmetry.placements[laid]).tobytes() for symmetry in symmetries)


def is_first_of_class(problem: Problem, solution: Solution) -> bool:
    """Whether no symmetry turns it into one that sorts earlier."""
    looks = _looks(problem, solution, problem.class_group)
    own = next(looks)
    return all(own <= other for other in looks)


def _first_conjugates(group: list[Symmetry]) -> list[int]:
    """For each symmetry, the first that is known to keep just as many solutions."""
    placed = len(group[0].placements)
    maps = np.array([np.append(each.placements, placed + each.cells) for each in group], np.int32)
    some = np.linspace(0, maps.shape[1] - 1, _TELLING).astype(int)
    if len(set(as_keys(maps[:, some]).tolist())) < len(group):
        some = np.arange(maps.shape[1])
    index = {key: at for at, key in enumerate(as_keys(maps[:, some]).tolist())}
    conjugates: list[int] = []  # of every symmetry in turn, by one conjugator after another
    for by in maps[Random(0).sample(range(len(group)), min(len(group), _CONJUGATORS))]:
        undone = np.argsort(by)[some]
        conjugates += [index[key] for key in as_keys(by[maps[:, undone]]).tolist()]
    each = np.arange(len(conjugates)) % len(group)
    first: list[int] = components(len(group), each, np.array(conjugates)).tolist()
    return first


def fixed_counts(method: Backend, problem: Problem, run: Run, tally: Tally) -> list[int]:
    """How many solutions each symmetry of the group leaves unchanged."""
    group = problem.class_group
    if not tally.total or len(group) == 1 or not len(problem.board.placements):
        return [tally.total] * len(group)
    first = _first_conjugates(group)
    others = sorted(set(first) - {0})
    kept = {0: tally.total} | dict.fromkeys(others, 0)
    if method.counts_by_listing:
        tried = [group[at] for at in (0, *others)]
        for solution in chain.from_iterable(method.solutions(problem, run)):
            own, *images = _looks(problem, solution, tried)
            for at, image in zip(others, images, strict=True):
                kept[at] += image == own
    else:
        has_own = type(method).fixed_by is not Backend.fixed_by
        counter = method if has_own else the_one_to("break-down")
        for at in others:
            fixed = counter.fixed_by(problem, run, group[at])
            kept[at] = fixed.total if fixed.objective == tally.objective else 0
    return [kept[at] for at in first]


def _fixed(motion: Motion, count: str) -> Fixed:
    if isinstance(motion, BoxMotion):
        return Fixed(symmetry=motion.name, axes=motion.signed_axes, count=count)
    return Fixed(symmetry=motion.name, count=count)


def add_classes(result: Result, problem: Problem, fixed: list[int], write: Writer) -> None:
    """Makes a count one of classes: by Burnside's lemma, the mean of the fixed counts."""
    group = problem.class_group
    fixed = fixed or [0] * len(group)
    classes, rest = divmod(sum(fixed), len(group))
    require(not rest, "the symmetric solutions do not add up")
    result.up_to_symmetry, result.turns_only = True, problem.run.turns_only or None
    result.group_order, result.total, result.count = len(group), write(fixed[0]), write(classes)
    result.fixed = [_fixed(s.motion, write(kept)) for s, kept in zip(group, fixed, strict=True)]
