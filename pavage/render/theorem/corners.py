"""The lemma that each corner of a rectangle leads to one further in, with its cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import product

from pavage.kernel.families.corners import TOP, Case, Corner, Wall, case_of, follow
from pavage.render.annotations import draw_crosses, draw_rings
from pavage.render.drawing import KeyEntry
from pavage.render.palette import BLUE, FAINT, FREE, GRID, INK, RED
from pavage.render.scene import Scene
from pavage.render.theorem.blocks import Block, Figure, Folded, Paragraph, Phrase
from pavage.render.theorem.lemmas import Lemma, Proof
from pavage.render.theorem.tree_words import UNFOLDED_ENDS, subcase, write_under
from pavage.render.words import counted

TITLE = "Corners"

_MOST_CASES = 200  # that are drawn
_PIXELS = 20  # across a cell
_KEY = [
    KeyEntry("line", "wall", (INK,)),
    KeyEntry("fill", "cells known to be on the board", (FREE,)),
    KeyEntry("ring", "each tile that could cover this cell is a further case", (INK,)),
    KeyEntry("cross", "no tile can cover this cell", (RED,)),
    KeyEntry("line", "a corner further in", (BLUE,)),
]


def principle(proof: Proof, lemmas: Sequence[Lemma]) -> Iterator[Block]:
    yield Paragraph(
        [
            "A wall is a side of a cell that no tile crosses. A corner is a path of walls that "
            "goes up and then right, perhaps by steps, and whose surrounding rectangle is on the "
            "board. Corner 0 is the board's own top left one, whose walls go on as far as one "
            "likes. From a corner, take a cell, try each tile that could cover it without crossing "
            "a wall, and add the tile's outline to the walls. Then go on in the same way. Cells "
            "count from [1, 1] at the top left of the corner's rectangle. No cell is taken that is "
            "lower, or further right, than the corner and the tiles so far reach. So it is on the "
            "board, whatever the board's size."
        ]
    )


def _segments(walls: Iterable[Wall], down: int, right: int) -> list[tuple[int, ...]]:
    starts = ((column + right, row + down, side == TOP) for row, column, side in sorted(walls))
    return [(x, y, x + is_level, y + (not is_level)) for x, y, is_level in starts]


def _scene(
    case: Case, name: str, node: Sequence[int], ways: int, corners: Sequence[Corner]
) -> Scene:
    """`node` may be empty, for a corner alone."""
    # The board's own edges go on as far as one likes, so only their start is drawn.
    walls = [wall for wall in case.walls if wall[0] <= case.rows and wall[1] <= case.columns]
    down, right = (1 - min(0, *(wall[axis] for wall in walls)) for axis in (0, 1))
    xs, ys = zip(*(end[2:] for end in _segments(walls, down, right)), strict=True)
    scene = Scene(max(*xs, right + case.columns) + 0.5, max(*ys, down + case.rows) + 0.3, _PIXELS)
    scene.title, cells = name, list(product(range(case.rows), range(case.columns)))
    scene.boxes([(right, down, case.columns, case.rows)], FREE)
    scene.strokes(
        _segments(((*cell, side) for cell in cells for side in (0, 1)), down, right), GRID
    )
    scene.strokes(_segments(walls, down, right), INK, 0.11)
    for row in range(case.rows):
        scene.label(0.5, down + row + 0.5, str(row + 1), 0.48, colour=FAINT)
    for column in range(case.columns):
        scene.label(right + column + 0.5, 0.5, str(column + 1), 0.48, colour=FAINT)
    match node:
        case [row, column, number]:
            path = case_of(corners[number]["path"]).walls
            scene.strokes(_segments(path, down + row, right + column), BLUE, 0.2)
        case [row, column]:
            mark = draw_rings if ways else draw_crosses
            mark(scene, [[right + column + 0.5, down + row + 0.5]], 0.25)
    write_under(scene, name)
    return scene


def _tree(proof: Proof, corners: Sequence[Corner], at: int) -> tuple[list[Phrase], list[Scene]]:
    """The cases of one corner. Their names start with its number."""
    waiting, items, scenes = [str(at)], [], []
    cases = follow(proof.boards.sample.grid.forms, list(corners), at)
    for node, (case, ways) in zip(corners[at]["nodes"], cases, strict=True):
        name, cell = waiting.pop(), [node[0] + 1, node[1] + 1]
        waiting += [subcase(name, place) for place in reversed(range(ways))]
        outcome = (
            f"{counted(ways, 'tile')} can cover {cell}" if ways else f"no tile can cover {cell}"
        )
        if node[2:]:
            outcome = f"corner {node[2]} lies further in, with its rectangle starting at {cell}"
        items.append([f"{'Case' if '.' in name else 'Corner'} {name}: {outcome}."])
        scenes.append(_scene(case, name, node, ways, corners))
    return items, scenes


def argument(proof: Proof, lemma: Lemma) -> Iterator[Block]:
    corners: list[Corner] = lemma.certificate["corners"]
    cases = sum(len(corner["nodes"]) for corner in corners)
    words = "Start in corner 0. Every branch ends at a cell that no tile can cover"
    if corners[1:]:
        words = (
            f"Start in each of the corners 0 to {len(corners) - 1}. Every branch ends at a cell "
            "that no tile can cover, or at one of the corners again, but lower or further right. "
            "So a tiling would have corners without end, for which no board has room"
        )
    if cases > _MOST_CASES:
        many = f"This rests on a computation: there are {cases:,} cases, too many to print"
        yield Paragraph([f"{words}. {many}. The saved theorem names the cell that each one takes."])
        later = list(enumerate(corners))[1:_MOST_CASES]
        scenes = [_scene(case_of(each["path"]), str(at), (), 0, corners) for at, each in later]
        yield from [Figure(scenes, ["The corners from 1 on."], _KEY[:2])] * bool(scenes)
        return
    yield Paragraph([f"{words}."])
    for at in range(len(corners)):
        items, scenes = _tree(proof, corners, at)
        blocks: list[Block] = [
            Paragraph([], items),
            Figure(
                scenes, ["The corners and walls of each case."], _KEY if corners[1:] else _KEY[:-1]
            ),
        ]
        is_long = cases > 2 * UNFOLDED_ENDS
        yield from (
            [Folded([f"Corner {at}: {counted(len(items), 'case')}"], blocks)] if is_long else blocks
        )
