"""The fields of a result that belong to one question. `Result` inherits them all."""

# ruff: noqa: RUF009
# That rule takes `saved(...)` for a shared default value, but it returns a `dataclasses.field`.

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from pavage.results.parts import (
    Fixed,
    Heesch,
    Point,
    Reached,
    SavedFamily,
    SavedStep,
    SavedTile,
    Share,
    System,
    TileOfPatch,
)

Failure = Literal["crash", "wrong", "input"]


def saved(meaning: str) -> Any:
    """Declares a field that is saved under its own name, unless it is None."""
    return field(default=None, metadata={"meaning": meaning})


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class Counted:
    """From `count`. Counts are decimal strings, since they outgrow other programs' integers."""

    count: str | None = saved("The number of solutions, in decimal.")
    laid: bool | None = saved("True if `count` is of numbered tilings, and false if of arrays.")
    up_to_symmetry: bool | None = saved("True if `count` or `unique` is of classes under symmetry.")
    turns_only: bool | None = saved("True if those classes tell mirror images apart.")
    group_order: int | None = saved("The number of those symmetries.")
    total: str | None = saved("The number of solutions in all those classes, in decimal.")
    fixed: list[Fixed] | None = saved("How many solutions each symmetry leaves unchanged.")
    placements: list[Share] | None = saved("Each placement's `count` and `share` of solutions.")
    by: str | None = saved("The quantity of `distribution`.")
    distribution: dict[str, str] | None = saved("The number of solutions for each of its values.")
    map_of: str | None = saved("The piece of `map`.")
    map: list[Any] | None = saved("For each cell, the solutions that cover it with that.")
    modulo: str | None = saved("If present, `count` and the counts with it are remainders by this.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class Sequenced:
    """From `sequence`, whose spec has a free side."""

    offset: int | None = saved("The n of the first term.")
    terms: list[str] | None = saved("The number of solutions for each n in turn, in decimal.")
    numerator: list[int] | None = saved("Of the generating function, constant term first.")
    denominator: list[int] | None = saved("Likewise. The fraction is in lowest terms.")
    at: str | None = saved("The n of the one term that `count` gives.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class Classified:
    """From `classify`, whose spec has a free side."""

    theorem: str | None = saved("What the families say, in words.")
    families: list[SavedFamily] | None = saved("Every size, with its verdict and certificate.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class InPlane:
    """From `plane`, whose spec has no board."""

    repeated: list[SavedTile] | None = None  # what `periods` repeat; saved as `tiles`
    periods: list[Point] | None = saved(
        "Two vectors whose multiples repeat `tiles` over the plane."
    )
    heesch: Heesch | None = saved("The Heesch numbers of one piece that does not tile the plane.")
    reached: Reached | None = saved("How far the two searches got, if neither has ended.")
    patches: dict[str, list[TileOfPatch]] | None = saved("The largest ones, by the holes allowed.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class Explained:
    """From `explain` and `generate`."""

    difficulty: str | None = saved("The level of the hardest deduction that a puzzle needs.")
    steps: list[SavedStep] | None = saved("The deductions that solve a puzzle.")
    game_id: str | None = saved("A generated puzzle, as a Tatham game ID.")
    rank: int | None = saved("The rank of the board's linear system.")
    free_variables: list[str] | None = saved("The names of that system's free variables.")
    system: System | None = saved("That system, its reduced form and its first solutions.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class InStudy:
    """From `batch` and `compare`."""

    job: int | None = saved("The result's place in its study, from 1.")
    sweep: dict[str, Any] | None = saved("The swept values of the job's problem.")
    source: str | None = saved("The file and line of a problem that is not from a sweep.")
    time_limit: float | None = saved("The job's time limit, in seconds.")
    memory_limit: float | None = saved("The job's memory limit, in bytes.")
    failure: Failure | None = saved("The kind of `error`: `crash`, `wrong` or `input`.")
    image_of: int | None = saved("The job whose answer was turned or mirrored to give this one.")
    sketch: dict[str, Any] | None = saved("The report's picture. Its content may change.")


@dataclass(init=False, repr=False, eq=False, kw_only=True)
class Measured:
    """From `compare`."""

    problem: int | None = saved("The problem's place in its comparison, from 1.")
    entrant: str | None = saved("The competitor's name in the tables.")
    encoding: str | None = saved("The cardinality encoding, for a backend that reads CNF.")
    repeat: int | None = saved("Which run of this entrant on this problem it is, from 1.")
    seed: int | None = saved("The run's seed.")
    cpu_seconds: float | None = saved("The CPU time, with that of outside solvers.")
    clock: str | None = saved("`cpu` if `time_limit` and `trace` are in CPU time.")
    trace: list[Any] | None = saved("`[seconds, value, bound]` at each gain on an objective.")
    proof_bytes: int | None = saved("The size of the certificate, without its formula.")
    check_seconds: float | None = saved("The part of `seconds` that checking the certificate took.")
    encoding_seconds: float | None = saved("The time to build the model and hand it over.")
    solving_seconds: float | None = saved("The rest of `seconds`.")
    still_encoding: bool | None = saved("True if the run was stopped while encoding.")
    base_memory: int | None = saved("Resident bytes at the start.")
    peak_memory: int | None = saved("Resident bytes at the peak.")
    cells: int | None = saved("The number of the board's cells.")
    model_size: dict[str, int] | None = saved("The solver's `variables` and `constraints`.")
    counters: dict[str, Any] | None = saved("The solver's own, such as conflicts or nodes.")
    machine: dict[str, Any] | None = saved("On a cluster, where the job ran.")
