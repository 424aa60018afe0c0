"""Pictures of triangular and hexagonal boards and of graphs, read back from their figures."""

import re
import subprocess
from collections import Counter
from dataclasses import replace
from itertools import combinations, pairwise, product
from math import sqrt
from xml.etree import ElementTree

import numpy as np
import pytest

import pavage
from conftest import program
from pavage import BadInput, Spec
from pavage.geometry import Board
from pavage.render.counts import count_text
from pavage.render.layout import scene_of
from pavage.render.palette import CUBE_TONES, HOLE_COLOUR, INK, NEEDY, RED, SCARCE, channels
from pavage.render.pictures import drawing_of, picture_of, pieces_picture, svg_of
from pavage.render.piece_text import pieces_text
from pavage.render.scene import BOLD_LETTER_WIDTH, Discs, Label, Polygons, Raster, Strokes
from pavage.render.views import graph_layout, graphs, lattices
from pavage.render.words import describe, puzzle_text, result_text
from pavage.spec.lattices import LATTICES

TRIANGLES, HEXAGONS = {"grid": "triangular"}, {"grid": "hexagonal"}
LOZENGES = TRIANGLES | {"shape": {"hexagon": [3, 2, 4]}, "holes": [[3, 2, 0], [4, 2, 1]]}
BENZEL = HEXAGONS | {"shape": {"benzel": [5, 7]}, "pieces": "bone"}
TORUS = HEXAGONS | {
    "shape": {"parallelogram": [6, 4]},
    "topology": "torus",
    "pieces": ["bone", "stone"],
    "given": [[[5, 0], [0, 0], [1, 0]], [[2, 3], [2, 0], [2, 1]]],
}
RING = TRIANGLES | {"shape": {"parallelogram": [1, 2]}, "topology": "cylinder"}
CUBE = [[a, a | 1 << bit] for a in range(16) for bit in range(4) if not a >> bit & 1]
NAME = '<b>&"$x_%\\\x07'
NAMED = {"graph": {"edges": [[NAME, "Zoë"], ["Zoë", 3], [3, 4]]}}


def buckyball():
    """A vertex for each end of each edge of an icosahedron."""
    golden = (1 + sqrt(5)) / 2
    corners = [np.roll([0, a, b], k) for a in (1, -1) for b in (golden, -golden) for k in range(3)]
    near = np.isclose(np.linalg.norm(np.array(corners)[:, None] - corners, axis=2), 2)
    ends = np.argwhere(near).tolist()
    return [
        [i, j]
        for (i, (a, b)), (j, (c, d)) in combinations(enumerate(ends), 2)
        if (a, b) == (d, c) or (a == c and near[b, d])
    ]


def corners_of(cell):
    """In order, as x + iy with y upwards, where neighbouring periods are 1 apart."""
    slope = np.exp(1j * np.pi / 3)
    origin = cell[0] + cell[1] * slope
    if len(cell) == 2:
        return origin + slope ** np.arange(6) * np.exp(1j * np.pi / 6) / sqrt(3)
    return origin + np.array([[0, 1, slope], [1, 1 + slope, slope]][cell[2]])


def key(*points):
    return frozenset((round(p.real * 12), round(p.imag * 12 / sqrt(3))) for p in points)


class Reading:
    """A lattice's picture in the terms of `corners_of`."""

    def __init__(self, subject, **style):
        spec = getattr(subject, "spec", subject)
        self.cells = spec.frame.cells(np.flatnonzero(spec.outline))
        self.figures = scene_of(drawing_of(subject), **({"bare": True} | style)).figures
        polygons = [figure for figure in self.figures if isinstance(figure, Polygons)]
        board = [f for f in polygons if np.ptp(f.corners[0, :, 0]) > 0.9]  # no arrows or pieces
        drawn = np.concatenate([figure.corners @ (1, -1j) for figure in board])
        true = np.array(list(map(corners_of, self.cells)))
        assert drawn.shape == true.shape
        self.scale = drawn.std() / true.std()
        self.shift = drawn.mean() - true.mean() * self.scale
        self.colours = {
            key(*self.points(polygon)): figure.colour for figure in board for polygon in figure[0]
        }

    def points(self, rows):
        return (np.reshape(rows, (-1, 2)) @ (1, -1j) - self.shift) / self.scale

    def colour(self, cell):
        return self.colours[key(*corners_of(cell))]

    def walls(self):
        """Each side once, however the strokes are joined up."""
        (walls,) = (f for f in self.figures if isinstance(f, Strokes) and f.colour == INK)
        side, found = abs(np.diff(corners_of(self.cells[0]))[0]), []
        for start, end in map(self.points, walls.segments):
            steps = np.linspace(start, end, round(abs(end - start) / side) + 1)
            found += [key(*ends) for ends in pairwise(steps)]
        assert len(found) == len(set(found))
        return set(found)


def sides_of(cell):
    corners = corners_of(cell)
    return [key(*ends) for ends in zip(corners, np.roll(corners, 1), strict=True)]


@pytest.mark.parametrize("spec", [LOZENGES, BENZEL, TORUS, RING])
def test_walls_run_round_each_tile_and_open_where_it_crosses_a_seam(spec):
    result = pavage.solve(spec, seed=1)
    picture, expected = Reading(result), set()
    for tile in result.tiles:
        unrolled = tile.get("offsets", tile["cells"])
        times = Counter(side for cell in unrolled for side in sides_of(cell))
        for cell, lying in zip(tile["cells"], unrolled, strict=True):
            pairs = zip(sides_of(cell), sides_of(lying), strict=True)
            expected |= {side for side, twin in pairs if times[twin] == 1}
        assert len(set(map(picture.colour, tile["cells"]))) == 1
    for hole in spec.get("holes", []):
        assert picture.colour(hole) == HOLE_COLOUR
    assert picture.walls() == expected


def test_clues_keep_clear_of_coordinates():
    rule = {"cells": "covered", "each": "row", "max": [11, 12, 13, 14, 15]}
    spec = Spec(HEXAGONS, shape={"hexagon": [3, 3, 3]}, cover="any", constraints=[rule])
    labels = [f for f in scene_of(drawing_of(spec)).figures if isinstance(f, Label)]
    clues = [label for label in labels if label.text.startswith("≤")]
    numbers = [label for label in labels if label.text.isdigit()]
    assert (len(clues), len(numbers)) == (5, 10)
    for clue, number in product(clues, numbers):
        widths = BOLD_LETTER_WIDTH * (len(clue.text) * clue.size + number.size)
        is_beside = abs(clue.x - number.x) > widths / 2
        assert is_beside or abs(clue.y - number.y) > (clue.size + number.size) / 2


def test_each_direction_of_lozenge_has_a_tone_of_its_own():
    result = pavage.solve(LOZENGES)
    for mono in (False, True):
        picture = Reading(result, mono=mono)
        tones = {
            (tuple(np.subtract(*tile["cells"])), picture.colour(tile["cells"][0]))
            for tile in result.tiles
        }
        assert len(tones) == len(dict(tones)) == len(set(dict(tones).values())) == 3
        assert mono or set(dict(tones).values()) == set(CUBE_TONES)


@pytest.mark.parametrize("spec", [LOZENGES, BENZEL, TORUS])
def test_coordinates_stand_in_line_with_their_cells(spec):
    picture = Reading(Spec(spec), bare=False)
    numbers = [f for f in picture.figures if isinstance(f, Label) and f.colour == lattices.FAINT]
    middle = 0.5 * (spec["grid"] == "triangular")
    for axis in (0, 1):
        shown = [label for label in numbers if label.bold == axis]
        assert sorted(int(label.text) for label in shown) == sorted(
            {c[axis] for c in picture.cells}
        )
        for label in shown:
            (point,) = picture.points(label[:2])
            y = point.imag * 2 / sqrt(3)
            assert (point.real - y / 2, y)[axis] == pytest.approx(
                int(label.text) + middle, abs=0.01
            )


def test_a_tile_has_a_numbered_tab_at_both_edges_of_each_seam_that_it_crosses():
    figures = scene_of(drawing_of(Spec(TORUS)), bare=True).figures
    tabs = [f for f in figures if isinstance(f, Label) and f.text.isdigit()]
    assert sorted(tab.text for tab in tabs) == ["1", "1", "2", "2"]
    jumps = [complex(*a[:2]) - complex(*b[:2]) for a, b in (tabs[:2], tabs[2:])]
    assert sorted(round(np.degrees(np.angle(jump))) % 180 for jump in jumps) == [0, 120]
    assert sorted(map(abs, jumps)) == pytest.approx([4.7, 6.8], abs=0.1)


def test_given_forbidden_and_marked_cells_show_where_they_are():
    marked = {"piece": {"cells": [[0, 0, 0], [0, 0, 1]]}, "marks": "PN"}
    spec = LOZENGES | {"given": [[[2, 3, 0], [2, 3, 1]]], "forbid": [[[4, 1, 0], [4, 1, 1]]]}
    picture = Reading(Spec(spec))
    (cross,) = (f for f in picture.figures if isinstance(f, Strokes) and f.colour == RED)
    between = (corners_of([4, 1, 0]).mean() + corners_of([4, 1, 1]).mean()) / 2
    assert abs(picture.points(cross.segments).mean() - between) < 0.01
    (pins,) = (f for f in picture.figures if isinstance(f, Discs))
    middles = np.array([corners_of(cell).mean() for cell in spec["given"][0]])
    assert (abs(picture.points(pins.centres) - middles) < 0.25).all()

    picture = Reading(Spec(LOZENGES | {"pieces": [marked], "marks": {"cells": {"P": [[2, 3, 1]]}}}))
    (mark,) = (f for f in picture.figures if isinstance(f, Label) and f.text == "P")
    assert abs(picture.points(mark[:2])[0] - corners_of([2, 3, 1]).mean()) < 0.01


def test_a_region_has_a_bold_border():
    cells = [[2, 2], [2, 3], [3, 2]]
    spec = HEXAGONS | {"shape": {"hexagon": [3, 3, 3]}, "regions": {"cells": {"A": cells}}}
    picture = Reading(Spec(spec | {"cover": "any"}))
    (border,) = (f for f in picture.figures if isinstance(f, Strokes) and f.width > 0.1)
    times = Counter(side for cell in cells for side in sides_of(cell))
    assert {key(*picture.points(ends)) for ends in border.segments} == {
        side for side in times if times[side] == 1
    }


def test_certificates_colour_their_cells():
    result = pavage.prove(TRIANGLES | {"shape": {"triangle": 4}}, certificate="hall")
    picture = Reading(result)
    for name, colour in (("cells", NEEDY), ("neighbours", SCARCE)):
        assert set(map(picture.colour, result.certificate[name])) == {colour}

    result = pavage.prove(result.spec, certificate="colouring")
    picture = Reading(result)
    assert re.search("10 (dark|light) cells", svg_of(result))
    assert len({(cell[2], picture.colour(cell)) for cell in picture.cells}) == 2
    assert len(set(picture.colours.values())) == 2

    claws = [[f"{arm}{a}", f"{arm}{(a + 1) % 3}"] for arm in "abc" for a in range(3)]
    claws += [["hub", f"{arm}0"] for arm in "abc"]
    result = pavage.prove({"graph": {"edges": claws}}, certificate="tutte")
    discs = {f.colour: len(f[0]) for f in scene_of(drawing_of(result)).figures if type(f) is Discs}
    assert (discs[SCARCE], discs[NEEDY]) == (1, 9)


def test_pixels_agree_with_polygons(monkeypatch):
    for spec in (LOZENGES, BENZEL):
        result = pavage.solve(spec)
        figures = scene_of(drawing_of(result), bare=True).figures
        with monkeypatch.context() as patch:
            patch.setattr(lattices.LatticeView, "most_outlined", 0)
            ((box, pixels),) = scene_of(drawing_of(result), bare=True).figures
        for corners, colour in (f for f in figures if isinstance(f, Polygons)):
            middles = corners.mean(axis=1, keepdims=True)
            inside = np.vstack(middles + 0.8 * (corners - middles))
            x, y = ((inside - box[:2]) / box[2:] * pixels.shape[1::-1]).astype(int).T
            assert (pixels[y, x] == channels(colour)).all()


def test_a_hexagon_of_side_sixty_keeps_its_outlines():
    figures = scene_of(drawing_of(Spec(TRIANGLES, shape={"hexagon": [60] * 3}))).figures
    assert not any(isinstance(figure, Raster) for figure in figures)
    assert sum(len(f.corners) for f in figures if isinstance(f, Polygons)) == 6 * 60**2


def test_a_fourth_grid_needs_no_drawing_code(monkeypatch):
    octagon = ((1, 0), (3, 0), (4, 1), (4, 3), (3, 4), (1, 4), (0, 3), (0, 1))
    table = {"name": "bathroom", "cell_noun": "slab", "axes": ((1, 0), (0, 1)), "scale": 4}
    table |= {"polygons": (octagon, ((4, 3), (5, 4), (4, 5), (3, 4)))}
    table |= {"turn": ((0, -1), (1, 0)), "mirror": ((-1, 0), (0, 1))}
    monkeypatch.setitem(LATTICES, "bathroom", replace(LATTICES["triangular"], **table))
    spec = Spec(grid="bathroom", shape={"parallelogram": [2, 1]}, given=[[[0, 0, 0], [0, 0, 1]]])
    figures = scene_of(drawing_of(spec), bare=True).figures
    polygons = np.vstack([f.corners for f in figures if isinstance(f, Polygons)]) @ (1, 1j)
    areas = abs((polygons.conj() * np.roll(polygons, 1, axis=1)).imag.sum(axis=1)) / 2
    assert sorted(areas) == pytest.approx([1 / 4, 1 / 4, 7 / 4, 7 / 4], abs=0.01)
    (walls,) = (f for f in figures if isinstance(f, Strokes) and f.colour == INK)
    assert len(walls.segments) == 2 * (8 + 4) - 4 - 2  # of four shared sides, two are no walls
    assert puzzle_text(Board(spec)).count("·") == 2


def test_the_terminal_outlines_triangles_and_hexagons():
    spec = TRIANGLES | {"shape": {"hexagon": [1, 1, 1]}, "given": [[[0, 1, 0], [0, 1, 1]]]}
    assert result_text(pavage.solve(spec)).split("\n")[1:] == [
        "             •───•",
        "[0, 1, 0]   /   / \\",
        "           •───•   •",
        "[0, 0, 1]   \\   \\ /",
        "             •───•",
    ]
    spec = HEXAGONS | {"shape": {"triangle": 2}, "holes": [[0, 1]], "forbid": [[[0, 0], [1, 0]]]}
    assert puzzle_text(Board(Spec(spec))).split("\n") == [
        "           / \\",
        "[0, 1]    │ ▒ │",
        "         / \\ / \\",
        "[0, 0]  │ · × · │",
        "         \\ / \\ /",
    ]


def test_a_wide_board_has_one_character_for_each_cell():
    strip = HEXAGONS | {"shape": {"parallelogram": [48, 2]}}
    top, bottom = result_text(pavage.solve(strip | {"pieces": "bone"})).split("\n")[2:]
    assert top.startswith(" ") and len(top.split()) == len(bottom.split()) == 48
    assert set(Counter((top + bottom).replace(" ", "")).values()) == {3}
    given = [[[0, 1], [0, 0]], [[1, 0], [2, 0]], [[1, 1], [2, 1]], [[3, 1], [3, 0]]]
    top, bottom = result_text(pavage.solve(strip | {"given": given})).split("\n")[1:]
    assert (top[:8], bottom[:8]) == (" / < > /", "/ < > / ")


def test_boards_that_differ_have_different_titles():
    shapes = [{"parallelogram": [2, 3]}, {"parallelogram": [3, 2]}, {"triangle": 3}]
    specs = [grid | {"shape": shape} for grid in (TRIANGLES, HEXAGONS) for shape in shapes]
    specs += [specs[0] | {"topology": "torus"}, {"shape": "2x3"}]
    specs += [HEXAGONS | {"shape": {"cells": [[0, 0], cell]}} for cell in ([1, 0], [0, 1])]
    specs += [{"graph": {"edges": [[1, 2], [3, end]]}} for end in (1, 2)]
    titles = [describe(Spec(spec)) for spec in specs]
    assert len(set(titles)) == len(specs) and titles[6].startswith("2×3 torus of triangles, 12 c")


@pytest.mark.parametrize("spec", [TRIANGLES | {"shape": {"hexagon": [1, 1, 1]}}, NAMED])
def test_counts_by_placement_and_by_cell(spec):
    result = pavage.count(spec, by_placement=True)
    drawing, is_graph = drawing_of(result), "graph" in spec
    assert sum(len(links) for links, _ in drawing.bars) == (0 if is_graph else 6)
    assert (len(drawing.tiles), len(drawing.crosses)) == ((2, 1) if is_graph else (0, 0))
    assert ("Impossible (1 tile): Zoë–3" if is_graph else "50.000%") in count_text(result)
    result = pavage.count(spec, map=result.spec.pieces[0].name)
    assert svg_of(result).count(">100<") == result.spec.area
    assert ("1  Zoë" if is_graph else "2  [0, 1, 1]") in count_text(result)


def crossings(places, edges):
    def side(a, b, c):
        return np.sign(((c - a) / (b - a)).imag)

    return sum(
        side(a, b, c) != side(a, b, d) and side(c, d, a) != side(c, d, b)
        for (a, b), (c, d) in combinations(places[edges].tolist(), 2)
        if len({a, b, c, d}) == 4
    )


@pytest.mark.parametrize(
    ("edges", "most_crossings"),
    [
        (buckyball(), 0),
        (CUBE, 24),
        ([[0, leaf] for leaf in range(1, 12)], 0),
        ([[0, 1], [2, 3], [3, 4], [4, 2], [5, 6], [6, 7]], 0),
    ],
)
def test_no_vertex_lies_on_another_or_on_a_strangers_edge(edges, most_crossings):
    edges = np.array(edges)
    places = graph_layout.graph_layout(edges.max() + 1, edges) @ (1, 1j)
    assert min(abs(a - b) for a, b in combinations(places, 2)) > 1
    for ends in edges:
        along = np.linspace(*places[ends], 50)
        assert abs(np.delete(places, ends)[:, None] - along).min() > 0.55
    assert crossings(places, edges) <= most_crossings
    graph_layout._layout.cache_clear()
    assert (graph_layout.graph_layout(len(places), edges) @ (1, 1j) == places).all()


def test_a_band_joins_the_names_of_each_matched_pair():
    result = pavage.solve({"graph": {"edges": CUBE}, "holes": [0, 1]})
    figures = scene_of(drawing_of(result), bare=True).figures
    names = {f[:2]: int(f.text) for f in figures if isinstance(f, Label)}
    (bands,) = (f for f in figures if isinstance(f, Strokes) and f.colour == INK)
    drawn = [[names[x, y], names[to_x, to_y]] for x, y, to_x, to_y in bands.segments.tolist()]
    assert drawn == [tile["cells"] for tile in result.tiles] and len(names) == 16
    assert "Matched: " + ", ".join(f"{a}–{b}" for a, b in drawn) in result_text(result)


def test_names_of_vertices_stay_text():
    result = pavage.solve(NAMED)
    texts = list(ElementTree.fromstring(result._repr_svg_()).itertext())
    assert NAME[:-1] + " " in texts and "Zoë" in texts
    assert "\x07" not in result_text(result) + puzzle_text(result.board)


def test_a_large_graph_loses_its_names_and_a_huge_one_is_refused(monkeypatch):
    result = pavage.solve({"graph": {"edges": [[a, (a + 1) % 1200] for a in range(1200)]}})
    assert "too large to show its names" in svg_of(result) and ">17<" not in svg_of(result)
    monkeypatch.setattr(graphs, "MOST_VERTICES", 1000)
    with pytest.raises(BadInput, match="too large to draw; the limit is 1,000 vertices"):
        svg_of(result)
    assert result._repr_svg_() is None


def test_pieces_are_listed_on_any_grid():
    assert pieces_text(Spec(TORUS).pieces).split("\n") == [
        "bone            stone",
        " / \\ / \\ / \\       / \\",
        "│   │   │   │     │   │",
        " \\ / \\ / \\ /     / \\ / \\",
        "                │   │   │",
        "                 \\ / \\ /",
    ]
    pieces = Spec(shape="6x10", pieces="pentominoes").pieces
    text = pieces_text(pieces)
    assert text.count("#") == 60 and max(map(len, text.split("\n"))) <= 100
    for listed in (pieces, Spec(TORUS).pieces):
        texts = set(ElementTree.fromstring(pieces_picture(listed, ".svg")).itertext())
        assert texts >= {piece.name for piece in listed}


@pytest.mark.slow
@pytest.mark.parametrize("spec", [TORUS, LOZENGES, NAMED])
def test_every_format(tmp_path, spec):
    result = pavage.solve(spec)
    assert picture_of(result, ".png").startswith(b"\x89PNG")
    assert picture_of(result, ".pdf", mono=True).startswith(b"%PDF")
    pavage.draw(result, tmp_path / "board.tex")
    page = r"\documentclass{article}\usepackage{tikz}\begin{document}\input{board}\end{document}"
    command = [program("pdflatex"), "-halt-on-error", "-jobname=page", page]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=60)


def test_a_report_replays_the_same_figures(tmp_path, open_page):
    study = pavage.batch([BENZEL, TORUS, NAMED], tmp_path, jobs=1, task="solve")
    page = open_page(study.report)
    page.locator("#jobs button").first.click()
    for result in study:
        figures = scene_of(drawing_of(result), bare=True).figures
        (walls,) = (f for f in figures if isinstance(f, Strokes) and f.colour == INK)
        path = page.locator(f'#picture path[stroke="{INK}"]').first.get_attribute("d")
        replayed = np.array(re.findall(r"[^ML,]+", path), float).reshape(-1, 4)
        shapes = [
            sorted((ends - np.tile(ends.reshape(-1, 2).min(axis=0), 2)).sum(axis=1).tolist())
            for ends in (walls.segments, replayed)
        ]
        assert shapes[0] == pytest.approx(shapes[1], abs=0.01)
        texts = Counter(page.locator("#picture text").all_text_contents())
        assert texts >= Counter(figure.text for figure in figures if isinstance(figure, Label))
        page.keyboard.press("ArrowRight")
    assert page.locator("#picture b").count() == 0


def test_the_key_gives_the_letter_of_every_member_of_a_set():
    spec = HEXAGONS | {"shape": {"parallelogram": [7, 4]}, "pieces": "tetrahexes"}
    pieces = [piece | {"name": f"bit{n}"} for n, piece in enumerate(Spec(spec)["pieces"], 1)]
    texts = set(ElementTree.fromstring(svg_of(pavage.solve(spec | {"pieces": pieces}))).itertext())
    assert texts >= {f"{letter}: bit{n}" for n, letter in enumerate("ACDEFGH", 1)}
