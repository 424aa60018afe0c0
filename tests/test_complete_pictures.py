"""A picture shows all that a solver needs, and its words agree with what it shows."""

import re
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from matplotlib.image import imread

import pavage
from pavage import Spec
from pavage.geometry import Board
from pavage.render.layout import scene_of
from pavage.render.palette import DARK, INK
from pavage.render.pictures import drawing_of, picture_of
from pavage.render.scene import LETTER_WIDTH, Label, Strokes
from pavage.render.sheet import sheet_pdf, sheet_scenes
from pavage.render.svg import to_svg
from pavage.render.words import puzzle_text, result_text
from pavage.results import Result

BASE = {"shape": "3x3", "cover": "any", "pieces": ["1x1", "domino", "L-tromino"]}
REGIONS = "AAB\nAAB\nCCC"
FLOOR = {"shape": "360x420", "pieces": ["30x30", "30x60"]}


def one_clue_apart(areas, **count):
    """Lists of bounds that differ in where a clue stands, or in what it says."""
    for at, (end, bound) in product(range(areas), (("exactly", 0), ("exactly", 1), ("min", 2))):
        yield [count | {end: [bound if area == at else None for area in range(areas)]}]


def constraints():
    for counted in ({"cells": "covered"}, {"cells": "domino"}, {"tiles": "domino"}):
        for each, areas in (("1x1", 9), ("2x2", 4), ("1x2", 6), ("diagonal", 2), ("row", 3)):
            yield from one_clue_apart(areas, each=each, **counted)
    for within in ("A", "B", ["a1", "b2", "c3"], ["a1", "b2", "c2"]):
        yield [{"cells": "domino", "in": within, "max": 1}]
        yield [{"tiles": "all", "in": within, "each": "row", "max": 1}]
        yield [{"tiles": "all", "in": within, "each": "row", "max": [None, 1, None]}]
    for kinds in (("domino", "1x1"), ("1x1", "domino")):
        lists = ([1, None, None], [None, 1, None])
        yield [
            {"tiles": kind, "each": "region", "max": ends}
            for kind, ends in zip(kinds, lists, strict=True)
        ]
    for term in ({"tile": "ab1"}, {"tile": "ab2"}, {"covered": "a1"}, {"covered": "a2"}):
        for weight, most in ((1, 0), (2, 0), (2, 1)):
            yield [{"terms": [term | {"weight": weight}], "max": most}]


def puzzles():
    for entries in constraints():
        yield BASE | {"regions": REGIONS, "constraints": entries}
    for entries in one_clue_apart(9, cells="covered", each="2x2"):
        yield BASE | {"topology": "klein", "constraints": entries}
    for entries in one_clue_apart(2, cells="covered", each="layer"):
        yield {"shape": "2x2x2", "cover": "any", "constraints": entries}
    for entries in one_clue_apart(6, cells="pips", each="1x1"):
        yield {"set": "double-1", "constraints": entries}
    ells = [["a1", "a2", "b1"], ["a2", "b2", "b1"], ["a1", "a2", "b2"], ["a1", "b1", "b2"]]
    for tiles in (ells[:2], ells[2:], ells[:3], ["ab1"], ["a12"], ["a1"]):
        yield BASE | {"forbid": tiles}
    twins = [{"piece": "domino", "name": name} for name in ("red", "blue")]
    cells = [[1, 1], [1, 2]]
    for key, piece in product(("given", "forbid"), (None, "red", "blue")):
        tile = {"cells": cells, "piece": piece} if piece else cells
        yield BASE | {"pieces": twins, key: [tile]}
    for regions in ("ABA\nABA\nABA", "ABC\nABC\nABC", "AB.\nAB.\nAB."):
        yield BASE | {"regions": regions, "confined": True}
    for regions in ("AAB\nAAB\nAAB", "ABB\nABB\nABB"):
        filled = [{"cells": "covered", "in": name, "min": regions.count(name)} for name in "AB"]
        yield BASE | {"regions": regions, "confined": True, "constraints": filled}
    for piece, reflect in product(("#.\n#.\n##", ".##\n##.", "##.\n.##"), (True, False)):
        if reflect is False or piece != "##.\n.##":
            yield BASE | {"pieces": {"piece": piece, "reflect": reflect}}
    for piece in ("1x3", "3x1"):
        yield BASE | {"pieces": {"piece": piece, "rotate": False}}
    yield BASE | {"pieces": "1x3"}
    for limits in ({}, {"reflect": False}, {"rotate": False}):
        yield BASE | {"pieces": {"piece": "heptominoes", "count": "any"} | limits}
    for regions in ("AAB\nAAB\nAAB", "BBA\nBBA\nBBA"):
        rows = {"cells": "covered", "in": "A", "each": "row", "max": 1}
        yield BASE | {"regions": regions, "constraints": [rows]}
    for piece, marks in product(("PN", "PP"), ("P..\n...\n...", ".P.\n...\n...")):
        yield BASE | {"pieces": {"piece": piece, "marks": True, "name": "a"}, "marks": marks}
    for cell in ("a1", "a2"):
        yield BASE | {"objective": {"maximize": {"cells": "domino", "in": [cell]}}}
        yield BASE | {"objective": {"maximize": [{"covered": cell}]}}
    for target in ([[0, 1, 1], [0, 0, 1]], [[1, 0, 1], [0, 0, 1]]):
        yield {"set": "double-1", "objective": {"minimize": {"distance": target}}}
    for topology in ("plane", "torus", "klein"):
        yield BASE | {"topology": topology}


def unsolved(keys):
    return Result(Spec(keys), "unknown")


def picture_without_code(keys):
    """The code in a title tells any two pictures apart, but is of no use to a solver."""
    drawing = drawing_of(Spec(keys))
    return to_svg(scene_of(replace(drawing, title=re.sub(r", spec \w+$", "", drawing.title))))


def sheet(keys):
    head, scenes = sheet_scenes([unsolved(keys)], solved=False)
    return "".join(map(to_svg, (head, *scenes)))


@pytest.mark.parametrize("drawn", [picture_without_code, sheet])
def test_puzzles_that_differ_in_a_clue_look_different(drawn):
    seen = {}
    for keys in puzzles():
        assert seen.setdefault(drawn(keys), keys) == keys


def texts_of(scene):
    return [figure for figure in scene.figures if isinstance(figure, Label)]


def test_clues_of_single_cells_stand_in_their_cells():
    bounds = [None, 1, None, None, None, 0]
    keys = {"shape": "2x3", "cover": "any"}
    keys["constraints"] = [{"cells": "covered", "each": "1x1", "exactly": bounds}]
    head, (scene,) = sheet_scenes([unsolved(keys)], solved=False)
    assert {(t.text, t.y, t.x) for t in texts_of(scene)} == {("●", 1, 2), ("○", 2, 3)}
    assert "Cover every ● and no ○." in [t.text for t in texts_of(head)]


def test_a_sheet_puts_each_clue_with_its_own_puzzle_and_cuts_none():
    def puzzle(most):
        cells = [[row, column] for row in range(1, 21) for column in range(1, 21)]
        everywhere = [{"cells": "covered", "in": cells[start:], "min": 2} for start in range(4)]
        diagonals = {"cells": "covered", "each": "diagonal", "max": [most, None]}
        return unsolved({"shape": "20x20", "cover": "any", "constraints": [*everywhere, diagonals]})

    head, scenes = sheet_scenes([puzzle(3), puzzle(4)], solved=False)
    shared, *own = (" ".join(t.text for t in texts_of(scene)) for scene in (head, *scenes))
    assert shared.count("[20, 20]: at least 2.") == 4 and "diagonal" not in shared
    assert [text[-20:] for text in own] == ["top left: at most 3.", "top left: at most 4."]
    # The rules, the puzzles one by one, and their solutions.
    assert len(re.findall(rb"/Type /Page\b", sheet_pdf([puzzle(3)]))) == 3


def test_a_long_name_of_a_region_stays_within_its_cell():
    spec = Spec(regions="kitchen hall kitchen\nkitchen hall kitchen", confined=True)
    names = texts_of(scene_of(drawing_of(spec), bare=True))
    assert [name.text for name in names] == ["kitchen"] * 2  # the one that has two parts
    assert all(LETTER_WIDTH * name.size * len(name.text) < 0.8 for name in names)


def test_a_long_strip_keeps_its_clues_and_a_huge_board_says_that_it_does_not():
    def words(columns):
        clues = [{"cells": "covered", "each": "row", "max": [77, None]}]
        spec = Spec(shape=[2, columns], cover="any", constraints=clues)
        return " ".join(t.text for t in texts_of(scene_of(drawing_of(spec), bare=True)))

    assert words(200) == "≤77" and "too large to show" in words(7000)


@pytest.fixture(scope="module")
def floor():
    return pavage.solve(FLOOR)


def border_length(result):
    """Of the walls between tiles and round the board, from the tiles' cells."""
    owner = np.zeros(np.add(result.spec.size, 2), int)
    for number, tile in enumerate(result.tiles, 1):
        owner[tuple(np.array(tile["cells"]).T)] = number
    return sum(np.count_nonzero(np.diff(owner, axis=axis)) for axis in (0, 1))


def test_large_tiles_have_borders(floor, tmp_path):
    scene = scene_of(drawing_of(floor), bare=True)
    (walls,) = (f for f in scene.figures if isinstance(f, Strokes))
    assert np.abs(walls.segments[:, 2:] - walls.segments[:, :2]).sum() == border_length(floor)
    assert walls.colour == INK and walls.width * scene.scale >= 1
    assert b"\\draw" in picture_of(floor, ".tex", bare=True)
    pavage.draw(floor, tmp_path / "a.png", bare=True, mono=True)
    is_dark = imread(tmp_path / "a.png")[..., 0] < 0.45
    assert is_dark.sum() >= 0.9 * border_length(floor) * scene.scale


def test_so_do_many_large_tiles_that_are_drawn_as_pixels():
    scene = scene_of(drawing_of(pavage.solve({"shape": "400x400", "pieces": "8x8"})), bare=True)
    (walls,) = (f for f in scene.figures if isinstance(f, Strokes))
    assert len(walls.segments) == 2 * 51


@pytest.mark.parametrize("shape", ["360x420", "180x210"])
@pytest.mark.slow
def test_and_so_do_those_in_a_report(tmp_path, open_page, shape):
    page = open_page(pavage.batch([FLOOR | {"shape": shape}], tmp_path, jobs=1).report)
    page.click("#jobs button")
    pixels = page.locator(f'#picture path[stroke="{INK}"]').evaluate_all(
        "paths => paths.map((path) => path.getAttribute('stroke-width') * path.getScreenCTM().a)"
    )
    assert max(pixels) >= 1


@pytest.mark.parametrize(
    ("rows", "holes"), [(8, [[1, 1], [8, 8]]), (8, [[8, 1], [1, 8]]), (7, [[1, 1], [7, 1]])]
)
def test_dark_cells_are_those_of_a_chessboard(rows, holes):
    keys = {"shape": [rows, 8], "holes": holes}
    drawing = drawing_of(pavage.prove(keys, certificate="colouring"))
    (dark,) = (cells for cells, colour in drawing.fills if colour == DARK)
    like_a1 = [
        (rows - row + column) % 2 == 1 and [row, column] not in holes
        for row, column in product(range(1, rows + 1), range(1, 9))
    ]
    assert dark.tolist() == like_a1
    assert drawing.key[0].text.startswith(f"{sum(like_a1)} dark cells")


def steps_of(steps):
    for step in steps:
        yield step
        yield from steps_of(step.get("steps", []))


def test_a_step_marks_just_the_cells_that_it_names_and_counts():
    checked = []
    for difficulty, number in (("basic", 25), ("hard", 4)):
        for puzzle in pavage.generate(set="double-6", difficulty=difficulty, number=number, seed=1):
            for step in steps_of(pavage.explain(puzzle.spec).steps):
                text, rule = step["text"], step["rule"]
                marked = {f"{'abcdefgh'[c - 1]}{8 - r}" for r, c in step.get("cells", [])}
                if rule.startswith("chain") or not marked:
                    continue
                named = set(re.findall(r"\b[a-h]\d\b", text))
                more = re.search(r"and (\d+) more\)", text)
                assert named <= marked and len(marked - named) == int(more[1] if more else 0), text
                if stated := re.search(r"(\d+) cells", text):
                    assert len(marked) == int(stated[1]), text
                    checked.append(rule)
    assert "parity" in checked


def test_the_terminal_shows_the_name_of_a_region_that_a_sentence_names():
    rows = {"cells": "covered", "in": "hall", "each": "row", "max": 1}
    clues = {"cells": "covered", "each": "region", "max": [3, 2]}
    spec = Spec(regions="den hall\nden hall", cover="any", constraints=[rows, clues])
    first_row = puzzle_text(Board(spec)).splitlines()[1]
    assert [cell.strip() for cell in first_row.split("│")[1:-1]] == ["≤3", "hall: ≤2"]


def test_the_terminal_explains_only_the_clues_that_it_shows():
    clues = {"cells": "covered", "each": "2x2", "min": [3, None]}
    result = pavage.solve({"shape": "2x3", "cover": "any", "constraints": [clues]})
    assert "Clue in a cell: covered cells in the 2x2 block" in puzzle_text(result.board)
    assert "Clue" not in result_text(result)


def test_no_line_ends_within_the_name_of_a_cell():
    for size in range(4, 9):
        scene = scene_of(drawing_of(Spec(shape=f"{size}x6", name="a" * size, holes=["a1", "b2"])))
        assert all(label.text.count("[") == label.text.count("]") for label in texts_of(scene))
