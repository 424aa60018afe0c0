"""The methods for pieces of two cells that count without looking at any tiling."""

from __future__ import annotations

import time
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from pavage.backends.base import NEVER, Backend, Batches, Cost, Problem, Run, Tally, Task, TooLarge
from pavage.backends.methods.dimers.kasteleyn import Reduction, rectangle_tilings, reduction_of
from pavage.backends.methods.dimers.modular import MAX_PFAFFIAN_SIDE
from pavage.backends.methods.dimers.net import (
    Net,
    beyond_a_fault_free_net,
    beyond_kasteleyn,
    net_of,
)
from pavage.geometry import Board, Solution
from pavage.spec import Spec

if TYPE_CHECKING:
    from pavage.backends.methods.dimers.drawing import DrawnBoard

_WORK = "Kasteleyn's method"
# The product formula beats the determinant on a bare rectangle that is this wide and not too long.
_FORMULA_SIDE, _FORMULA_ASPECT = 60, 20
_FORMULA_SECONDS = 2e-11  # times the area squared
_PROVABLE_PRIME_BITS = 256  # FLINT proves such a number prime in a moment
_CELLS_PER_COUNT = 3  # a sample takes about one count for so many cells
_FORESEEN_SAMPLES = 10  # each is handed over as it comes, so only the first few must fit
_LOADING_SECONDS = 0.4  # of the compiled loops for a plane graph
_TRIAL_SECONDS = 5.0  # on a lattice or a graph; only on a long strip could a scan do better
_NARROW_AREA = 150  # cells, which a scan counts before those have loaded
_SECONDS_PER_DRAWN_CELL = 3e-6  # to make the plane graph
_SECONDS_PER_DRAWN_VERTEX = 6e-5  # likewise, where a drawing has to be found
_COUNTS_PER_USES, _COUNTS_PER_SAMPLE = 4, 3  # of a plane graph
_SECONDS_PER_SAMPLED_CELL = 8e-5
_LEAST_TORUS_SIDE = 3  # round a shorter one, two cells are neighbours in two ways


def _needs_a_net(spec: Spec) -> bool:
    """Whether it is a board of squares that cannot be drawn in the plane."""
    return spec.is_square and spec.topology not in ("plane", "cylinder")


def _is_lattice_torus(spec: Spec) -> bool:
    return not spec.is_square and spec.topology == "torus"


def _drawn(problem: Problem, run: Run) -> DrawnBoard:
    from pavage.backends.methods.dimers.drawing import DrawnBoard

    if _is_lattice_torus(problem.spec):
        raise TooLarge(f"on a torus of {problem.spec.lattice}, {_WORK} gives only the whole count")
    if "drawn" not in problem.kept:
        each = _SECONDS_PER_DRAWN_VERTEX if problem.spec.graph else _SECONDS_PER_DRAWN_CELL
        run.foresee(each * problem.spec.area, _WORK)
        problem.kept["drawn"] = DrawnBoard(problem.board, run)
    drawn: DrawnBoard = problem.kept["drawn"]
    return drawn


def _suits_formula(spec: Spec) -> bool:
    short, long = sorted(spec.size)
    return not spec.features and short > _FORMULA_SIDE and long < _FORMULA_ASPECT * short


def _counted(reduction: Reduction, run: Run, repeats: int = 1) -> int:
    run.foresee(repeats * reduction.seconds, _WORK)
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
            if last or rank < (ways := _counted(reduction_of(net._replace(masks=rest)), run)):
                masks = rest
                laid.append(placement)
                break
            rank -= ways
    return Solution(board.placements[sorted(laid)])


class _OnNets(Backend):
    """What works on squares, whatever their surface."""

    def cost(self, problem: Problem, task: Task) -> Cost:
        """All but a plain count take many determinants, so there others get the first try."""
        if task == "sample":
            return Cost(promise=0.6)
        return Cost(1.0 if task == "count" else 0.0, 1.0)

    def _tilings(self, board: Board, net: Net, run: Run) -> int:
        return _counted(reduction_of(net), run)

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
        total = _counted(reduction_of(net), run, repeats=counts)
        for _ in range(number if total else 0):
            yield [_numbered(problem.board, net, run, random.randrange(total))]


class Kasteleyn(_OnNets):
    name = "kasteleyn"
    summary = "determinants and Pfaffians, for two-cell pieces on surfaces and planar graphs"

    def refusal(self, problem: Problem) -> str | None:
        spec = problem.spec
        if _is_lattice_torus(spec) and min(spec.shape["parallelogram"]) < _LEAST_TORUS_SIDE:
            return f"needs sides of at least {_LEAST_TORUS_SIDE} for a torus on {spec.lattice}"
        return beyond_kasteleyn(spec)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """A scan goes first on a small board, and for samples, of which it soon draws many."""
        spec = problem.spec
        if _is_lattice_torus(spec):
            return Cost(_TRIAL_SECONDS, 1.0) if task == "count" else NEVER
        if spec.is_square or task == "sample":
            return super().cost(problem, task)
        return Cost(_TRIAL_SECONDS * (spec.area > _NARROW_AREA), 1.0)

    def load(self) -> None:
        from pavage.backends.methods.dimers.planar import compile_loops

        compile_loops()

    def count(self, problem: Problem, run: Run) -> Tally:
        spec = problem.spec
        if _is_lattice_torus(spec):
            from pavage.backends.methods.dimers.torus import torus_tilings

            return Tally(torus_tilings(problem.board, run))
        if _suits_formula(spec) or _needs_a_net(spec):
            return super().count(problem, run)
        if spec.is_square:  # row by row is quicker, unless holes leave many unknowns
            by_rows = reduction_of(net_of(problem.board))
            saving = by_rows.seconds - _LOADING_SECONDS
            if saving < _LOADING_SECONDS or saving < _drawn(problem, run).seconds:
                return Tally(_counted(by_rows, run))
        drawn = _drawn(problem, run)
        run.foresee(drawn.seconds, _WORK)
        return Tally(drawn.count())

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        if _needs_a_net(problem.spec):
            return super().uses(problem, run)
        drawn = _drawn(problem, run)
        run.foresee(_COUNTS_PER_USES * drawn.seconds, _WORK)
        total, uses = drawn.uses()
        return Tally(total), uses

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        if _needs_a_net(problem.spec):
            yield from super().samples(problem, run, random, number)
        elif (drawn := _drawn(problem, run)).graph:
            steps = _SECONDS_PER_SAMPLED_CELL * problem.spec.area
            run.foresee(_COUNTS_PER_SAMPLE * drawn.seconds + steps, _WORK)
            self.load()  # each of its many small steps would seem too short to be worth that
            for _ in range(number):
                yield [drawn.sample(random)]


class InclusionExclusion(_OnNets):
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
