"""Specs and results in words."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from pavage.geometry import Board, Solution
from pavage.render.overlays import gather
from pavage.render.phrases import printable as printable
from pavage.render.stock import allowed_text, needs_stock, stock_lines, used_lines
from pavage.render.terminal import board_text, is_outlined, letter_key, unsolved_text
from pavage.results import Result
from pavage.spec import Spec
from pavage.spec.families import Family
from pavage.spec.plane import Plane, is_about_the_plane
from pavage.spec.wording import board_noun, spec_code

_NAMED_HOLES = 4  # more than this are only counted
_MOST_NAMED_CELLS = 20  # of a tile; a larger one's would fill the screen


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _lattice_words(spec: Spec) -> str:
    """Such as "3×4 torus of hexagons"."""
    assert spec.lattice
    ((name, sides),) = spec.shape.items()
    if name == "cells":
        shape = "board"
    elif name == "benzel":
        shape = f"{tuple(sides)}-benzel"
    elif isinstance(sides, int):
        shape = f"side-{sides} {name}"
    else:
        shape = f"{'×'.join(map(str, sides))} {spec.surface.title if spec.surface.glued else name}"
    return f"{shape} of {spec.lattice.cell_noun}s"


def _holes_of_family(family: Family) -> list[str]:
    if family.anywhere:
        return [f"{counted(family.anywhere, 'hole')} anywhere"]
    holes = list(map(list, family.corner_holes))
    where = f" at {' '.join(map(str, holes))}" if len(holes) <= _NAMED_HOLES else ""
    return [counted(len(holes), "hole") + where] * bool(holes)


def _board_words(spec: Spec) -> list[str]:
    if is_about_the_plane(spec):
        return [f"the plane of {spec.lattice.cell_noun if spec.lattice else 'square'}s"]
    noun = board_noun(spec.surface, len(spec.pieces[0].outline[0]))
    if isinstance(spec, Family):
        return [f"{'×'.join(map(str, spec.sides))} {noun}", *_holes_of_family(spec)]
    if graph := spec.graph:
        vertices = f"{len(graph.vertices):,} {'vertex' if len(graph.vertices) == 1 else 'vertices'}"
        words = [f"graph of {vertices} and {counted(len(graph.edges), 'edge')}"]
    elif spec.lattice:
        words = [_lattice_words(spec), counted(spec.area, "cell")]
    else:
        words = [f"{'×'.join(map(str, spec.size))} {noun}", counted(spec.area, "cell")]
    if spec.surface.shear:
        words.insert(1, f"shear {spec['shear']}")
    if _is_aztec(spec):
        words.append("Aztec diamond")
    if holes := _holes(spec):
        where = f" at {' '.join(map(str, spec['holes']))}" if holes <= _NAMED_HOLES else ""
        words.append(counted(holes, "hole") + where)
    return words


def _is_aztec(spec: Spec) -> bool:
    return isinstance(spec.shape, dict) and "aztec" in spec.shape


def _holes(spec: Spec) -> int:
    return int(np.count_nonzero(spec.outline)) - spec.area


def _words_say_shape(spec: Spec) -> bool:
    if spec.is_square:
        return _is_aztec(spec) or np.count_nonzero(spec.outline) == spec.outline.size
    return bool(spec.lattice) and "cells" not in spec.shape


def rule_words(spec: Spec, keys: Iterable[str]) -> list[str]:
    """The phrases of these rules, and then the objective."""
    phrases = [phrase for key in keys for phrase in spec.rules[key].words(spec)]
    return phrases + ([f"{spec.objective.sense} {spec.objective}"] if spec.objective else [])


def _words_say_all(spec: Spec) -> bool:
    is_plain_board = isinstance(spec, Plane) or (
        _holes(spec) <= _NAMED_HOLES and _words_say_shape(spec)
    )
    return is_plain_board and all(rule.words_say_all(spec) for rule in spec.rules.values())


def problem_words(spec: Spec) -> str:
    """No other problem has the same. Where words leave something out, a code stands for it."""
    one = spec.sample if isinstance(spec, Family) else spec
    code = [] if _words_say_all(one) else [spec_code(spec)]
    return printable(", ".join([*_board_words(spec), *rule_words(one, one.rules), *code]))


def named_problem(spec: Spec) -> str:
    """The problem as it was read. Say this of what was checked, since a title may say anything."""
    return f"{printable(spec.name)}: " * bool(spec.name) + problem_words(spec)


def describe(spec: Spec) -> str:
    """On one line: the spec's own title, or else the problem as it was read."""
    return printable(spec.own_words.get("title", "")) or named_problem(spec)


def spec_text(board: Board) -> str:
    """How every command's text starts. The board is drawn where its size does not say it all."""
    spec = board.spec
    numbers = spec.numbers if spec.numbers is not None and (spec.numbers >= 0).any() else None
    marked = numbers is not None or bool({"holes", "given", "forbid"} & spec.features)
    if spec.lattice and _words_say_shape(spec):
        marked = bool(_holes(spec) or spec.given or spec.forbid)
    if is_outlined(board) and not spec.graph and (marked or not gather(board).is_empty):
        return f"{describe(spec)}\n{unsolved_text(board, numbers)}"
    return describe(spec)


def puzzle_text(board: Board) -> str:
    """The unsolved board, and then in words whatever has no place on it."""
    spec, overlays = board.spec, gather(board)
    sentences = [allowed_text(spec)] if needs_stock(spec) else []
    sentences += overlays.rules_in_words() + overlays.clues_in_words(spec)
    return "\n".join([unsolved_text(board, spec.numbers), *map(printable, sentences)])


def solution_text(solution: Solution) -> str:
    """A patch of coronas is drawn without its board, which is mostly empty."""
    if solution.tiles.board.spec.coronas:
        from pavage.render.plane.panels import corona_panel
        from pavage.render.plane.text import panel_lines

        return "\n".join(panel_lines(corona_panel(solution.tiles)))
    return board_text(solution.tiles.board, solution.tiles, solution.numbers)


def heading(result: Result) -> str:
    """`spec_text` for any result. One with a free side has no board, and nor has the plane."""
    has_board = not isinstance(result.spec, Family | Plane)
    return spec_text(result.board) if has_board else describe(result.spec)


def _theorem_text(result: Result) -> str:
    """Stated afresh from the families, since those are what the kernel checks."""
    from pavage.questions.classify.facts import facts_of
    from pavage.questions.classify.words.statement import statement

    family, facts = facts_of(result)
    how = [f"{len(facts):,} famil{'y' if len(facts) == 1 else 'ies'}"]
    how += [f"{result.seconds:.2f} s"] if result.seconds is not None else []
    how += [result.reason] if result.reason else []
    lines = [f"{result.status} [{', '.join(how)}]", *statement(family, facts).text().split("\n")]
    if family.anywhere == 1:
        from pavage.render.theorem.maps import map_lines

        lines += map_lines(family, facts)
    return "\n".join(map(printable, lines))


def verdict(result: Result) -> str:
    """The status, with the objective and its bound."""
    text: str = result.status
    if result.objective is not None:
        text += f": {result.spec.objective} = {result.objective:,}"
    if result.bound is not None and result.status != "optimal":
        text += f" (bound {result.bound:,})"
    return text


def frequency_table(frequencies: dict[str, int]) -> str:
    numbers = sorted({int(number) for name in frequencies for number in name.split("-")})
    width = max(len(str(value)) for value in (*numbers, *frequencies.values())) + 1
    lines = [" " * (width + 2) + "".join(f"{b:>{width}}" for b in numbers)]
    for a in numbers:
        counts = (frequencies.get(f"{a}-{b}", "") for b in numbers)
        lines.append(f"{a:>{width}} │" + "".join(f"{count:>{width}}" for count in counts))
    return "\n".join(lines)


def up_to(result: Result) -> str:
    """What follows "unique" or a count, if that is about classes."""
    if not result.up_to_symmetry:
        return ""
    if not result.turns_only:
        return " up to symmetry"
    return " up to turns and shifts" if result.spec.surface.glued else " up to turns"


def _second_solution(result: Result) -> list[str]:
    """Whole where it was asked for. Otherwise only the tiles that differ are drawn."""
    assert result.solution and result.other
    board, other, numbers = result.board, result.other.tiles, result.other.numbers
    differing = other[~np.isin(other.keys, result.solution.tiles.keys)]
    not_unique = f"The solution is not unique{up_to(result)}."
    if result.unique_among and is_outlined(board):
        used = map(printable, used_lines(result.spec, result.other))
        return [
            f"{not_unique} Here is a second:",
            *used,
            solution_text(result.other),
        ]
    if not len(differing):
        return [f"{not_unique} A second one has other numbers, or fewer tiles."]
    if differing.areas.max() > _MOST_NAMED_CELLS:
        return [f"{not_unique} A second one has {counted(len(differing), 'other tile')}."]
    names = ", ".join(map(str, differing[:12].named())) + (", ..." if len(differing) > 12 else "")
    lines = [f"{not_unique} A second one has these {len(differing)} tiles: {names}"]
    return [*lines, board_text(board, differing, numbers)] if is_outlined(board) else lines


def shows_frequencies(spec: Spec) -> bool:
    """They are of interest for goals, and for a full set whose numbers do not make a picture."""
    is_about_more = spec.features & {"set.partial", "objective.distance"}
    return bool(spec.goals.keys() - {"faults"}) or (spec.chooses_numbers and not is_about_more)


def _uniqueness(result: Result) -> list[str]:
    spec = result.spec
    if result.unique is None:
        asked = bool(spec.is_puzzle or result.unique_among)
        return [f"Whether the solution is unique{up_to(result)} was not decided."] * asked
    if not result.unique:
        lines = _second_solution(result) if result.other else ["The solution is not unique."]
        is_of_any_value = spec.objective and not result.unique_among
        return lines + ["The second solution need not have as good a value."] * bool(
            is_of_any_value
        )
    if spec.chooses_numbers and not result.unique_among:
        return ["This array of numbers has only one solution. Other arrays may fit the spec too."]
    return [f"The {'best ' * (result.unique_among == 'best')}solution is unique{up_to(result)}."]


def result_text(result: Result, large: bool = True) -> str:
    """What follows `spec_text`. Without `large`, a board too big to outline is not drawn."""
    if result.families:
        return _theorem_text(result)
    how = [str(result.backend)]
    if result.proved_by not in (None, result.backend):
        how.append(f"proved by {result.proved_by}")
    if result.seconds is not None:
        how.append(f"{result.seconds:.2f} s")
    lines = [f"{verdict(result)} [{printable(', '.join(how))}]"]
    if isinstance(result.spec, Plane):
        from pavage.render.plane.text import result_lines

        return "\n".join([*lines, *result_lines(result, large)])
    if result.reason:
        lines.append(printable(result.reason))
    elif result.status == "impossible" and not result.certificate:
        lines.append("This is the solver's word. `pavage prove` gives a certificate.")
    lines += map(printable, stock_lines(result))
    if result.terms:
        from pavage.render.sequences import sequence_lines

        lines += map(printable, sequence_lines(result))
    if solution := result.solution:
        board = result.board
        if large or is_outlined(board):
            lines += [solution_text(solution), *letter_key(solution)]
        else:
            lines.append(
                f"{len(solution.tiles):,} tiles; use --picture or -o, or redirect, to see them."
            )
        lines += _uniqueness(result)
        if result.frequencies and shows_frequencies(result.spec):
            lines += ["Frequencies:", frequency_table(result.frequencies)]
    return "\n".join(lines)
