"""Batches of `plane` and `classify`."""

import csv
import json

import pytest

import pavage
from pavage import BadInput

HEPTOMINOES = {"sweep": {"pieces": {"polyforms": 7}}}
# Tilers from Joseph Myers's tables. Heesch numbers from Craig Kaplan, "Heesch Numbers of Unmarked
# Polyforms". Both leave out pieces with holes.
PUBLISHED = {
    ("square", 8): (343, {(0, 1): 6, (1, 1): 13, (1, 2): 1}),
    ("hexagonal", 6): (77, {(1, 1): 3, (2, 2): 1}),
    ("triangular", 9): (139, {(0, 0): 7, (0, 1): 4, (1, 1): 9}),
}


def table(study):
    with open(study.folder / "results.csv") as file:
        return list(csv.DictReader(file))


def saved(study):
    return (study.folder / "results.jsonl").read_text()


def test_a_census_of_heptominoes(tmp_path):
    study = pavage.batch(HEPTOMINOES, tmp_path, task="plane", jobs=1)
    (row,) = study.to_dict()["census"]
    assert (row["tile"], row["heesch"]) == (104, {"0,0": 1, "0,1": 1, "1,1": 2})
    assert " ".join(study.text.splitlines()[2].split()) == "square 7 108 104 4 0 1 1 2"
    assert study.exit_status == 0
    for row, result in zip(table(study), study, strict=True):
        assert row["piece"] == result.sweep["pieces"] == f"heptomino-{result.job}"
        if result.status == "solved":
            (a, b), (c, d) = json.loads(row["periods"])
            assert abs(a * d - b * c) == 7 * int(row["tiles_in_period"])
        else:
            assert int(row["heesch_with_holes"]) == result.heesch["with_holes"]

    # A raised number is noticed, and only its job runs again.
    lines = saved(study).splitlines(keepends=True)
    forged = next(line for line in lines if '"with_holes": 1}' in line)
    lines.remove(forged)
    changed = forged.replace('"with_holes": 1}', '"with_holes": 2}')
    (tmp_path / "results.jsonl").write_text("".join([*lines, changed]))
    again = pavage.batch(HEPTOMINOES, tmp_path, task="plane", jobs=1)
    assert again.text == study.text
    assert saved(again).startswith("".join(lines))
    assert pavage.verify(tmp_path).results == {"checked": 108}


@pytest.mark.slow
def test_published_tables(tmp_path):
    sweeps = [
        {"grid": grid, "sweep": {"pieces": {"polyforms": size, "hole_free": True}}}
        for grid, size in PUBLISHED
    ]
    rows = pavage.batch(sweeps, tmp_path, task="plane").census.rows
    assert {(row.grid, row.size): (row.tile, row.heesch) for row in rows} == PUBLISHED


def test_higher_limits_retry_what_was_left_open(tmp_path):
    pieces = [{"pieces": "domino"}, pavage.load("heesch-two")]
    first = pavage.batch(pieces, tmp_path, task="plane", time_limit=1e-6, jobs=1)
    assert (first.exit_status, first.census.rows[-1].open) == (3, 1)
    second = pavage.batch(pieces, tmp_path, task="plane", jobs=1)
    assert (second.exit_status, second[1].heesch) == (0, {"hole_free": 2, "with_holes": 2})

    # What a limit leaves, if it comes between the refutation and the numbers.
    domino, refuted = map(json.loads, saved(second).splitlines())
    del refuted["heesch"], refuted["reason"]
    refuted["patches"] = {"any_holes": refuted["patches"]["with_holes"]}
    (tmp_path / "results.jsonl").write_text(f"{json.dumps(domino)}\n{json.dumps(refuted)}\n")
    third = pavage.batch(pieces, tmp_path, task="plane", jobs=1)
    assert third.exit_status == 3
    assert "1 without Heesch numbers" in third.messages[-1]
    # More memory asks for another try. That has less time, and must not lose the refutation.
    limits = {"time_limit": 1e-6, "memory_limit": "1G"}
    assert pavage.batch(pieces, tmp_path, task="plane", jobs=1, **limits)[1].status == "impossible"
    fourth = pavage.batch(pieces, tmp_path, task="plane", time_limit=100, jobs=1)
    assert (fourth.exit_status, fourth[1].heesch) == (0, second[1].heesch)


def test_the_name_of_a_set_is_a_census_of_it(tmp_path):
    study = pavage.batch("tetrahexes", tmp_path, task="plane", jobs=1)
    assert [(row.grid, row.size, row.tile) for row in study.census.rows] == [("hexagonal", 4, 7)]
    assert study.text.endswith("7 jobs: 7 solved.")


@pytest.mark.slow
def test_a_partial_theorem_does_not_leave_its_piece_open(tmp_path):
    study = pavage.batch("T-tetromino", tmp_path, task="classify", time_limit=2, jobs=1)
    assert (study.counts, study.census.rows[0].tile) == ({"partial": 1}, 1)
    assert study.messages[-1].startswith("no piece is open")


def test_bare_lines_say_how_they_were_read(cli, tmp_path):
    (tmp_path / "bare.txt").write_text("0 0 1 0 0 1\nHc = 1 Hh = 1\n\n0 0 1 0 2 0\n")
    assert "read as squares" in cli("batch", "bare.txt", "--task", "plane", "-o", "a").stderr
    study = pavage.batch(tmp_path / "bare.txt", tmp_path / "b", task="plane", grid="hexagonal")
    assert not study.messages
    assert [(row["grid"], row["source"]) for row in table(study)] == [
        ("hexagonal", "bare.txt:1"),
        ("hexagonal", "bare.txt:4"),
    ]


@pytest.mark.slow
def test_which_pieces_tile_a_rectangle(tmp_path):
    sweep = {"sweep": {"pieces": [{"polyforms": 3}, "S-tetromino"]}}
    first = pavage.batch(sweep, tmp_path, task="classify", time_limit=1e-6)
    assert (first.exit_status, first.counts) == (3, {"partial": 3})
    study = pavage.batch(sweep, tmp_path, task="classify")
    assert "Tile some board (mxn): I-tromino, L-tromino." in study.text
    assert "Tile no board (mxn): S-tetromino." in study.text
    assert [row["tiles_a_board"] for row in table(study)] == ["yes", "yes", "no"]
    assert "3 divides mn" in table(study)[0]["theorem"]
    assert pavage.verify(tmp_path).results == {"checked": 3}


@pytest.mark.parametrize(
    ("keys", "settings", "cause"),
    [
        ({}, {}, "no board; .* --task plane"),
        ({"shape": "mxn"}, {"task": "count"}, "free side; .* --task classify"),
        ({"shape": "7x7"}, {"task": "plane"}, "leave out `shape`"),
        ({"shape": "7x7"}, {"task": "classify"}, "no side is free"),
        ({"grid": "hexagonal"}, {"task": "classify"}, "only for square grids"),
        ({"fault_free": True}, {"task": "plane"}, "leave out `fault_free`"),
        ({}, {"task": "plane", "grid": "hexagonal"}, "write `grid: hexagonal`"),
        ({}, {"task": "plane", "backend": "cadical"}, "--backend has no meaning"),
        ({}, {"task": "plane", "threads": 2}, "--threads has no meaning"),
        ({}, {"task": "classify", "unique": True}, "--unique has no meaning"),
        ({}, {"task": "classify", "encoding": "ladder"}, "--encoding has no meaning"),
    ],
)
def test_refusals(tmp_path, keys, settings, cause):
    with pytest.raises(BadInput, match=cause):
        pavage.batch(HEPTOMINOES | keys, tmp_path / "out", **settings)
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_census_on_a_cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    (tmp_path / "shapes.txt").write_text("H? -2 2 -1 1 0 0 1 0 2 0 2 1\nI? 0 0 1 1\n")
    specs = [HEPTOMINOES, tmp_path / "shapes.txt"]
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with distributed.LocalCluster(n_workers=1, threads_per_worker=2, **local) as cluster:
        there = pavage.batch(
            specs, tmp_path / "a", task="plane", scheduler=cluster.scheduler_address
        )
    assert there.counts == {"solved": 105, "impossible": 5}
    assert pavage.verify(there.folder).results == {"checked": 110}
