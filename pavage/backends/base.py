"""The one interface of solvers, methods and finders of certificates, and what they give back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib import import_module
from itertools import chain
from math import inf
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np

from pavage.backends.problem import Problem
from pavage.backends.run import Run, TooLarge
from pavage.errors import BadInput
from pavage.geometry import Solution
from pavage.results.checking import check_certificate
from pavage.spec.values import not_covered

if TYPE_CHECKING:
    from pathlib import Path
    from random import Random

    from pavage.arrays import Bools, Ints
    from pavage.geometry.symmetry import Symmetry
    from pavage.kernel.cnf import Cnf
    from pavage.results.checking import Certificate
    from pavage.spec import Spec

__all__ = [
    "BATCH",
    "CERTAIN",
    "NEVER",
    "Answer",
    "Backend",
    "Batches",
    "Cost",
    "Problem",
    "Run",
    "Tally",
    "Task",
    "TooLarge",
    "is_loose",
    "spans",
]

# `certify` follows `solve` once the verdict is known. `uses` is a count for each placement.
Task = Literal["solve", "certify", "count", "uses", "enumerate", "sample"]
Batches = Iterator[list[Solution]]  # whatever is ready together; a batch may be empty

BATCH = 256  # solutions: enough to hide the cost of a message, and too few to be waited for


def spans(number: int, size: int = BATCH) -> Iterator[range]:
    return (range(start, min(start + size, number)) for start in range(0, number, size))


@dataclass
class Answer:
    """What a backend's `solve` returns. Pavage checks any solution before anyone sees it.

    `status` is `solved`, `optimal`, `impossible` or `unknown`. A solution is one of these:

    - `literals`: the signed variables that satisfy `problem.cnf`, as a SAT solver returns them.
    - `values`: a number for each variable of `problem.ilp`.
    - `solution`: a Solution, made of some of `problem.board.placements`.

    You may add a proved `bound` on the objective, a `reason` for `unknown`, and `counters`, which
    are the solver's own statistics by name.

    `optimal` and `impossible` speak of the clauses or rows as they stood at this call, with any
    that Pavage has added. From a backend that reads neither, they speak of the spec.
    """

    status: Literal["solved", "optimal", "impossible", "unknown"]
    solution: Solution | None = None
    values: Any = None
    literals: Any = None
    bound: int | None = None  # proved, on the objective
    certificate: Certificate | None = None  # of impossibility or optimality
    unique: bool | None = None  # for a puzzle, if the backend has decided it
    other: Solution | None = None  # and, if it is not unique, a second solution
    reason: str | None = None  # for `unknown`
    counters: dict[str, int | float] = field(default_factory=dict)  # the solver's own
    proved_by: str | None = None  # who wrote the certificate, if that was someone else


class Tally(NamedTuple):
    total: int
    objective: int | None = None  # the best value, which all the counted solutions reach


class Cost(NamedTuple):
    """What a method expects of itself on one problem. The scheduler goes by nothing else."""

    trial: float = 0.0  # seconds of work that it deserves before any race starts
    promise: float = 0.0  # its claim on a core: 1 for a general solver, and 0 to stay out
    seconds: float = inf  # by which it has mostly answered if it ever will; then its claim drops
    limit: float = inf  # seconds of work after which it should give up the race
    cores: int = 1  # that it would keep busy
    start: float = 0.0  # seconds of loading on one core, before it could answer anything


NEVER = Cost()
CERTAIN = Cost(trial=inf)  # it ends soon by itself, or nothing else could do better

_LOOSE_CELLS = 140


def is_loose(spec: Spec) -> bool:
    """Whether it is about numbers of tiles on a roomy board, and not about fitting them together.

    No method is the favourite there: rounding a linear program often beats any search.
    """
    has_counts = any(max(piece.low, piece.high or 0) > 1 for piece in spec.pieces)
    has_slack = spec.cover != "all" and not spec.distinct_pieces
    return spec.area > _LOOSE_CELLS and bool(has_counts or has_slack or spec.constraints)


class Backend:
    """The base class of solvers. Subclass it, set `name`, write `solve`, and `register_backend` it.

    A backend of your own takes every spec, by solving `problem.cnf` or `problem.ilp`. For
    objectives and side conditions Pavage adds rows and calls it again, so it must read the problem
    afresh each time. These class attributes are optional:

    - `features`: for a method that works on the board alone, the keys of a spec that it covers,
      such as `frozenset({"holes"})`. Other problems are refused.
    - `uses_cnf`: False if it reads no CNF, so that `compare` does not run it for each encoding.
    - `takes_options`: True if it reads `run.options`.

    A backend keeps no state but in `problem.kept`, and may give up by raising TooLarge. One that is
    built in sets `features` or `takes_rows`, and its row in the registry says which of the
    questions below it answers.
    """

    name = ""
    summary = ""
    features: frozenset[str] = frozenset()
    takes_rows = False
    certificates: frozenset[str] = frozenset()  # the kinds that it writes
    needs_solution = False  # whether it starts from the problem's solution, through `run.ask`
    counts_by_listing = False  # whether a list costs it no more than a count
    writes_proofs = False  # whether it has `refute_cnf`
    uses_cnf: bool | None = None  # whether `--encoding` matters to it; None if it does not say
    takes_options = False
    usual_cost = NEVER  # if it is the same on every problem
    imports: tuple[str, ...] = ()  # the modules that it imports only when it runs

    def variant(self, argument: str) -> Backend:
        """The backend that `name:argument` stands for."""
        raise BadInput(f"the {self.name} backend takes nothing after a colon")

    def variants(self) -> list[str]:
        """The arguments that work on this machine."""
        return []

    def missing(self) -> str | None:
        """What must be installed first, if anything."""
        return None

    def refusal(self, problem: Problem) -> str | None:
        """Why it cannot take this problem, if it cannot."""
        return None if self.takes_rows else not_covered(problem.spec.features - self.features)

    def cost(self, problem: Problem, task: Task) -> Cost:
        """For a problem that it does not refuse. This must itself cost next to nothing."""
        return self.usual_cost

    def promise_on_cubes(self, problem: Problem) -> float:
        """Its claim on the first parts of a split problem. Its pace on them decides the rest."""
        return self.cost(problem, "certify").promise

    def load(self) -> None:
        """Imports its solver and compiles its loops, so that a comparison does not time that."""
        for module in self.imports:
            import_module(module)

    def solve(self, problem: Problem, run: Run) -> Answer:
        """Searches for a solution of the problem, with the settings in `run`.

        A finder of certificates says "impossible" of solutions that beat `run.best`.
        """
        raise NotImplementedError

    def have_checked(self, problem: Problem, certificate: Certificate, run: Run) -> str:
        """Has the kernel check its certificate against `run.best`. Returns the kernel's words."""
        return check_certificate(problem.board, certificate, run.best)

    def refute_cnf(self, cnf: Cnf, run: Run, proof: Path) -> Literal[True] | list[int] | None:
        """True if it wrote DRAT to `proof`; else a solution's literals, or None if it gave up."""
        raise NotImplementedError

    def solutions(self, problem: Problem, run: Run) -> Batches:
        """Each solution once, in the same order every time. The next three follow from this."""
        raise NotImplementedError

    def count(self, problem: Problem, run: Run) -> Tally:
        return Tally(sum(map(len, self.solutions(problem, run))))

    def count_cube(self, problem: Problem, run: Run, barred: Ints) -> int:
        """The solutions that use none of these options of `problem.system`."""
        raise NotImplementedError

    def residue(self, problem: Problem, run: Run, modulus: int) -> Tally:
        """Any total that leaves the count's remainder, and is 0 only if there is no solution."""
        return self.count(problem, run)

    def uses(self, problem: Problem, run: Run) -> tuple[Tally, list[int]]:
        """The count, and how many of the solutions use each placement."""
        tally, placements = self.count(problem, run), problem.board.placements
        uses = np.zeros(len(placements), np.int64)
        for solution in chain.from_iterable(self.solutions(problem, run)):
            uses[placements.index_of(solution.tiles)] += 1
        return tally, uses.tolist()

    def fixed_by(self, problem: Problem, run: Run, symmetry: Symmetry) -> Tally:
        """The solutions that are their own image. With an objective, the best of those."""
        raise NotImplementedError

    def distribution(
        self, problem: Problem, run: Run, counted: Bools | None, total: int
    ) -> dict[int, int]:
        """All `total` solutions, by how many `counted` placements they use, or else by faults."""
        raise NotImplementedError

    def samples(self, problem: Problem, run: Run, random: Random, number: int) -> Batches:
        """Independent and uniform; none if there is no solution."""
        if not (total := self.count(problem, run).total):
            return
        ranks = [random.randrange(total) for _ in range(number)]
        wanted = set(ranks)
        listed = chain.from_iterable(self.solutions(problem, run))
        found = {rank: solution for rank, solution in enumerate(listed) if rank in wanted}
        for span in spans(number):
            yield [found[ranks[at]] for at in span]
