"""The methods for dominoes on a surface, which count without looking at any tiling."""

from __future__ import annotations

import time
from random import Random

import numpy as np

from pavage.backends.base import Backend, Batches, Cost, Problem, Run, Tally, Task, TooLarge
from pavage.backends.methods.dimers.kasteleyn import rectangle_tilings, reduction_of
from pavage.backends.methods.dimers.modular import MAX_PFAFFIAN_SIDE
from pavage.backends.methods.dimers.net import Net, beyond_a_fault_free_net, beyond_a_net, net_of
from pavage.geometry import Board, Solution
from pavage.spec import Spec

# The product formula beats the determinant on a bare rectangle that is this wide and not too long.
_FORMULA_SIDE, _FORMULA_ASPECT = 60, 20
_FORMULA_SECONDS = 2e-11  # times the area squared
_PROVABLE_PRIME_BITS = 256  # FLINT proves such a number prime in a moment
_CELLS_PER_COUNT = 3  # a sample takes about one count for so many cells
_FORESEEN_SAMPLES = 10  # each is handed over as it comes, so only the first few must fit


def _suits_formula(spec: Spec) -> bool:
    short, long = sorted(spec.size)
    return not spec.features and short > _FORMULA_SIDE and long < _FORMULA_ASPECT * short


def _matchings(net: Net, run: Run, repeats: int = 1) -> int:
    reduction = reduction_of(net)
    run.foresee(repeats * reduction.seconds, "Kasteleyn's method")
    too_wide = any(reduction.seams) and reduction.side > MAX_PFAFFIAN_SIDE
    if reduction.possible and (too_wide or reduction.memory > run.memory):
        raise TooLarge("Kasteleyn's matrix is too large for the memory")
    return reduction.count()


def _numbered(board: Board, net: Net, run: Run, rank: int) -> Solution:
    """The matching with this number: lay each domino in turn, and count what can follow."""
    masks, laid = net.masks, []
    links, cells = board.placements.links[:, 0], board.placements.cells
    for cell in np.flatnonzero(board.free).tolist():
        choices = np.flatnonzero((cells == cell).any(axis=1) & masks.flat[links]).tolist()
        for placement in choices:
            rest = masks.copy()
            rest.flat[links[np.isin(cells, cells[placement]).any(axis=1)]] = False
            rest[2].flat[cells[placement]] = False
            last = placement == choices[-1]
            if last or rank < (ways := _matchings(net._replace(masks=rest), run)):
                masks = rest
                laid.append(placement)
                break
            rank -= ways
    return Solution(board.placements[sorted(laid)])


class Kasteleyn(Backend):
    name = "kasteleyn"
    summary = "determinants and Pfaffians, for dominoes on any surface"

    def refusal(self, problem: Problem) -> str | None:
        return beyond_a_net(problem.spec)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """All but a plain count take many determinants, so there others get the first try."""
        if task == "sample":
            return Cost(promise=0.6)
        return Cost(1.0 if task == "count" else 0.0, 1.0)

    def _tilings(self, board: Board, net: Net, run: Run) -> int:
        return _matchings(net, run)

    def _seconds(self, board: Board, net: Net) -> float:
        """The forecast for `_tilings`."""
        return reduction_of(net).seconds

    def count(self, problem: Problem, run: Run) -> Tally:
        short, long = sorted(problem.spec.size)
        if _suits_formula(problem.spec):
            run.foresee(_FORMULA_SECONDS * (short * long) ** 2, "Kasteleyn's formula")
            return Tally(rectangle_tilings(short, long))
        return Tally(self._tilings(problem.board, net_of(problem.board), run))

    def residue(self, problem: Problem, run: Run, modulus: int) -> Tally:
        """The formula divides, so it takes only primes."""
        if _suits_formula(problem.spec) and modulus.bit_length() <= _PROVABLE_PRIME_BITS:
            from flint import fmpz

            if fmpz(modulus).is_prime():
                short, long = sorted(problem.spec.size)
                return Tally(rectangle_tilings(short, long, modulus))
        return self.count(problem, run)

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        """Each from a count without that domino. Symmetric dominoes share one."""
        board, net, began = problem.board, net_of(problem.board), time.process_time()
        tally, links = self.count(problem, run), board.placements.links[:, 0]
        # The clock can only speak for going on, on a fast machine.
        seconds = min(self._seconds(board, net), time.process_time() - began)
        if not tally.total:
            return tally, [0] * len(links)
        first = np.min([symmetry.placements for symmetry in problem.group], axis=0).tolist()
        run.foresee(seconds * len(set(first)), "a count for each placement")
        uses = {}
        for placement in set(first):
            masks = net.masks.copy()
            masks.flat[links[placement]] = False
            uses[placement] = tally.total - self._tilings(board, net._replace(masks=masks), run)
        return tally, [uses[placement] for placement in first]

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        net = net_of(problem.board)
        counts = min(number, _FORESEEN_SAMPLES) * problem.spec.area // _CELLS_PER_COUNT
        total = _matchings(net, run, repeats=counts)
        for _ in range(number if total else 0):
            yield [_numbered(problem.board, net, run, random.randrange(total))]


class InclusionExclusion(Kasteleyn):
    name = "inclusion-exclusion"
    summary = "a signed sum of Kasteleyn's counts over sets of lines, for fault-free boards"

    def refusal(self, problem: Problem) -> str | None:
        return beyond_a_fault_free_net(problem.spec)

    def _tilings(self, board: Board, net: Net, run: Run) -> int:
        from pavage.backends.methods.dimers.faults import fault_free_tilings

        return fault_free_tilings(board, run, net)

    def _seconds(self, board: Board, net: Net) -> float:
        from pavage.backends.methods.dimers.faults import forecast

        return forecast(board)
