"""A list of families: each is proved or is called unknown, and together they hold every board.

A family stands for those of the spec's boards that lie in it. Besides the kinds that have a file
here, its certificate may be

- `cases`: other families, each with its certificate, that together include this one;
- `image`: a certificate `of` the family's image, under a motion that keeps the pieces and rules;
- `transposed`: the same, where the motion exchanges rows and columns;
- for a single impossible board, any ordinary certificate, or `cubes`.
"""

from __future__ import annotations

import json
from functools import reduce
from operator import or_
from typing import Any

from ..certificates import check_certificate
from ..errors import CheckFailed, Unreadable, require
from ..saved import keyed, listed
from ..schema import conform
from . import corners, fault, growth, pocket, residues, slices, strip
from .boards import Boards
from .coverage import Part, left_out, sortings
from .sizes import Family, includes
from .spacing import Motion, Spacing

TRANSPOSITION = Motion((1, 0), (False, False))


def _written(part: Part) -> str:
    def lengths(family: Family, between: str) -> str:
        return between.join(
            f"{first}, {first + step}, ..." if step else str(first) for first, step in family
        )

    if not isinstance(part, Spacing):
        return lengths(part, " by ")
    holes = f" without {list(map(list, part.holes))}" * bool(part.order)
    gaps = " by ".join(f"({lengths(gaps, '; ')})" for gaps in part.gaps)
    return "x".join(map(str, part.size)) + holes + f", with gaps {gaps}" * (not part.is_one_board)


def motion_of(certificate: dict[str, Any]) -> Motion:
    """That of an `image` or a `transposed`. It takes the family to the one that `of` is about."""
    if certificate["kind"] == "transposed":
        keyed(certificate, ("kind", "of"))
        return TRANSPOSITION
    keyed(certificate, ("kind", "axes", "flips", "of"))
    conform(axes := certificate["axes"], list[int], "axes")
    conform(flips := certificate["flips"], list[bool], "flips")
    require(sorted(axes) == list(range(len(flips))), "the motion must name each axis once")
    return Motion(tuple(axes), tuple(flips))


def moved(part: Part, motion: Motion) -> Part:
    return part.moved(motion) if isinstance(part, Spacing) else motion.of_family(part)


class Prover:
    """Checks certificates for one spec, and none twice."""

    def __init__(self, spec: dict[str, Any]) -> None:
        self.boards = Boards(spec)
        self.remark = ""  # about a certificate that rules out every size
        self.most_states = strip.MOST_STATES  # a scan that needs more raises Unverified
        self._checked: set[str] = set()
        self.strips: dict[Any, strip.Strip] = {}
        self._weighed: residues.Done = {}

    def check(self, part: Part, status: str, certificate: Any, tied: bool = True) -> None:
        """Raises CheckFailed unless each board of the family is `solved`, or is `impossible`.

        An image of the spec's boards need not obey its ties, so there `tied` is false.
        """
        tied = tied and isinstance(certificate, dict) and certificate.get("kind") == "cases"
        if (key := json.dumps([part, status, certificate, tied])) in self._checked:
            return
        require(isinstance(certificate, dict), "it has no certificate")
        lengths = sum(part.gaps, ()) if isinstance(part, Spacing) else part
        require(min(map(min, lengths)) >= 0, "a length or a step is negative")
        try:
            self._check(part, status, certificate, tied)
        except Unreadable as error:
            raise CheckFailed(f"the certificate is miswritten: {error}") from None
        self._checked.add(key)

    def _check(self, part: Part, status: str, certificate: dict[str, Any], tied: bool) -> None:
        boards, kind = self.boards, certificate.get("kind")
        if kind == "cases":
            self._check_cases(part, status, keyed(certificate, ("kind", "cases"))["cases"], tied)
        elif kind in ("image", "transposed"):
            motion = motion_of(certificate)
            is_kept = len(motion.axes) == len(boards.every) and boards.is_kept_by(motion)
            change = "rows and columns are exchanged" if kind == "transposed" else "it is moved so"
            require(is_kept, f"the problem changes if {change}")
            self.check(moved(part, motion), status, certificate["of"], tied=False)
        elif status == "impossible" and boards.anywhere and not isinstance(part, Spacing):
            require(kind == "colouring", "only the area rules out holes wherever they are")
            residues.check_area(boards, part, certificate, self._weighed)
        else:
            self._check_argument(boards.spacing(part), status, certificate)

    def _check_cases(self, family: Part, status: str, cases: Any, tied: bool) -> None:
        boards, parts = self.boards, list(map(self.boards.sizes, listed(cases)))
        if isinstance(family, Spacing):
            raise CheckFailed("a family that places the holes has no cases")
        if tied and len(boards.ties) < len(boards.every):
            only_the_family = 1
            found = sortings(boards.every, boards.ties, [()], [family, *parts])
            is_whole = only_the_family not in found
        else:
            is_whole = not left_out(family, parts)
        require(is_whole, "its cases leave out some sizes")
        for part, case in zip(parts, cases, strict=True):
            require(case["status"] == status, "one of its cases has another status")
            self.check(part, status, case.get("certificate"), tied)

    def _check_argument(self, spacing: Spacing, status: str, certificate: dict[str, Any]) -> None:
        boards, kind = self.boards, certificate.get("kind")
        if kind == "strip":
            is_solved = status == "solved"
            strip.check(boards, spacing, is_solved, certificate, self.strips, self.most_states)
        elif status == "solved":
            require(kind == "growth", f"a certificate of kind {kind!r} gives no solution")
            growth.check(boards, spacing, certificate)
        elif kind == "corners":
            require(not spacing.order, "corners say nothing of a board with holes")
            self.remark = corners.check(boards, certificate)
        elif kind == "fault":
            fault.check(boards, spacing, certificate)
        elif kind == "slice":
            slices.check(boards, spacing, certificate)
        elif kind == "pocket":
            pocket.check(boards, spacing, certificate)
        elif spacing.is_one_board and kind == "cubes":
            from ..cubes import check_refutation  # which few theorems need

            check_refutation(boards.problem(spacing.size, spacing.holes).spec, certificate)
        elif spacing.is_one_board:
            check_certificate(boards.problem(spacing.size, spacing.holes), certificate, None)
        else:
            require(kind == "colouring", f"a certificate of kind {kind!r} rules out no family")
            residues.check(boards, spacing, certificate, self._weighed)


class Theorem:
    """Each public method checks one claim, and returns what it found."""

    def __init__(self, saved: dict[str, Any]) -> None:
        self.prover, self.status = Prover(saved["spec"]), saved["status"]
        self.theorems: dict[str, str] = {}  # every claim here has a witness
        self.saved = listed(saved.get("families", []))
        self.sizes = list(map(self.prover.boards.family, self.saved))
        self.unknown = [at for at, each in enumerate(self.saved) if each["status"] == "unknown"]

    def families(self) -> str:
        for family, each in zip(self.sizes, self.saved, strict=True):
            try:
                if each["status"] != "unknown":
                    self.prover.check(family, each["status"], each.get("certificate"))
                else:
                    require("certificate" not in each, "it is unknown, but has a certificate")
            except CheckFailed as failure:
                raise CheckFailed(f"{_written(family)}: {failure}") from None
        proved = f"the certificates prove all {len(self.saved) - len(self.unknown):,}"
        return f"{proved}: {self.prover.remark}" if self.prover.remark else proved

    def completeness(self) -> str:
        boards, unknown = self.prover.boards, sum(1 << at for at in self.unknown)
        for family in self.sizes:
            is_within = isinstance(family, Spacing) or includes(boards.every, family)
            require(is_within or boards.anywhere, f"{_written(family)} is not of the spec's shape")
        found = sortings(boards.every, boards.ties, boards.orders, self.sizes)
        if 0 in found:
            raise CheckFailed(f"no family holds {_written(found[0])}")
        # With holes anywhere, an unknown family stands for those of its boards that no other has.
        overlapping = reduce(or_, (holding for holding in found if holding.bit_count() > 1), 0)
        for at in () if boards.anywhere else self.unknown:
            overlaps = overlapping >> at & 1
            require(not overlaps, f"{_written(self.sizes[at])} is unknown, but overlaps a family")
        is_open = any(not holding & ~unknown for holding in found)
        require(is_open or not unknown, "a family is unknown, but no board is left open")
        status = "partial" if is_open else "classified"
        require(self.status == status, f"the status should be `{status}`")
        whole = "every size and place of the holes" if boards.anywhere else "every size"
        if self.unknown:
            return f"{whole} is in a family, but {len(self.unknown):,} of those are unknown"
        return f"{whole} is in a family"
