"""`--by`, `--map`, `--modulo` and the fixed counts, against the list of all solutions."""

import json
from collections import Counter
from decimal import Decimal
from math import comb

import numpy as np
import pytest

import pavage
from pavage.kernel.claims import claims_of
from pavage.questions.count import breakdown
from pavage.questions.count.counting import count

MIXED = ["domino", {"piece": "1x1", "name": "dot", "count": {"max": 2}}]
SPECS = [
    {"shape": "4x4"},
    {"shape": "3x4", "topology": "mobius"},
    {"shape": "3x4", "pieces": MIXED, "holes": [[2, 2], [1, 1]], "tatami": True},
    {"shape": "3x3", "cover": "most"},
    {"shape": "4x4", "goals": {"minimize": "faults"}},
    {"shape": "4x4", "symmetry": "half-turn"},
    {"shape": "2x4", "cover": "any", "connected": "covered"},
    {"shape": "2x2x3"},
]


def verdicts(saved):
    return {claim.name: claim.verdict for claim in claims_of(saved)}


def faults(tiles, keys):
    size, crossed = list(map(int, keys["shape"].split("x"))), set()
    twisted = keys.get("topology") == "mobius"
    for tile in tiles:
        first, last = tile["cells"][0], tile["cells"][-1]
        if "wraps" in tile:
            crossed.add("seam")
        elif first != last:
            axis = next(at for at, side in enumerate(first) if side != last[at])
            line = min(first[axis], last[axis])
            crossed.add((axis, min(line, size[0] - line) if twisted and axis == 0 else line))
    lines = size[0] // 2 + size[1] if twisted else sum(size) - len(size)
    return lines - len(crossed)


def is_vertical(tile):
    return "wraps" not in tile and tile["cells"][0][0] != tile["cells"][-1][0]


@pytest.mark.parametrize("keys", SPECS, ids=json.dumps)
def test_distributions_and_maps_agree_with_the_list(keys):
    tilings = [result.tiles for result in pavage.enumerate(keys)]
    expected = {
        "vertical": [sum(map(is_vertical, tiles)) for tiles in tilings],
        "domino": [sum(len(tile["cells"]) == 2 for tile in tiles) for tiles in tilings],
        "faults": [faults(tiles, keys) for tiles in tilings],
    }
    covered = np.zeros(pavage.Spec(keys).size, int)
    for tile in filter(is_vertical, (tile for tiles in tilings for tile in tiles)):
        for cell in tile["cells"]:
            covered[tuple(np.array(cell) - 1)] += 1
    for quantity, values in expected.items():
        result = pavage.count(keys, by=quantity, map="vertical")
        assert result.distribution == {str(k): str(n) for k, n in Counter(values).items()}
        assert result.map == covered.astype(str).tolist()
        assert set(verdicts(result.to_dict()).values()) == {"checked"}


@pytest.mark.parametrize("quantity", ["vertical", "faults"])
def test_listing_gives_what_the_scan_gives(monkeypatch, quantity):
    scanned = pavage.count({"shape": "4x5"}, by=quantity).distribution
    monkeypatch.setattr(breakdown, "_SCAN_SECONDS", 0)
    assert count(pavage.Spec(shape="4x5"), pavage.Run(), by=quantity).distribution == scanned


def test_a_piece_by_its_letter():
    result = pavage.count({"shape": "2x3", "pieces": ["L-tromino", "domino"]}, by="L")
    assert (result.by, result.distribution) == ("L-tromino", {"0": "3", "2": "2"})


def test_a_distribution_of_huge_counts():
    found = pavage.count({"shape": "2x200"}, by="horizontal").distribution
    assert found == {str(2 * pairs): str(comb(200 - pairs, pairs)) for pairs in range(101)}


@pytest.mark.parametrize(
    ("keys", "method"),
    [
        ({"shape": "6x40", "pieces": "L-tromino"}, "transfer"),
        ({"shape": "5x5", "cover": "most"}, "auto"),
        ({"shape": "600x4", "topology": "torus"}, "auto"),
        ({"shape": "62x63"}, "auto"),
    ],
    ids=str,
)
def test_remainders(keys, method):
    whole = int(Decimal(pavage.count(keys).count))
    for modulus in (2, 1_000_000_007, 10**18, 10**30):
        result = pavage.count(keys, modulo=modulus, method=method)
        assert (result.status, result.count) == ("solved", str(whole % modulus))


def test_a_remainder_of_zero_is_not_impossibility(cli):
    assert "There are solutions" in cli("count", "-", "--modulo", 6, stdin="shape: 4x4").stdout
    saved = pavage.count({"shape": "4x4"}, modulo=6, method="transfer").to_dict()
    assert (saved["status"], saved["count"], verdicts(saved)) == (
        "solved",
        "0",
        {"count": "checked"},
    )
    assert verdicts(saved | {"status": "impossible"})["impossibility"] == "failed"
    assert verdicts(saved | {"spec": {"shape": "3x3"}})["count"] == "failed"
    assert pavage.count({"shape": "3x1001"}, modulo=6).status == "impossible"


def test_a_very_long_strip():
    assert pavage.count({"shape": "3x3x1000000"}, modulo=100_000_007).count == "30808124"


def test_fixed_counts_by_name():
    result = pavage.count({"shape": "4x4"}, up_to_symmetry=True)
    assert {entry["symmetry"]: entry["count"] for entry in result.fixed} == {
        "the identity": "36",
        "the left-right mirror": "12",
        "the top-bottom mirror": "12",
        "a half turn": "8",
        "a quarter turn clockwise": "2",
        "a quarter turn anticlockwise": "2",
        "the mirror in the diagonal": "0",
        "the mirror in the anti-diagonal": "0",
    }
    wide = pavage.count({"shape": "2x5"}, up_to_symmetry=True).fixed
    assert {"symmetry": "the top-bottom mirror", "axes": [-1, 2], "count": "8"} in wide


@pytest.mark.parametrize(
    "keys", [{"shape": "2x2x2"}, {"shape": "1x4"}, {"shape": "4x4", "topology": "torus"}], ids=str
)
def test_each_symmetry_has_its_own_name(keys):
    result = pavage.count(keys, up_to_symmetry=True)
    assert len({entry["symmetry"] for entry in result.fixed}) == result.group_order
    assert verdicts(result.to_dict())["fixed"] == "checked"


def test_forged_fields_fail():
    saved = pavage.count({"shape": "2x5"}, by="vertical", map="vertical").to_dict()
    assert verdicts(saved | {"by": "horizontal"})["distribution"] == "failed"
    assert verdicts(saved | {"map_of": "horizontal"})["map"] == "failed"
    assert verdicts(saved | {"modulo": "3"})["count"] == "failed"
    saved = pavage.count({"shape": "2x4"}, up_to_symmetry=True).to_dict()
    first, second, *rest = saved["fixed"]
    swapped = [first | {"count": second["count"]}, second | {"count": first["count"]}, *rest]
    assert verdicts(saved | {"fixed": swapped})["fixed"] == "failed"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"by": "verticle"}, "vertical"),
        ({"map": "faults"}, "domino"),
        ({"modulo": "-5"}, "too small"),
        ({"by": "faults", "up_to_symmetry": True}, "not classes"),
    ],
)
def test_refusals(settings, message):
    with pytest.raises(pavage.BadInput, match=message):
        pavage.count({"shape": "2x4"}, **settings)
