"""Every solver, method and finder of certificates, by name. A new one is a file and a row here."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from pavage.backends.base import Backend, Problem, Run
from pavage.errors import BadInput, Unsupported
from pavage.spec import Spec
from pavage.spec.values import choice

ABILITIES = (
    *("find", "refute", "certify", "optimise", "count", "list", "sample"),
    "doubt",  # looks for a second solution, given the first
    "resume",  # takes any spec, and goes on at once when a row is added to its Model
    "certify-unique",  # sees the kernel's row against a first solution
    "certify-any",  # has a certificate for every verdict, which a named solver may write
    "certify-cube",  # for a part of a split problem
    "checkpoint",  # goes on from where an earlier run stopped, given `run.checkpoints`
    "count-cube",
    "count-wide",  # counts without meeting the solutions, however wide the board is
    "break-down",  # counts by the value of a quantity, and the solutions that a symmetry keeps
    "divide",  # breaks a count down part by part, on a board that falls into parts
    "pack",  # is the best at filling a small board with pieces, where no other rule applies
)
_SMALL_BOARD = 400  # cells
_GROWN_BOARD = 120  # cells; a smaller one has hardly room for a small tiling and its bands
_FEW_CELLS = 36  # on a smaller board, finding the parts takes longer than any answer
_HUGE_BOARD = 50_000  # cells; here a wall that cuts off only a corner is not worth looking for
_CUTTING = {"confined", "graph", "marks", "clues"}  # may cut a board, as may holes and named tiles
_COUPLING = {"set", "fault_free", "connected", "symmetry", "coronas", "booleans"}
_BEYOND_MATCHING = {"pieces", "constraints", "tatami", "apart", "cover.maximal", "fault_free"}


def _always(spec: Spec) -> bool:
    return True


def _by_name_only(spec: Spec) -> bool:
    return False


def _pairs(spec: Spec) -> bool:
    return spec.pairs_only


def _blank_pairs(spec: Spec) -> bool:
    return spec.pairs_only and not spec.set


def _blank_dominoes(spec: Spec) -> bool:
    return spec.dominoes_only and not spec.set


def _fault_free(spec: Spec) -> bool:
    return bool(spec.fault_free) and _blank_dominoes(spec)


def _blank_with_goals(spec: Spec) -> bool:
    return _blank_dominoes(spec) and bool(spec.goals.objective)


def _aztec(spec: Spec) -> bool:
    return isinstance(spec.shape, dict) and "aztec" in spec.shape


def _puzzle(spec: Spec) -> bool:
    return spec.is_puzzle


def _numbers_to_choose(spec: Spec) -> bool:
    return spec.chooses_numbers


def _numbers_without_goals(spec: Spec) -> bool:
    return spec.chooses_numbers and not spec.goals.keys()


def _no_numbers_to_choose(spec: Spec) -> bool:
    return not spec.chooses_numbers


def _portrait(spec: Spec) -> bool:
    return "objective.distance" in spec.features


def _pieces_alone(spec: Spec) -> bool:
    return _pieces(spec) and spec.features <= {"pieces", "cover"}


def _pieces(spec: Spec) -> bool:
    return "pieces" in spec.features


def _blank(spec: Spec) -> bool:
    return not spec.set


def _large(spec: Spec) -> bool:
    return spec.area > _GROWN_BOARD and not spec.set and bool(spec.features & _BEYOND_MATCHING)


def _large_pieces(spec: Spec) -> bool:
    has_large_pieces = all(piece.area >= 4 for piece in spec.pieces)
    return spec.area > _SMALL_BOARD and _large(spec) and has_large_pieces


def _can_grow(spec: Spec) -> bool:
    """Other dominoes are left to `matching` and `expand`, which are quicker."""
    is_whole = spec.area == spec.free.size >= _GROWN_BOARD
    return is_whole and bool(spec.features & {"pieces", "tatami"})


def _may_fall_apart(spec: Spec) -> bool:
    all_in_stock = all(piece.low or piece.high is not None for piece in spec.pieces)
    if spec.area < _FEW_CELLS or spec.features & _COUPLING or all_in_stock:
        return False
    if spec.features & _CUTTING or not any(piece.rotate for piece in spec.pieces):
        return True
    blocked = spec.free.size - spec.area + sum(map(len, (*spec.given, *spec.forbid)))
    return blocked >= (min(spec.size[:2]) if spec.area > _HUGE_BOARD else 1)


class Row(NamedTuple):
    """All that is known of a method without importing it."""

    name: str
    path: str  # of its class, below `pavage.backends`
    abilities: str  # some of ABILITIES
    suits: Callable[[Spec], bool] = _always  # whether `auto` should import it and ask its cost
    long_proofs: bool = False  # its certificates rank last, and level with others that are long

    def can(self, *abilities: str) -> bool:
        """Whether it has any of them."""
        return not _words(self.abilities).isdisjoint(abilities)

    def backend(self) -> Backend:
        return _class_at(self.path)()


@cache
def _words(text: str) -> frozenset[str]:
    assert set(text.split()) <= set(ABILITIES), text
    return frozenset(text.split())


@cache
def _class_at(path: str) -> type[Backend]:
    module, name = path.rsplit(".", 1)
    found: type[Backend] = getattr(import_module(f"pavage.backends.{module}"), name)
    return found


_SOLVES = "find refute optimise"
_PROVES = "refute certify"
_COUNTS = "count list sample"
_GENERAL = f"{_SOLVES} doubt"
_FROM_ROWS = "certify certify-unique certify-cube"

# It costs next to nothing, so it comes before every other method, whatever the question.
FIRST = Row("arithmetic", "certifiers.backend.Arithmetic", _PROVES)

# Trials are made in this order, and an earlier row's certificate is preferred as the simpler.
ROWS = (
    FIRST,
    # Like `skyline`, these three come before every method that lists the placements.
    Row("scale", "methods.roomy.scale.Scale", _SOLVES, _large_pieces),
    Row("growth", "methods.growth.backend.Grow", "find", _can_grow),
    Row("roomy", "methods.roomy.backend.Roomy", "find optimise", _large),
    # It needs no placements, which for large rectangles take longer to list than it takes in all.
    Row("skyline", "methods.exact_cover.rectangles.Skyline", "find refute", _pieces_alone),
    Row("regions", "certifiers.backend.Regions", _PROVES),
    Row("deduce", "methods.deduction.backend.Deduce", "find refute", _puzzle),
    Row("expand", "methods.growth.expand.Expand", "find", _fault_free),
    Row("matching", "methods.matching.backend.Matching", f"{_SOLVES} certify", _blank_pairs),
    Row("alternation", "methods.matching.second.SecondMatching", "doubt", _blank_pairs),
    Row("obstacle", "certifiers.backend.Obstacle", _PROVES, _pairs),
    Row("numbering", "methods.listing.numbering.Numbering", _SOLVES, _numbers_without_goals),
    Row("portrait", "methods.portrait.backend.Portrait", _SOLVES, _portrait),
    Row("portrait-duals", "certifiers.row_backend.PortraitDuals", "certify", _portrait),
    Row("faultless", "methods.growth.faultless.Faultless", "find optimise", _blank_with_goals),
    Row(
        "frontier-states",
        "certifiers.row_backend.FrontierStates",
        f"{_FROM_ROWS} checkpoint",
        long_proofs=True,
    ),
    Row("cardinality", "solvers.cardinality.Cardinality", _GENERAL, _blank),
    Row("pysat", "solvers.pysat.PySat", f"{_GENERAL} resume"),
    Row("twins", "methods.twins.Twins", "doubt"),
    Row("shuffling", "methods.sampling.shuffling.Shuffling", "count sample", _aztec),
    Row("by-parts", "methods.parts.backend.Parts", f"{_SOLVES} {_COUNTS} divide", _may_fall_apart),
    Row("kasteleyn", "methods.dimers.backend.Kasteleyn", "count sample count-wide", _blank_pairs),
    Row(
        "inclusion-exclusion",
        "methods.dimers.backend.InclusionExclusion",
        "count count-wide",
        _fault_free,
    ),
    Row(
        "transfer",
        "methods.transfer.backend.Transfer",
        f"{_SOLVES} {_COUNTS} break-down",
        _no_numbers_to_choose,
    ),
    Row("pruned-transfer", "methods.transfer.pruned.Pruned", _COUNTS, _puzzle),
    Row(
        "exact-cover",
        "methods.exact_cover.backend.ExactCover",
        f"find refute {_COUNTS} count-cube pack",
        _pieces,
    ),
    Row("coupling", "methods.sampling.coupling.Coupling", "sample", _blank_dominoes),
    Row("rejection", "methods.sampling.rejection.Rejection", "sample", _fault_free),
    Row("deals", "methods.listing.laid.Deals", "count", _numbers_to_choose),
    Row("laid-transfer", "methods.listing.laid.LaidTransfer", _COUNTS, _numbers_to_choose),
    Row("arrays", "methods.listing.arrays.Arrays", _COUNTS, _numbers_to_choose),
    Row("dealing", "methods.listing.arrays.Dealing", "sample", _numbers_to_choose),
    Row("sat", "methods.listing.sat.Listing", _COUNTS),
    Row("anneal", "methods.annealing.backend.Anneal", _SOLVES, _numbers_to_choose),
    Row("sat-bounds", "methods.bounding.Bounding", _SOLVES, _numbers_to_choose),
    Row("cpsat", "solvers.cpsat.CpSat", _GENERAL),
    Row("highs", "solvers.highs.Highs", _GENERAL),
    Row("colouring", "certifiers.backend.Colouring", _PROVES),
    Row("part-proof", "certifiers.part_proof.PartProof", "certify", _may_fall_apart, True),
    Row("lp-duals", "certifiers.row_backend.LpDuals", _FROM_ROWS, long_proofs=True),
    Row("search-tree", "certifiers.row_backend.SearchTree", _FROM_ROWS, long_proofs=True),
    Row(
        "clause-proof",
        "certifiers.backend.ClauseProof",
        f"{_FROM_ROWS} certify-any",
        long_proofs=True,
    ),
    Row("pulp", "solvers.pulp.Pulp", _SOLVES, _by_name_only),
    Row("cmd", "solvers.command.Command", _SOLVES, _by_name_only),
    Row("backtrack", "methods.holes_paper.backtrack.Backtrack", "find refute", _by_name_only),
    Row("gauss", "methods.holes_paper.gauss.Gauss", "find refute", _by_name_only),
    Row("frames", "methods.holes_paper.frames.Frames", "find", _by_name_only),
    Row("extensive", "methods.holes_paper.extensive.Extensive", "find", _by_name_only),
)
ROW = {row.name: row for row in ROWS}


@cache
def rows_that(*abilities: str) -> tuple[Row, ...]:
    """The rows with any of these abilities."""
    return tuple(row for row in ROWS if row.can(*abilities))


def the_one_to(ability: str) -> Backend:
    """For a step that is not worth a race. No second row may have this ability."""
    (row,) = rows_that(ability)
    return row.backend()


def takers(ability: str, problem: Problem) -> Iterator[Backend]:
    """The methods with this ability that suit the problem and do not refuse it, in order."""
    suited = (row.backend() for row in rows_that(ability) if row.suits(problem.spec))
    return (backend for backend in suited if not backend.refusal(problem))


BUILT_IN = tuple(row.name for row in rows_that("find"))  # for --backend
METHODS = tuple(row.name for row in rows_that("count", "list", "sample"))  # for --method

registered: dict[str, Backend] = {}


def register_backend(backend: Backend | type[Backend]) -> None:
    """Enters a user's solver into `solve`, `batch` and `compare`, under its `name`.

    Unless it names its `features`, it is taken to solve the Model.
    """
    backend = backend() if isinstance(backend, type) else backend
    if not isinstance(backend, Backend) or not backend.name or set(backend.name) & set(":,"):
        raise BadInput("a backend is a pavage.Backend with a `name` that has no colon or comma")
    if backend.name.lower() in (*BUILT_IN, "auto"):
        raise BadInput(f"the name {backend.name!r} is taken by a built-in backend")
    owners = (owner for owner in (backend, *type(backend).__mro__) if owner is not Backend)
    if all(vars(owner).get("features") is None for owner in owners):
        backend.takes_rows = True
    registered[backend.name] = backend


def backend_names() -> list[str]:
    return ["auto", *BUILT_IN, *registered]


def certificate_kinds() -> list[str]:
    kinds = (sorted(row.backend().certificates) for row in rows_that("certify"))
    return list(dict.fromkeys(kind for some in kinds for kind in some))


def is_auto(name: str) -> bool:
    return name.strip().lower() == "auto"


def find_backend(name: str) -> Backend:
    """The backend for `name` or `name:argument`, installed or not. `auto` is not one."""
    family, colon, argument = name.partition(":")
    family = choice(family, {known: known for known in backend_names()}, "backend")
    if family == "auto":
        raise BadInput("`auto` takes nothing after a colon")
    backend = registered.get(family) or ROW[family].backend()
    return backend.variant(argument.strip()) if colon else backend


def named_prover(run: Run) -> Backend | None:
    """The solver that the user named, if it writes clause proofs."""
    named = None if is_auto(run.backend) else find_backend(run.backend)
    return named if named and named.writes_proofs else None


def installed_backend(name: str) -> Backend:
    backend = find_backend(name)
    if missing := backend.missing():
        raise Unsupported(f"the {backend.name} backend is not installed; {missing}")
    return backend


def check_options(run: Run) -> None:
    if run.options and (is_auto(run.backend) or not find_backend(run.backend).takes_options):
        raise BadInput(f"the {run.backend} backend takes no --option; name a solver with --backend")


def backend_for(name: str, problem: Problem) -> Backend:
    """The named backend, if it is installed and takes this problem."""
    backend = installed_backend(name)
    if refusal := backend.refusal(problem):
        cause = f"the {backend.name} backend {refusal}; use `auto` or a general backend"
        raise Unsupported(cause, where=problem.spec.source.name)
    return backend
