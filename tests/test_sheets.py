"""Sheets: the setter's own words, the pieces, the labels of lanes, and files of puzzles."""

import re
import shutil
import subprocess

import pytest

import pavage
from pavage import BadInput, Spec
from pavage.render.scene import Label
from pavage.render.sheet import sheet_scenes
from pavage.render.typesetting import fonts_for, lines_of
from pavage.spec.writing import spec_yaml

TITLE = r"Флот: $5 & $\frac{a}{b} 100%"
RULES = "Pay $1 or $2.\n\nΔύπλη: C:\\new {x}"


def texts(scene):
    return [figure.text for figure in scene.figures if isinstance(figure, Label)]


def pages(path):
    if not shutil.which("pdftotext"):
        pytest.skip("needs pdftotext")
    done = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, check=True)
    return done.stdout.decode().split("\f")[:-1]


def test_own_words_change_no_problem(tmp_path):
    plain = Spec(shape="2x4")
    spec = Spec(shape="2x4", title=TITLE, rules=RULES)
    assert spec == plain and pavage.count(spec, up_to_symmetry=True).count == "4"
    assert pavage.verify(pavage.prove(spec))
    (path := tmp_path / "spec.yaml").write_text(spec_yaml(spec.replace(tatami=True)))
    assert pavage.load(path).own_words == {"title": TITLE, "rules": RULES}
    assert spec.replace(title=None).own_words == {"rules": RULES}
    assert pavage.plane({"pieces": "domino", "title": TITLE}).status == "solved"
    assert pavage.classify({"shape": "2xn", "title": TITLE}).families


@pytest.mark.parametrize("rules", [{"tatami": True}, ["tatami", "fault-free"], "apart: edges"])
def test_a_real_rule_is_not_taken_for_text(rules):
    with pytest.raises(BadInput, match="only text"):
        Spec(shape="2x4", rules=rules)


def test_each_lane_is_labelled_and_the_pieces_are_drawn():
    head, (scene,) = sheet_scenes([pavage.solve("magnets")], solved=False)
    assert {"magnet", "+", "-"} <= set(texts(head))
    labels = {figure.text: figure for figure in scene.figures if isinstance(figure, Label)}
    assert len(scene.lanes) == 4
    for lane in scene.lanes:
        label = labels[f"number of {lane.label}" + " in each row" * (lane.axis == 0)]
        assert abs(label[lane.axis] - lane.first[lane.axis]) < 0.3
    head, _ = sheet_scenes([pavage.solve("battleships")], solved=False)
    assert {"1 of 1x4", "4 of 1x1"} <= set(texts(head))


def test_lines_fit_and_lose_nothing():
    text = "W" * 90 + " and " + "i " * 200 + "\n\n" + "海" * 70
    lines = lines_of(text, 30)
    assert "".join(lines).replace(" ", "") == "".join(text.split()) and "" in lines
    assert len(lines[0]) <= 31 and max(map(len, lines)) > 60
    assert fonts_for("aЯΩ").families == ["DejaVu Sans"]


@pytest.mark.slow
def test_generate_keeps_the_setters_words(cli, tmp_path):
    command = ("generate", "norinori", "--seed", 1, "-o", "new.yaml", "--sheet", "new.pdf")
    cli(*command, "--title", TITLE, "--rules", RULES)
    assert pavage.load(tmp_path / "new.yaml").own_words == {"title": TITLE, "rules": RULES}
    puzzles, solutions = pages(tmp_path / "new.pdf")
    assert all(line in puzzles for line in (TITLE, *RULES.split("\n")))
    assert "per region" not in puzzles and "Solutions" in solutions


def test_a_sheet_of_several_kinds_and_of_long_rules(tmp_path):
    long = "\n".join(f"Rule number {number}." for number in range(60))
    puzzles = ["lits", pavage.load("magnets").replace(rules=long, title="word " * 80)]
    assert [result.unique for result in pavage.sheet(puzzles, tmp_path / "all.pdf")] == [True] * 2
    lits, *magnets, first_solution, second_solution = pages(tmp_path / "all.pdf")
    assert "connected" in lits and "Solutions" in first_solution and "Solutions" in second_solution
    assert len(re.findall(r"Rule number \d+", "".join(magnets))) == 60
    assert magnets[0].count("word") == 80


@pytest.mark.slow
def test_only_puzzles_with_one_solution_are_printed(cli, tmp_path):
    assert (
        "puzzle 2 has more than one"
        in cli("sheet", "lits", "two-by-four", "-o", "s.pdf", status=2).stderr
    )
    assert not (tmp_path / "s.pdf").exists()
    (tmp_path / "mine.pdf").write_text("not by Pavage")
    with pytest.raises(BadInput, match="force"):
        pavage.sheet("lits", tmp_path / "mine.pdf")
