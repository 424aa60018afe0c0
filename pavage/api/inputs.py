"""Whatever a caller passes as a problem."""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import Any

from pavage.api.custom import Rules
from pavage.errors import BadInput, under
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.files import PathLike, load, read_keys, refuse_grid
from pavage.spec.pictures import has_rows_in_a_line
from pavage.spec.piece_names import Catalogue, home_of
from pavage.spec.plane import Plane
from pavage.spec.readers import Reader, as_written, takes_bare_pieces, with_a_free_side
from pavage.spec.source import Source
from pavage.spec.sweep import Sweep
from pavage.spec.values import is_list, shown

SpecLike = Spec | Sweep | Rules | Mapping[str, Any] | PathLike

FREE_A_SIDE = "leave out `sweep`, and write a letter for a free side, as in 8xn"


def home_of_pieces(typed: Any) -> Catalogue | None:
    """The catalogue of the first name in a value of `pieces`."""
    if isinstance(typed, Mapping):
        return home_of_pieces(typed.get("piece"))
    if is_list(typed):
        return next(filter(None, map(home_of_pieces, typed)), None)
    return home_of(typed) if isinstance(typed, str) else None


def keys_of_pieces(typed: Any, grid: str | None) -> dict[str, Any]:
    """The spec of a value of `pieces`. A name implies its grid."""
    home = home_of_pieces(typed)
    grid = grid or (home.lattice.name if home and home.lattice else None)
    return {"pieces": typed} | ({"grid": grid} if grid else {})


def stands_for_pieces(problem: Any, read: Reader) -> bool:
    """Whether this is a piece or a set in place of a file, for a question that needs no board."""
    if not (isinstance(problem, str) and takes_bare_pieces(read)) or os.path.exists(problem):
        return False
    return has_rows_in_a_line(problem) or home_of(problem) is not None


def _each_piece(typed: str, grid: str | None) -> dict[str, Any]:
    """A set is a sweep over its pieces."""
    keys, home = keys_of_pieces(typed, grid), home_of(typed)
    if home and home.set_named(typed):
        return {"name": typed, "sweep": {"pieces": keys.pop("pieces")}, **keys}
    return keys


def spec_or_sweep(
    problem: SpecLike, read: Reader = as_written, grid: str | None = None
) -> Spec | Sweep:
    """`read` makes a spec of its keys. `grid` is for a file of shapes whose lines name none."""
    if stands_for_pieces(problem, read):
        return read_keys(_each_piece(str(problem), grid), Source(), read)
    if isinstance(problem, str | os.PathLike):
        return load(problem, read, grid)
    refuse_grid(grid)
    if isinstance(problem, Sweep):
        return problem.read_by(read)
    if isinstance(problem, Rules):
        problem = problem.spec
    if isinstance(problem, Mapping):
        return read_keys(problem if isinstance(problem, Spec) else dict(problem), Source(), read)
    raise BadInput(f"expected a Spec, a model, a mapping or a path, found {shown(problem)}")


def no_sweep(
    problem: SpecLike, remedy: str, read: Reader = as_written, grid: str | None = None
) -> Spec:
    spec = spec_or_sweep(problem, read, grid)
    if isinstance(spec, Sweep):
        with spec.source.locating(), under("sweep"):
            raise BadInput(f"this is a family of problems; {remedy}")
    return spec


def one_spec(problem: SpecLike) -> Spec:
    spec = no_sweep(problem, "run it with `pavage batch`")
    if isinstance(spec, Family | Plane):
        spec.refuse()
    spec.refuse_doubtful_stock()
    return spec


def one_family(problem: SpecLike) -> Family:
    """A spec with a free side."""
    spec = no_sweep(problem, FREE_A_SIDE)
    return with_a_free_side(spec, spec.source)


def model(problem: SpecLike) -> Rules:
    """Returns the spec as Rules, to which you can add sums of your own.

    For example, after `m = model(spec)`, `m.add(m.covered("a1") + m.covered("b1") == 1)` asks that
    just one of those cells is covered. Every function that takes a spec also takes `m`.
    """
    return Rules(one_spec(problem))


def is_split(out: object, scheduler: object, cubes: object) -> bool:
    """Whether one problem is to be split into cubes, which need a folder."""
    for option, value in (("--scheduler", scheduler), ("--cubes", cubes)):
        if out is None and value is not None:
            raise BadInput(f"{option} is for a problem that is split; add --out DIR")
    return out is not None
