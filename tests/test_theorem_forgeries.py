"""Theorems that were edited by hand are not vouched for, and do not hold up the check."""

import json
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import pavage
from conftest import program
from pavage.kernel.claims import claims_of
from pavage.kernel.errors import CheckFailed, Unreadable, Unverified
from pavage.kernel.families.coverage import left_out
from pavage.kernel.families.sizes import Sides
from pavage.kernel.families.theorem import Prover
from pavage.questions.classify.saved_wording import is_stated_by

LINES = (Path(__file__).parent / "released/format-2/theorems.jsonl").read_text().splitlines()
RELEASED = {saved["spec"]["name"]: saved for saved in map(json.loads, LINES)}
BY_FOURS = "m is a multiple of 4 and n is a multiple of 4"


@pytest.mark.parametrize(
    ("name", "words", "forged"),
    [
        ("partial", f"{BY_FOURS}.", f"one of these holds:\n  - {BY_FOURS};\n  - the size is 7×8."),
        ("plane", "the size is 1×2,", "the size is 1×2 or 6×6,"),
        ("plane", "m and n exchanged", "m and m exchanged"),
        ("strip", "n is even", "n is even, or the same with m and n exchanged"),
        ("box", "its volume", "its area"),
        ("tatami", "2, 4,", "2, \N{BENGALI DIGIT FOUR},"),  # which looks like an 8
        ("tatami", "2, 4,", "2, 004,"),
        ("trominoes", "m = 3", "m = 3 or 7 to 5"),
    ],
)
def test_old_words_that_a_person_would_read_otherwise(name, words, forged):
    result = pavage.Result.from_dict(RELEASED[name])
    assert words in result.theorem
    assert not is_stated_by(replace(result, theorem=result.theorem.replace(words, forged, 1)))


def test_a_negative_step_proves_nothing():
    prover = Prover(dict(pavage.Spec({"shape": "1xn", "pieces": "L-tromino"})))
    weights = {"kind": "colouring", "weights": [[-1]]}
    prover.check((Sides(1), Sides(2, 1)), "impossible", weights)
    with pytest.raises(CheckFailed, match="negative"):
        prover.check((Sides(1), Sides(-2, 1)), "impossible", weights)
    with pytest.raises(CheckFailed, match="a step is negative"):
        prover.check((Sides(1), Sides(2, -1)), "impossible", weights)


def test_a_side_that_cannot_be_printed_is_refused():
    family = {"rows": [9 * 10**4299] * 2, "columns": [1, 0], "status": "solved"}
    with pytest.raises(Unreadable, match="within its limits"):
        claims_of(RELEASED["plane"] | {"families": [family]})


def test_families_that_sort_the_sizes_too_finely_are_not_tried():
    residues = [Sides(first, step) for step in (7, 11, 12, 13) for first in range(1, step + 1)]
    every = Sides(1, 1)
    parts = [part for sides in residues for part in ((sides, every), (every, sides))]
    with pytest.raises(Unverified):
        left_out((every, every), parts)
    with pytest.raises(Unverified):
        left_out((every,), [(Sides(900_000 + late, 1),) for late in range(200)])


def test_a_deep_pocket_is_not_followed():
    cells = range(1, 40_000, 2)
    pocket = {"kind": "pocket", "nodes": [[1, column] for column in cells]}
    prover = Prover(dict(pavage.Spec({"shape": "1xn"})))
    with pytest.raises(Unverified):
        prover.check((Sides(1), Sides(cells[-1])), "impossible", pocket)


ON_32_BITS = """
import json, sys
sys.path.append(sys.argv[1])
from kernel.claims import claims_of
print(*{claim.verdict for line in sys.stdin for claim in claims_of(json.loads(line))})
"""


@pytest.mark.slow
def test_a_32_bit_numpy_agrees_with_all_its_processor_features():
    """With AVX-512, Debian's build gets `//` wrong for 16 or more integers."""
    boards = [
        {"shape": "6x6", "tatami": True},
        {"shape": "2x15", "topology": "projective", "pieces": "1x3"},
    ]
    results = [ask(board) for board in boards for ask in (pavage.solve, pavage.count)]
    done = subprocess.run(
        [program("python3-32"), "-B", "-c", ON_32_BITS, Path(pavage.__file__).parent],
        input="\n".join(result.to_json() for result in results),
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == ["checked"], done.stderr
