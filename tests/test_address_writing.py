"""`export --format puzzlink` writes the puzzle that a spec states, or nothing."""

import json
import random

import pytest

import pavage
from pavage.api.addresses import address
from test_addresses import COUNTS, SITE

REGIONS = "AAABB\nAABBB\nCCCCB\nCCDDD\nCDDDD"
ONE_EACH = {"tiles": "all", "each": "region", "exactly": 1}
NO_BLOCK = {"cells": "covered", "each": "2x2", "max": 3}
LITS = {
    "regions": REGIONS,
    "pieces": ["L-tetromino", "I-tetromino", "T-tetromino", "S-tetromino"],
    "cover": "any",
    "confined": True,
    "apart": {"by": "edges", "only": "same-piece"},
    "connected": "covered",
    "constraints": [ONE_EACH, NO_BLOCK],
}
ROWS = {"cells": "covered", "each": "row", "exactly": [2, 0, None, 1]}
SHIPS = {
    "shape": "4x4",
    "pieces": [{"piece": "1x2", "count": 1}, {"piece": "1x1", "count": 2}],
    "cover": "any",
    "apart": "corners",
    "constraints": [ROWS],
}
STARS = {"regions": REGIONS, "pieces": "monomino", "cover": "any"}
ONE_STAR = [
    {"cells": "covered", "each": each, "exactly": 1} for each in ("row", "column", "region")
]
MAGNETS = {
    "regions": "AAB\nCCB\nDDE",
    "pieces": {"piece": "NS", "marks": True},
    "cover": "any",
    "confined": True,
    "apart": {"by": "edges", "only": "same-mark"},
    "constraints": [{"cells": {"mark": "N"}, "each": "row", "exactly": [1, None, 1]}],
}
SHIKAKU = {"pieces": "rectangles", "clues": {"picture": "2.4\n...", "mean": "area", "per_tile": 1}}
PENTOMINOUS = {
    "shape": "3x5",
    "pieces": "pentominoes",
    "stock": "any",
    "apart": {"by": "edges", "only": "same-piece"},
}


def tilings(spec):
    found = (json.loads(result.to_json()) for result in pavage.enumerate(spec))
    return {
        frozenset(frozenset(map(tuple, tile["cells"])) for tile in one["tiles"])
        for one in found
        if "tiles" in one
    }


@pytest.mark.parametrize("typed", COUNTS)
def test_addresses_come_back(typed):
    written = address(SITE + typed)
    assert address(written) == written
    if written != SITE + typed:  # such as without an idle border, or with a piece turned
        assert int(pavage.count(written).count) == COUNTS[typed]


SPELLINGS = {
    "lits/5/5/4ga84u78": [
        LITS,
        LITS | {"pieces": "tetrominoes", "stock": "any", "regions": REGIONS.replace("A", "z")},
        LITS | {"pieces": ["####", "###/#..", "##./.##", "###/.#.", "J-tetromino"], "stock": "any"},
        LITS
        | {
            "constraints": [
                {"cells": "empty", "each": "2x2", "min": 1},
                *({"cells": "covered", "in": name, "exactly": 4} for name in "ABCD"),
            ]
        },
    ],
    "starbattle/5/5/1/4ga84u78": [
        STARS | {"apart": "corners", "constraints": ONE_STAR},
        STARS | {"constraints": [*ONE_STAR, {"tiles": "all", "each": "2x2", "max": 1}]},
    ],
    "battleship/4/4/j20g1u0/3/21o/11g/11g": [
        SHIPS | {"clues": {"picture": "....\n....\n....\n...~", "mean": "part"}},
        SHIPS | {"clues": {"picture": "....\n....\n....\n...o", "mean": "cover"}},
        SHIPS | {"holes": [[4, 4]]},
        SHIPS
        | {
            "constraints": [
                {"cells": "empty", "each": "row", "exactly": [2, 4, None, 3]},
                {"cells": "empty", "in": [[4, 4]], "min": 1},
                {"cells": "covered", "exactly": 4},
            ]
        },
    ],
    "magnets/3/3/m1i1a0r000002": [MAGNETS, MAGNETS | {"regions": "AAB\nCCB\nDD."}],
    "shikaku/3/2/2g4i": [SHIKAKU, SHIKAKU | {"pieces": ["1x2", "2x2", "1x4"]}],
    "pentominous/5/3/6t": [
        PENTOMINOUS | {"clues": {"picture": "U....\n.....\n.....", "mean": "piece"}},
        PENTOMINOUS | {"constraints": [{"cells": "U-pentomino", "in": [[1, 1]], "min": 1}]},
    ],
}


@pytest.mark.parametrize("expected", SPELLINGS)
def test_spelling_makes_no_difference(expected):
    assert {address(keys) for keys in SPELLINGS[expected]} == {SITE + expected}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (LITS | {"connected": None}, "LITS, which has `connected: covered`"),
        (LITS | {"confined": False}, "LITS, which has `confined: true`"),
        (LITS | {"constraints": [ONE_EACH]}, "LITS, which also bounds the number of covered"),
        (LITS | {"stock": "once"}, "other numbers of these pieces"),
        (LITS | {"regions": REGIONS.replace("D", "A")}, "LITS, which has no such bound"),
        (LITS | {"topology": "torus"}, "flat boards"),
        (LITS | {"fault_free": True}, "`fault_free`"),
        (LITS | {"given": [[[3, 1], [3, 2], [3, 3], [3, 4]]]}, "`given`"),
        (SHIPS | {"apart": "edges"}, "`apart: corners`"),
        (SHIPS | {"constraints": [{"cells": "covered", "each": "row", "max": 2}]}, "such bound"),
        (SHIKAKU | {"clues": SHIKAKU["clues"] | {"per_tile": None}}, "1 clue in each tile"),
        (SHIKAKU | {"holes": [[2, 1]]}, r"hole at \[2, 1\]"),
        ({"shape": "4x4", "cover": "most"}, "`cover: most`"),
    ],
)
def test_more_or_less_is_refused(keys, cause):
    with pytest.raises(pavage.Unsupported, match=cause):
        address(keys)


def changed(keys, chance):
    """With one more rule, or one fewer."""
    spec = pavage.Spec(keys)
    rows, columns = spec.size
    cells = [[chance.randint(1, rows), chance.randint(1, columns)] for _ in range(2)]
    counted = chance.choice([{"cells": "covered"}, {"cells": "empty"}, {"tiles": "all"}])
    where = chance.choice([{"in": cells}, {"in": cells[:1]}, {"each": "column"}, {}])
    constraint = counted | where | {chance.choice(["min", "max", "exactly"]): chance.randint(0, 2)}
    changes = [
        *[{"constraints": [*spec.get("constraints", []), constraint]}] * 5,
        {"constraints": spec.get("constraints", [])[1:]},
        {"holes": cells[:1]},
        {"apart": chance.choice([None, "edges", "corners"])},
        {"connected": chance.choice([None, "covered", "empty"])},
        {"given": [cells[:1]]},
    ]
    return spec.replace(**chance.choice(changes))


def test_what_is_written_has_the_same_tilings():
    chance, written = random.Random(1), 0
    for keys in [spellings[0] for spellings in SPELLINGS.values()] * 12:
        try:
            spec = changed(keys, chance)
            its_address = address(spec)
        except pavage.BadInput:
            continue
        written += 1
        assert tilings(its_address) == tilings(spec), (dict(spec), its_address)
    assert written >= 10


def test_a_dominosa_has_an_id_only_on_the_usual_board():
    assert address({"numbers": "001\n101"}, "tatham") == "1:001101"
    with pytest.raises(pavage.Unsupported, match="flat board"):
        address({"numbers": "001\n101", "topology": "torus"}, "tatham")


def test_given_ships_become_clues():
    spec = SHIPS | {"given": [[[1, 1], [1, 2]]]}
    assert tilings(address(spec)) == tilings(spec) != set()


def test_commands(cli, tmp_path):
    (tmp_path / "three.jsonl").write_text(
        "\n".join(map(json.dumps, [LITS, {"shape": "2x2", "tatami": True}, SHIKAKU]))
    )
    expected = [address(LITS), address(SHIKAKU)]
    done = cli("export", "three.jsonl", "--format", "puzzlink", "-o", "new/links.txt", status=2)
    assert "three.jsonl:2: this is no kind of puzzle" in done.stderr
    assert done.stdout.split() == (tmp_path / "new/links.txt").read_text().split() == expected
    as_specs = cli("export", "new/links.txt", "--format", "spec").stdout
    assert cli("export", "-", "--format", "puzzlink", stdin=as_specs).stdout.split() == expected


def test_no_file_is_lost(tmp_path):
    path, notes = tmp_path / "links.txt", tmp_path / "notes.txt"
    assert pavage.export(LITS, path, format="puzzlink") == path
    pavage.export(pavage.solve(SHIKAKU), path, format="tatham")
    assert {file.read_text() for file in tmp_path.iterdir()} == {address(LITS) + "\n", "3x2:2a4c\n"}
    notes.write_text(f"{address(LITS)} is my best\n")
    with pytest.raises(pavage.BadInput, match="would overwrite"):
        pavage.export(SHIKAKU, notes, format="puzzlink")
