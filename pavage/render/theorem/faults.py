"""The lemma that no tiling crosses some line, on any board of a family."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.kernel.families.fault import is_sum, rods, usable_forms
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.grid import DIRECTIONS
from pavage.questions.classify.phrases import joined
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.sizes import slab
from pavage.render.words import counted
from pavage.spec.wording import fault_noun

TITLE = "Unavoidable faults"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def _either(numbers: Sequence[int]) -> str:
    return "".join(joined(([str(number)] for number in numbers), " or "))


def _fitting(proof: Proof, spacing: Spacing) -> str:
    """What the fixed sides ask of a tile, if they leave out some way to lay a piece."""
    grid = proof.boards.sample.grid
    if len(usable_forms(proof.boards, spacing.sides)) == len(grid.forms):
        return ""
    fixed = {axis: first for axis, (first, step) in enumerate(spacing.sides) if not step}
    sides = "".join(joined([counted(side, slab(axis))] for axis, side in fixed.items()))
    return f" that fits in {sides}" + " without overlapping itself" * bool({*grid.glued} & {*fixed})


def _by_rods(proof: Proof, spacing: Spacing, axis: int, line: int) -> str:
    """Where some tiles do reach across the line."""
    lengths, (side, grows) = rods(proof.boards, spacing.sides, axis), spacing.sides[axis]
    cut, name = fault_noun(len(spacing.size)), slab(axis)
    words = [
        f"Take any straight run of cells from the first {name} to the last. The tiles cut it into "
        f"stretches, and each stretch of a tile{_fitting(proof, spacing)} has {_either(lengths)} "
        "cells. So the number of cells before a stretch is a sum of such lengths"
        f"{', and so is the number after it' * (not grows)}."
    ]
    no_sums = set[int]()
    for length in (length for length in lengths if length > 1):
        places = range(max(line - length + 1, 0), line)
        before = [at for at in places if not is_sum(at, lengths)]
        after = [side - at - length for at in places if at not in before]
        ways = [f"have {_either(before)} before it"] * bool(before)
        if on_board := sorted(at for at in after if at >= 0):
            ways.append(f"have {_either(on_board)} after it")
        ways += ["stick out of the board"] * (len(on_board) < len(after))
        words.append(f"A stretch of {length} across that {cut} would {', or '.join(ways)}.")
        no_sums.update(before, on_board)
    words.append(f"But no such sum is {_either(sorted(no_sums))}.")
    if proof.boards.sample.grid.is_mirrored(axis):
        words.append(f"The same holds from the other end, where the twist takes the {cut}.")
    return " ".join(words)


def _why(proof: Proof, spacing: Spacing, axis: int, line: int) -> str:
    lengths, fitting = rods(proof.boards, spacing.sides, axis), _fitting(proof, spacing)
    if not lengths:
        return f"There is no tile{fitting}."
    if lengths == [1]:
        return f"Every tile{fitting} lies within one {slab(axis)}."
    return _by_rods(proof, spacing, axis, line)


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    """Its families have the same fixed sides, and so one argument."""
    axis, line = DIRECTIONS.index(lemma.certificate["direction"]), lemma.certificate["line"]
    spacing = proof.spacings(lemma)[0]
    grid = proof.boards.problem(spacing.size, ()).grid
    name = grid.line_name(grid.first_line(axis) + line)
    why = _why(proof, spacing, axis, line)
    yield Paragraph([f"Look at {name}. {why} So no tile crosses it, and it is a fault."])
