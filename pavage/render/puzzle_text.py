"""Explanations and generated puzzles as text."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator

from pavage.geometry import Board
from pavage.render.terminal import board_text, is_outlined
from pavage.render.words import counted
from pavage.results import Result
from pavage.results.parts import SavedStep
from pavage.spec.cells import column_name

_WIDTH = 100  # of a line of text
_MEANINGS = {
    "trivial": "single places and single partners finish it",
    "basic": "it needs arguments about duplicates, blocking or parity",
    "hard": "it needs arguments about sets of cells",
    "extreme": "it needs chains, or sets that share a double",
    "beyond": "it has one solution, but needs an assumption",
    "ambiguous": "it has several solutions",
}


def grade_text(result: Result) -> str:
    if result.difficulty is None and result.unique:
        return (
            "It has one solution. With hidden numbers, only trivial and basic puzzles are graded."
        )
    if result.difficulty == "basic" and result.spec.chooses_numbers:
        return "Difficulty: basic (it needs arguments about blocking, or counts of a number)."
    if result.difficulty is None:
        return result.reason or ""
    return f"Difficulty: {result.difficulty} ({_MEANINGS[result.difficulty]})."


def names_text(board: Board) -> str:
    """How steps name cells, places and dominoes. The examples fit on the board."""
    rows, columns = board.size
    row, column = min(rows, 3), min(columns, 6)
    left, right = column_name(max(column - 1, 1)), column_name(column)
    places = [f"{left}{right}{row} covers the cells {left}{row} and {right}{row}"] * (columns > 1)
    places += [f"{left}{row - 1}{row} covers {left}{row - 1} and {left}{row}"] * (rows > 1)
    return (
        f"Columns are a to {column_name(columns)} from the left, and rows 1 to {rows} from the "
        f"bottom. A domino at {', and one at '.join(places)}. "
        "A name such as 1-2 is the domino with those two numbers."
    )


def _step_lines(step: SavedStep, label: str) -> Iterator[str]:
    level = f" [{step['level']}]" if step.get("level", "trivial") != "trivial" else ""
    indent = " " * len(label)
    yield from textwrap.wrap(
        step["text"] + level,
        _WIDTH,
        initial_indent=label,
        subsequent_indent=indent,
        break_on_hyphens=False,
    )
    for inner in step.get("steps", ()):
        yield from _step_lines(inner, indent + "- ")


def explanation_text(result: Result) -> str:
    steps, board = result.steps or [], result.board
    lines, width = [*textwrap.wrap(names_text(board), _WIDTH), ""], len(str(len(steps)))
    for number, step in enumerate(steps, 1):
        lines += _step_lines(step, f"{number:>{width}}. ")
    lines.append("")
    if result.solution and is_outlined(board):
        lines.append("The solution:" if result.unique else "One solution:")
        lines.append(board_text(board, result.solution.tiles, result.solution.numbers))
    return "\n".join([*lines, f"{counted(len(steps), 'step')}. {grade_text(result)}"])


def hint_text(result: Result) -> str:
    if not result.steps:
        return "The given tiles solve the puzzle."
    lines = textwrap.wrap(names_text(result.board), _WIDTH)
    for number, step in enumerate(result.steps):
        lines += _step_lines(step, "Then: " if number else "Hint: ")
    if result.steps[-1]["removed"] and not result.steps[-1]["placed"]:
        lines.append("List what this rules out under `forbid` to get the next hint.")
    return "\n".join(lines)


def puzzle_yaml(result: Result) -> str:
    """A spec for the puzzle, without its solution. Holes are drawn among the numbers."""
    spec = result.spec
    assert spec.set and spec.numbers is not None
    width = len(str(spec.set.double))
    rows = (
        " ".join(f"{n if n >= 0 else '.':<{width}}" for n in row) for row in spec.numbers.tolist()
    )
    lines = [
        f"name: {json.dumps(spec.name, ensure_ascii=False)}",
        *([f"topology: {spec.topology}"] if spec.surface.glued else []),
        f"set: {json.dumps(spec['set']).replace(chr(34), '')}",
        "numbers: |",
    ]
    return "\n".join([*lines, *(f"  {row.rstrip()}" for row in rows)])
