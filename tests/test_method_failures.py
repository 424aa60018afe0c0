"""Valid input that is awkward for one method still gets an answer, or a true reason."""

import itertools
import time

import pytest

import pavage
from brute import all_tilings
from pavage import Spec
from pavage.backends.base import Answer, Run
from pavage.backends.certifiers.stripes import stripes_certificate
from pavage.backends.methods.dimers.backend import Kasteleyn
from pavage.backends.methods.exact_cover import sharing
from pavage.backends.methods.matching.backend import Matching
from pavage.backends.methods.transfer import scan
from pavage.backends.methods.transfer.backend import Transfer
from pavage.backends.solvers.pysat import PySat
from pavage.errors import BadInput, CheckFailed, SolverFailed, Unsupported
from pavage.geometry import Board
from pavage.questions import solve as solving
from pavage.questions.count.counting import count
from pavage.questions.count.stream import Request, batches
from pavage.questions.solve import prove, solve
from pavage.results.checking import check_certificate
from pavage.scheduling.registry import ROW

FLOOR_TILES = ["30x30", "30x60"]
LARGE_SET = {"shape": "30x30", "set": {"double": 40, "each": {"max": 1}}}


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "365x420", "pieces": FLOOR_TILES},
        {"shape": "365x420", "pieces": FLOOR_TILES, "topology": "klein"},
        {"shape": "375x420", "pieces": FLOOR_TILES, "topology": "cylinder"},
        {"shape": "370x410", "pieces": ["20x20", "30x30"]},
        {"shape": "300x300", "pieces": "10x40"},
        {"shape": "360x420", "pieces": [{"piece": "30x30", "count": 3}, "30x60"]},
        {"shape": "60x60x65", "pieces": "10x10x20"},
    ],
)
def test_a_floor_with_too_many_placements_to_list_is_refuted(keys):
    result = prove(Spec(keys), Run())
    assert (result.status, result.backend) == ("impossible", "arithmetic")
    assert pavage.verify(result)


def test_stripes_refute_just_the_rectangles_that_bricks_cannot_fill():
    """Klarner: a and b each divide a side, and each side is a sum of a's and b's."""
    for a, b, rows, columns in itertools.product((2, 3), (4, 6), range(6, 13), range(6, 13)):
        board = Board(Spec(shape=(rows, columns), pieces=f"{a}x{b}"))
        divides = all(rows % side == 0 or columns % side == 0 for side in (a, b))
        is_made_up = all(side % (2 if a == 2 else 3 if b == 6 else 1) == 0 for side in board.size)
        found = stripes_certificate(board)
        assert bool(found) != (divides and is_made_up)
        assert not found or check_certificate(board, found)


@pytest.mark.parametrize("topology", ["cylinder", "torus", "mobius", "klein", "projective"])
def test_stripes_are_not_believed_where_a_seam_breaks_them(topology):
    for rows, columns in ((3, 4), (4, 3), (4, 5), (5, 4), (6, 2), (2, 6)):
        keys = {"shape": f"{rows}x{columns}", "topology": topology}
        for piece in ("2x2", "1x4"):
            board = Board(Spec(keys, pieces=piece))
            if solve(board.spec, Run("pysat")).status != "solved":
                continue
            assert stripes_certificate(board) is None
            for period, sign in itertools.product((2, 4), (1, -1)):
                stripe = [sign, -sign, 0, 0][:period]
                for weights in ([stripe], [[each] for each in stripe]):
                    with pytest.raises(CheckFailed):
                        check_certificate(board, {"kind": "colouring", "weights": weights})


@pytest.mark.parametrize(
    ("backend", "keys"),
    [
        ("growth", {"pieces": ["domino", "2x2"], "tatami": True}),
        ("growth", {"pieces": "L-tromino", "topology": "mobius"}),
        ("scale", {"pieces": ["4x4", "4x8"], "tatami": True}),
        ("expand", {"fault_free": True}),
        ("faultless", {"goals": {"minimize": "faults"}, "booleans": ["b"]}),
        ("numbering", {"set": {"double": 40, "each": {"max": 1}}}),
    ],
)
def test_a_method_with_a_problem_of_its_own_copes_with_keys_that_bar_nothing(backend, keys):
    spec = Spec(keys, regions="\n".join(["A" * 12 + "B" * 12] * 24), name="two rooms")
    assert solve(spec, Run(backend)).status in ("solved", "optimal")


def test_the_best_packings_of_given_numbers_are_counted_though_they_fill_no_board():
    spec = Spec(numbers="0 0 1\n1 1 0\n0 1 1", set="double-1", cover="most")
    assert count(spec, Run()).count == count(spec, Run(), "sat").count != "0"


def _break(*arguments):
    raise ZeroDivisionError("a slip")


@pytest.fixture
def lenient(monkeypatch):
    monkeypatch.delenv("PAVAGE_STRICT")
    return monkeypatch


@pytest.mark.parametrize("part", ["solve", "cost", "refusal"])
def test_an_error_in_a_trial_leaves_the_answer_to_other_methods(lenient, part):
    lenient.setattr(Matching, part, _break)
    assert solve(Spec(shape="4x4"), Run()).status == "solved"
    assert prove(Spec(shape="3x3", cover="most"), Run()).status == "optimal"


def test_a_wrong_solution_in_a_trial_is_dropped(lenient):
    def with_a_gap(self, problem, run):
        found = problem.solution_of(PySat().solve(problem, run))
        return Answer("solved", found._replace(tiles=found.tiles[1:]))

    lenient.setattr(Matching, "solve", with_a_gap)
    result = solve(Spec(shape="4x4"), Run())
    assert (result.status, len(result.tiles)) == ("solved", 8) and result.backend != "matching"


def test_an_error_leaves_counts_lists_and_samples_to_other_methods(lenient):
    spec, tilings = Spec(shape="4x4"), all_tilings({"shape": [4, 4]})
    lenient.setattr(Kasteleyn, "count", _break)
    assert count(spec, Run()).count == str(len(tilings))
    lenient.setattr(Transfer, "solutions", _break)
    lenient.setattr(Transfer, "samples", _break)
    for request, size in ((Request("auto", None), len(tilings)), (Request("auto", 3, True), 3)):
        assert sum(len(batch) for _, batch in batches(spec, Run(), request)) == size


def test_the_tests_see_an_error_that_another_method_would_hide(monkeypatch):
    monkeypatch.setattr(Matching, "solve", _break)
    with pytest.raises(SolverFailed, match="a slip"):
        solve(Spec(shape="4x4"), Run())


def _only(monkeypatch, *names):
    monkeypatch.setattr(solving, "rows_that", lambda *abilities: tuple(map(ROW.get, names)))


def test_an_error_is_shown_if_no_method_answers(lenient):
    lenient.setattr(Matching, "solve", _break)
    _only(lenient, "matching")
    with pytest.raises(SolverFailed, match="a slip"):
        solve(Spec(shape="4x4"), Run())
    _only(lenient, "matching", "highs")
    lenient.setattr(type(ROW["highs"].backend()), "solve", lambda *arguments: time.sleep(60))
    result = solve(Spec(shape="4x4"), Run(time_limit=0.5))
    assert result.status == "unknown"
    assert result.reason == "error in matching: ZeroDivisionError: a slip; time limit reached"


def test_a_false_verdict_that_a_solution_refutes_ends_the_run(lenient):
    lenient.setattr(Matching, "solve", lambda *arguments: Answer("impossible"))
    with pytest.raises(CheckFailed, match="matching said impossible, but that is wrong"):
        prove(Spec(shape="4x4"), Run())


def test_a_mistake_in_the_spec_is_not_left_to_other_methods(lenient):
    with pytest.raises(BadInput, match="no piece can lie"):
        solve(Spec(shape="3x3", forbid=[[[1, 1], [3, 3]]]), Run())


def test_unknown_says_who_gave_up_and_why(monkeypatch):
    spec = Spec(shape="6x6", fault_free=True)
    _only(monkeypatch, "expand", "matching")
    reason = solve(spec, Run()).reason
    assert "expand: no smaller board" in reason and "matching: there are tilings" in reason
    monkeypatch.setattr(Matching, "solve", lambda *arguments: Answer("unknown"))
    assert solve(spec, Run()).reason.endswith("matching: gave up")
    assert solve(spec, Run("matching")).reason == "matching gave up"


@pytest.mark.parametrize(
    ("more", "status"),
    [
        ({}, "solved"),
        ({"topology": "torus", "fault_free": True}, "solved"),
        ({"shape": "31x31", "cover": "most"}, "optimal"),
        ({"set": {"double": 28, "from": 1, "each": {"min": 1, "max": 2}}}, "solved"),
        ({"numbers": [[row, *"?" * 29] for row in range(30)]}, "solved"),
        ({"shape": "60x60"}, "impossible"),
    ],
)
def test_a_large_partial_set_is_laid(more, status):
    result = prove(Spec(LARGE_SET | more), Run())
    assert result.status == status and pavage.verify(result)
    assert status == "impossible" or result.backend == "numbering"


def test_a_set_that_no_method_takes_is_refused_with_the_limit():
    with pytest.raises(Unsupported, match="at most 2,000,000 ways"):
        solve(Spec(LARGE_SET, goals={"unique": True}), Run())


@pytest.mark.parametrize(
    ("method", "keys", "total"),
    [
        ("exact-cover", {"shape": "5x12", "pieces": "pentominoes"}, 4 * 1010),
        ("transfer", {"shape": "8x8"}, 12_988_816),
        ("kasteleyn", {"shape": "8x8"}, 12_988_816),
    ],
)
def test_a_slow_machine_refuses_no_count_that_a_fast_one_makes(monkeypatch, method, keys, total):
    """Between any two looks at a clock, an hour goes by."""
    hours = itertools.count(step=3_600).__next__
    monkeypatch.setattr(sharing, "clock", hours)
    monkeypatch.setattr(time, "process_time", hours)
    result = count(Spec(keys), Run(threads=1), method, by_placement=method == "kasteleyn")
    assert result.count == str(total)


def test_a_hopeless_scan_is_still_given_up(monkeypatch):
    monkeypatch.setattr(scan, "_FORECAST_SECONDS", 0.5)
    result = count(Spec(shape="18x2000"), Run(time_limit=2), "transfer")
    assert result.status == "unknown" and "far past the time limit" in result.reason
