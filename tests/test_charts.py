"""What a batch's charts, tables and maps say, in the terminal."""

import html
from itertools import product

import pytest

import pavage
from pavage.render.reports.chart_views import chart_text, findings


def table(text):
    """The rows of the first chart, split into words."""
    return [line.split() for line in text.splitlines() if line.strip()[:1].isdigit()]


def test_growth_by_two_is_not_claimed_for_other_pieces(tmp_path):
    study = pavage.batch({"pieces": "1x3", "sweep": {"rows": "1..4", "columns": "1..4"}}, tmp_path)
    assert "growth" not in study.text and "growth by two" not in study.report.read_text()
    assert "Solved: 7 of 16 boards. The least of them by area: 1×3, 3×1." in study.text
    assert study.charts[0].smallest()[0] == []


@pytest.mark.parametrize("rules", [{}, {"fault_free": True}, {"fault_free": "vertical"}])
def test_each_smallest_board_does_grow_beyond_its_chart(tmp_path, rules):
    sweep = {"topology": ["plane", "mobius"], "rows": "1..2", "columns": "1..2"}
    for chart, topology in zip(
        pavage.batch(rules | {"sweep": sweep}, tmp_path).charts, sweep["topology"], strict=True
    ):
        bases = chart.smallest()[0]
        assert bool(bases) == (not rules)
        for (rows, columns), down, across in product(bases, (0, 2), (2, 4)):
            grown = rules | {"shape": [rows + down, columns + across], "topology": topology}
            assert pavage.solve(grown).status == "solved"


def test_counts_are_a_table_of_numbers(tmp_path):
    sweeps = [{"sweep": {"rows": "2..3", "columns": "1..4"}}, {"name": "chess", "shape": "8x8"}]
    text = pavage.batch(sweeps, tmp_path, task="count").text
    assert table(text)[1:3] == [["2", "1", "2", "3", "5"], ["3", "0", "3", "0", "11"]]
    assert "12988816" in next(line for line in text.splitlines() if line.startswith("chess"))


def test_an_optimum_is_not_called_a_tiling(tmp_path):
    sweep = {"cover": "most", "sweep": {"rows": [1, 3], "columns": [2, 3]}}
    text = pavage.batch(sweep, tmp_path).text
    assert table(text)[1:3] == [["1", "2", "2"], ["3", "6", "8"]] and "ileable" not in text


@pytest.mark.parametrize(
    "holes", [{"every": 1}, {"every": [0, 1]}, [[cell] for cell in product((1, 2, 3), repeat=2)]]
)
def test_single_holes_make_a_map(tmp_path, holes):
    study = pavage.batch({"shape": "3x3", "sweep": {"holes": holes}}, tmp_path, task="count")
    assert [row[1:] for row in table(study.text)[1:4]] == [list("404"), list("020"), list("404")]
    assert study.charts[0].marks.tolist() == [list("XOX"), list("OXO"), list("XOX")]


def test_a_map_leaves_the_boards_own_holes_blank(tmp_path):
    spec = {"shape": "2x3", "holes": [[1, 1]], "sweep": {"holes": {"every": 1}}}
    assert pavage.batch(spec, tmp_path).charts[0].marks.tolist() == [list(" XO"), list("XOX")]


def test_sweeps_of_one_name_have_different_titles(tmp_path):
    sweep = {"name": "L", "sweep": {"rows": [2, 3], "columns": [2, 4]}}
    pieces = [{"piece": "L-tetromino", "reflect": reflect} for reflect in (True, False)]
    charts = pavage.batch([sweep | {"pieces": piece} for piece in pieces], tmp_path).charts
    assert [chart.title for chart in charts] == ["L (sweep 1)", "L (sweep 2)"]
    assert ["reflect: False" in chart_text(chart) for chart in charts] == [False, True]


def test_a_lone_chart_states_the_keys_outside_its_sweep(tmp_path):
    piece = {"piece": "L-tetromino", "reflect": False, "name": "<i>"}
    study = pavage.batch({"pieces": piece, "sweep": {"rows": [2], "columns": [2, 4]}}, tmp_path)
    stated = "Outside the sweep: pieces {piece: L-tetromino, reflect: False, name: <i>}"
    assert stated in study.text and html.escape(stated) in study.report.read_text()


def test_an_undecided_board_is_not_said_to_be_tileable(tmp_path):
    sweep = {"fault_free": True, "sweep": {"rows": [5, 7], "columns": [6, 8]}}
    (chart,) = pavage.batch(sweep, tmp_path).charts
    assert "in this chart that stay so under growth by two: 5×6." in findings(chart)
    chart.marks[1, 1] = "?"
    assert "not seen to fail under growth by two: 5×6." in findings(chart)
    assert "stay so" not in findings(chart) and "Undecided: 1 board." in findings(chart)
