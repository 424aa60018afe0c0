"""Which pieces tile a rectangle: the argument from corners, and the search for a first tiling."""

import copy
import random
import subprocess
from functools import cache
from itertools import product

import pytest

import pavage
from conftest import program
from pavage.api.inputs import spec_or_sweep
from pavage.backends.base import Problem, Run
from pavage.backends.methods.growth.labels import tiling_of
from pavage.backends.methods.growth.quadrant import Quadrant
from pavage.backends.solvers.pysat import PySat
from pavage.geometry import Board, Solution
from pavage.kernel.errors import CheckFailed
from pavage.kernel.families.boards import Boards
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.finders.corners import corners_of
from pavage.questions.classify.finders.effort import EFFORTS
from pavage.questions.classify.sizes.search import SizeSearch
from pavage.results.checking import check
from pavage.spec.surfaces import SURFACES

# Karl Dahlke's "gun theorem" says that this tiles no rectangle, since its corners go on for ever.
GUN = "######/.#...."
X, DOMINO, Y = ".#./###/.#.", "##", "####/.#.."


def spec_of(*drawings, reflect=True, **keys):
    pictures = ({"picture": drawing.replace("/", "\n"), "cell": "#"} for drawing in drawings)
    pieces = [{"piece": picture, "count": "any", "reflect": reflect} for picture in pictures]
    return pavage.Spec({"shape": "mxn", "pieces": pieces} | keys)


def found_for(spec, nodes=5_000):
    return corners_of(Boards(dict(spec)).sample.grid.forms, 6, nodes, Run())


@cache
def certificate_of(drawing):
    return found_for(spec_of(drawing))


def failure(spec, certificate, status="impossible"):
    prover = Prover(dict(spec))
    try:
        prover.check(prover.boards.every, status, certificate)
    except CheckFailed as failed:
        return str(failed)
    return None


def corners(*pairs):
    return {"kind": "corners", "corners": [{"path": p, "nodes": nodes} for p, nodes in pairs]}


def test_a_corner_that_cannot_be_filled_or_that_leads_on_for_ever():
    assert certificate_of(X)["corners"][0]["nodes"] == [[0, 0]]
    assert len(certificate_of(GUN)["corners"]) > 1
    for drawing in (X, GUN):
        assert not failure(spec_of(drawing), certificate_of(drawing))
        assert not failure(spec_of(drawing, shape="9xn", tatami=True), certificate_of(drawing))
        assert failure(spec_of(drawing), certificate_of(drawing), "solved")


@pytest.mark.parametrize("drawings", [[DOMINO], [Y], ["###/###/#.."], [X, DOMINO], [GUN, "#"]])
def test_pieces_that_tile_a_rectangle_get_no_certificate_and_fail_those_of_others(drawings):
    assert found_for(spec := spec_of(*drawings)) is None
    assert failure(spec, certificate_of(X)) and failure(spec, certificate_of(GUN))


@pytest.mark.parametrize(
    "keys", [{"shape": "2xmxn"}, *({"topology": s} for s in SURFACES if s != "plane")], ids=str
)
def test_only_a_flat_rectangle_has_corners(keys):
    assert "only a flat rectangle" in failure(spec_of(X, **keys), certificate_of(X))


@pytest.mark.parametrize(
    ("drawing", "forged", "cause"),
    [
        ("#", corners(), "not the board's own"),
        ("#", corners(("UR", [])), "leaves a case open"),
        ("#", corners(("UR", [[0, 0]])), "leaves a case open"),
        ("#", corners(("UR", [[0, 0, 1]]), ("UR", [[0, 0, 1]])), "no further in"),
        ("#", corners(("UR", [[0, 0], [1, 1, 0]])), "no such corner"),
        ("#", corners(("UR", [[0, 0], [1, 1, -1]])), "names nothing"),
        ("#", corners(("UR", [[0, 1, 1]]), ("", [[0, 1, 1]])), "a path goes up"),
        # True of a quadrant: each square leaves a corner beside it, or a cell to cover.
        ("#", corners(("URR", [[0, 0], [0, 1, 1]]), ("UR", [])), "corner may be off the board"),
        ("#", corners(("URR", [[0, 0], [0, 1]])), "cell may be off the board"),
        ("##/##", corners(("UURR", [[0, 0], [1, 1, 1]]), ("UR", [])), "lacks a wall"),
        (X, corners(("URUR", [[0, 0]])), "not the board's own"),
        (X, corners(("UUURRR", [[0, 0], [0, 0]])), "nodes to spare"),
        (X, corners(("UUURRR", [[0, 0]]), ("UR", [])), "leaves a case open"),
        (X, corners(("UUURRR", [[0, 0.0]])), "miswritten"),
        (X, {"kind": "corners"}, "miswritten"),
    ],
)
def test_forged_corners(drawing, forged, cause):
    assert cause in failure(spec_of(drawing), forged)


def test_no_node_or_corner_may_be_left_out():
    draw, spec = random.Random(0), spec_of(GUN)
    for at in range(1, len(certificate_of(GUN)["corners"]), 3):
        lacks_node, lacks_corner = (copy.deepcopy(certificate_of(GUN)) for _ in range(2))
        nodes = lacks_node["corners"][at]["nodes"]
        del nodes[draw.randrange(len(nodes))], lacks_corner["corners"][at]
        assert failure(spec, lacks_node) and failure(spec, lacks_corner)


def test_the_parts_of_a_cut_rectangle_are_never_refuted():
    """Several pieces, some inside others, for which a tiling is known without any search."""
    draw = random.Random(1)
    for _ in range(20):
        rows, columns = draw.randint(2, 4), draw.randint(3, 5)
        cuts = [draw.randint(1, columns - 1) for _ in range(rows)]
        left = "/".join(("#" * cut).ljust(columns, ".") for cut in cuts)
        right = left.translate(str.maketrans("#.", ".#"))
        spec = spec_of(left, right, reflect=draw.random() < 0.5)
        assert found_for(spec, 1_000) is None, left


@pytest.mark.slow
def test_the_theorem_its_documents_and_its_check(tmp_path):
    result = pavage.classify(spec_of(GUN), html=tmp_path / "a.html", latex=tmp_path / "a.tex")
    assert result.status == "classified" and len(result.families) == 1
    assert result.theorem.endswith("whatever its size.")
    assert "each corner leads to one further in" in str(pavage.verify(result))
    page = (tmp_path / "a.html").read_text()
    assert "corners without end" in page and "The corners" in page
    command = [program("pdflatex"), "-halt-on-error", "-draftmode", "a.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0
    assert not pavage.verify(result.to_dict() | {"spec": dict(spec_of("#####/.#..."))})


@pytest.mark.parametrize(
    ("pieces", "rules"),
    [
        ([{"piece": "L-tetromino", "reflect": False}, "1x3"], {"symmetry": "half-turn"}),
        ([{"piece": name, "rotate": False} for name in ("L-tromino", "1x2")], {}),
    ],
)
def test_one_formula_tiles_the_same_boards_as_one_for_each(pieces, rules):
    family = pavage.Spec(shape="mxn", pieces=pieces, stock="any")
    quadrant, statuses = Quadrant(Board(family.sample).forms.outlines), set()
    for size in product([5, 2, 3, 6], [4, 1, 7, 5]):
        board = Board(spec := pavage.Spec(dict(family.sized(size)) | rules))
        statuses.add(status := PySat().solve(Problem(spec), Run()).status)
        labels = quadrant.tiling(size, 10_000, Run())
        assert (labels is not None) == (status == "solved"), size
        if labels is not None:
            check(board, Solution(tiling_of(board, labels)))
    assert statuses == {"solved", "impossible"}


def first_tiled(spec):
    """The size that the first round tiles first, or None if it shows that there is none."""
    classifier = SizeSearch(spec, Run())
    for _ in classifier.round(EFFORTS[0]):
        for fact in classifier.known.facts:
            if fact.status == "solved":
                return tuple(sides.first for sides in fact.sizes)
    assert [fact.status for fact in classifier.known.families()] == ["impossible"]
    return None


@pytest.mark.slow
def test_the_heptominoes_that_tile_a_rectangle():
    """OEIS A126139 counts five besides the bar. The two large boards are in Dahlke's tables."""
    specs = spec_or_sweep({"shape": "mxn", "sweep": {"pieces": {"polyforms": 7}}})
    sizes = list(map(first_tiled, specs))
    assert len(sizes) == 108
    assert sorted(filter(None, sizes)) == [(1, 7), (2, 7), (2, 7), (2, 7), (14, 14), (21, 26)]
