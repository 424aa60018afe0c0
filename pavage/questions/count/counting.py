"""`count`, inside a worker."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pavage.backends.base import Backend, Run, Tally, TooLarge
from pavage.errors import BadInput
from pavage.geometry import Board
from pavage.questions.count.solutions import SolutionSet
from pavage.results import Result
from pavage.results.parts import Share
from pavage.results.tiles_json import saved_tiles
from pavage.spec import Spec


def in_decimal(number: int) -> str:
    """`str` refuses more than 4,300 digits."""
    return str(Decimal(number))


class Wanted(NamedTuple):
    """What to give besides the count."""

    up_to_symmetry: bool = False
    by_placement: bool = False
    by: str | None = None
    map: str | None = None
    modulo: int | None = None
    laid: bool = False

    @property
    def needs_uses(self) -> bool:
        return self.by_placement or self.map is not None

    @property
    def only_modulus(self) -> int | None:
        """The modulus, if nothing needs the whole count."""
        return None if self.needs_uses or self.up_to_symmetry or self.by else self.modulo

    def written(self, number: int) -> str:
        return in_decimal(number % self.modulo if self.modulo else number)


def _refuse_if_meaningless(wanted: Wanted, spec: Spec) -> None:
    if wanted.by and wanted.up_to_symmetry:
        raise BadInput(
            "--by breaks down all the solutions, not classes; leave out --up-to-symmetry"
        )
    if wanted.modulo and wanted.by_placement:
        raise BadInput("shares need the whole count; leave out --modulo or --by-placement")
    about_tiles = {"by-placement": wanted.by_placement, "by": wanted.by, "map": wanted.map}
    option = next((name for name, asked in about_tiles.items() if asked), None)
    if option and spec.chooses_numbers:
        counted = "numbers on the tiles" if wanted.laid else "arrays of numbers"
        raise BadInput(
            f"--{option} is for tilings, but here the {counted} are counted; "
            "give all the `numbers`, or leave out the `set`",
            where=spec.source.name,
        )


class _Counted(NamedTuple):
    tally: Tally  # with `only_modulus`, as `Backend.residue` gives it
    uses: list[int]  # by placement, if asked for
    fixed: list[int]  # by symmetry, if asked for


def _counted(plan: SolutionSet, wanted: Wanted) -> _Counted:
    modulus = wanted.only_modulus

    def work(method: Backend, run: Run) -> Iterator[_Counted]:
        problem, uses, fixed = plan.problem, list[int](), list[int]()
        if wanted.needs_uses:
            tally, uses = method.uses(problem, run)
        else:
            tally = method.residue(problem, run, modulus) if modulus else method.count(problem, run)
        if wanted.up_to_symmetry:
            from pavage.questions.count.classes import fixed_counts

            fixed = fixed_counts(method, problem, run.within(inf), tally)
        yield _Counted(tally, uses, fixed)

    if wanted.up_to_symmetry and plan.spec.graph:  # too many symmetries are refused at once
        _ = plan.problem.class_group
    none = _Counted(Tally(0), [], [])
    if plan.fixed_goals and plan.fixed_facts is None:
        return none
    if modulus and not plan.named:
        from pavage.questions.count.long_strips import long_strip_residue
        from pavage.questions.sequence import Sequence

        if residue := long_strip_residue(plan.spec, modulus, plan.run):
            plan.name = Sequence.method
            return _Counted(Tally(residue), [], [])
    return next(plan.answers("uses" if wanted.needs_uses else "count", work), none)


def _shares(board: Board, uses: list[int], total: int) -> list[Share]:
    tiles = saved_tiles(board.placements)
    return [
        tile | {"count": in_decimal(used), "share": used / (total or 1)}
        for tile, used in zip(tiles, uses or [0] * len(tiles), strict=True)
    ]


def _saved_map(board: Board, counts: list[str]) -> list[Any]:
    """Squares keep the board's rows. Elsewhere each free cell is named beside its count."""
    if board.spec.is_square:
        return list(np.array(counts, object).reshape(board.size).tolist())
    free = np.flatnonzero(board.free)
    named = zip(board.spec.frame.written(free), free.tolist(), strict=True)
    return [{"cell": cell, "count": counts[index]} for cell, index in named]


def _add_breakdowns(result: Result, plan: SolutionSet, wanted: Wanted, counted: _Counted) -> None:
    from pavage.questions.count.breakdown import solutions_by, solutions_by_cell

    total = counted.tally.total
    if wanted.by:
        found = solutions_by(plan, wanted.by, total) if total else {}
        written = {str(value): wanted.written(number) for value, number in found.items()}
        result.by = wanted.by
        result.distribution = {value: text for value, text in written.items() if text != "0"}
    if wanted.map:
        cells = map(wanted.written, solutions_by_cell(plan.board, wanted.map, counted.uses))
        result.map_of = wanted.map
        result.map = _saved_map(plan.board, list(cells))


def _result(plan: SolutionSet, wanted: Wanted) -> Result:
    tally, uses, fixed = counted = _counted(plan, wanted)
    objective = plan.ideal if tally.objective is None else tally.objective
    if plan.fixed_goals and plan.fixed_facts:
        objective = plan.fixed_facts.objective
    result = Result(
        plan.spec,
        "solved" if tally.total else "impossible",
        plan.name,
        reason=plan.proof.reason if plan.proof else None,
        objective=objective if tally.total else None,
        count=wanted.written(tally.total),
        laid=wanted.laid if plan.spec.chooses_numbers else None,
        modulo=in_decimal(wanted.modulo) if wanted.modulo else None,
        certificate=plan.proof.certificate if plan.proof else None,
        proved_by=plan.proof.by if plan.proof else None,
        placements=_shares(plan.board, uses, tally.total) if wanted.by_placement else None,
    )
    if wanted.up_to_symmetry:
        from pavage.questions.count.classes import add_classes

        add_classes(result, plan.problem, fixed, wanted.written)
    if wanted.by or wanted.map:
        _add_breakdowns(result, plan, wanted, counted)
    return result


def count(spec: Spec, run: Run, method: str = "auto", **asked: Any) -> Result:
    """`asked` has the fields of `Wanted`."""
    wanted = Wanted(**asked)
    _refuse_if_meaningless(wanted, spec)
    plan = SolutionSet(spec, run, method, wanted.laid)
    try:
        result = _result(plan, wanted)
    except TooLarge as why:
        result = Result(spec, "unknown", plan.name, reason=str(why))
    result.seconds = round(run.elapsed(), 4)
    return result
