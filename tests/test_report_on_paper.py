"""A report on eleven entrants, set by pdflatex at a paper's widths."""

import random
import re
import subprocess
from xml.etree import ElementTree

import pytest

import pavage
from conftest import program
from test_report_figures import html_tables, random_run
from test_scores import reported

COMMAND = "cmd:/home/someone/solvers/build-of-last-week/bin/kissat --seed={seed} --mode=%s {cnf}"
ENTRANTS = [
    *("auto", "highs", "pysat:glucose4/kmtotalizer", "W" * 32, "x" * 300, COMMAND % 1, COMMAND % 2),
    *(r"\input{x} $^_~#%&", "[1] <b>=1+1", "Erdős–Kő 漢字漢字漢字漢字", "killed"),
]
FAMILIES = ["plain", "a family whose name goes on and on " * 3, "M" * 70, "50% & $x$"]


def eleven(folder, **settings):
    chance = random.Random(0)

    def run(entrant, problem):
        objective = [False, "hard", False, "easy"][problem % 4]
        spec = {"name": FAMILIES[problem % 4], "shape": [9, 9 + problem], "cover": "most"}
        fields = {"spec": spec, "backend": chance.choice(["exact-cover", "pysat", "roomy"])}
        return random_run(chance, entrant, objective, 10) | fields | {"cells": 81 + 9 * problem}

    runs = {name: [[run(name, n), run(name, n)] for n in range(16)] for name in ENTRANTS}
    return reported(folder, runs, latex=True, **settings)


def pdflatex(folder, text):
    (folder / "paper.tex").write_text(text)
    command = [program("pdflatex"), "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    log = done.stdout.decode(errors="replace")
    assert done.returncode == 0 and "Overfull" not in log, log


def test_tables_fit_their_line_in_one_unit(tmp_path, monkeypatch):
    monkeypatch.setattr("pavage.render.reports.comparison.plots.KINDS", {})
    report = eleven(tmp_path)
    assert len(report.differences) == 55 and len(report.family_differences) == 4 * 55
    tables = dict(html_tables(tmp_path))
    assert len({row[0] for row in tables["ranking"][1:]}) == 12
    assert max(len(row[0]) for row in tables["ranking"]) <= 32
    assert " ms" not in report.text and all(name in report.text for name in ENTRANTS)
    assert (
        len({cell.rstrip("*").split()[-1] for row in tables["proofs"][1:] for cell in row[2:4]})
        == 1
    )

    inputs = "".join(rf"\input{{tables/{name}}}\par " for name in tables)
    assert len(tables) == 10
    for options, body in (("", inputs), ("twocolumn", rf"{inputs}\onecolumn {inputs}")):
        start = rf"\documentclass[{options}]{{article}}\begin{{document}}"
        pdflatex(tmp_path, rf"{start}{body}\end{{document}}")

    pavage.report(tmp_path, pairs="auto,highs")
    assert not (tmp_path / "tables/all-pairs.tex").exists()


@pytest.mark.slow
def test_the_whole_report_fits_and_curves_differ_without_colour(tmp_path, open_page):
    report = eleven(tmp_path)
    document = (tmp_path / "report.tex").read_text()
    pdflatex(tmp_path, document)
    plain = document.replace(r"\usepackage[margin=2cm]{geometry}", "")
    pdflatex(tmp_path, plain.replace("{article}", "[twocolumn]{article}"))

    cactus = ElementTree.parse(tmp_path / "plots/cactus.svg")
    shapes = {path.get("id"): path.get("d") for path in cactus.findall(".//{*}defs/{*}path")}
    markers = set()
    for use in cactus.findall(".//{*}use"):
        shape = shapes[use.get("{http://www.w3.org/1999/xlink}href")[1:]]
        if "z" in shape:  # a tick is not closed
            markers.add((shape, bool(re.search("fill: #ffffff", use.get("style")))))
    assert len(markers) == len(ENTRANTS)

    page = open_page(report.report)
    page.set_viewport_size({"width": 390, "height": 720})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert page.locator("b").count() == 0
