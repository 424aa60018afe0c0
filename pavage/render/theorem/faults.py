"""The lemma that no tiling crosses some line, on any board of a family."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from pavage.kernel.families.fault import Misfit, fitting_forms, is_sum, rods, usable_forms
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.grid import DIRECTIONS
from pavage.questions.classify.words.phrases import in_words, slab
from pavage.render.theorem.blocks import Block, Paragraph
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.size_formulas import fixed_sides
from pavage.spec.wording import fault_noun

TITLE = "Unavoidable faults"


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield from ()


def _either(numbers: Iterable[int]) -> str:
    return in_words(sorted(numbers), " or ")


def _fitting(proof: Proof, spacing: Spacing) -> str:
    """What the fixed sides ask of a tile, if they leave out some way to lay a piece."""
    grid = proof.boards.sample.grid
    if len(fitting_forms(proof.boards, spacing.sides)) == len(grid.forms):
        return ""
    wraps = any(not spacing.sides[axis].step for axis in grid.glued)
    return f" that fits in {fixed_sides(spacing.sides)}" + " without overlapping itself" * wraps


def _stretches(axis: int, tile: str, lengths: list[int]) -> str:
    return (
        f"Take any straight run of cells from the first {slab(axis)} to the last. The tiles cut it "
        f"into stretches, and each stretch of a {tile} has {_either(lengths)} cells."
    )


def _misfit(spacing: Spacing, misfit: Misfit, tile: str) -> str:
    axis, lengths, barred = misfit
    left = (spacing.size[axis] - length for length in barred)
    return (
        f"{_stretches(axis, tile, lengths)} A stretch of {_either(barred)} would leave "
        f"{_either(left)} of the run's cells, which is no sum of such lengths. So leave out every "
        "tile that has one."
    )


def _no_place(proof: Proof, spacing: Spacing, axis: int, line: int, lengths: list[int]) -> str:
    """For a stretch across the line."""
    (side, grows), cut = spacing.sides[axis], fault_noun(len(spacing.size))
    after_too = ", and so is the number after it" * (not grows)
    words = [f"So the number of cells before a stretch is a sum of such lengths{after_too}."]
    no_sums = set[int]()
    for length in (length for length in lengths if length > 1):
        places = range(max(line - length + 1, 0), line)
        before = [at for at in places if not is_sum(at, lengths)]
        after = [side - at - length for at in places if at not in before]
        ways = [f"have {_either(before)} before it"] if before else []
        if on_board := [at for at in after if at >= 0]:
            ways.append(f"have {_either(on_board)} after it")
        ways += ["stick out of the board"] * (len(on_board) < len(after))
        words.append(f"A stretch of {length} across the {cut} would {', or '.join(ways)}.")
        no_sums.update(before, on_board)
    words.append(f"But no such sum is {_either(no_sums)}.")
    if proof.boards.sample.grid.is_mirrored(axis):
        words.append(f"The same holds from the other end, where the twist takes the {cut}.")
    return " ".join(words)


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    """Its families have the same fixed sides, and so one argument."""
    axis, line = DIRECTIONS.index(lemma.certificate["direction"]), lemma.certificate["line"]
    spacing = proof.spacings(lemma)[0]
    forms, misfits = usable_forms(proof.boards, spacing)
    tile = f"tile{_fitting(proof, spacing)}"
    for misfit in misfits:
        yield Paragraph([_misfit(spacing, misfit, tile)])
        tile = "remaining tile"
    if not (lengths := rods(forms, axis)):
        why = f"There is no {tile}."
    elif lengths == [1]:
        why = f"Every {tile} lies within one {slab(axis)}."
    else:
        why = f"{_stretches(axis, tile, lengths)} {_no_place(proof, spacing, axis, line, lengths)}"
    grid = proof.boards.problem(spacing.size, ()).grid
    name = grid.line_name(grid.first_line(axis) + line)
    yield Paragraph([f"Look at {name}. {why} So no tile crosses it, and it is a fault."])
