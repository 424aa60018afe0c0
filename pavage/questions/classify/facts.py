"""What is known about a family of sizes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import gcd, lcm
from typing import Any, NamedTuple, cast

from pavage.kernel.families.coverage import Part
from pavage.kernel.families.sizes import AXES, Sides
from pavage.kernel.families.spacing import Motion, Spacing
from pavage.kernel.families.theorem import TRANSPOSITION, motion_of, moved
from pavage.questions.classify.motions import standing_still, then
from pavage.results import Result
from pavage.results.parts import SavedFamily, Verdict
from pavage.spec.families import Family
from pavage.spec.shapes import Size

__all__ = ["AXES", "Sides", "Spacing"]

Sizes = tuple[Sides, ...]  # for each axis


def sizes_from(first: Size, steps: Size | None = None) -> Sizes:
    return tuple(map(Sides, first, steps or (0,) * len(first)))


def every_size(family: Family) -> Sizes:
    """Each side's lengths, whatever the ties between them."""
    steps = tuple(side.times if side.letter else 0 for side in family.sides)
    return sizes_from(family.size_at(*family.least_values), steps)


def holds(sizes: Sizes, size: Size) -> bool:
    return all(map(Sides.has, sizes, size))


def in_both(these: Sides, those: Sides) -> Sides | None:
    """The lengths that two progressions share, if there are any."""
    if not these.meets(those):
        return None
    if not (these.step and those.step):
        return those if these.step else these
    late, early = sorted((these, those), reverse=True)
    turns = range(early.step // gcd(early.step, late.step))
    first = next(filter(early.has, (late.first + turn * late.step for turn in turns)))
    return Sides(first, lcm(early.step, late.step))


def sizes_of(part: Part) -> Sizes:
    return part.sides if isinstance(part, Spacing) else part


def with_axis(whole: tuple[Any, ...], axis: int, part: Any) -> tuple[Any, ...]:
    return (*whole[:axis], part, *whole[axis + 1 :])


class Fact(NamedTuple):
    """One about holes anywhere may have a `spacing`. Then it is only about those boards."""

    sizes: Sizes
    status: Verdict
    certificate: dict[str, Any] | None = None
    spacing: Spacing | None = None

    @staticmethod
    def about(part: Part, status: Verdict, certificate: dict[str, Any] | None = None) -> Fact:
        return Fact(
            sizes_of(part), status, certificate, part if isinstance(part, Spacing) else None
        )

    @property
    def part(self) -> Part:
        """Its boards, as the kernel takes them."""
        return self.spacing or self.sizes

    def moved(self, motion: Motion) -> Fact:
        """What it says of its boards' images, under a motion that keeps the problem."""
        if motion == standing_still(len(self.sizes)):
            return self
        back = motion.inverse
        image = {"kind": "image", "axes": list(back.axes), "flips": list(back.flips)}
        wrapper = {"kind": "transposed"} if motion == TRANSPOSITION else image
        certificate = {**wrapper, "of": self.certificate} if self.certificate else None
        return Fact.about(moved(self.part, motion), self.status, certificate)

    def leaves(self) -> Iterator[tuple[Fact, Motion]]:
        """The facts that its certificate is made of, each with the motion that leads to it."""
        match certificate := self.certificate or {}:
            case {"kind": "cases", "cases": cases}:
                for case in cases:
                    yield from Fact.from_saved(case).leaves()
            case {"kind": "image" | "transposed", "of": inner}:
                first = motion_of(certificate)
                image = Fact.about(moved(self.part, first), self.status, inner)
                yield from ((leaf, then(first, rest)) for leaf, rest in image.leaves())
            case {"kind": _}:
                yield self, standing_still(len(self.sizes))

    def saved(self) -> SavedFamily:
        saved: dict[str, Any] = dict(zip(AXES, map(list, self.sizes), strict=False))
        if self.spacing:
            gaps = [list(map(list, along)) for along in self.spacing.gaps]
            saved = {"order": list(map(list, self.spacing.order)), "gaps": gaps}
        saved["status"] = self.status
        if self.certificate:
            saved["certificate"] = self.certificate
        return cast(SavedFamily, saved)

    @staticmethod
    def from_saved(saved: Mapping[str, Any]) -> Fact:
        if "gaps" in saved:
            gaps = tuple(tuple(Sides(*gap) for gap in along) for along in saved["gaps"])
            spacing = Spacing(tuple(map(tuple, saved["order"])), gaps)
            return Fact.about(spacing, saved["status"], saved.get("certificate"))
        sizes = tuple(Sides(*saved[axis]) for axis in AXES if axis in saved)
        return Fact(sizes, saved["status"], saved.get("certificate"))


def facts_of(result: Result) -> tuple[Family, list[Fact]]:
    """What a result from `classify` is about, and its families."""
    assert isinstance(result.spec, Family) and result.families
    return result.spec, list(map(Fact.from_saved, result.families))
