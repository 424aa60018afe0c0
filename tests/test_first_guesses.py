"""Specs as a newcomer types them, by analogy with the manual's examples."""

import pytest

import pavage
from pavage import BadInput, Spec
from pavage.render.breakdown import breakdown_lines


@pytest.mark.parametrize("layers", [["##/#.", "#./.."], ["##/#.", "#"], ["##\n#.", "#./.."]])
def test_a_layer_of_a_piece_may_be_one_line(layers):
    drawn = Spec(shape="2x2x2", pieces={"layers": ["##\n#.", "#.\n.."]})
    assert dict(Spec(shape="2x2x2", pieces={"layers": layers})) == dict(drawn)


def test_a_board_may_be_one_line():
    assert Spec(shape="###/##.").free.tolist() == [[True, True, True], [True, True, False]]
    assert Spec(shape={"layers": ["##/##", "../..", "#./#."]}).area == 6


def test_a_slash_is_a_character_once_the_cells_are_named():
    spec = Spec(shape={"picture": "##/##", "cell": "#"})
    assert spec.free.tolist() == [[True, True, False, True, True]]


@pytest.mark.parametrize(("grid", "cells"), [("hexagonal", 19), ("triangular", 54)])
def test_one_side_gives_a_regular_hexagon(grid, cells):
    spec = Spec(grid=grid, shape={"hexagon": 3})
    assert (spec.area, spec["shape"]) == (cells, {"hexagon": [3, 3, 3]})


def test_several_kinds_of_area_need_several_constraints():
    with pytest.raises(BadInput, match="write a constraint for each"):
        Spec(shape="4x4", constraints=[{"tiles": "all", "each": ["row", "column"], "max": 1}])


def test_a_cubes_symmetries_do_not_bury_its_count():
    result = pavage.count(Spec(shape="2x2x2"), up_to_symmetry=True)
    counts = [line.split()[0] for line in breakdown_lines(result)[1:]]
    assert sorted(counts) == sorted({entry["count"] for entry in result.fixed})


def test_a_sheet_names_its_one_kind_of_file(tmp_path):
    with pytest.raises(BadInput, match=r"must end in \.pdf"):
        pavage.sheet("shikaku", tmp_path / "sheet.png")
