"""The folder of a problem that was split into cubes: parts that are proved or counted one by one.

Each line of cubes.jsonl settles a cube that is still open, and the first is the whole problem. A
line may split its cube on a `row` that has exactly one true variable: in child i, that variable is
in `parts[i]`. If a symmetry of the cube takes one variable to another, their solutions match one to
one, so either may stand for both. Each variable of part i stands for `copies[i]` in all.

A theorem is one file, so there a certificate of kind `cubes` holds such `lines` itself.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from math import inf
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np

from .certificates import check_certificate, theorem
from .certificates.linear import Linear, statement_of
from .claims import Claim, Findings, Reader, judged
from .digests import digest, nameless
from .errors import CheckFailed, Unreadable, Unverified, require
from .fields import fields_of
from .problem import Problem
from .recount import MOST_BITS, WORK, Recount, Recounted, statement_for
from .rules import read_problem
from .saved import Bounds, Ints, decimal, keyed, listed, parsed, whole, with_proof_file
from .schema import conform
from .statement import sum_of
from .symmetry import fixed_counts, group_of, symmetries

Case = list[tuple[int, list[int]]]  # each row that was split, and the part of it that was taken

_EACH_HOLDS = "the certificate of each cube holds"
_DAMAGE = (Unreadable, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class _Line(TypedDict):
    cube: list[int]  # the child that was taken at each split
    seal: str
    method: NotRequired[str]
    seconds: NotRequired[float]


class _Split(_Line):
    row: int
    parts: list[list[int]]
    copies: list[int]
    shares: NotRequired[list[float]]  # of the work, as it was foreseen


class _Counted(_Line):
    count: str


class _Refuted(_Line):
    best: int | None
    certificate: dict[str, Any]
    checksum: NotRequired[int | None]  # of a proof's file


def reason_for(leaves: int, counting: bool, has_solution: bool) -> str:
    """The `reason` of a result that rests on so many cubes."""
    cubes = f"{leaves:,} cube{'s' * (leaves != 1)}"
    if counting:
        return f"This is from the counts of {cubes}."
    what = "better solution" if has_solution else "solution"
    return (
        f"Every case lies in one of {cubes} or its mirror images, and each cube has a "
        f"certificate that it holds no {what}. Verify the folder to check them."
    )


def seal(study: Any, case: Case, line: dict[str, Any]) -> str:
    """It shows that a line is in its own place. No proof rests on it."""
    return digest([study, case, {key: value for key, value in line.items() if key != "seal"}])


class SplitRows:
    """Those that the splits of a proof or of a count refer to."""

    def __init__(self, problem: Problem, counting: bool) -> None:
        self.problem = problem
        plain = not (problem.goal or problem.goals or problem.set)
        require(plain or not counting, "such a count cannot be split")
        self.statement = (
            statement_for(problem, None, inf) if counting else statement_of(problem, None)
        )
        self.linear = Linear(self.statement)

    def variables(self, row: int) -> set[int]:
        linear, row = self.linear, whole(row, 0, self.linear.rows - 1)
        own = slice(linear.starts[row], linear.starts[row + 1])
        is_a_choice = linear.low[row] == linear.high[row] == 1 and (linear.weight[own] == 1).all()
        require(is_a_choice, f"row {row} need not have exactly one true variable")
        return set(linear.variable[own].tolist())

    def false_in(self, case: Case) -> set[int]:
        return {variable for row, part in case for variable in self.variables(row) - set(part)}

    @cached_property
    def group(self) -> list[Ints]:
        """Each symmetry, as a permutation of the tiles. Groups that may be huge are not used."""
        if self.problem.grid.glued or self.problem.grid.kind == "graph":
            raise Unverified("splits use no symmetry of a graph or a glued board")
        return [symmetry.tiles for symmetry in symmetries(self.problem)]

    def keeping(self, false: set[int]) -> list[Ints]:
        """The symmetries of a cube. None is trusted once a variable that is no tile is false."""
        if max(false, default=-1) >= len(self.statement.tiles):
            return []
        return [moved for moved in self.group if false == set(moved[list(false)].tolist())]

    def orbits(self, row: int, false: set[int], group: list[Ints]) -> dict[int, int]:
        """For each open variable of a row, in order, the least of its images."""
        variables = np.array(sorted(self.variables(row) - false), np.intp)
        least, is_tile = variables.copy(), variables < len(self.statement.tiles)
        for moved in group:
            least[is_tile] = np.minimum(least[is_tile], moved[variables[is_tile]])
        return dict(zip(variables.tolist(), least.tolist(), strict=True))

    def check_split(self, case: Case, row: int, parts: list[list[int]], copies: list[int]) -> None:
        false, stands_for = self.false_in(case), Counter[int]()
        first = self.orbits(row, false, self.keeping(false) if set(copies) != {1} else [])
        for part, times in zip(parts, copies, strict=True):
            require(len(first.keys() & part) == len(part), "a part has a stray variable")
            require(times > 0, "a part stands for no case")
            for variable in part:
                stands_for[first[variable]] += times
        require(stands_for == Counter(first.values()), "a split loses or repeats a case")


class Cubes:
    """Each public method but `settle` checks one claim of the result, `cover` first."""

    def __init__(self, study: Any, saved: dict[str, Any], folder: Path | None) -> None:
        self.study, self.saved, self.folder = study, saved, folder
        self.problem, self.counting = read_problem(saved["spec"]), study.get("task") == "count"
        self.open: dict[tuple[int, ...], tuple[Case, int]] = {(): ([], 1)}  # each with its copies
        self.covered, self.theorems = False, dict[str, str]()
        self.is_reached = False  # whether a checked tiling has the result's `objective`
        self.leaves = self.recounted = self.total = 0
        self.work: float = WORK  # that is left for recounts

    def cover(self) -> str:
        assert self.folder
        self.rows = SplitRows(self.problem, self.counting)
        require((file := self.folder / "cubes.jsonl").is_file(), "there is no cubes.jsonl")
        with open(file, "rb") as lines:
            for number, text in enumerate((text for text in lines if text.endswith(b"\n")), 1):
                try:
                    self.settle(parsed(text.decode()))
                except (CheckFailed, *_DAMAGE) as error:
                    cause = error if isinstance(error, CheckFailed) else "it is damaged"
                    raise CheckFailed(f"cubes.jsonl:{number}: {cause}") from None
        if self.open:
            raise Unverified(f"cubes still open: {len(self.open):,}; run it again to finish")
        require(self.saved["cubes"] == self.leaves, f"there are {self.leaves:,} cubes")
        self.covered = True
        return f"the cubes leave out no case; there are {self.leaves:,}"

    def settle(self, line: dict[str, Any]) -> None:
        conform(line, _Split | (_Counted if self.counting else _Refuted), "cube")
        require((path := tuple(line["cube"])) in self.open, "its cube is here twice, or is stray")
        case, copies = self.open.pop(path)
        if self.folder:
            require(line["seal"] == seal(self.study, case, line), "it is not this cube's line")
            line = with_proof_file(line, self.folder)
        self.leaves += "parts" not in line
        if "parts" in line:
            self.rows.check_split(case, row := line["row"], line["parts"], line["copies"])
            for at, part in enumerate(line["parts"]):
                self.open[*path, at] = [*case, (row, part)], copies * line["copies"][at]
        elif self.counting:
            self._recount(self.rows.false_in(case), claimed := decimal(line["count"]))
            self.total += copies * claimed
        else:
            best, goal = line["best"], self.problem.goal
            reached = best is None or (goal and not goal.better(best, self.saved["objective"]))
            require(reached, "it rules out only what beats a value that the result does not reach")
            self.problem.assumed = tuple((variable, 0) for variable in self.rows.false_in(case))
            check_certificate(self.problem, line["certificate"], best)
            self.theorems["cover"] = theorem(line["certificate"]) or self.theorems.get("cover", "")

    def _recount(self, false: set[int], claimed: int) -> None:
        (statement := self.rows.statement).limit(sum_of(sorted(false)), Bounds(None, 0))
        work, self.work = self.work * (statement.size**2 <= MOST_BITS), 0
        with suppress(Unverified):  # which uses up all the work
            found = (recount := Recount(statement, work)).count().count
            require(found == claimed, f"a recount gives {found:,}")
            self.work, self.recounted = recount.work, self.recounted + 1
        statement.blocks.pop()

    def _need_cover(self) -> None:
        if not self.covered:
            raise Unverified("it rests on all the cubes")

    def optimality(self) -> str:
        self._need_cover()
        if not self.is_reached:
            raise Unverified("there is no checked tiling with this value")
        return _EACH_HOLDS

    def impossibility(self) -> str:
        require("objective" not in self.saved, "the result itself has a solution's value")
        self._need_cover()
        return _EACH_HOLDS

    def addition(self) -> str:
        self._need_cover()
        require("modulo" not in self.saved, "a count in cubes is not a remainder")
        claimed = self.saved.get("total", self.saved["count"]), self.saved["status"]
        words = f"the cubes' counts add up to {Decimal(self.total):,}"
        require(
            claimed == (str(Decimal(self.total)), "solved" if self.total else "impossible"), words
        )
        return words

    def count(self) -> str:
        self._need_cover()
        found = self.total
        if self.saved.get("up_to_symmetry"):
            group = group_of(self.problem, self.saved)
            fixed = fixed_counts(self.rows.statement, group, Recounted(found, 0), WORK)
            found = sum(fixed) // len(group)
        require(self.saved["count"] == str(Decimal(found)), f"the cubes give {Decimal(found):,}")
        if self.recounted < self.leaves:
            raise Unverified(f"only {self.recounted:,} of the {self.leaves:,} cubes were recounted")
        return "a recount agrees for each cube"


def check_refutation(spec: dict[str, Any], certificate: dict[str, Any]) -> None:
    """Of kind `cubes`: the problem, which has no objective, has no solution."""
    cubes = Cubes({}, {"spec": spec}, None)
    cubes.rows = SplitRows(cubes.problem, counting=False)
    try:
        for line in listed(keyed(certificate, ("kind", "lines"))["lines"]):
            cubes.settle(line)
    except _DAMAGE:
        raise CheckFailed("one of its cubes is damaged") from None
    require(not cubes.open, "its cubes leave out a case")


def findings_of_split(folder: Path, study: Any, saved: Any, read: Reader) -> Findings:
    """`read` checks all that does not rest on the cubes, of which an easy problem has none."""
    saved = fields_of(with_proof_file(saved, folder))
    if nameless(saved["spec"]) != study.get("spec"):
        return Findings(saved, [Claim("study", "failed", "the result is of another problem")], [])
    if "cubes" not in saved:
        return read(saved)
    counting, status = study.get("task") == "count", saved["status"]
    names, withheld = ["cover"], dict[str, Any]()
    if counting:
        if "count" in saved:
            names += ["addition", "count"]
            withheld = {"status": "unknown", "count": None, "total": None}
    elif status == "impossible":
        names += ["impossibility"]
        withheld = {"status": "unknown"}
    elif status == "optimal" and "objective" in saved and saved.get("bound") == saved["objective"]:
        names += ["optimality"]
        withheld = {"status": "feasible", "bound": None}
    if withheld and saved.get("reason") == reason_for(saved["cubes"], counting, "tiles" in saved):
        withheld["reason"] = None
    rest = read(saved | withheld)
    saved |= {"spec": rest.fields["spec"]}  # as `read` has put it
    cubes = Cubes(study, saved, folder)
    cubes.is_reached = any(c.name == "objective" and c.verdict == "checked" for c in rest.claims)
    claims = [*rest.claims, *(judged(cubes, name) for name in names)]
    if len(claims) == 1:  # `cover` alone says nothing about the problem
        claims.append(Claim("result", "unverified", "it has no answer"))
    return Findings(saved, claims, rest.unvouched)
