"""Written proofs: the case table, growth on the picture, the links, and typing a size."""

import json
import re
import subprocess
from functools import cache
from itertools import permutations, product
from pathlib import Path
from random import Random

import numpy as np
import pytest

import pavage
from conftest import program
from pavage.kernel.errors import CheckFailed
from pavage.kernel.families.growth import tiles_named
from pavage.kernel.solution import check
from pavage.questions.classify.facts import facts_of
from pavage.render.theorem import size_cases
from pavage.render.theorem.blocks import Folded, Table
from pavage.render.theorem.documents import proof_latex, proof_page
from pavage.render.theorem.growth_cuts import Cuts
from pavage.render.theorem.lemmas import Proof

LINES = (Path(__file__).parent / "released/format-2/theorems.jsonl").read_text().splitlines()
RELEASED = [each for each in map(json.loads, LINES) if not each["spec"]["name"].startswith("false")]
SPECS = {
    "offset": {"shape": "nx(n+1)", "pieces": "L-tromino"},
    "corners": {"shape": "mxn", "holes": [[1, 1], [-1, -1]]},
    "box": {"shape": "mxnxk", "pieces": "1x1x3"},
    "anywhere": {"shape": "nxn", "pieces": "1x3", "holes": {"anywhere": 1}},
    "two holes": {"shape": "4x4", "holes": {"anywhere": 2}},
    "twist": {"shape": "mx5", "topology": "mobius", "fault_free": True},
    "one-sided twist": {
        "shape": "4xn",
        "topology": "mobius",
        "pieces": [{"piece": "L-tetromino", "reflect": False, "count": "any"}],
    },
}


@cache
def theorem(name):
    if name in SPECS:
        return pavage.classify(SPECS[name])
    return pavage.Result.from_dict(next(e for e in RELEASED if e["spec"]["name"] == name))


NAMES = [each["spec"]["name"] for each in RELEASED]


def proof_of(name):
    return Proof(*facts_of(theorem(name)))


def is_solution(boards, labels, is_hole):
    problem = boards.problem(labels.shape, (np.argwhere(is_hole) + 1).tolist())
    try:
        check(problem, tiles_named(problem, labels), None)
    except CheckFailed:
        return False
    return True


def grown(table, copies):
    """`copies` has an axis, a band's first and last row, and how often to take it."""
    for axis, first, last, times in sorted(copies, reverse=True):
        before, band, after = np.split(table, [first - 1, last], axis)
        table = np.concatenate([before, *[band] * times, after], axis)
    return table


def test_what_a_picture_shows_is_true_wherever_the_bands_are():
    """Most bands that are moved at random break the tiling. Then the text must not claim them."""
    random, shown, refused = Random(1), 0, 0
    for proof in map(proof_of, [*NAMES, "twist", "one-sided twist"]):
        for lemma in (lemma for lemma in proof.lemmas if lemma.kind == "growth"):
            assert Cuts(proof.boards, lemma.certificate).show_growth
            labels = np.array(lemma.certificate["labels"])
            for _ in range(8):
                bands, axis = list(lemma.certificate["bands"]), random.randrange(2)
                bands[axis] = [sorted(random.choices(range(1, labels.shape[axis] + 1), k=2))]
                if not Cuts(proof.boards, lemma.certificate | {"bands": bands}).show_growth:
                    refused += 1
                    continue
                shown += 1
                for times in product((0, 3), repeat=2):
                    copies = [(at, *band, times[at]) for at in (0, 1) for band in bands[at]]
                    member = grown(labels, copies)
                    assert not member.size or is_solution(proof.boards, member, member < -1)
    assert shown > 10 and refused > 10


def test_a_tiling_that_does_not_show_its_growth_is_left_to_the_windows():
    """Only one cell of each domino is labelled, which the kernel accepts."""
    saved = pavage.classify({"shape": "1x2n"}).to_dict()
    first = Proof(*facts_of(pavage.Result.from_dict(saved))).lemmas[0].certificate["labels"][0][0]
    certificate = {"kind": "growth", "labels": [[first, -1] * 2], "bands": [[], [[3, 4]]]}
    family = {"rows": [1, 0], "columns": [2, 2], "status": "solved", "certificate": certificate}
    latex = "".join(proof_latex(pavage.Result.from_dict(saved | {"families": [family]})))
    assert "$W = 3$" in latex and "$c = 0, 1, 2$ for columns 3 to 4" in latex
    assert "as each picture shows" not in latex


def values_in(words):
    found = set()
    for part in words.replace("any multiple", "multiple").split("; or "):
        numbers = list(map(int, re.findall(r"\d+", part)))
        if part == "any" or part.endswith("or more"):
            found.update(range(numbers[0] if numbers else 0, 99))
        elif part.endswith("…"):
            found.update(range(numbers[0], 99, numbers[1] - numbers[0]))
        else:
            step = numbers.pop() if "multiple" in part else 99
            for first, last in re.findall(r"(\d+) to (\d+)", part):
                numbers += range(int(first), int(last))
            found.update(value for first in numbers for value in range(first, 99, step))
    return found


@pytest.mark.parametrize("name", [*NAMES, "offset", "corners", "box"])
def test_the_table_of_cases_has_every_size(name):
    result = theorem(name)
    lead, table = size_cases.cases(proof_of(name))
    table = table.blocks[0] if isinstance(table, Folded) else table
    assert isinstance(table, Table)
    family, rows, above = result.spec, [], [None] * 3
    for *cases, answer, _ in table.rows:
        above = [values_in("".join(new)) if new else old for new, old in zip(cases, above)]  # noqa: B905
        rows.append((above, {"yes": "solved", "no": "impossible", "open": "unknown"}[answer[0]]))
    is_symmetric, random = "exchanged" in "".join(lead.lead), Random(2)
    for _ in range(150):
        values = [least + random.randrange(random.choice((8, 40))) for least in family.least_values]
        orders = list(permutations(values)) if is_symmetric else [values]
        found = [s for sets, s in rows if any(all(map(set.__contains__, sets, o)) for o in orders)]
        assert set(found) == {result.verdict(shape=list(family.size_at(*values)))}
        assert is_symmetric or len(found) == 1


def test_the_count_of_crossings_is_explained_once_and_before_its_first_use():
    html = b"".join(proof_page(pavage.classify({"shape": "mxn", "fault_free": True}))).decode()
    assert html.count("Each domino crosses just one line") == 1 < html.count('href="#counting"')
    assert html.index('id="counting"') < html.index('href="#counting"')
    assert b'id="counting"' not in b"".join(proof_page(theorem("corners")))


def test_the_factors_of_a_board_multiply_to_its_weight():
    html = b"".join(proof_page(pavage.classify("de-bruijn-bricks"))).decode()
    cells = (re.sub("<.*?>", "", cell) for cell in re.findall("<td>(.*?)</td>", html))
    equations = [
        cell.translate(str.maketrans("×\N{MINUS SIGN}", "*-")) for cell in cells if " = " in cell
    ]
    assert equations
    for equation in equations:
        sides = re.sub(r"(?<=\w)(?=[ijh])", "*", equation).split(" = ")
        assert len({eval(side, {"i": 3, "j": 5, "h": 7}) for side in sides}) == 1


@pytest.mark.parametrize("name", SPECS)
def test_every_link_has_an_address(name):
    html, latex = b"".join(proof_page(theorem(name))).decode(), "".join(proof_latex(theorem(name)))
    body = html[html.index("<body>") : html.rindex("<script>")]
    addresses = re.findall(r' id="([^"]+)"', body)
    assert len(set(addresses)) == len(addresses)
    assert {"lemma-1", "proof"} <= set(re.findall(r'href="#([^"]+)"', body)) <= set(addresses)
    labels = set(re.findall(r"\\label\{(.*?)\}", latex))
    assert "lemma-1" in labels >= set(re.findall(r"\\hyperref\[(.*?)\]", latex))
    assert "U+" not in latex and latex.isascii()


TYPE_ALL = """boards => boards.map(([size, holes]) => {
  for (const [id, text] of [["size", size], ["holes", holes]]) {
    const input = document.getElementById(id);
    if (input) { input.value = text; input.dispatchEvent(new Event("input", {bubbles: true})); }
  }
  return document.getElementById("answer").textContent;
})"""


def follow_the_recipe(proof, answer):
    """The copies that an answer names must give a tiling of the last board that it names."""
    lemma = proof.lemmas[int(re.search(r"Lemma (\d+)", answer)[1]) - 1]
    if lemma.kind != "growth":
        return
    size, holes = re.findall(r"(\d+(?:×\d+)+)((?: (?:without|and) \[[\d, ]+\])*)", answer)[-1]
    copies = [
        (("row", "column", "layer").index(slab), int(first), int(last or first), int(times or 0))
        for times, bands in re.findall(r"(?:no|(\d+)) cop\w+ (of [^;.]+)", answer)
        for slab, first, last in re.findall(r"of (row|column|layer)s? (\d+)(?: to (\d+))?", bands)
    ]
    labels = grown(np.array(lemma.certificate["labels"]), copies)
    assert "×".join(map(str, labels.shape)) == size
    assert list(map(str, (np.argwhere(labels < 0) + 1).tolist())) == re.findall(r"\[.*?\]", holes)
    assert is_solution(proof.boards, labels, labels < 0)


@pytest.mark.slow
def test_a_typed_board_gets_its_verdict_and_a_recipe(tmp_path, open_page):
    random = Random(3)
    for name in ("offset", "corners", "box", "anywhere", "two holes", "partial"):
        result, proof, boards = theorem(name), proof_of(name), []
        family = result.spec
        pavage.draw(result, html=tmp_path / f"{name}.html")
        for _ in range(40):
            size = family.size_at(*(least + random.randrange(11) for least in family.least_values))
            cells = list(product(*(range(1, side + 1) for side in size)))
            boards.append((size, random.sample(cells, family.anywhere)))
        typed = [[random.choice(("x", " × ", ", ")).join(map(str, s)), str(h)] for s, h in boards]
        answers = open_page(tmp_path / f"{name}.html").evaluate(TYPE_ALL, typed)
        for (size, holes), answer in zip(boards, answers, strict=True):
            verdict = result.verdict(shape=list(size), holes=list(map(list, holes)) or None)
            words = {"solved": "has such a", "impossible": "has no such", "unknown": "open"}
            assert words[verdict] in answer
            if verdict == "solved":
                follow_the_recipe(proof, answer)


@pytest.mark.slow
def test_the_page_on_a_phone_and_by_keyboard(tmp_path, open_page):
    pavage.draw(theorem("anywhere"), html=tmp_path / "a.html")
    page = open_page(tmp_path / "a.html")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    refusals = {
        ("5x6", "1 1"): "the columns must be 5",
        ("0 by 0", "1 1"): "at least 1",
        ("5", ""): "Give 2 sides",
        ("5.5x<b>", ""): "whole numbers",
        ("5x5", ""): "row and column of the hole",
        ("5x5", "6, 1"): "not on the 5×5 board",
        ("9" * 16 + "x5", ""): "15 digits",
        ("6x6", ""): "Wherever the holes are",
    }
    for answer, words in zip(
        page.evaluate(TYPE_ALL, list(map(list, refusals))), refusals.values(), strict=True
    ):
        assert words in answer
    named, off = page.evaluate(TYPE_ALL, [["8x8", "F6"], ["8x8", "a9"]])
    assert "8×8 without [3, 6] has" in named and "a9 is not on" in off
    page.fill("#size", "8 X 8")
    page.keyboard.press("Tab")
    page.keyboard.type("3, -3")
    page.keyboard.press("Enter")
    assert "8×8 without [3, 6] has such a tiling" in page.inner_text("#answer")
    assert page.inner_text(".claim:target h3") == page.inner_text("#answer a")


@pytest.mark.slow
def test_a_saved_theorem_gives_its_documents(cli, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(theorem("box").to_dict()))
    cli("draw", "a.json", "--html", "a.html", "--latex", "a.tex", "-o", "a.svg")
    assert (tmp_path / "a.html").read_bytes() == b"".join(proof_page(theorem("box")))
    assert "k = 8" in (tmp_path / "a.svg").read_text()
    command = [program("pdflatex"), "-halt-on-error", "-draftmode", "a.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_only_a_theorem_has_a_written_proof(tmp_path):
    for subject in ({"shape": "2x2"}, pavage.solve({"shape": "2x2"})):
        with pytest.raises(pavage.BadInput, match="only a theorem"):
            pavage.draw(subject, html=tmp_path / "a.html")
    assert not list(tmp_path.iterdir())
