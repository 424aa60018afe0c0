"""The letters on tiles, the pieces beside a board, and a spec's own title."""

import json
import random
import re

import pytest

import pavage
from pavage import Spec
from pavage.render.pictures import svg_of
from pavage.render.words import result_text
from pavage.spec.piece_letters import piece_letters


def named(*names):
    return [{"piece": "2x1", "name": name} for name in names]


@pytest.mark.parametrize(
    ("pieces", "letters"),
    [
        ("soma", "L3 L4 T S A B P"),
        ("pentominoes", "F I L N P T U V W X Y Z"),
        ("tetracubes", "I O T L S A B P"),
        (["trominoes", "tetrominoes", "domino"], "I3 L3 I4 O T L4 S D"),
        (["hexomino-7", "hexomino-12", "heptomino-7", "U-pentomino"], "6.7 12 7.7 U"),
        (named("B", "A", "a", "7"), "B A a 7"),
        (named("red", "rose", "blue"), "Re Ro B"),
        (named("piece B", "piece A"), "B A"),
        ([*named("L", "tiny"), "L-tetromino"], "L Ti L4"),
        (["L-tetromino", "L-pentomino-mirrored"], "L4 L5'"),
        (named("L-red", "L-blue"), "Lr Lb"),
        (["2x2", "2x3", "1x1"], "A B C"),
    ],
)
def test_a_piece_has_its_own_letter(pieces, letters):
    assert piece_letters(
        Spec(shape="6x6" if "mirrored" in str(pieces) else "6x6x6", pieces=pieces).pieces
    ) == tuple(letters.split())


def test_a_mirror_image_has_a_prime():
    pieces = Spec(shape="9x10", pieces="one-sided-pentominoes").pieces
    expected = [piece.name[0] + "'" * ("mirrored" in piece.name) for piece in pieces]
    assert list(piece_letters(pieces)) == expected


def test_letters_differ_and_none_is_in_another_name():
    names = ["A", "B", "a", "A-x", "A-y", "B-x", "Ax", "ant", "Anna", "bee", "x-1", "1", "2x1"]
    names += ["!", "漢", "漢-x", "x-A", "A-x-mirrored", "A'", "A2", "C-x", "cat"]
    for seed in range(200):
        chosen = random.Random(seed).sample(names, 6)
        letters = piece_letters(Spec(shape="4x4", pieces=named(*chosen)).pieces)
        assert len(set(letters)) == 6
        for name, letter in zip(chosen, letters, strict=True):
            for other in set(chosen) - {name}:
                is_own = name in (letter, other.removesuffix("-mirrored"))
                assert letter != other and (is_own or not other.startswith(f"{letter}-"))


def test_the_soma_cube_is_lettered_alike_in_text_and_pictures():
    result = pavage.solve("soma-cube")
    text, svg = result_text(result), svg_of(result)
    assert "L3 is L-tromino, L4 is L-tetromino" in text
    assert ">A-tetracube<" in svg and ">L3: L-tromino<" in svg
    for found in (re.findall(r"\b[A-Z]\d?\b(?!-t)", text), re.findall(r">([A-Z]\d?)<", svg)):
        assert set(found) == {"L3", "L4", "T", "S", "A", "B", "P"}


def test_a_picture_with_more_pieces_than_colours_still_explains_its_letters():
    pieces = [{"piece": "trominoes", "count": 1}, {"piece": "pentominoes", "count": {"max": 1}}]
    spec = {"shape": "4x4", "pieces": [*pieces, "L-tetromino"], "cover": "any"}
    assert "L3 is L-tromino" in svg_of(pavage.solve(spec))


def test_a_board_too_wide_for_outlines_keeps_the_letters_or_disowns_them():
    spec = {"shape": "3x50", "pieces": ["U-pentomino", "X-pentomino"], "cover": "any"}
    rows = result_text(pavage.solve(spec | {"stock": "once"})).splitlines()[-3:]
    assert set("".join(rows)) == set("UX.")
    spec["pieces"] = [{"piece": name, "count": 2} for name in spec["pieces"]]
    assert "do not name pieces" in result_text(pavage.solve(spec))


def test_clues_tell_two_pieces_with_one_letter_apart():
    clues = {"picture": "L-tromino . .\n. . .\n. . T", "mean": "piece"}
    svg = svg_of(Spec(pieces=["L-tromino", "L-tetromino", "T-tetromino"], clues=clues))
    assert ">T<" in svg and ">L<" not in svg


@pytest.mark.parametrize(
    ("keys", "shown"),
    [
        ({"shape": "3x3x3", "pieces": "soma"}, "1 of A-tetracube"),
        ({"shape": "6x6", "pieces": [{"piece": "2x3", "count": 4}, "1x1"]}, "4 of 2x3"),
        ({"shape": "28x27", "pieces": "heptominoes"}, "1 of heptomino-108"),
        ({"shape": "60x60", "pieces": "octominoes"}, "`pavage pieces` draws the 369 pieces."),
        (
            {"grid": "hexagonal", "shape": {"triangle": 7}, "pieces": "tetrahexes"},
            "1 of tetrahex-7",
        ),
    ],
)
def test_draw_shows_the_pieces(keys, shown, tmp_path, cli):
    (path := tmp_path / "spec.json").write_text(json.dumps(keys))
    assert shown in cli("draw", path).stdout
    assert shown in " ".join(re.findall(">([^<]+)</text>", svg_of(Spec(keys))))


@pytest.mark.parametrize("pieces", [None, "rectangles"])
def test_dominoes_and_all_rectangles_are_not_drawn(pieces, tmp_path, cli):
    (path := tmp_path / "spec.json").write_text(json.dumps({"shape": "4x4", "pieces": pieces}))
    assert "#" not in cli("draw", path).stdout


TITLE = "Friday <club> & $friends$"


def test_a_title_heads_text_and_pictures_but_is_never_verified(tmp_path, cli):
    spec, saved, picture = (tmp_path / name for name in ("in.yaml", "out.json", "out.svg"))
    spec.write_text(f"title: {TITLE}\nshape: 5x6\nfault_free: true\n")
    for command in (["solve", spec, "-o", saved], ["draw", spec], ["draw", saved]):
        text = cli(*command).stdout
        assert text.startswith(f"{TITLE}\n") and "fault" not in text
    cli("draw", saved, "-o", picture)
    assert "Friday &lt;club&gt; &amp; $friends$<" in picture.read_text()
    assert "fault" not in picture.read_text()
    verified = cli("verify", saved).stdout
    assert "Friday" not in verified and "5×6" in verified
    assert re.search("does not vouch for: .*title", verified)
    assert "title" not in json.loads(saved.read_text())["spec"]


def test_a_verdict_states_the_problem_that_it_checked_and_not_a_title(tmp_path, cli):
    theorem = pavage.classify({"shape": "2xn"}).to_dict() | {"title": "2×n board, fault-free"}
    (saved := tmp_path / "theorem.json").write_text(json.dumps(theorem))
    text = cli("verdict", saved, "--shape", "2x5").stdout
    assert "2×n board" in text and "2×5: solved" in text and "fault" not in text


@pytest.mark.parametrize(
    ("ask", "keys"),
    [
        (pavage.prove, {"shape": "3x3"}),
        (pavage.count, {"shape": "4x4"}),
        (pavage.plane, {"pieces": "X-pentomino"}),
        (pavage.classify, {"shape": "2xn"}),
    ],
)
def test_every_kind_of_result_keeps_its_title(ask, keys):
    saved = ask(keys | {"title": 2024}).to_dict()
    result = pavage.Result.from_dict(saved)
    assert result.title == "2024" and result.to_dict() == saved
    assert pavage.verify(result) and "2024" in svg_of(result)
    with pytest.raises(pavage.BadInput, match="title"):
        pavage.Result.from_dict(saved | {"title": ["a"]})


def test_a_title_heads_a_batch_and_may_change_without_making_another(tmp_path):
    pavage.batch([{"shape": "2x3", "title": "First"}], out=tmp_path / "out")
    assert json.loads((tmp_path / "out/results.jsonl").read_text())["title"] == "First"
    study = pavage.batch([{"shape": "2x3", "title": "<Second>"}], out=tmp_path / "out")
    assert "<h1>&lt;Second&gt;" in study.report.read_text() and pavage.verify(tmp_path / "out")
