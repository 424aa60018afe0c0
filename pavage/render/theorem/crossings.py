"""The count of the dominoes that a fault-free tiling needs, for one board or for a strip.

The equations and their solutions are the kernel's: see `pavage.kernel.certificates.crossings`.
Along a strip, the parities of the lines repeat every two lines, and which of them fit the further
equations depends only on the length modulo 4. So in a *run* of lengths with an even step, every
number of a case is linear in the length, and a few boards show whether its verdict stays the same.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import lcm, prod
from typing import NamedTuple

import numpy as np

from pavage.kernel.certificates.crossings import Choice, count_tiles, tiles_needed
from pavage.kernel.families.spacing import Spacing
from pavage.kernel.grid import Grid
from pavage.kernel.problem import Problem
from pavage.questions.classify.facts import AXES, Sides
from pavage.questions.classify.words.phrases import MINUS, joined, slab
from pavage.render.drawing import Drawing
from pavage.render.palette import BLUE, DARK
from pavage.render.sequences import written_sum
from pavage.render.theorem.blocks import Block, Formula, Heading, Link, Paragraph, Phrase, Table
from pavage.render.theorem.figures import board_figure
from pavage.render.theorem.lemmas import Proof
from pavage.render.theorem.size_formulas import signed_sum
from pavage.results.checking import problem_of
from pavage.spec.wording import fault_noun

_COUNT = Link("Count", "counting")
_LETTERS = "HVZ"  # for the numbers of dominoes across the lines of each axis
_LOWERED = str.maketrans("0123456789i", "₀₁₂₃₄₅₆₇₈₉ᵢ")
_SAMPLES = 4  # boards of a run that are counted
_LONGEST_START = 12  # of a run; shorter strips need arguments of their own
_PICTURED_LENGTH = 5  # at least


class _Linear(NamedTuple):
    """A number that grows evenly along a run."""

    first: int
    step: int

    def written(self, letter: str, start: int) -> Formula:
        """The letter is `start` on the run's first board."""
        return signed_sum([(self.step, letter), (self.first - start * self.step, "")])


class _Uneven(Exception):
    """Some boards make no run, or one of their cases is not ruled out."""


def _linear(values: Sequence[int]) -> _Linear:
    if len(steps := set(np.diff(values).tolist())) > 1:
        raise _Uneven
    return _Linear(int(values[0]), steps.pop() if steps else 0)


class _Case(NamedTuple):
    choice: Choice  # on the first board
    odd: _Linear  # lines of the growing axis
    even: _Linear  # of those that must be crossed
    needed: _Linear  # dominoes in all
    fault: str  # "room", "number" or "colours"


class LengthRun(NamedTuple):
    """One board, or those in which one gap grows along this `axis`."""

    spacing: Spacing
    first: Problem
    axis: int | None
    room: _Linear
    dark: _Linear
    cases: list[_Case]

    @property
    def lengths(self) -> Sides:
        return Sides(0) if self.axis is None else self.spacing.sides[self.axis]


def _lines(grid: Grid, axis: int) -> list[int]:
    """Their numbers in the kernel. The seam comes first, if there is one."""
    seam = {grid.first_line(axis)} if axis not in grid.glued else set()
    return sorted(set(grid.lines_after(axis).tolist()) - seam)


def _case(
    boards: Sequence[Problem], choices: Sequence[Choice], axis: int | None, order: Sequence[str]
) -> _Case:
    """It fails for the first of its faults in this `order`."""
    measures = []
    for board, choice in zip(boards, choices, strict=True):
        lines, need = _lines(board.grid, axis or 0), tiles_needed(board, choice.odd)
        odd, even = (np.count_nonzero(need[lines] == least) for least in (1, 2))
        measures.append((odd, even, need.sum(), board.area // 2))
    odds, evens, needed, room = map(_linear, zip(*measures, strict=True))
    faults = {
        "room": needed.first > room.first and needed.step >= room.step,
        "number": not any(choice.fits_number for choice in choices),
        "colours": not any(choice.fits_colours for choice in choices),
    }
    if not any(faults.values()):
        raise _Uneven
    return _Case(choices[0], odds, evens, needed, max(order, key=faults.__getitem__))


def _further(spacing: Spacing, steps: int) -> Spacing:
    """Without its first so many boards."""
    gaps = (tuple(Sides(first + steps * step, step) for first, step in at) for at in spacing.gaps)
    return spacing._replace(gaps=tuple(gaps))


def run_of(proof: Proof, spacing: Spacing) -> LengthRun | None:
    """None unless the count rules out all these boards in the same way."""
    axis = next((at for at, sides in enumerate(spacing.sides) if sides.step), None)
    samples = (_further(spacing, at) for at in range(1 if axis is None else _SAMPLES))
    boards = [proof.boards.problem(each.size, each.holes) for each in samples]
    if not (boards[0].dominoes_only and proof.family.fault_free) or boards[0].area % 2:
        return None
    counts = list(map(count_tiles, boards))
    if len({len(count.choices) for count in counts}) > 1:
        return None
    try:
        choices = list(zip(*(count.choices for count in counts), strict=True))
        cases = [_case(boards, alike, axis, ("room", "number", "colours")) for alike in choices]
        if any(case.fault == "colours" for case in cases):  # then it serves wherever it can
            cases = [_case(boards, alike, axis, ("colours", "room", "number")) for alike in choices]
        room, dark = _linear([b.area // 2 for b in boards]), _linear([c.dark for c in counts])
    except _Uneven:
        return None
    return LengthRun(spacing, boards[0], axis, room, dark, cases)


def strip_runs(
    proof: Proof, spacing: Spacing, axis: int
) -> tuple[list[LengthRun], list[Spacing]] | None:
    """With the runs come the boards that they leave: short ones, and families of odd area."""
    growing = [gap for gap, lengths in enumerate(spacing.gaps[axis]) if lengths.step]
    if not growing:
        return [], [spacing]
    if growing[1:] or (spacing.order and proof.boards.sample.grid.twisted):
        return None
    lengths = spacing.gaps[axis][growing[0]]

    def with_step(step: int) -> tuple[list[LengthRun], list[Spacing]] | None:
        runs, left = [], []
        for first in range(lengths.first, lengths.first + step, lengths.step):
            part = spacing.with_gap(axis, growing[0], Sides(first, step))
            if (prod(part.size) - len(part.holes)) % 2:
                left.append(part)
                continue
            while not (run := run_of(proof, part)):
                left.append(part.first)
                if (part := _further(part, 1)).size[axis] > _LONGEST_START:
                    return None
            runs.append(run)
        return runs, left

    return with_step(lcm(lengths.step, 2)) or with_step(lcm(lengths.step, 4))


def _name(axis: int, index: object) -> str:
    return _LETTERS[axis] + str(index).translate(_LOWERED)


def _line_name(grid: Grid, line: int) -> str:
    axis = max(axis for axis in grid.axes if grid.first_line(axis) <= line)
    return _name(axis, line - grid.first_line(axis))


def _unknowns(grid: Grid, axis: int, cut: str) -> Phrase:
    i = Formula("i")
    words = [
        Formula(_name(axis, "i")),
        f" is the number across the {cut} after {slab(axis)} ",
        i,
    ]
    if grid.is_mirrored(axis):
        words += [f". The twist makes that one {cut} with the {cut} before the last ", i]
        words += [f" {AXES[axis]}, so ", i, " goes only as far as the middle"]
    if axis in grid.glued:
        seam = grid.line_name(grid.first_line(axis))
        words += [". Likewise ", Formula(_name(axis, 0)), f" is the number across {seam}"]
    return [*words, "."]


def _areas(run: LengthRun, axis: int, index: str, length: str) -> tuple[str, str]:
    """Of the sets of cells that the `index` numbers; and a simpler term of the same parity."""
    problem, grid, area = run.first, run.first.grid, "A" + index.translate(_LOWERED)
    times = 1 + grid.is_mirrored(axis)
    if run.spacing.order and run.axis is not None:
        return area, area
    if run.spacing.order:
        areas = problem.slab_areas(axis)
        sums = (areas + areas[::-1] * (times - 1)).cumsum()[: _settled(grid, axis)]
        return f"{area} = {', '.join(map(str, sums))}", area
    times *= prod(n for at, n in enumerate(problem.size) if at not in (axis, run.axis))
    letters = length * (run.axis not in (None, axis)) + index * index.isalpha()
    return written_sum([(times, letters)], ""), (letters or "1") * (times % 2)


def _settled(grid: Grid, axis: int) -> int:
    """How many of an axis's lines have an equation."""
    return (grid.size[axis] - 1) // (1 + grid.is_mirrored(axis))


def _equation(run: LengthRun, axis: int, length: str) -> Phrase:
    """What the areas say of one axis's lines. `length` is the letter for the growing side."""
    grid = run.first.grid
    is_mirrored, last = grid.is_mirrored(axis), _settled(grid, axis)
    if axis != run.axis and not last:
        return []
    if axis == run.axis or last > 1:
        bound = f"< {length}{'/2' * is_mirrored}" if axis == run.axis else f"≤ {last}"
        index, words = "i", ["For ", Formula(f"1 ≤ i {bound}"), ", take the first ", Formula("i")]
        words += [*[" and the last ", Formula("i")] * is_mirrored, f" {AXES[axis]}"]
    else:
        index, words = "1", [f"Take the first{' and the last' * is_mirrored} {slab(axis)}"]
    (cells, parity), leaving = _areas(run, axis, index, length), _name(axis, index)
    words += [", with ", Formula(cells), " cells. "]
    if is_mirrored:
        words.append("A domino through a seam has both halves in this set, or neither. ")
    elif axis in grid.glued:
        leaving += f" + {_name(axis, 0)}"
        words.append(f"Dominoes through {grid.line_name(grid.first_line(axis))} leave it too. ")
    words += ["So ", Formula(leaving), " dominoes leave the set, and "]
    if parity:
        return [*words, Formula(f"{leaving} ≡ {parity} (mod 2)"), "."]
    return [*words, Formula(leaving), " is even."]


def _free_lines(run: LengthRun) -> list[int]:
    """Those whose parity no equation fixes: the seams, and a middle line that a twist keeps."""
    grid = run.first.grid
    middles = [
        grid.first_line(axis) + side // 2
        for axis, side in enumerate(grid.size)
        if grid.is_mirrored(axis) and side % 2 == 0
    ]
    return sorted([*map(grid.first_line, grid.glued), *middles])


def _free_names(run: LengthRun) -> list[str]:
    """The middle line of the growing axis has no fixed number, so it gets a prime."""
    grid, axis = run.first.grid, run.axis
    return [
        Formula(f"{_LETTERS[axis]}\N{PRIME}")
        if axis is not None and 0 < line - grid.first_line(axis) < grid.size[axis]
        else Formula(_line_name(grid, line))
        for line in _free_lines(run)
    ]


def _by_colours(run: LengthRun) -> Phrase:
    """What the colouring gives."""
    count, room = count_tiles(run.first), run.first.area // 2
    if not count.like_seams:
        return ["the number of dark cells is wrong"]
    total = " + ".join(_line_name(run.first.grid, seam) for seam in count.like_seams)
    return [Formula(total), f" must be {'odd' if (room - count.dark) % 2 else 'even'}"]


def _colours(run: LengthRun, room: Formula, dark: Formula) -> Paragraph:
    grid, count = run.first.grid, count_tiles(run.first)
    words = ["Colour the board as a chessboard, with its first cell light. It has ", dark]
    if not count.like_seams:
        return Paragraph(
            [*words, " dark cells, and each domino covers one. So ", *_by_colours(run), "."]
        )
    seams = " or ".join(map(grid.line_name, count.like_seams))
    total = "".join(f" {MINUS} {_line_name(grid, seam)}" for seam in count.like_seams)
    return Paragraph(
        [
            *words,
            f" dark cells. A domino across {seams} joins two cells of one colour, so it covers two "
            "dark cells or none. Each of the other ",
            Formula(f"{room}{total}"),
            " covers just one. So, counting the dark cells, ",
            *(Formula(f"{room}{total} ≡ {dark} (mod 2)"), ", and ", *_by_colours(run), "."),
        ]
    )


def _cases(run: LengthRun, written: Callable[[_Linear], Formula]) -> Iterator[Block]:
    grid, free = run.first.grid, _free_lines(run)
    axes = [axis for axis in grid.axes if axis == run.axis or _lines(grid, axis)]

    def heading(axis: int) -> Phrase:
        names = [_line_name(grid, line) for line in _lines(grid, axis)]
        if axis == run.axis:
            return ["All the ", Formula(_LETTERS[axis])]
        return [Formula(" + ".join(names if len(names) < 5 else [names[0], "…", names[-1]]))]

    def needs(case: _Case, axis: int) -> Phrase:
        if axis == run.axis:
            lines = {1: case.odd, 2: case.even}
            counts = ((written(number), least) for least, number in lines.items() if any(number))
            terms = [f"({n}) × {least}" if " " in n else f"{n} × {least}" for n, least in counts]
            return [Formula(" + ".join(terms) or "0")]
        need = tiles_needed(run.first, case.choice.odd)[_lines(grid, axis)]
        return [Formula(" + ".join(map(str, need)))]

    def row(case: _Case) -> list[Phrase]:
        verdicts = {
            "room": ["the sum is more than ", written(run.room)],
            "number": ["the sum has the wrong parity"],
            "colours": _by_colours(run),
        }
        parities = [["odd" if case.choice.odd[line] else "even"] for line in free]
        sums = [needs(case, axis) for axis in axes]
        return [*parities, *sums, [written(case.needed)], verdicts[case.fault]]

    head = [
        *([name, " is"] for name in _free_names(run)),
        *map(heading, axes),
        ["Sum"],
        ["Why it fails"],
    ]
    rows = list(map(row, run.cases))
    if any(case.fault != "room" for case in run.cases):
        yield Table(head, rows)
    else:
        yield Table(head[:-1], [cells[:-1] for cells in rows])
        yield Paragraph(["So ", *rows[0][-1], " in each case" * (len(rows) > 1), "."])


def _run_blocks(run: LengthRun, length: str, letter: str) -> Iterator[Block]:
    lengths, grid, words = run.lengths, run.first.grid, list[str]()
    start, faults = lengths.first // (lengths.step or 1), {case.fault for case in run.cases}

    def written(number: _Linear) -> Formula:
        return number.written(letter, start)

    if run.axis is not None:
        words += ["Let ", Formula(f"{length} = {written(_Linear(*lengths))}"), ", with "]
        words += [Formula(f"{letter} ≥ {start}"), ". "]
        if grid.is_mirrored(run.axis) and lengths.first % 2 == 0:
            name = _LETTERS[run.axis]
            words += [
                "Write ",
                Formula(f"{name}\N{PRIME}"),
                " for the middle ",
                Formula(name),
                ". ",
            ]
    words += ["A tiling has ", written(run.room), " dominoes. "]
    if "colours" in faults:
        yield from (Paragraph(words), _colours(run, written(run.room), written(run.dark)))
        words = []
    if free := [[name] for name in _free_names(run)]:
        words += [f"The {'parities' if free[1:] else 'parity'} of ", *joined(free)]
        words += [f" {'decide' if free[1:] else 'decides'} all the others, so there are "]
        words += [f"{len(run.cases)} cases. "]
    words.append("The numbers are at least as in the table. ")
    if "number" in faults:
        words += ["Each true value has the parity of the least, so the sum must have that of "]
        words += [written(run.room), "."]
    yield from (Paragraph(words), *_cases(run, written))


def _figure(proof: Proof, runs: Sequence[LengthRun], length: str) -> Sequence[Block]:
    spacing, axis, caption = runs[0].spacing, runs[0].axis, list[str]()
    if axis is not None:
        while spacing.size[axis] < _PICTURED_LENGTH:
            spacing = _further(spacing, 1)
        caption = ["The strip with ", Formula(f"{length} = {spacing.size[axis]}"), "."]
    board = proof.board(spacing)
    grid = problem_of(board).grid
    lines = [*_lines(grid, 0), *_lines(grid, 1)]
    if not lines:
        return []
    drawing = Drawing(board, lines={line: (_line_name(grid, line), BLUE) for line in lines})
    cut = fault_noun(len(grid.size))
    drawing.explain("line", f"a {cut}, with the name of its number of dominoes", BLUE)
    if any(case.fault == "colours" for run in runs for case in run.cases):
        drawing.fills.append((board.free & (np.indices(grid.size).sum(0) % 2 == 1).ravel(), DARK))
        drawing.explain("fill", "dark cell", DARK)
    return board_figure(drawing, caption)


def is_in(blocks: Iterable[Block]) -> bool:
    """Whether this argument needs the `principle`."""
    words = (part for block in blocks if isinstance(block, Paragraph) for part in block.lead)
    return any(part is _COUNT for part in words)


def principle(proof: Proof) -> Iterator[Block]:
    family, grid = proof.family, proof.boards.sample.grid
    which = cut = fault_noun(len(family.sides))
    if isinstance(family.fault_free, str):
        which = f"{family.fault_free} {cut}"
    which += " with cells on both sides" * family.has_holes
    yield Heading(f"Counting the dominoes across each {cut}", _COUNT.address)
    lead = f"Suppose that a board has such a tiling. Count the dominoes that cross each {cut}:"
    yield Paragraph([lead], [_unknowns(grid, axis, cut) for axis in grid.axes])
    facts: list[Phrase] = [
        [f"Each domino crosses just one {cut}, so the numbers add up to the number of dominoes."],
        [
            "A domino that lies within a set of cells covers two of them. So the number of "
            "dominoes that leave the set has the parity of the number of its cells."
        ],
        [
            f"An odd number is at least 1. Every {which} must be crossed, so its number is at "
            "least 2 if it is even."
        ],
    ]
    yield Paragraph(["Three facts restrict these numbers."], facts)
    yield Paragraph(
        [
            "A lemma finds the parities, and adds up the least values that they allow. Its table "
            "has a row for each way to choose the parities that stay open. An entry such as ",
            *(Formula("3 × 1 + 4 × 2"), " stands for three odd numbers and four even ones. "),
            "If every row is impossible, there is no such tiling.",
        ]
    )


def count_blocks(proof: Proof, runs: Sequence[LengthRun]) -> Iterator[Block]:
    """The runs are of one board, or of one strip."""
    run, sides, length = runs[0], proof.family.sides, ""
    letter = next(each for each in "tsuq" if each not in {side.letter for side in sides})
    lead = [_COUNT, f" the dominoes across each {fault_noun(len(sides))}."]
    if run.axis is not None:
        length = str(sides[run.axis]) if str(sides[run.axis]).isalpha() else "N"
        lead += [" The strip has ", Formula(length), f" {AXES[run.axis]}."]
    yield from (Paragraph(lead), *_figure(proof, runs, length))
    if equations := [words for at in run.first.grid.axes if (words := _equation(run, at, length))]:
        yield Paragraph([], equations)
    for each in sorted(runs, key=lambda run: run.lengths.first % (run.lengths.step or 1)):
        yield from _run_blocks(each, length, letter)
