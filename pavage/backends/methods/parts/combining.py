"""The answers about the whole board that follow from those about its parts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from math import inf, prod
from random import Random
from types import SimpleNamespace
from typing import TYPE_CHECKING, cast

import numpy as np

from pavage.arrays import Bools, Ints
from pavage.backends.base import Answer, Backend, Batches, Run, Tally, TooLarge, spans
from pavage.backends.methods.parts import NoSolution
from pavage.backends.methods.parts.asking import Asking
from pavage.backends.methods.parts.dividing import Kind, Part
from pavage.backends.methods.parts.restating import Restated
from pavage.geometry import Solution

if TYPE_CHECKING:
    from pavage.geometry.symmetry import Symmetry

_SAMPLED_CELLS = 2_000_000  # in all the samples that are drawn together
# Towards an objective: the share of the time limit, and the seconds, for a first turn of each kind.
_FIRST_ROUND_SHARE, _LONGEST_FIRST_ROUND, _SHORTEST_TURN = 0.5, 30.0, 1.0
_TURN_GROWTH = 3
_REMEMBERED_TILES = 100_000  # in all the solutions of a kind, if they are to be listed only once


def _scanner() -> Backend:
    from pavage.backends.methods.transfer.backend import Transfer

    return Transfer()


def _times(first: dict[int, int], second: dict[int, int]) -> dict[int, int]:
    """The distribution of a sum, from those of its two terms."""
    found = Counter[int]()
    for value, count in first.items():
        for more, ways in second.items():
            found[value + more] += count * ways
    return found


class Combining(Asking):
    """Each public method raises NoSolution if the board has none."""

    def _solution(self, laid: Iterable[tuple[Part, Ints]]) -> Solution:
        options = [self.division.forced, *(part.options[local] for part, local in laid)]
        return Solution(self.division.system.tiles_of(np.concatenate(options)))

    def _parts(self) -> list[tuple[Kind, Part]]:
        return [(kind, part) for kind in self.division.kinds for part in kind.parts]

    def _best_solutions(self, run: Run) -> dict[Kind, Ints]:
        return self.each("solve", partial(self.best_solution, run=run), run)

    def _report(self, answers: dict[Kind, Answer], run: Run) -> None:
        """Hands on the best solutions and the bounds that the kinds have so far."""
        laid, bound = {}, self.division.forced_worth
        for kind, answer in answers.items():
            if not answer.solution:
                return
            part = self.restated(kind, run)
            laid[kind] = part.laid_in(answer.solution)
            bound += len(kind.parts) * part.worth_of(answer.bound)
        has_bound = all(a.bound is not None or a.status == "solved" for a in answers.values())
        solution = self._solution((part, laid[kind]) for kind, part in self._parts())
        run.report(Answer("unknown", solution, bound=bound if has_bound else None))

    def _improve_in_turn(self, run: Run) -> None:
        """Gives each kind ever longer turns, so that a time limit leaves a good solution."""
        kinds, answers = self.division.kinds, dict[Kind, Answer]()

        def take_turn(kind: Kind, its_run: Run, quick: bool = False) -> None:
            answers[kind] = run.ask.solve(self.restated(kind, run).problem, its_run, quick)
            if answers[kind].status == "impossible":
                raise NoSolution
            if len(answers) == len(kinds):
                self._report(answers, run)

        for kind in kinds:
            take_turn(kind, run, quick=True)
        seconds = 0.0
        while unsettled := [kind for kind in kinds if answers[kind].status == "unknown"]:
            first_round = min(_FIRST_ROUND_SHARE * run.seconds_left(), _LONGEST_FIRST_ROUND)
            seconds = _TURN_GROWTH * seconds or max(first_round / len(unsettled), _SHORTEST_TURN)
            began = run.elapsed()
            for kind in unsettled:
                take_turn(
                    kind, run.but(time_limit=run.elapsed() + min(seconds, run.seconds_left()))
                )
            if run.elapsed() - began < seconds / 2:  # no kind wants more time, or none is left
                return

    def solve(self, run: Run) -> Answer:
        if self.division.system.worth is not None and not run.patience:
            self._improve_in_turn(run)
        best = self._best_solutions(run)
        solution = self._solution((part, best[kind]) for kind, part in self._parts())
        return Answer("solved" if self.division.system.worth is None else "optimal", solution)

    def _product(self, tallies: Iterable[tuple[Kind, Tally, int]], run: Run) -> Tally:
        """Each tally is of a kind's own problem, and counts so many times."""
        total, worth = 1, self.division.forced_worth
        for kind, tally, times in tallies:
            total *= tally.total**times
            worth += times * self.restated(kind, run).worth_of(tally.objective)
        return Tally(total, None if self.division.system.worth is None else worth)

    def _tallies(self, run: Run, modulus: int | None = None) -> dict[Kind, Tally]:
        def count(method: Backend, part: Restated, run: Run) -> Tally | None:
            own = part.problem
            tally = method.residue(own, run, modulus) if modulus else method.count(own, run)
            return tally if tally.total else None

        return self.each_tally("count", count, run, f"modulo {modulus or 0:x}")

    def count(self, run: Run, modulus: int | None = None) -> Tally:
        tallies = self._tallies(run, modulus)
        return self._product(((k, tally, len(k.parts)) for k, tally in tallies.items()), run)

    def uses(self, run: Run) -> tuple[Tally, list[int]]:
        def uses(method: Backend, part: Restated, run: Run) -> tuple[Tally, list[int]] | None:
            tally, used = method.uses(part.problem, run)
            return (tally, part.by_local_number(used)) if tally.total else None

        found, system = self.each_tally("uses", uses, run), self.division.system
        whole = self._product(((k, tally, len(k.parts)) for k, (tally, _) in found.items()), run)
        by_option = np.zeros(system.options, object)
        by_option[self.division.forced] = whole.total
        for kind, (tally, used) in found.items():
            everywhere = np.array(used, object) * (whole.total // tally.total)
            for part in kind.parts:
                by_option[part.options[: len(used)]] = everywhere
        return whole, by_option[system.option_of].tolist()

    def distribution(self, run: Run, counted: Bools) -> dict[int, int]:
        system = self.division.system
        counted = np.append(counted, np.zeros(system.options - len(counted), bool))
        found, known = {int(counted[self.division.forced].sum()): 1}, {}
        for kind, part in self._parts():
            if (key := (kind, counted[part.options].tobytes())) not in known:
                own = self.restated(kind, run)
                total = self._tallies(run.within(inf))[kind].total
                flags = own.by_own_placement(counted[part.options])
                known[key] = _scanner().distribution(own.problem, run, flags, total)
            found = _times(found, known[key])
        return dict(sorted(found.items()))

    def _cycles(self, symmetry: Symmetry) -> Iterator[tuple[Kind, Ints, Ints, int]]:
        """For each cycle of parts: what going round it does to the first, and the cycle's length.

        That is a permutation of the part's cells, and one of its placements, in local numbers.
        """
        waiting = {int(part.cells[0]): (kind, part) for kind, part in self._parts()}
        while waiting:
            kind, part = waiting.popitem()[1]
            placements = part.options[kind.rows.is_placement]
            cells, tiles, length = symmetry.cells[part.cells], symmetry.placements[placements], 1
            while image := waiting.pop(int(cells.min()), None):
                if not np.array_equal(np.sort(tiles), image[1].options[image[0].rows.is_placement]):
                    break
                cells, tiles, length = symmetry.cells[cells], symmetry.placements[tiles], length + 1
            if not np.array_equal(np.sort(tiles), placements):
                raise TooLarge("a symmetry does not take the board's parts to each other")
            local = np.searchsorted(part.cells, cells), np.searchsorted(placements, tiles)
            yield kind, *local, length

    def fixed_by(self, run: Run, symmetry: Symmetry) -> Tally:
        """One part of each cycle settles the others, and must come back to itself unchanged."""
        tallies, known = [], {}
        for kind, cells, placements, length in self._cycles(symmetry):
            if (key := (kind, placements.tobytes())) not in known:
                own = self.restated(kind, run)
                if np.array_equal(placements, np.arange(len(placements))):
                    known[key] = self._tallies(run)[kind]
                else:
                    moved_cells, moved_tiles = own.own_permutations(cells, placements)
                    turn = SimpleNamespace(cells=moved_cells, placements=moved_tiles)
                    known[key] = _scanner().fixed_by(own.problem, run, cast("Symmetry", turn))
            tallies.append((kind, known[key], length))
        values = ((kind, Tally(1, tally.objective), length) for kind, tally, length in tallies)
        total = prod(tally.total for _, tally, _ in tallies)
        return Tally(total, self._product(values, run).objective)

    def samples(self, run: Run, random: Random, number: int) -> Batches:
        def draw(method: Backend, part: Restated, run: Run) -> list[Ints] | None:
            wanted = len(span) * len(part.kind.parts)
            drawn = method.samples(part.problem, run, Random(seeds[part.kind]), wanted)
            return list(map(part.laid_in, chain.from_iterable(drawn))) or None

        for span in spans(number, max(_SAMPLED_CELLS // self.division.system.cells, 1)):
            seeds = {kind: random.getrandbits(128) for kind in self.division.kinds}
            drawn = {
                kind: iter(some) for kind, some in self.each_tally("sample", draw, run).items()
            }
            self.forget()
            parts = self._parts()
            for batch in spans(len(span)):
                yield [self._solution((p, next(drawn[kind])) for kind, p in parts) for _ in batch]

    def _other_solutions(self, kind: Kind, first: Ints, run: Run) -> Callable[[], Iterator[Ints]]:
        """Each call lists all of a kind's solutions but this one. A short list is made once."""
        part, short_list = self.restated(kind, run), list[list[Ints]]()

        def listed(method: Backend, run: Run) -> Iterator[list[Ints]]:
            for batch in filter(None, method.solutions(part.problem, run)):
                yield list(map(part.laid_in, batch))
            yield []

        def others() -> Iterator[Ints]:
            if short_list:
                yield from short_list[0]
                return
            every = chain.from_iterable(run.ask.answers(part.problem, run, "enumerate", listed))
            rest = (laid for laid in every if not np.array_equal(np.sort(laid), np.sort(first)))
            seen, most = [], _REMEMBERED_TILES // kind.cells
            for laid in islice(rest, most):
                seen.append(laid)
                yield laid
            if len(seen) < most:
                short_list.append(seen)
            yield from rest

        return others

    def solutions(self, run: Run) -> Batches:
        """The parts turn like the wheels of an odometer, each from its first solution."""
        first, parts = self._best_solutions(run), self._parts()
        others = {kind: self._other_solutions(kind, laid, run) for kind, laid in first.items()}
        laid = [(part, first[kind]) for kind, part in parts]
        wheels = [others[kind]() for kind, _ in parts]
        while True:
            yield [self._solution(laid)]
            for at, (kind, part) in enumerate(parts):
                following = next(wheels[at], None)
                laid[at] = part, first[kind] if following is None else following
                if following is not None:
                    break
                wheels[at] = others[kind]()
            else:
                return
