"""A graded and explained puzzle as a Result."""

from __future__ import annotations

from itertools import islice
from typing import Any

from pavage.dominosa.explaining import Explainer
from pavage.dominosa.grading import grade
from pavage.dominosa.names import series
from pavage.dominosa.position import area_mismatch
from pavage.dominosa.steps import Step
from pavage.errors import require
from pavage.geometry import Board, Solution
from pavage.results import Result
from pavage.results.checking import check
from pavage.results.parts import SavedStep
from pavage.results.tiles_json import saved_tiles
from pavage.spec import Spec

BACKEND = "deduce"


def _written(step: Step, tiles: list[Any], cells: list[Any]) -> SavedStep:
    saved: SavedStep = {
        "rule": step.rule,
        "text": step.text,
        "placed": [tiles[p] for p in step.placed],
        "removed": [tiles[p] for p in step.removed],
    }
    if step.level:
        saved["level"] = step.level
    focus = step.grounds if step.focus is None else step.focus
    if not step.inner and (marked := [cells[item] for item in focus if item < len(cells)]):
        saved["cells"] = marked
    if step.using:
        saved["using"] = [tiles[p] for p in step.using]
    if step.numbers:
        saved["numbers"] = [[*cells[cell], number] for cell, number in step.numbers]
    if step.inner:
        saved["steps"] = [_written(part, tiles, cells) for part in step.inner]
    return saved


def _why_impossible(spec: Spec) -> str:
    """Points at the player's own marks, if the puzzle is sound without them."""
    board = Board(spec.replace(given=None, forbid=None)) if spec.given or spec.forbid else None
    if not board or not (solutions := grade(board).solutions):
        return "The puzzle has no solution."
    if len(solutions) > 1:
        return "The puzzle has solutions, but none with these `given` and `forbid` tiles."
    names, right, marked = Explainer(board, solutions), set(solutions[0].tolist()), Board(spec)
    wrong = [
        f"{names.tile(ways[0])} is {'wrong' if key == 'given' else 'needed'} (under `{key}`)"
        for key in ("given", "forbid")
        for ways in marked.ways_of(key)
        if ways and right.isdisjoint(ways) == (key == "given")
    ]
    return f"No solution fits, because {series(wrong)}."


def _refuted(spec: Spec, reason: str) -> Result:
    told = [_written(Step("contradiction", reason), [], [])]
    return Result(spec, "impossible", BACKEND, reason=reason, steps=told)


def with_hidden_numbers(solved: Result, hint: bool) -> Result:
    """Adds the steps to a result that says whether its solution is unique.

    A hint goes on to the first step that a player could record under `given` or `forbid`.
    """
    from pavage.dominosa.hidden.explaining import HiddenExplainer

    spec, board = solved.spec, solved.board
    if mismatch := area_mismatch(spec):
        return _refuted(spec, f"The puzzle has no solution: {mismatch}.")
    if not solved.solution:
        marked = " with these `given` and `forbid` tiles" * bool(spec.given or spec.forbid)
        solved.reason = f"The puzzle has no solution{marked}."
        if hint:
            return _refuted(spec, solved.reason)
    explainer = HiddenExplainer(board, list(filter(None, (solved.solution, solved.other))))
    taken = []
    for step in explainer.steps():
        taken.append(step)
        if hint and (step.placed or step.removed):
            break
    tiles, levels = saved_tiles(board.placements), {step.level for step in taken}
    solved.steps = [_written(step, tiles, explainer.coordinates) for step in taken]
    if solved.other:
        solved.difficulty = "ambiguous"
    elif solved.solution and not hint and "beyond" not in levels:  # harder rules were not tried
        solved.difficulty = "basic" if "basic" in levels else "trivial"
    return solved


def graded(spec: Spec, steps: int | None = None) -> Result:
    """With up to this many steps of the explanation, or all of them. Solutions are checked."""
    if mismatch := area_mismatch(spec):
        return _refuted(spec, f"The puzzle has no solution: {mismatch}.")
    board = Board(spec)
    difficulty, found = grade(board)
    result = Result(spec, "solved" if found else "impossible", BACKEND, difficulty=difficulty)
    solutions = [Solution(board.placements[sorted(each)], spec.numbers) for each in found]
    for solution in solutions:
        result.frequencies = check(board, solution).frequencies
    if found:
        result.solution, result.other = [*solutions, None][:2]
        result.unique = len(found) == 1
    else:
        result.reason = _why_impossible(spec)
    if steps != 0:
        explainer = Explainer(board, found)
        if result.reason and steps == 1:  # no hint should lead a player further astray
            taken = [Step("contradiction", result.reason)]
        else:
            taken = list(islice(explainer.steps(), steps))
        used = {placement for each in found for placement in each.tolist()}
        require(all(used.isdisjoint(step.removed) for step in taken), "a step ruled out a solution")
        tiles = saved_tiles(board.placements)
        result.steps = [_written(step, tiles, explainer.coordinates) for step in taken]
    return result
