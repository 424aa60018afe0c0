"""A scan of a strip in words: with its states if they are few, and otherwise with their numbers."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.kernel.families.spacing import Spacing
from pavage.questions.classify.facts import AXES, Sides, with_axis
from pavage.questions.classify.words.phrases import ended, in_words, joined, number_words, slab
from pavage.render.drawing import Drawing
from pavage.render.palette import BLUE, INK, SCARCE
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.blocks import Block, Figure, Folded, Paragraph, Phrase, Table, lemma_link
from pavage.render.theorem.figures import board_key
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.strip_computed import computed_scan
from pavage.render.theorem.strip_states import (
    Orbit,
    Rules,
    Scan,
    State,
    States,
    Strip,
    TooMany,
    every_rule,
    fewer_rules,
    is_mirrored_alike,
)
from pavage.render.theorem.strip_words import (
    holes_words,
    lengths_words,
    opening,
    whole_words,
)
from pavage.render.theorem.tree_words import drawn, named_scenes
from pavage.render.words import counted
from pavage.spec.cells import column_name
from pavage.spec.shapes import Size
from pavage.spec.wording import fault_noun

_MOST_SHOWN, _MOST_COUNTED = 120, 800  # states
_UNFOLDED_ROWS = 14  # of a table


def _loses_a_line(proof: Proof, spacing: Spacing) -> bool:
    """Whether holes fill a row or column at an edge, beside which there is then no fault."""
    holed, whole = (proof.boards.problem(spacing.size, holes) for holes in (spacing.holes, ()))
    return not np.array_equal(holed.required_lines, whole.required_lines)


def _scans(
    proof: Proof, strip: Strip, spacings: Sequence[Spacing], is_solved: bool
) -> Iterator[Scan]:
    """Those that are worth a try, the plainest first."""
    boards, has_holes = proof.boards, any(spacing.order for spacing in spacings)
    grid, rules = boards.sample.grid, every_rule(boards, strip)
    is_alike = is_mirrored_alike(boards, strip)
    if grid.is_mirrored(strip.axis) or (grid.twisted and not is_alike):
        return
    if has_holes and not is_solved and any(_loses_a_line(proof, each) for each in spacings):
        rules = Rules(tatami=rules.tatami)
    tries = [(each, _MOST_SHOWN) for each in ([rules] if is_solved else fewer_rules(rules))]
    for kept, most_states in [*tries, (rules, _MOST_COUNTED)]:
        mirror = is_alike and not (has_holes or grid.glued) and kept.lines in ((), rules.lines)
        if mirror:
            yield Scan(boards, strip, kept, False, _UNFOLDED_ROWS)
        yield Scan(boards, strip, kept, mirror, most_states)


def _proves(scan: Scan, spacings: Sequence[Spacing], is_solved: bool) -> bool:
    try:
        return all(scan.proves(spacing, is_solved) for spacing in spacings)
    except TooMany:
        return False


def _definition(scan: Scan) -> Phrase:
    (_, axis, depth), rules, grid = scan.strip, scan.rules, scan.problem.grid
    name, cut = slab(axis), fault_noun(len(grid.size))
    whole = f"{name} of the rim" if depth else name
    words = [
        f"{opening(scan.strip)}Fill one {whole} after another, each with the tiles that start "
        f"in it. A state says which cells of the later {AXES[axis]} are then covered. "
    ]
    if rules.lines:
        names = in_words(grid.line_name(line) for line in rules.lines)
        asks = "whether a tile has crossed"
        if rules.lines[1:]:
            asks = f"which of these {cut}s have been crossed:"
        words.append(f"It also says {asks} {names}. ")
    if rules.tatami:
        words.append(
            "It also marks the points from there on that are safe, since a tile has joined two of "
            "the four cells round them, or since they lie on the strip's edge. Once both "
            f"{AXES[axis]} beside a point are filled, it must be safe. A point is named by the "
            f"cell above and left of it; the {name} that was filled last has the number 0. "
        )
    if rules.across:
        words.append(
            f"{'A' if scan.is_ring else 'Except at the start, a'} state with no covered cell leads "
            f"nowhere, since the {cut} before the next {name} would be a fault. "
        )
    if scan.mirror:
        edges = "top to bottom" if axis else "left to right"
        words.append(f"A state and its image, mirrored {edges}, count as one. ")
    crossed = f", and has crossed {'all those ' + cut + 's' if rules.lines[1:] else 'that ' + cut}"
    ending = "A tiling ends in a state that covers no cell"
    if scan.is_ring:
        ending = "Start at the seam, in the state that the tiles before it leave. A tiling ends in "
        ending += "that state's mirror image" if axis in grid.twisted else "that state again"
    return [*words, f"{ending}{crossed * bool(rules.lines)}."]


def _window(scan: Scan, states: Iterable[State]) -> Size:
    """The columns that hold all their marks."""
    axis, marks = scan.strip.axis, (mark for state in states for mark in state)
    ahead = (mark.at[axis] for mark in marks if mark.kind in ("cell", "point"))
    return with_axis(scan.strip.size, axis, max([1, *ahead]))


def _covered(size: Size, state: State) -> Bools:
    covered = np.zeros(size, bool)
    for cell in (mark.at for mark in state if mark.kind == "cell"):
        covered[tuple(at - 1 for at in cell)] = True
    return covered


def _state_scenes(proof: Proof, scan: Scan, names: dict[State, str]) -> Figure:
    axis, grid, size = scan.strip.axis, scan.problem.grid, _window(scan, names)
    board, drawings, scenes = Board(proof.family.sized(size, ())), [], []
    shift = (size[0] - grid.size[0]) * (axis == 0)  # of the numbers of the lines along the strip
    for state, name in names.items():
        drawing = Drawing(board, fills=[(_covered(size, state).ravel(), SCARCE)])
        for line in (mark.at[0] for mark in sorted(state) if mark.kind == "line"):
            drawing.lines[line + shift] = ("", BLUE)
            drawing.explain("line", "this line has been crossed", BLUE)
        drawing.explain("fill", "covered", SCARCE)
        if points := [mark.at for mark in sorted(state) if mark.kind == "point"]:
            drawing.explain("pin", "a safe point", INK)

        def mark_points(scene: Scene, corner: Corner, _layer: int, at: Any = points) -> None:
            scene.discs([corner.at(0, *point) for point in at], INK, 0.17)

        drawings.append(drawing)
        scenes += named_scenes(drawing, name, mark_points)
    caption = f"The states. In each, {slab(axis)} 1 is the next to be filled."
    return Figure(scenes, [caption], board_key(*drawings))


def _points_words(state: State) -> str:
    return " ".join(str(list(mark.at)) for mark in sorted(state) if mark.kind == "point") or "none"


def _states_table(scan: Scan, names: dict[State, str], listed: Callable[[States], str]) -> Table:
    grid, size = scan.problem.grid, _window(scan, names)
    covered = "Covered (#), with / between rows" + " and | between layers" * (len(size) == 3)

    def lines(state: State) -> str:
        crossed = (mark.at[0] for mark in sorted(state) if mark.kind == "line")
        return "; ".join(grid.line_name(line).split("between ")[-1] for line in crossed) or "none"

    columns: list[tuple[str, Callable[[State], str]]] = [
        (
            "State",
            lambda state: names[state] + " (start)" * (state == scan.start and not scan.is_ring),
        ),
        (covered, lambda state: drawn(_covered(size, state))),
        *([("Crossed between", lines)] if scan.rules.lines else []),
        *([("Safe points", _points_words)] if scan.rules.tatami else []),
        ("Leads to", lambda state: listed(scan.next[state])),
    ]
    rows = [[[words(state)] for _, words in columns] for state in names]
    return Table([[title] for title, _ in columns], rows)


def _folded(summary: str, rows: int, blocks: Sequence[Block]) -> Sequence[Block]:
    return [Folded([summary], blocks)] if rows > _UNFOLDED_ROWS else blocks


def _lengths_words(orbit: Orbit, can_end: Callable[[State], bool]) -> Phrase:
    """The lengths after which some state can end, if there are any."""
    start, period = max(orbit.start, 1), orbit.period
    ends = [any(map(can_end, next(orbit.at(Sides(n))))) for n in range(start + 2 * period)]
    period = next(p for p in range(1, period + 1) if ends[start + p :] == ends[start:-p])
    while start > 1 and ends[start - 1] == ends[start - 1 + period]:
        start -= 1
    short = [n for n in range(1, start) if ends[n]]
    firsts = (n for n in range(start, start + period) if ends[n])
    long = [[f"one of {lengths_words(Sides(first, period))}"] for first in firsts]
    choices = [number_words(short), *long] if short else long
    return joined(choices, ", or ") if choices else []


def _verdicts(scan: Scan) -> Phrase:
    """Of a strip with no holes."""
    if not (lengths := _lengths_words(scan.orbit(frozenset({scan.start})), scan.is_end)):
        return ["So it can never end."]
    return ended([f"So it can end just when its number of {AXES[scan.strip.axis]} is ", *lengths])


def _ring(scan: Scan, listed: Callable[[States], str]) -> Iterator[Block]:
    slabs, rows = AXES[scan.strip.axis], []
    for seam in scan.seam_states:
        orbit = scan.orbit(frozenset({seam}))
        steps = " → ".join(map(listed, orbit.sets))
        again = f" → as after {counted(orbit.start, 'step')}" if orbit.start else " → as at first"
        lengths = _lengths_words(orbit, partial(scan.closes, seam)) or ["never"]
        rows.append([[steps + again * bool(orbit.sets[-1])], lengths])
    yield Paragraph(
        [
            "The table starts from each state that any tiles before the seam could leave. Once a "
            "set of states recurs, so do all that follow it. None of the lemma's lengths is in "
            "the last column."
        ]
    )
    head = [["States at the seam, and after each step"], [f"Can end if the number of {slabs} is"]]
    yield from _folded(f"All {len(rows)} states at the seam", len(rows), [Table(head, rows)])


def _lengths(scan: Scan, listed: Callable[[States], str]) -> Iterator[Block]:
    """The states of a strip with no holes, until they recur."""
    orbit, axis = scan.orbit(frozenset({scan.start})), scan.strip.axis
    again = orbit.sets[orbit.start]
    rows = [
        [[str(n)], [listed(states)], ["yes" if any(map(scan.is_end, states)) else "no"]]
        for n, states in enumerate([*orbit.sets[1:], *[again] * bool(again)], 1)
    ]
    table = Table([[f"{AXES[axis].capitalize()} filled"], ["States"], ["Can end there"]], rows)
    yield from _folded("The states after each step", len(rows), [table])
    words = f"No state is left after {counted(orbit.start, slab(axis))}. "
    if again:
        words = (
            f"The states after {counted(len(orbit.sets), slab(axis))} are "
            f"{f'those after {orbit.start}' if orbit.start else 'those at the start'}. Each set of "
            f"states decides the next, so from there on the table repeats "
            f"with period {orbit.period}. "
        )
    yield Paragraph([words, *_verdicts(scan)])


def _holed(
    scan: Scan, spacings: Sequence[Spacing], is_solved: bool, listed: Callable[[States], str]
) -> Iterator[Block]:
    axis, items = scan.strip.axis, []
    verdict = "these are all the states that any of its boards can be in. None of the last can end"
    if is_solved:
        verdict = "each board has one of these sets of states. Each last set has one that can end"
    yield Paragraph(
        [
            f"At a {slab(axis)} with holes, drop the states that cover a hole",
            ", and those that would leave a fault" * scan.rules.across,
            ". In the others mark the holes as covered, ",
            "and their corners as safe, " * scan.rules.tatami,
            f"and then fill the {slab(axis)}. For each family below, {verdict}.",
        ]
    )

    def any_of(sets: list[States]) -> str:
        return " or ".join(f"{{{listed(states)}}}" if states else "none" for states in sets)

    for spacing in spacings:
        steps = []
        for gap, (holes, lengths, before, after) in enumerate(scan.stages(spacing, is_solved)):
            if gap:
                steps.append(f"At {holes_words(axis, holes)}: {any_of(before)}.")
            more = f" and {lengths_words(lengths)} more" * any(lengths)
            passed = f"that {slab(axis)}{more}" if gap else whole_words(axis, lengths)
            steps.append(f"After {passed}: {any_of(after)}.")
        items.append([" ".join(steps)])
    yield from _folded(f"All {len(items):,} families", len(items), [Paragraph([], items)])


def _by_states(
    proof: Proof, lemma: Lemma, scan: Scan, spacings: Sequence[Spacing]
) -> Iterator[Block]:
    names = {state: column_name(at).upper() for at, state in enumerate(scan.next, 1)}
    is_shown = len(names) <= _MOST_SHOWN

    def listed(states: States) -> str:
        if not is_shown:
            return counted(len(states), "state")
        return ", ".join(name for state, name in names.items() if state in states) or "none"

    has_holes = any(spacing.order for spacing in spacings)
    is_plain = not (has_holes or scan.is_ring)
    key = (scan.strip, scan.rules, has_holes, *names)
    if (first := proof.first_scans.setdefault(key, lemma.number)) != lemma.number:
        same = "states" if is_shown else "computation"
        words = ["Scan the strip as in ", lemma_link(first), f", with the same {same}. "]
        yield Paragraph(words + _verdicts(scan) if is_plain else words)
        if is_plain:
            return
    elif is_shown:
        yield Paragraph(_definition(scan))
        figures = [_state_scenes(proof, scan, names)] if len(scan.strip.size) == 2 else []
        blocks: list[Block] = [*figures, _states_table(scan, names, listed)]
        yield from _folded(f"All {len(names)} states", len(names), blocks)
    else:
        many = (
            f" There are {len(names):,} states, too many to print, so this rests on a computation"
        )
        yield Paragraph(
            [*_definition(scan), f"{many}. Their numbers let one check a repeat of it."]
        )
    if has_holes:
        yield from _holed(scan, spacings, lemma.status == "solved", listed)
    else:
        yield from (_ring if scan.is_ring else _lengths)(scan, listed)


def readable_scan(
    proof: Proof, lemma: Lemma, strip: Strip, spacings: Sequence[Spacing]
) -> tuple[bool, Iterable[Block]]:
    """Whether a reader is shown all the states; and the argument, which is written on demand."""
    is_solved = lemma.status == "solved"
    for scan in _scans(proof, strip, spacings, is_solved):
        if _proves(scan, spacings, is_solved):
            return len(scan.next) <= _MOST_SHOWN, _by_states(proof, lemma, scan, spacings)
    return False, computed_scan(proof, lemma, strip)
