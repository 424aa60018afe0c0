"""A short criterion that picks out just some of a list of boards.

A set of boards is the bits of an integer. The search is greedy, so it may miss a short criterion,
but one that it gives is exact.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from heapq import nsmallest
from itertools import permutations
from operator import and_, or_
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools, as_bits
from pavage.questions.classify.words.phrases import Formula, Phrase, cell_words, joined, separated
from pavage.questions.classify.words.places.place_table import BoardArrays
from pavage.questions.classify.words.places.vocabulary import (
    COMPOUND,
    PLAIN,
    Condition,
    Scope,
    Vocabulary,
    all_of,
    congruence,
)
from pavage.spec.shapes import Size

MOST_COST = 260  # of a criterion that is still worth reading
_MOST_CLAUSES, _LONGEST_CLAUSE, _BEAM = 6, 5, 6
_MOST_BOARDS = 50_000
_CLAUSE_COST, _CELL_COST = 4, 7

Clause = tuple[Condition, ...]  # all of them hold


def _less_one(clause: Clause) -> Iterator[Clause]:
    """The dearest condition goes first."""
    for at in sorted(range(len(clause)), key=lambda at: -clause[at].cost):
        yield clause[:at] + clause[at + 1 :]


class Criterion(NamedTuple):
    """All the `common` conditions hold, and so does one of the clauses."""

    common: Clause = ()
    clauses: tuple[Clause, ...] = ((),)

    @property
    def cost(self) -> int:
        each = sum(condition.cost for condition in sum(self.clauses, self.common))
        return each + _CLAUSE_COST * len(self.clauses)

    def test(self, boards: BoardArrays) -> Bools:
        def meet(clause: Clause) -> Bools:
            return reduce(and_, (each.test(boards) for each in clause), np.array(True))

        found: Bools = meet(self.common) & reduce(or_, map(meet, self.clauses), np.array(False))
        return found

    def also(self, condition: Condition) -> Criterion:
        if len(self.clauses) == 1:
            return Criterion((*self.common, *self.clauses[0], condition))
        return self._replace(common=(*self.common, condition))

    def _shortened(self) -> Iterator[Criterion]:
        """Without one of its clauses, or one of its conditions."""
        for at in range(len(self.clauses)) if self.clauses[1:] else ():
            yield self._replace(clauses=self.clauses[:at] + self.clauses[at + 1 :])
        for at, clause in enumerate(self.clauses):
            for less in _less_one(clause) if clause[1:] or not self.clauses[1:] else ():
                yield self._replace(clauses=(*self.clauses[:at], less, *self.clauses[at + 1 :]))
        yield from (self._replace(common=less) for less in _less_one(self.common))

    def picks(self, boards: BoardArrays, wanted: Bools) -> bool:
        return bool((self.test(boards) == wanted).all())

    def pruned(self, boards: BoardArrays, wanted: Bools) -> Criterion:
        """Without whatever is not needed to pick just these boards."""
        shorter = next((each for each in self._shortened() if each.picks(boards, wanted)), None)
        return shorter.pruned(boards, wanted) if shorter else self

    def words(self) -> Phrase:
        if len(self.clauses) == 1:
            return all_of(self.common + self.clauses[0])
        clauses = list(map(all_of, self.clauses))
        between = "; or " if any(", " in "".join(each) for each in clauses) else ", or "
        either = ["either ", *separated(clauses, between)]
        return [*all_of(self.common), ", and ", *either] if self.common else either


ALWAYS, NEVER = Criterion(), Criterion((), ())


class _Search:
    def __init__(self, conditions: Sequence[Condition], boards: BoardArrays, wanted: Bools) -> None:
        self.wanted, self.unwanted = as_bits(wanted), as_bits(~wanted)
        self.ranks = {id(condition): rank for rank, condition in enumerate(conditions)}
        self.cheapest: dict[int, Condition] = {}  # by the boards that meet it
        for condition in sorted(conditions, key=lambda each: each.cost):
            self.cheapest.setdefault(as_bits(condition.test(boards)), condition)

    def _cost(self, sets: Sequence[int]) -> int:
        return sum(self.cheapest[each].cost for each in sets)

    def _written(self, sets: Sequence[int]) -> Clause:
        return tuple(sorted(map(self.cheapest.__getitem__, sets), key=lambda c: self.ranks[id(c)]))

    def _clause(self, sets: list[int], wanted: int, unwanted: int) -> tuple[int, ...] | None:
        """Some that no unwanted board meets together, and as many wanted ones as possible."""
        beam: list[tuple[int, ...]] = [()]
        best, best_score = None, (0, 0)
        for _ in range(_LONGEST_CLAUSE):
            tried: dict[tuple[int, int], tuple[float, int, tuple[int, ...]]] = {}
            for chosen in beam:
                good, bad = reduce(and_, chosen, wanted), reduce(and_, chosen, unwanted)
                spent = self._cost(chosen)
                for each in sets:
                    kept, cost = (good & each).bit_count(), spent + self.cheapest[each].cost
                    if not kept or (kept, -cost) <= best_score or (left := bad & each) == bad:
                        continue
                    if not left:
                        best, best_score = (*chosen, each), (kept, -cost)
                    elif (key := (good & each, left)) not in tried or cost < tried[key][1]:
                        promise = kept * kept / (kept + left.bit_count())
                        tried[key] = (-promise, cost, (*chosen, each))
            beam = [each[2] for each in nsmallest(_BEAM, tried.values(), lambda each: each[:2])]
        return best

    def _clauses(self, sets: list[int], unwanted: int) -> tuple[Clause, ...] | None:
        found, left = list[tuple[int, ...]](), self.wanted
        while left and unwanted:
            if len(found) == _MOST_CLAUSES or not (clause := self._clause(sets, left, unwanted)):
                return None
            found.append(clause)
            left &= ~reduce(and_, clause)
        clauses = sorted(map(self._written, found), key=lambda c: [self.ranks[id(e)] for e in c])
        return tuple(clauses) or ((),)

    def criteria(self) -> Iterator[Criterion]:
        """With and without sums, and with and without what all the wanted boards meet."""
        for dearest in (COMPOUND - 1, MOST_COST):
            sets = [each for each, condition in self.cheapest.items() if condition.cost <= dearest]
            necessary = [each for each in sets if self.wanted & each == self.wanted]
            left = reduce(and_, necessary, self.unwanted)
            common = self._clause(necessary, self.wanted, self.unwanted & ~left)
            for shared in dict.fromkeys((common or (), ())):
                if clauses := self._clauses(sets, reduce(and_, shared, self.unwanted)):
                    yield Criterion(self._written(shared), clauses)
                    yield Criterion((), clauses)  # it is exact if they imply what is shared


def pair_words(cells: Sequence[Sequence[object]]) -> Formula:
    """Two cells, in either order."""
    return Formula("{" + ", ".join(map(cell_words, cells)) + "}")


def _residue_list(modulus: int, listed: list[tuple[Size, ...]]) -> Condition:
    """The holes are congruent to one of these sets of cells."""
    holes, axes = np.shape(listed[0])
    is_listed = np.zeros((modulus,) * holes * axes, bool)
    for cells in listed:
        for order in permutations(cells):
            is_listed[sum(order, ())] = True

    def test(boards: BoardArrays) -> Bools:
        at = tuple(each.holes[hole] % modulus for hole in range(holes) for each in boards)
        found: Bools = is_listed[at]
        return found

    subject = "the hole is " if holes == 1 else "the holes are "
    places: list[Phrase] = [
        ["at ", cell_words(*cells)] if holes == 1 else [pair_words(cells)] for cells in listed
    ]
    words = [subject, *joined(places, " or "), f" modulo {modulus}"]
    return Condition(words, test, PLAIN + _CELL_COST * holes * len(listed))


def _listed(vocabulary: Vocabulary, wanted: BoardArrays) -> Criterion:
    """For each residue of the size, the residues of the holes."""
    modulus, letters = vocabulary.scope.moduli[0], vocabulary.letters
    columns = np.array([term.of(wanted) for term in sum(vocabulary.holes, letters)]) % modulus
    by_size = defaultdict[Size, set[tuple[Size, ...]]](set)
    for row in columns.T:
        cells = row[len(letters) :].reshape(len(vocabulary.holes), -1).tolist()
        by_size[tuple(row[: len(letters)].tolist())].add(tuple(sorted(map(tuple, cells))))
    clauses = [
        (
            *(congruence([term], modulus, [at]) for term, at in zip(letters, size, strict=True)),
            _residue_list(modulus, sorted(listed)),
        )
        for size, listed in sorted(by_size.items())
    ]
    return Criterion((), tuple(clauses))


def criterion_for(scope: Scope, boards: BoardArrays, wanted: Bools) -> Criterion | None:
    """`boards` has one of each kind that the scope tells apart."""
    if not wanted.any() or wanted.all():
        return ALWAYS if wanted.any() else NEVER
    if len(wanted) > _MOST_BOARDS:
        return None
    vocabulary, examples = Vocabulary(scope), [each.taken(wanted) for each in boards]
    found = list(_Search(list(vocabulary.conditions(examples)), boards, wanted).criteria())
    if scope.sees_holes and scope.free_axes and len(set(scope.moduli)) == 1:
        found.append(_listed(vocabulary, examples))
    exact = (each.pruned(boards, wanted) for each in found if each.picks(boards, wanted))
    return min((e for e in exact if e.cost <= MOST_COST), key=lambda e: e.cost, default=None)
