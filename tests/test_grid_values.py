"""Published counts on triangles, hexagons and graphs. Each line of the data names its source."""

import json
from pathlib import Path

import pytest

import pavage

LINES = Path(__file__).with_name("grid_values.jsonl").read_text(encoding="utf-8").splitlines()
CASES = list(map(json.loads, LINES))
SLOW = pytest.mark.slow
QUICK = ("Tetrahexes", "lozenges", "stones", "dihexes", "perfect", "Kekulé")


def each(cases):
    return [
        pytest.param(case, id=case["name"], marks=() if case["name"].startswith(QUICK) else SLOW)
        for case in cases
    ]


@pytest.mark.parametrize("case", each(case for case in CASES if "count" in case))
def test_published_counts(case):
    if "classes" in case:
        result = pavage.count(case["spec"], up_to_symmetry=True, threads=1)
        assert (result.total, result.count) == (case["count"], case["classes"])
    else:
        assert pavage.count(case["spec"], threads=1).count == case["count"]


@pytest.mark.parametrize("case", each(case for case in CASES if "count" not in case))
def test_published_tilings_are_found(case):
    result = pavage.solve(case["spec"], time_limit=100)
    assert result.status == "solved"
    assert pavage.verify(result)


# The sphinx's are OEIS A279887.
@pytest.mark.parametrize(
    ("name", "count"), [("buckminsterfullerene", 12500), ("benzel", 724), ("sphinx", 4)]
)
def test_bundled_examples(name, count):
    assert pavage.count(name, threads=1).count == str(count)
