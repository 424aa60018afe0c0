"""Edits made in the drawing, as they change the text. Pavage's own reader is the judge."""

import random
import re

import numpy as np
import pytest

import pavage
from pavage.editor import edits, hand, pieces
from pavage.editor.edits import Adjust, Lay, Lift, Paint, Remove, Resize, Rule, Shape, Take
from pavage.editor.folder import address_text, example_text
from pavage.editor.reading import Reading
from pavage.editor.views import view_of
from pavage.spec.files import examples, only_problem
from pavage.spec.source import Source

PATH = "puzzle.yaml"
GRIDS = {
    "square": "shape: 5x6\n",
    "cubic": "shape: 3x2x3\n",
    "triangular": "grid: triangular\nshape: {hexagon: [1, 2, 2]}\n",
    "hexagonal": "grid: hexagonal\nshape: {triangle: 4}\n",
}
COMMENTED = """\
# My puzzle: 🧩
title: "No. #1"
Shape: 4x4  # the tray

# Mind the corner.
holes:
  - a1  # chipped
  - [1, 4]
pieces:
- domino   # plenty
# The odd one:
- piece: |
    ##
    #.
  count: 2
constraints: [{tiles: vertical, min: 1}]  # my own rule
"""


def edited(text, *changes):
    for change in changes:
        text = edits.edited(text, PATH, change)
    return text


def read(text):
    return only_problem(Source(PATH, text))


def cells_where(spec, mask):
    return set(spec.frame.cells(np.flatnonzero(mask)))


def test_only_the_changed_key_is_written_again():
    assert edited(COMMENTED, Paint("erase", [[2, 2]])) == COMMENTED.replace(
        "Shape: 4x4  # the tray\n", "shape: |  # the tray\n  ####\n  #.##\n  ####\n  ####\n"
    )
    assert edited(COMMENTED, Paint("hole", [[2, 2]])) == COMMENTED.replace(
        "holes:\n  - a1  # chipped\n  - [1, 4]", "# chipped\nholes: [[1, 4], [2, 2], [4, 1]]"
    )
    assert edited(COMMENTED, Rule("tatami", "true"), Rule("tatami", None)) == COMMENTED


def test_only_the_changed_piece_is_written_again():
    assert edited(COMMENTED, Adjust(0, "count", "2-5")) == COMMENTED.replace(
        "- domino   # plenty", "- {piece: domino, count: {min: 2, max: 5}}  # plenty"
    )
    more = edited(COMMENTED, Take("monomino"), Take("monomino"))
    assert more == COMMENTED.replace("  count: 2\n", "  count: 2\n- {piece: monomino, count: 2}\n")
    assert edited(more, Remove(2)) == COMMENTED


@pytest.mark.parametrize(
    "text",
    [
        '{"shape": "4x4", "tatami": true}',
        "---\n  shape: 4x4\n  tatami: yes",
        "shape: 4x4\ntatami: true\nholes:\n...\n",
        "shape: 4x4\ntatami: true\nholes: |\n  ....\n  ....\n  ....\n  ....",
    ],
)
def test_a_text_in_any_style_can_be_drawn_on(text):
    spec = read(edited(text, Paint("hole", [[1, 2]])))
    assert (spec["holes"], spec.size, spec.tatami) == ([[1, 2]], (4, 4), True)


@pytest.mark.parametrize(
    "text",
    [
        'title: "No. #1"  # one\nshape: 4x4  # two\n...\n',
        '  title: "No. #1"  # one\n  # two\n  shape: 4x4\n',
        '{title: "No. #1",  # one\n shape: 4x4}  # two',
        '\ufefftitle: "No. #1"  # one\nshape:\N{NO-BREAK SPACE}4x4  # two\n',
    ],
)
def test_a_text_in_any_style_keeps_its_comments(text):
    changed = edited(text, Paint("hole", [[1, 2]]))
    assert [changed.count(part) for part in ("#1", "# one", "# two")] == [1, 1, 1]
    assert read(changed)["holes"] == [[1, 2]]


@pytest.mark.parametrize("board", ["shape: 4x6", "grid: hexagonal\nshape: {parallelogram: [4, 6]}"])
def test_seams_lie_round_the_board(board):
    assert view_of(board, PATH, None)["board"]["rim"] is None
    shown = view_of(f"{board}\ntopology: torus", PATH, None)["board"]
    lines = (path["d"] for path in shown["rim"]["paths"] if path["fill"] == "none")
    ends = np.array(re.findall(r"-?[\d.]+", "".join(lines)), float).reshape(8, 2)
    middles = np.array(shown["paper"]["middles"])[np.equal(shown["states"], "cell")]
    assert np.allclose(ends.mean(axis=0), middles.mean(axis=0), atol=0.01)
    left, top, width, height = shown["paper"]["bounds"]
    assert (ends >= (left, top)).all() and (ends <= (left + width, top + height)).all()


def test_marks_and_the_clues_of_rows_are_shown():
    text = "marks: [BW, WB]\npieces: {piece: BW, marks: true}\ncover: any\n"
    text += "constraints: {cells: covered, each: row, exactly: [2, 0]}"
    shown = view_of(text, PATH, None)["board"]
    assert shown["texts"] == list("BWWB")
    rows = [y for _, y in shown["paper"]["middles"][::2]]
    assert {y: clue for clue, (_, y) in shown["rim"]["labels"]} == {rows[0]: "2", rows[1]: "0"}


def test_pieces_without_a_board_get_no_count():
    text = edited("", Take("L-tromino"), Shape([[1, 1], [1, 2]]))
    assert len(read(text).pieces) == 2
    assert [card["count"] for card in view_of(text, PATH, None)["cards"]] == [None, None]


@pytest.mark.parametrize("grid", GRIDS)
def test_random_strokes_say_just_what_was_drawn(grid):
    dice, text = random.Random(grid), GRIDS[grid]
    spec = read(text)
    cells, holes, regions = cells_where(spec, spec.outline), set(), {}
    for _ in range(60):
        paper = view_of(text, PATH, None)["board"]["paper"]["cells"]
        tool = dice.choice(["cell", "erase", "erase", "hole", "regions"])
        among = paper if tool == "cell" else sorted(cells)
        stroke = set(map(tuple, dice.sample(among, dice.randint(1, min(len(among), 9)))))
        name = dice.choice(["A", "a", "10", "11", "#", "a,b", "null", "é", ""])
        if tool == "erase" and stroke == cells:
            continue
        text = edited(text, Paint(tool, list(map(list, stroke)), [name] * len(stroke)))
        cells = {"cell": cells | stroke, "erase": cells - stroke}.get(tool, cells)
        holes = {"cell": holes - stroke, "hole": holes | stroke}.get(tool, holes) & cells
        regions |= dict.fromkeys(stroke, name) if tool == "regions" else {}
        regions = {cell: name for cell, name in regions.items() if name and cell in cells}
        spec = read(text)
        assert cells_where(spec, spec.outline) == cells
        assert cells_where(spec, spec.free) == cells - holes
        names = enumerate(spec.regions.names if spec.regions else ())
        found = {
            c: name for at, name in names for c in cells_where(spec, spec.regions.labels == at)
        }
        assert found == regions


def test_a_hole_on_a_calendar_is_its_date():
    calendar = example_text("calendar")
    text = edited(calendar, Paint("cell", [[2, 4]]), Paint("hole", [[1, 1]]))
    assert text == calendar.replace("[Oct, 6]", "[Jan, 6]")
    assert read(edited(text, Resize([2, 6]))).area == 11


def test_clues_keep_their_meaning():
    shikaku = "pieces: rectangles\nclues: {mean: area, per_tile: 1, picture: [[2, .], [., 2]]}\n"
    spec = read(edited(shikaku, Paint("clues", [[1, 1], [2, 2]], ["4", ""], "part")))
    assert spec["clues"] == {"picture": "4.\n..", "mean": "area", "per_tile": 1}
    with pytest.raises(pavage.BadInput, match="clues"):
        edited(shikaku, Paint("clues", [[1, 1]], ["many"]))


@pytest.mark.parametrize("grid", GRIDS)
def test_all_of_the_tray_can_be_taken_and_redrawn(grid):
    tray = pieces.tray(grid)
    for offer in tray["sets"]:
        assert read(edited(GRIDS[grid], Take(offer["name"]))).pieces
    for offer in tray["pieces"]:
        text = edited(GRIDS[grid], Take(offer["name"]))
        paper = pieces.piece_paper(reading := Reading(text, PATH), reading.piece_entries[0], 0)
        cells = list(map(list, paper["cells"]))
        assert all(cell in paper["paper"]["cells"] for cell in cells)
        (redrawn,) = read(edited(text, Shape(cells, 0))).pieces
        assert (redrawn.outline, redrawn.high) == (read(text).pieces[0].outline, 1)


def test_a_piece_that_falls_apart_is_refused():
    with pytest.raises(pavage.BadInput, match="falls apart"):
        edited("shape: 4x4\n", Shape([[1, 1], [2, 2]]))


@pytest.mark.parametrize(
    ("text", "ways"),
    [
        ("shape: 5x5\npieces: F-pentomino", 8),
        ("shape: 5x5\npieces: {piece: F-pentomino, reflect: false}", 4),
        ("shape: 3x3x3\npieces: L-tetromino", 24),
        ("shape: 3x3x3\npieces: A-tetracube", 12),
        ("shape: 2x2\npieces: {piece: PN, marks: true}", 4),
        ("grid: hexagonal\nshape: {triangle: 4}\npieces: bone", 3),
        ("grid: triangular\nshape: {triangle: 6}\npieces: ^v^v", 6),
    ],
)
def test_the_piece_in_hand_can_lie_in_every_way(text, ways):
    reading, reached = Reading(text, PATH), [0]
    for form in reached:
        reached += {*hand.in_hand(reading, form)["moves"].values()} - {None, *reached}
    assert len(reached) == ways


def test_tiles_are_laid_where_they_were_shown_and_lifted():
    text = "shape: 2x3\ntopology: cylinder\npieces: {piece: domino, count: 3}\n"
    shown = hand.in_hand(Reading(text, PATH), 0)
    for cell, tile in shown["landings"]:
        (laid,) = read(edited(text, Lay(0, cell))).given
        assert sorted(map(list, laid)) == sorted(shown["tiles"][tile])
    laid = edited(text, Lay(1, [1, 1]), Lay(1, [1, 2]))
    with pytest.raises(pavage.BadInput, match="does not fit"):
        edited(laid, Lay(0, [1, 3]))
    assert edited(laid, Lift([2, 1]), Lift([1, 2])) == text
    assert read(edited(laid, Paint("hole", [[2, 2]])))["given"] == read(laid)["given"][:1]
    assert not read(edited(laid, Resize([1, 1]))).given


def test_a_mistake_has_its_line_and_leaves_the_drawing():
    view = view_of("shape: 2x3\n\npieces: pentominos!\n", PATH, None)
    assert view["mistake"]["line"] == 3
    assert "unknown piece" in view["mistake"]["message"]
    assert view["board"]["area"] == 6


def test_an_address_becomes_a_spec():
    address = "https://puzz.link/p?shikaku/2/2/2h2"
    assert read(address_text(address))["clues"] == read(address)["clues"]
    assert read(edited(address, Rule("tatami", "true")))["clues"] == read(address)["clues"]


@pytest.mark.slow
def test_every_example_opens_and_keeps_its_keys():
    for name in examples():
        view = view_of(text := example_text(name), PATH, None)
        assert view["board"] or view["whyNotDrawn"]
        assert not view["mistake"] or "\n---" in text, name
        if view["board"] and not view["mistake"]:
            marked = edited(text, Paint("regions", [view["board"]["paper"]["cells"][0]], [""]))
            assert read(marked).keys() == read(text).keys()
            assert edited(text, Rule("connected", view["rules"]["connected"] or None)) == text
