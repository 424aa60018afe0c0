"""`count`, `enumerate` and `sample` as users run them."""

import json
import signal
import subprocess

import pytest

from conftest import PAVAGE


def test_count_prints_saves_and_verifies(cli, tmp_path):
    assert "12988816 solutions" in cli("count", "-", stdin="shape: 8x8").stdout
    classes = cli("count", "-", "--up-to-symmetry", "--json", stdin="shape: 4x4").json
    assert (classes["count"], classes["group_order"], classes["total"]) == ("9", 8, "36")
    assert cli("count", "mutilated-chessboard", "-o", "none.json", "--json").json["count"] == "0"
    cli("verify", "none.json")


def test_by_placement_names_the_unused_domino(cli):
    text = cli(
        "count", "dominosa-many-solutions", "--by-placement", "--picture", "shares.svg"
    ).stdout
    assert "Impossible (1 tile): b5–c5" in text
    assert "Forced: none" in text


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("shape: 500x500\ntopology: klein", ()),
        ("shape: 200x200\nfault_free: true\ntopology: torus", ("--memory-limit", "200M")),
        ("shape: 10x10x10", ("--time-limit", "0.5")),
        ("set: double-6", ()),
    ],
)
def test_a_count_that_does_not_fit_is_unknown(cli, spec, options):
    result = cli("count", "-", "--json", *options, stdin=spec, status=3).json
    assert result["status"] == "unknown"
    assert result["reason"]
    assert "count" not in result


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("count", "pentominoes", "--method", "kasteleyn"), "does not cover `pieces`"),
        (("count", "two-by-four", "--method", "kastelyn"), "did you mean `kasteleyn`"),
        (("enumerate", "two-by-four", "--method", "kasteleyn"), "cannot enumerate"),
        (("count", "even-frequencies", "--by-placement"), "--by-placement is for tilings"),
        (("enumerate", "two-by-four", "--picture", "all.svg"), "--limit"),
        (("sample", "two-by-four", "--number", "0"), "--number"),
    ],
)
def test_bad_requests(cli, arguments, words):
    assert words in cli(*arguments, status=2).stderr


def test_lists_are_one_result_a_line(cli, tmp_path):
    lines = cli("enumerate", "two-by-four", "--json", "-o", "all.jsonl").stdout
    assert len({str(json.loads(line)["tiles"]) for line in lines.splitlines()}) == 5
    assert (tmp_path / "all.jsonl").read_text() == lines
    assert cli("enumerate", "mutilated-chessboard", "--json").stdout == ""
    assert cli("sample", "mutilated-chessboard", "--json").json["status"] == "impossible"
    cli("sample", "two-by-four", "--number", "2", "--picture", "one.svg")
    assert sorted(path.name for path in tmp_path.glob("*.svg")) == ["one-1.svg", "one-2.svg"]


def test_a_list_cut_short_says_so(cli):
    done = cli("enumerate", "-", "--json", "--time-limit", "0.5", stdin="shape: 8x8", status=3)
    assert json.loads(done.stdout.splitlines()[-1])["status"] == "unknown"


@pytest.mark.parametrize("how", ["pipe", "interrupt"])
def test_an_endless_list_stops_quietly(tmp_path, how):
    (tmp_path / "big.yaml").write_text("shape: 12x12")
    command = [*PAVAGE, "enumerate", tmp_path / "big.yaml", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert json.loads(process.stdout.readline())["status"] == "solved"
        if how == "pipe":
            process.stdout.close()
            assert (process.stderr.read(), process.wait()) == (b"", 0)
        else:
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in process.communicate(timeout=60)[1]
            assert process.returncode == 130
