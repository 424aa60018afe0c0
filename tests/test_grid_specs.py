"""What users type for triangles, hexagons and graphs: pictures, files of edges, and mistakes."""

import json
from random import Random

import networkx
import numpy as np
import pytest

import pavage
from brute_grids import centre, pushed, shape_cells
from pavage import BadInput, Spec
from random_grids import random_patch, random_problem

TRIANGLES = {"grid": "triangular", "shape": {"triangle": 3}}
HEXAGONS = {"grid": "hexagonal", "shape": {"hexagon": [2, 2, 2]}}
SQUARE = {"graph": {"edges": [[1, 2], [2, 3], [3, 4], [4, 1]]}}


def drawn(characters):
    """A character at each cell's centre, as it is seen."""
    across = {cell: (2 * centre(cell)[0] + centre(cell)[1]) // 3 for cell in characters}
    left, heights = min(across.values()), [cell[1] for cell in characters]
    rows = [
        [" "] * (max(across.values()) - left + 1) for _ in range(min(heights), max(heights) + 1)
    ]
    for cell, character in characters.items():
        rows[max(heights) - cell[1]][across[cell] - left] = character
    return "\n".join(map("".join, rows))


def plain(cells):
    return drawn({cell: "#" if len(cell) == 2 else "^v"[cell[2]] for cell in map(tuple, cells)})


@pytest.mark.parametrize("grid", ["triangular", "hexagonal"])
def test_pictures_say_what_lists_do(grid):
    for random in map(Random, range(40)):
        cells = pushed(random_patch(random, grid, random.randint(2, 14)))
        letters = {cell: random.choice("AB.") for cell in cells} | {cells[0]: "A"}
        by_name = {name: [c for c in cells if letters[c] == name] for name in "AB"}
        marked = {"piece": drawn(dict.fromkeys(cells, "A") | {cells[0]: "B"}), "marks": True}
        if grid == "triangular":
            first = min(cells, key=lambda cell: (-cell[1], cell[0], cell[2]))
            marked["piece"] = {"picture": marked["piece"], "first": ["up", "down"][first[2]]}
        fixed = {"rotate": False, "reflect": False}
        pictures = {
            "shape": plain(cells),
            "holes": drawn(dict.fromkeys(cells, ".") | {cells[-1]: "x"}),
            "regions": drawn(letters),
            "marks": drawn(letters),
            "pieces": [{"piece": plain(cells), **fixed}, marked | fixed | {"name": "m"}],
        }
        marks = "B" + "A" * len(cells[1:])
        lists = {
            "shape": {"cells": cells},
            "holes": [cells[-1]],
            "regions": {"cells": by_name},
            "marks": {"cells": by_name},
            "pieces": [
                {"cells": cells, **fixed},
                {"cells": cells, "marks": marks, "name": "m"} | fixed,
            ],
        }
        assert Spec(pictures, grid=grid) == Spec(lists, grid=grid)


def test_a_picture_lies_on_a_board_wherever_that_is():
    cells = shape_cells("hexagonal", {"benzel": [3, 3]})
    for hole in cells:
        picture = drawn(dict.fromkeys(cells, ".") | {hole: "#"})
        assert Spec(grid="hexagonal", shape={"benzel": [3, 3]}, holes=picture)["holes"] == [[*hole]]


@pytest.mark.parametrize(
    "text",
    [
        "shape: |2\n    ^\n   ^v^\n  ^v^v^\n",
        "shape: |\n  ..^..\n  .^v^.\n  ^v^v^\n",
        "\ufeffshape: |\r\n  ..▲  \r\n  .▲▼▲\r\n  ▲▼▲▼▲\r\n\r\n",
        "shape: |\n  .\xa0A\n  .AVA\n  AVAVA\n",
        'shape: ["  ^", " ^v^", "^v^v^"]\n',
        "shape:\n  first: up\n  picture: |\n    ..#\n    .###\n    #####\n",
    ],
)
def test_ways_to_save_one_picture(text, tmp_path):
    (tmp_path / "spec.yaml").write_bytes(f"{text}Grid: Triangular".encode())
    cells = list(map(list, shape_cells("triangular", {"triangle": 3})))
    assert pavage.load(tmp_path / "spec.yaml")["shape"] == {"cells": cells}


def test_pieces_that_have_only_one_meaning_need_no_more_words():
    assert (
        Spec(HEXAGONS, pieces="###").pieces[0].forms
        == Spec(HEXAGONS, pieces="bone").pieces[0].forms
    )
    assert Spec(TRIANGLES, pieces="##") == Spec(TRIANGLES, pieces="AV") == Spec(TRIANGLES)
    assert Spec(HEXAGONS, shape="ooo") == Spec(HEXAGONS, shape="1 1 1 0")
    assert len(Spec(TRIANGLES, pieces={"piece": "PN", "marks": True}).pieces[0].forms) == 6
    assert Spec(TRIANGLES, pieces=".#\n###").pieces == Spec(TRIANGLES, pieces=".^\n^v^").pieces


@pytest.mark.parametrize(
    ("board", "keys", "cause"),
    [
        (TRIANGLES, {"shape": ".#\n###"}, "may point up or down"),
        (TRIANGLES, {"pieces": "###\n###"}, "may point up or down"),
        (TRIANGLES, {"pieces": {"piece": "###", "rotate": False}}, "may point up or down"),
        (TRIANGLES, {"shape": "^v^\n^v^"}, "character 1 of row 2 is out of step"),
        (TRIANGLES, {"shape": "^ v ^"}, "out of step"),
        (TRIANGLES, {"shape": "^v#"}, "two kinds of mark"),
        (HEXAGONS, {"shape": "# #\n# #"}, "shift every second row"),
        (HEXAGONS, {"shape": "###\n###"}, "put a space between cells"),
        (HEXAGONS, {"shape": "# . #\n. . .\n# . #"}, "out of step"),
        (HEXAGONS, {"shape": "# #\n\t#"}, "tab"),
        (HEXAGONS, {"holes": ". .\n. # .\n. ."}, "does not have the board's shape"),
        (HEXAGONS, {"holes": " . . .\n. # . .\n . . ."}, "in several places"),
        (HEXAGONS, {"regions": " A A\nA B\n B B"}, r"none:\n \. \.\n\. \. \.\n \. \."),
        (HEXAGONS, {"pieces": ["# #", " #"]}, "several pieces or the rows of one"),
        (HEXAGONS, {"pieces": [[0, 0], [0, 1]]}, r"write \{cells"),
        (HEXAGONS, {"pieces": "# . #"}, "falls apart"),
        (HEXAGONS, {"shape": "8x8"}, r"\{parallelogram: \[a, b\]\}"),
        (HEXAGONS, {"shape": "8xn"}, "only for square grids"),
        (HEXAGONS, {"shape": "10"}, "not a shape"),
        (HEXAGONS, {"shape": "n"}, "not a shape"),
        (HEXAGONS, {"pieces": "3"}, "not a piece"),
        (HEXAGONS, {"pieces": "C4"}, "not a piece"),
        (TRIANGLES, {"pieces": "V"}, "not a piece"),
        (TRIANGLES, {"pieces": ["I", "V"]}, "not a piece"),
        (HEXAGONS, {"pieces": "^v^"}, "needs `grid: triangular`"),
        (HEXAGONS, {"holes": [1, 1]}, r"write \[\[1, 1\]\]"),
        (HEXAGONS, {"holes": ["a1", "b2"]}, "not a list of cells"),
        (HEXAGONS, {"holes": {"cells": [[1, 1]]}}, "with no key"),
        (HEXAGONS, {"regions": {"A": [[1, 1]]}}, "list the cells under each name"),
        (TRIANGLES, {"given": [[0, 0, 0], [0, 0, 1]]}, r"\[\[\[x, y, z\], \.\.\.\], "),
        (SQUARE, {"given": [1, 2]}, "a list of edges is"),
        (SQUARE, {"topology": "torus"}, "no sides to glue"),
        (HEXAGONS, {"shape": None}, "there is no board"),
        (HEXAGONS, {"grid": "square"}, "add `grid: triangular` or"),
        (HEXAGONS, {"holes": [[1, 1, 0]]}, r"write \[x, y\]"),
        (HEXAGONS, {"holes": "a1"}, "not a list of cells"),
        (HEXAGONS, {"holes": [[0, 0]]}, "off the board"),
        (TRIANGLES, {"holes": [["1", "-1"]]}, r"\[1, -1\] is not a cell"),
        (TRIANGLES, {"holes": [[1, 1]]}, r"write \[x, y, z\]"),
        (TRIANGLES, {"pieces": {"cells": [[0, 0], [0, 1]]}}, r"write \[x, y, z\]"),
        (TRIANGLES, {"shape": {"benzel": [3, 3]}}, "not a shape on the triangular grid"),
        (TRIANGLES, {"fault_free": True}, "`fault_free` is only for square grids"),
        (TRIANGLES, {"topology": "torus"}, "only a .parallelogram"),
        (TRIANGLES, {"shape": None, "sweep": {"size": "2..4"}}, "shape.triangle"),
        (SQUARE, {"pieces": "L-tromino"}, "only piece on a graph"),
        (SQUARE, {"holes": [5]}, "no vertex 5"),
        (SQUARE, {"regions": "AABB"}, "list the cells"),
        ({}, {"graph": {"edges": [[1, 2], [2, 2]]}}, r"\[2, 2\] is a loop"),
        ({}, {"graph": {"edges": [[1, 2], [2, 3], [2, 1]]}}, "listed twice"),
        ({}, {"graph": {"edges": [[1, 2], [1, 2]]}}, "listed twice"),
        ({}, {"graph": {"edges": [[1, 2]], "vertices": [1, 3]}}, "2 is not among"),
        ({}, {"graph": {"edges": [[1, 2], [True, 3]]}}, "True is not a vertex"),
        ({}, {"graph": {"edges": [[1, 2, 3]]}}, "not an edge"),
        ({}, {"graph": "nowhere.txt"}, "there is no file"),
        ({}, {"graph": networkx.DiGraph([(1, 2)])}, "directed"),
        ({}, {"graph": networkx.MultiGraph([(1, 2), (2, 1)])}, "listed twice"),
    ],
)
def test_refusals(board, keys, cause):
    with pytest.raises(BadInput, match=cause):
        Spec(board | keys)


@pytest.mark.parametrize("board", [TRIANGLES, SQUARE])
@pytest.mark.parametrize("command", ["classify", "sequence", "explain", "generate"])
def test_commands_for_squares_refuse_by_name(board, command):
    with pytest.raises(BadInput, match=r"square grids|grid|graph"):
        list(getattr(pavage, command)(board))


SLIPS = 20  # problems, each of whose keys is spoilt in turn
WRONG = [None, True, 0, -1, 1.5, 10**30, "", "x", "#", "^v", "a1", "1..2", "# #\n #", [], [[]], [1]]
WRONG += [[[1, 1]], [[0, 0, 0]], ["#"], [None], {}, {"cells": 1}, {"picture": 1}, {"cells": [[{}]]}]
WRONG += [{"piece": "#", "scale": 2}, {"polyforms": 2}, {"cells": {"": []}}, {"picture": "."}]


def _spoilt(random, value):
    """A copy with something else in one place."""
    if not (isinstance(value, dict | list) and value) or random.random() < 0.25:
        return random.choice(WRONG)
    at = random.choice(list(value) if isinstance(value, dict) else range(len(value)))
    copy = value.copy()
    copy[at] = _spoilt(random, value[at])
    return copy


@pytest.mark.parametrize("grid", ["triangular", "hexagonal", "graph"])
def test_any_slip_is_refused_or_read_back_the_same(grid):
    for seed in range(SLIPS):
        keys, random = random_problem(grid, seed), Random(seed)
        for key in [*keys, "regions", "marks"]:
            try:
                spec = Spec(keys | {key: _spoilt(random, keys.get(key))})
            except BadInput:
                continue
            assert Spec(json.loads(json.dumps(dict(spec)))) == spec


@pytest.mark.parametrize("marks", ["no", "NO", "off", "true"])
def test_marks_that_spell_a_word_stay_marks(marks):
    cells = [[x, 0] for x in range(len(marks))]
    spec = Spec(HEXAGONS, pieces={"cells": cells, "marks": list(marks)})
    assert Spec(dict(spec)).pieces[0].marks == marks
    if marks.islower():
        with pytest.raises(BadInput, match="a character for each"):
            Spec(HEXAGONS, pieces={"cells": cells, "marks": marks})


def test_a_long_graph_in_json(tmp_path):
    keys = {"name": "path", "graph": {"edges": [[n, n + 1] for n in range(9000)]}}
    (path := tmp_path / "path.json").write_text(json.dumps(keys))
    assert pavage.load(path) == Spec(keys)
    path.write_text(json.dumps(keys).replace("{", '{"name": "twice",\n', 1))
    with pytest.raises(BadInput, match=r"path.json:2: `name` is written twice"):
        pavage.load(path)


def load_edges(folder, data):
    (folder / "edges.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    (folder / "spec.yaml").write_text("graph: edges.csv")
    return pavage.load(folder / "spec.yaml")["graph"]


@pytest.mark.parametrize(
    "data",
    [
        "1 2\n2 3\n3 4\n4 1",
        "# a ring\n\n  1,2\n2\t3  # next\n% old\n3 ; 4\n4    1\n\n",
        '\ufeffSource,Target,Weight\r\n"1","2",7\r\n2,3,1\r\n3,4,\r\n4,1,2\r\n,,\r\n',
        "one\tother\n1\t2\n2\t3\n3\t4\n4\t1\n".encode("utf-16"),
        "atom_1,atom_2\n1,2\n2,3\n3,4\n4,1\n",
        "1 2 0.5\n2 3 1\n3 4 2.0\n4 1 1e-05\n",
        "1 2\n2 1\n2 3\n3 2\n3 4\n4 3\n4 1\n1 4\n",
    ],
)
def test_ways_to_save_a_list_of_edges(data, tmp_path):
    assert load_edges(tmp_path, data) == Spec(SQUARE)["graph"]


@pytest.mark.parametrize(
    ("text", "vertices"),
    [
        ("atom1,atom2\nC1,C2\n", ["C1", "C2"]),
        ("node1 node2\nnode3 node4\n", ["node1", "node2", "node3", "node4"]),
        ("u,v,length\na,b,1.5\nb,c,2\n", ["a", "b", "c"]),
        ("x,y\n-1,2\n", [-1, 2]),
        ('"[1","2.0"\nx[0],2\n', ["[1", "2.0", "x[0]", 2]),
    ],
)
def test_headings_are_told_from_names(text, vertices, tmp_path):
    assert load_edges(tmp_path, text)["vertices"] == vertices


def test_names_in_a_spreadsheet(tmp_path):
    graph = load_edges(tmp_path, 'from,to\nNew York,"Rome, ""IT"""\nZürich,007\n')
    assert graph["vertices"] == ["New York", 'Rome, "IT"', "Zürich", "007"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 2\n\n3\n", "edges.csv:3: .*not an edge"),
        ("1 2 3\n2 3\n", "edges.csv:1: .*a weight or another neighbour"),
        ("# sizes\n3 2\n1 2\n2 3\n", "edges.csv:2: .*numbers of vertices and edges"),
        ("[1, 2]\n[2, 3]\n", "may be punctuation"),
        ("- [1, 2]\n- [2, 3]\n", "may be punctuation"),
        ("p edge 3 2\ne 1 2\ne 2 3\n", "a weight or another neighbour"),
        ("1: 2\n2: 3\n", "may be punctuation"),
        ("a -- b\nb -- c\n", "may be punctuation"),
        ("1,2.0\n2,3.0\n", "may be the vertex 2"),
        ("id,source,target\n7,1,2\n8,2,3\n", "edges.csv:1: .*first two columns"),
        ("# nothing\n", "no edges"),
        ("1 2\n3 3\n", "loop"),
    ],
)
def test_bad_files_of_edges(text, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        load_edges(tmp_path, text)


def test_a_file_of_too_many_edges_is_not_read(tmp_path):
    with pytest.raises(BadInput, match="too many lines; the limit is 5,000,000 edges"):
        load_edges(tmp_path, "1 2\n" * 5_002_000)


@pytest.mark.parametrize("shape", ["{triangle:3}", "{hexagon:[2, 2, 2]}"])
def test_a_colon_without_its_space(shape, tmp_path):
    (tmp_path / "spec.yaml").write_text(f"grid: triangular\nshape: {shape}\n")
    with pytest.raises(BadInput, match=r"spec.yaml:2: .*put a space after"):
        pavage.load(tmp_path / "spec.yaml")


def test_networkx_graphs_and_their_files(tmp_path):
    graph = networkx.grid_2d_graph(4, 4)
    networkx.set_edge_attributes(
        graph, {edge: {"a": 1, "b": "x y"} for edge in list(graph.edges)[::2]}
    )
    networkx.write_edgelist(graph, tmp_path / "grid.txt")
    parts = {"edges": graph.edges, "vertices": graph.nodes}
    for typed in (graph, graph.to_directed(), tmp_path / "grid.txt", parts):
        assert pavage.count({"graph": typed}).count == "36"
    assert pavage.solve({"graph": graph, "holes": [(0, 0), (3, 3)]}).status == "impossible"
    graph.add_node("alone")
    assert Spec(graph=graph).area == 17
    assert Spec(graph={"edges": np.array(SQUARE["graph"]["edges"])}) == Spec(SQUARE)


def test_a_result_does_not_need_the_file_of_edges(cli, tmp_path):
    (tmp_path / "work").mkdir()
    load_edges(tmp_path / "work", "a b\nb c\nc d\n")
    cli("prove", "work/spec.yaml", "-o", "result.json")
    (tmp_path / "work/edges.csv").unlink()
    cli("verify", "result.json")


def test_sweeps_over_the_new_keys():
    def areas(**keys):
        return [spec.area for spec in Spec(**keys)]

    assert areas(shape={"triangle": 3}, sweep={"grid": ["triangular", "hexagonal"]}) == [9, 6]
    assert areas(**HEXAGONS, sweep={"shape.hexagon.1": "1..3"}) == [4, 7, 10]
    assert areas(shape={"piece": "L-tromino"}, sweep={"shape.scale": "1..3"}) == [3, 12, 27]
    assert areas(sweep={"graph": [networkx.path_graph(4), networkx.star_graph(3)]}) == [4, 4]


def test_replace_and_models():
    spec = Spec(grid="triangular", shape={"hexagon": [1, 1, 1]})
    assert spec.replace(shape={"hexagon": [2, 2, 2]}).area == 24
    assert spec.replace(grid="hexagonal", shape={"triangle": 3}) == Spec(
        HEXAGONS, shape={"triangle": 3}
    )
    for board, tile in ((spec, [[1, 0, 0], [1, 0, 1]]), (SQUARE, [2, 1])):
        model = pavage.model(board)
        model.add(model.tile(tile) + model.covered(tile[0]) == 2)
        assert pavage.count(model).count == "1"
