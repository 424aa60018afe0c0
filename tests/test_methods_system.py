"""`explain` on a board without numbers."""

import numpy as np
import pytest
from hypothesis import given, settings

import pavage
from brute import all_tilings, as_cells
from pavage.backends.base import Run
from pavage.errors import BadInput
from pavage.questions.explain import explain_system
from pavage.render.linear_system import system_text
from strategies import problems


def explain(**keys):
    return explain_system(pavage.Spec(keys), Run())


def test_two_by_four_is_the_papers_example():
    """From "Dominos sur grilles trouées", section 3.5.4."""
    result = explain(shape="2x4")
    assert (result.rank, result.free_variables, result.count) == (7, ["d56", "d67", "d78"], "5")
    chosen = [tuple(values[-3:]) for values in result.system["solutions"]]
    assert chosen == [(0, 0, 0), (0, 0, 1), (0, 1, 0), (1, 0, 0), (1, 0, 1)]
    text = system_text(result)
    for line in ("d12 + d23 + d26 = 1", "d12 = d56", "d15 = 1 − d56", "d37 = 1 − d67 − d78"):
        assert f"\n  {line}\n" in text


def test_the_command_prints_the_system(cli):
    text = cli("explain", "two-by-four").stdout
    for words in (
        "9 equations",
        "Reduced row echelon",
        "rank 7",
        "3 free variables",
        "5 solutions",
    ):
        assert words in text
    assert cli("explain", "two-by-four", "--json").json["rank"] == 7
    assert "0 = 1" in cli("explain", "mutilated-chessboard").stdout


@settings(max_examples=120)
@given(problems(pieces=False, rules=False))
def test_counts_and_ranks_match_brute_force_and_floating_point(keys):
    result, tilings = explain(**keys), all_tilings(keys)
    assert result.count == str(tilings.total())
    assert result.status == ("solved" if tilings else "impossible")
    assert f"{tilings.total():,} solution" in system_text(result)
    matrix, reduced = np.array(result.system["matrix"]), np.array(result.system["reduced"])
    if variables := result.system["variables"]:
        assert result.rank == np.linalg.matrix_rank(matrix[:, :-1])
        assert result.rank + len(result.free_variables) == len(variables)
        assert np.linalg.matrix_rank(np.vstack([matrix, reduced])) == len(reduced)
    for values in result.system["solutions"]:
        assert as_cells(tile for tile, on in zip(variables, values, strict=True) if on) in tilings


def test_a_board_with_too_many_solutions_gets_no_false_count():
    result = explain(shape="8x8")
    assert (result.status, result.rank, result.count) == ("solved", 63, None)
    assert "pavage count" in system_text(result)


@pytest.mark.parametrize(
    ("keys", "words"),
    [({"shape": "21x20"}, "at most 400 cells"), ({"shape": "4x4", "tatami": True}, "tatami")],
)
def test_what_it_cannot_show_is_refused(keys, words):
    with pytest.raises(BadInput, match=words):
        explain(**keys)
