"""A tree of cases on one board, in words and with a picture for the end of each branch."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import NamedTuple

import numpy as np

from pavage.arrays import Bools
from pavage.geometry import Board
from pavage.kernel.grid import SEAMS
from pavage.kernel.pieces import step as beside
from pavage.kernel.problem import Problem
from pavage.render.drawing import Drawing
from pavage.render.palette import DOMINO_COLOURS, INK, RED, SCARCE
from pavage.render.scene import Corner, Scene
from pavage.render.theorem.blocks import Block, Figure, Folded, Paragraph, Phrase
from pavage.render.theorem.figures import Overlay, board_key, board_scenes
from pavage.render.theorem.motions import motion_words
from pavage.render.theorem.tree_search import Demand, Image, Node
from pavage.render.words import counted
from pavage.results.checking import problem_of
from pavage.spec.cells import column_name

MOST_ENDS, MOST_NODES = 120, 500  # of a tree that is written out
UNFOLDED_ENDS = 8

_MOST_PICTURES, _MOST_PICTURED_CELLS = 48, 4_000  # for one tree; each layer is a picture
_PIXELS = 22  # across a cell
_CHOSEN = DOMINO_COLOURS[0]
_NAME_SIZE = 0.55
_BLOCKS = (
    "Name a 2×2 block of cells by its top left one. So that four tiles do not meet in its middle, "
    "some tile must serve the block, by joining two of its cells. "
)


class _Step(NamedTuple):
    demand: Demand
    tile: int
    is_forced: bool


class _Case(NamedTuple):
    """A tile, those that it forces, and the node or the image at which they stop."""

    name: str
    earlier: Sequence[_Step]
    own: Sequence[_Step]
    last: Node | Image


def subcase(name: str, place: int) -> str:
    """The name of a case within another, by its place from 0. The whole tree has no name."""
    return f"{name}.{place + 1}".removeprefix(".")


def write_under(scene: Scene, name: str) -> None:
    scene.label(scene.width / 2, scene.height + 0.2, name, _NAME_SIZE, bold=True)
    scene.height += 0.8


def named_scenes(drawing: Drawing, name: str, overlay: Overlay | None = None) -> list[Scene]:
    """Small ones, to stand among others."""
    scenes = board_scenes(drawing, overlay, pixels=_PIXELS)
    for scene in scenes if name else ():
        scene.title = name
        write_under(scene, name)
    return scenes


def _cases(
    name: str, earlier: list[_Step], own: list[_Step], last: Node | Image
) -> Iterator[_Case]:
    while isinstance(last, Node) and len(last.cases) == 1:
        own, last = [*own, _Step(last.demand, last.cases[0][0], True)], last.cases[0][1]
    yield _Case(name, earlier, own, last)
    if isinstance(last, Node):
        for place, (tile, node) in enumerate(last.cases):
            step = _Step(last.demand, tile, False)
            yield from _cases(subcase(name, place), earlier + own, [step], node)


def _tile_words(problem: Problem, tile: int) -> str:
    """One that goes right round the board is told from others on its cells by where it stops."""
    grid, tiles = problem.grid, problem.every_placement
    cells = sorted(set(tiles.cells[tile].tolist()) - {-1})
    words = f"{{{', '.join(str(grid.point(cell)) for cell in cells)}}}"
    if not tiles.wraps[tile].any():
        return words
    seams = " and ".join(SEAMS[axis] for axis in np.flatnonzero(tiles.wraps[tile]))
    points = {tuple(grid.point(cell)): cell for cell in cells}
    walls = (
        f" and parted between {list(point)} and {list(beside(point, axis))}"
        for point, axis in product(points, grid.axes)
        if len(cells) > 2
        and beside(point, axis) in points
        and axis * grid.cells + points[point] not in tiles.links[tile]
    )
    return f"{words} through the {seams} seam{''.join(walls)}"


def _block(problem: Problem, point: int) -> list[int]:
    """The cell whose bottom right corner the point is. Past a twist, that is not the first."""
    grid = problem.grid
    cells, links = (table[point].tolist() for table in grid.corners)
    return list(grid.point(max(cells, key=lambda cell: {cell, grid.cells + cell} <= set(links))))


def _demand_words(problem: Problem, demand: Demand) -> str:
    """What a tile does that meets it."""
    if demand.kind == "point":
        return f"serve block {_block(problem, demand.number)}"
    if demand.kind == "line":
        return f"cross {problem.grid.line_name(demand.number)}"
    return f"cover {problem.grid.point(demand.number)}"


def _case_words(problem: Problem, case: _Case) -> Phrase:
    sentences = []
    for demand, tile, is_forced in case.own:
        cells, does = _tile_words(problem, tile), _demand_words(problem, demand)
        sentences.append(
            f"Only {cells} can {does}." if is_forced else f"Case {case.name}: lay {cells}."
        )
    if isinstance(last := case.last, Image):
        other = subcase(case.name.rpartition(".")[0], last.of)
        sentences.append(f"{motion_words(last.motion).capitalize()}, this is case {other}.")
    else:
        ways, does = len(last.cases), _demand_words(problem, last.demand)
        start = f"Now {'just' if ways else 'no'}" if case.own else "Just" if ways else "No"
        names = f"{subcase(case.name, 0)} {'and' if ways == 2 else 'to'} "
        outcome = f"{ways} tiles can {does}: cases {names}{subcase(case.name, ways - 1)}"
        sentences.append(f"{start} {outcome}." if ways else f"{start} tile can {does}.")
    return [" ".join(sentences)]


def _end_drawing(board: Board, steps: Sequence[_Step], unmet: Demand) -> Drawing:
    tiles, labels = board.placements[[step.tile for step in steps]], dict[int, str]()
    drawing = Drawing(board, tiles if steps else None, labels=labels)
    for number, (step, padded) in enumerate(zip(steps, tiles.cells, strict=True), 1):
        cells, colour = padded[padded >= 0], SCARCE if step.is_forced else _CHOSEN
        drawing.fills.append((cells, colour))
        drawing.explain("fill", "a forced tile" if step.is_forced else "the tile of a case", colour)
        labels.update(dict.fromkeys(cells.tolist() if steps[1:] else (), column_name(number)))
    if len(steps) > 1:
        drawing.explain("note", "Tiles are lettered in the order in which they are laid.")
    if unmet.kind == "cell":
        drawing.crossed_cells = np.array([unmet.number])
        drawing.explain("cross", "no tile can cover this cell", RED)
    elif unmet.kind == "line":
        drawing.lines = {unmet.number: ("", RED)}
        drawing.explain("line", "no tile can cross here", RED)
    else:
        drawing.explain("pin", "four tiles must meet here", RED)
    return drawing


def _end_scenes(drawing: Drawing, name: str, unmet: Demand) -> list[Scene]:
    def mark_point(scene: Scene, corner: Corner, _layer: int) -> None:
        row, column = _block(problem_of(drawing.board), unmet.number)
        scene.discs([corner.at(0, row, column)], INK, 0.22)
        scene.discs([corner.at(0, row, column)], RED, 0.18)

    return named_scenes(drawing, name, mark_point if unmet.kind == "point" else None)


def _figure(board: Board, cases: Sequence[_Case]) -> Iterator[Figure]:
    ends = [(c, c.last.demand) for c in cases if isinstance(c.last, Node) and not c.last.cases]
    pictures = len(ends) * prod(board.size[2:])
    if pictures > _MOST_PICTURES or len(ends) * board.cells > _MOST_PICTURED_CELLS:
        return
    drawings, scenes = [], []
    for case, unmet in ends:
        drawings.append(_end_drawing(board, [*case.earlier, *case.own], unmet))
        scenes += _end_scenes(drawings[-1], case.name, unmet)
    caption = ["The end of each branch."] if len(cases) > 1 else []
    yield Figure(scenes, caption, board_key(*drawings))


def is_printable(tree: Node) -> bool:
    return tree.ends <= MOST_ENDS and sum(1 for _ in tree.nodes()) <= MOST_NODES


def tree_blocks(board: Board, tree: Node, lead: Phrase) -> Iterator[Block]:
    """The `lead` stands before the tree's first sentence."""
    problem = problem_of(board)
    first, *others = cases = list(_cases("", [], [], tree))
    blocks_defined = [_BLOCKS] * any(node.demand.kind == "point" for node in tree.nodes())
    yield Paragraph([*lead, *blocks_defined, *_case_words(problem, first)])
    listed = [Paragraph([], [_case_words(problem, case) for case in others])] if others else []
    blocks: list[Block] = [*listed, *_figure(board, cases)]
    if tree.ends > UNFOLDED_ENDS:
        yield Folded([f"All {counted(len(others), 'case')}"], blocks)
    else:
        yield from blocks


def drawn_form(form: Sequence[Sequence[int]]) -> str:
    cells = np.zeros(np.max(form, 0) + 1, bool)
    cells[tuple(np.transpose(form))] = True
    return f"[{drawn(cells)}]"


def drawn(cells: Bools) -> str:
    """With # for each cell, / between rows and | between layers."""
    layers = np.moveaxis(np.atleast_3d(np.where(cells, "#", ".")), 2, 0)
    return "|".join("/".join(map("".join, layer)) for layer in layers)
