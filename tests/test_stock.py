"""`stock`, and the refusal of pieces whose counts are in doubt."""

import pickle

import jsonschema
import pytest

import pavage
from brute import Brute
from pavage import BadInput, Spec
from pavage.spec.schema import spec_schema

DRAWN = ["#", "##", "###", "##\n#."]  # nine cells
PUZZLE = {"shape": [3, 3], "pieces": DRAWN}


def counts(spec):
    return [(piece.low, piece.high) for piece in spec.pieces]


@pytest.mark.parametrize(("stock", "count"), [("once", {"min": 1, "max": 1}), ("any", {})])
def test_against_brute_force(stock, count):
    entries = [{"piece": picture, "count": count} for picture in DRAWN]
    result = pavage.count(PUZZLE | {"stock": stock})
    assert int(result.count) == len(Brute(PUZZLE | {"pieces": entries}).tilings())
    assert pavage.verify(result)
    assert "stock" not in (saved := result.to_dict()["spec"])
    assert pavage.count(saved).count == result.count
    jsonschema.validate(PUZZLE | {"stock": stock}, spec_schema())


def test_it_is_the_count_of_pieces_that_have_none():
    pieces = ["trominoes", "domino", "##", {"piece": "1x1", "count": {"max": 3}}]
    assert counts(Spec(shape="4x4", pieces=pieces, stock="once")) == [
        (1, 1),
        (1, 1),
        (2, 2),
        (0, 3),
    ]
    assert counts(Spec(shape="4x4", pieces=pieces, stock="any")) == [(0, None)] * 3 + [(0, 3)]
    assert counts(Spec(shape="1x2", stock="once")) == [(1, 1)]
    with pytest.raises(BadInput, match="leave out `stock`"):
        Spec(set="double-2", stock="once")


def test_replace_and_sweeps():
    spec = pickle.loads(pickle.dumps(Spec(PUZZLE).replace(shape="4x4")))
    once = spec.replace(stock="once")
    assert counts(once) == counts(once.replace(shape="3x3")) == [(1, 1)] * 4
    assert counts(once.replace(stock="any")) == counts(once.replace(stock=None)) == counts(spec)
    assert counts(once.replace(name="bars").replace(pieces=["1x3", "1x4"])) == [(1, 1)] * 2
    both = {"stock": ["once", "any"]}
    for sweep in (Spec(PUZZLE, sweep=both), spec.replace(sweep=both)):
        assert list(map(counts, sweep)) == [counts(once), counts(spec)]


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"shape": "2x5", "holes": [[1, 1]]},
        {"shape": None, "labels": "a b c d e\nf g h i j", "show": "a"},
        {"given": ["ab1"]},
        {"shape": "3x4", "cover": "any", "constraints": [{"cells": "empty", "exactly": 3}]},
        {"shape": "3x4", "cover": "any", "constraints": [{"cells": "covered", "min": 9}]},
        {"shape": "3x4", "holes": [[1, 1]], "given": ["ab1"]},
        {"shape": "1x13", "pieces": [*DRAWN, {"piece": "1x4", "count": 1}]},
        {"shape": "3x5", "pieces": [*DRAWN, "trominoes"]},
        {"shape": "1x13", "pieces": [*DRAWN, "1x4"]},
        {
            "shape": "3x3x1",
            "pieces": [*DRAWN[:3], {"cells": [[0, 0], [0, 1], [1, 0]], "name": "L"}],
        },
    ],
)
def test_drawn_pieces_that_just_fill_the_board_are_refused(keys, tmp_path):
    spec = Spec(PUZZLE | keys)
    for ask in (
        lambda: pavage.solve(spec),
        lambda: pavage.count(spec.replace(name="other")),
        lambda: pavage.export(spec, tmp_path / "puzzle.cnf"),
        lambda: pavage.batch(spec, out=tmp_path / "batch"),
    ):
        with pytest.raises(BadInput, match=r"`stock: once`.*`stock: any`"):
            ask()


@pytest.mark.parametrize(
    "keys",
    [
        {"shape": "3x4"},
        {"shape": "2x3", "pieces": DRAWN[:3]},
        {"pieces": ["monomino", "domino", "1x3", "L-tromino"]},
        {"pieces": [{"piece": picture, "count": "any"} for picture in DRAWN]},
    ],
)
def test_other_pieces_may_be_reused(keys):
    assert pavage.solve(PUZZLE | keys).status == "solved"


def test_a_batch_that_was_begun_before_the_refusal_resumes(tmp_path):
    begun = pavage.batch(Spec(PUZZLE | {"stock": "any"}), out=tmp_path)
    assert len(pavage.batch(Spec(PUZZLE), out=tmp_path)) == len(begun) == 1


def test_a_member_that_matches_by_chance_is_answered(tmp_path):
    sweep = Spec(pieces=DRAWN, sweep={"size": "2..3"})
    expected = pavage.count(PUZZLE | {"stock": "any"}).count
    assert [pavage.count(spec).count for spec in sweep][1] == expected
    assert pavage.count(Spec(shape="3xn", pieces=DRAWN).member(3)).count == expected
    results = pavage.batch([sweep, PUZZLE], out=tmp_path / "batch", task="count")
    assert [result.count for result in results][1:] == [expected] * 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"pieces": "tetrominoes"}, "`tetrominoes` has one of each, so add `stock: any`"),
        ({"pieces": ["trominoes", "monomino"]}, "`stock: any`"),
        ({"pieces": "tetrominoes", "cover": "any"}, "`stock: any`"),
        ({"pieces": "tetrominoes", "stock": "once"}, "run out"),
        ({"pieces": {"piece": "domino", "count": {"max": 9}}}, "run out"),
    ],
)
def test_a_sequence_of_pieces_that_run_out_is_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        pavage.sequence({"shape": "4xn"} | keys)


def test_a_sequence_with_any_number_of_a_set():
    family = Spec(shape="2xn", pieces="tetrominoes").replace(stock="any")
    squares_of_fibonacci_numbers = ["1", "1", "4", "9", "25"]
    assert pavage.sequence(family, 9).terms[::2] == squares_of_fibonacci_numbers
