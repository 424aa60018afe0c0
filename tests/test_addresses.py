"""Reading puzz.link addresses, and Tatham's IDs for Magnets and Rectangles."""

import json
import subprocess

import pytest

import pavage
from conftest import program
from pavage.api.addresses import address as address_of
from pavage.spec.addresses.puzzlink import KINDS
from pavage.spec.files import problems_in
from pavage.spec.source import Source

SITE = "https://puzz.link/p?"
LITS = "lits/5/2/4k0"

# Random small boards. Each count is of the answers that puzz.link's own checker (pzprjs 0.12)
# accepts, out of all that can be entered. Star Battle's is term 5 of OEIS A002464.
COUNTS = {
    LITS: 6,  # with borders inside a region
    "lits/2/5/000": 28,
    "norinori/3/3/8gq0": 3,
    "shikaku/4/2/.g2.i3": 1,
    "shikaku/3/3/.i..i": 3,
    "tatamibari/4/2/h2..h./": 3,
    "tatamibari/4/2/g313i./": 1,
    "pentominous/5/3/gas": 4,
    "pentominous/4/4/pck000100": 6,  # with a hole and a border
    "pentominous/5/3/h6r82000": 1,
    "tetrominous/3/4/g1p0g00": 1,
    "battleship/3/3/l0n/2/21o/31s": 2,
    "battleship/5/2/g2kp/2/23f/11g": 4,
    "statuepark/5/2/0079/2/11g/11g": 3,
    "statuepark/5/2/0i10/1/31s": 2,
    "magnets/2/3/l1ioq0640": 5,  # with given poles, a blocked cell and slots of one cell
    "magnets/a/2/3/0i0j1sc": 3,  # in which unlike poles keep apart
    "starbattle/5/5/1/vvvv0000": 14,
    "squarejam/4/2/i2j": 1,
    "fillmat/4/2/a..b3b": 2,
    "heteromino/4/2/7b7d": 1,
    "isowatari/5/2/1/0000h8": 8,
    "regional-poly/2/5/06090/2/22s/22s": 4,
    "magnets/3/2/puk09": 22,  # with a given pole alone
    "invlitso/3/3/0000": 8,
    "chocona/5/2/n4pg111g": 16,
    "circlesquare/5/2/a2k0": 2,
}


def nameless(spec):
    return {key: value for key, value in spec.items() if key != "name"}


def test_every_kind_has_an_example():
    assert {address.split("/")[0] for address in COUNTS} == set(KINDS)


@pytest.mark.parametrize("address", COUNTS)
def test_counts_are_those_of_the_sites_checker(address):
    assert int(pavage.count(SITE + address).count) == COUNTS[address]


@pytest.mark.parametrize(
    ("address", "picture"),
    [
        ("shikaku/17/17/-11+110" + "z" * 14 + "m", [["17", "272", *"." * 15], *[["."] * 17] * 16]),
        ("squarejam/3/2/2g.i", "4.?\n..."),
        ("tatamibari/2/2/123.", "|-\n+?"),
        ("battleship/4/2/l0123456.//c", "~^v<\n>#o?"),
        ("statuepark/3/1/f//t", "ox."),
        ("circlesquare/3/1/f", "xo."),
    ],
)
def test_signs_of_clues(address, picture):
    spec = pavage.load(SITE + address)
    assert spec["clues"] == spec.replace(clues=spec["clues"] | {"picture": picture})["clues"]


@pytest.mark.parametrize(
    ("address", "areas"),
    [
        ("battleship/9/9///c", {3: 1, 2: 2, 1: 3}),
        ("battleship/9/9///e", {5: 1, 4: 2, 3: 3, 2: 4, 1: 5}),
        ("statuepark/9/9///d", {4: 10}),
        ("statuepark/9/9///p", {5: 12}),
        ("statuepark/9/9//3/33vu/16vg/61vg", {9: 1, 6: 2}),
    ],
)
def test_banks(address, areas):
    pieces = pavage.load(SITE + address).pieces
    assert all(piece.low == piece.high for piece in pieces)
    assert {a: sum(piece.low for piece in pieces if piece.area == a) for a in areas} == areas
    assert {piece.area for piece in pieces} == set(areas)


@pytest.mark.parametrize(
    "pasted",
    [
        f"puzz.link/p?{LITS}",
        f"http://pzv.jp/p.html?{LITS}/",
        f"https://example.org/puzzles/p.html?{LITS}",
        f"  <https://pzprxs.vercel.app/p?{LITS}>\r\n",
        f"{SITE}{LITS}&fbclid=a_1",
        f"{SITE}{LITS}=",
        f"{SITE}type=editor&{LITS}",
        f"{SITE}lits_edit/5/2/4k0",
        f"{SITE}lits_play/c/5/2/4k0",
        "https%3A%2F%2Fpuzz.link%2Fp%3Flits%2F5%2F2%2F4k0",
    ],
)
def test_forms_that_people_paste(pasted):
    assert dict(pavage.load(pasted)) == dict(pavage.load(SITE + LITS))


def test_a_file_of_many():
    address = SITE + LITS
    lines = [
        address,
        f"{address} # after",
        "Above",
        address,
        f"before,{address}",
        f"# {address}",
        f"- [linked]({address})",
        "3x1:1_2a",
        "1:001101",
    ]
    specs = list(problems_in(Source("p.txt", "\n".join(lines))))
    names = ["p-1", "after", "Above", "before", "linked", "p-6", "p-7"]
    assert [spec.name for spec in specs] == names
    assert [spec.size for spec in specs] == [(2, 5)] * 5 + [(1, 3), (2, 3)]
    in_json = problems_in(Source("p.json", json.dumps([address, "3x1:1_2a"])))
    assert list(map(nameless, in_json)) == [nameless(specs[0]), nameless(specs[5])]
    with pytest.raises(pavage.BadInput, match=r"p\.txt:2: this line has two"):
        list(problems_in(Source("p.txt", f"{address}\n{address} {SITE}lits/2/5/000")))


@pytest.mark.parametrize(
    "title",
    ["https://example.com/puzzles.html#12", "3x2: a small one", "from https://puzz.link/db"],
)
def test_titles_of_grids_are_no_addresses(title):
    (spec,) = problems_in(Source("p.txt", f"{title}\n0 0 1\n1 0 1\n"))
    assert (spec.name, spec.is_puzzle) == (title, True)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (SITE + "nurikabe/2/2/1i", "does not read 'nurikabe'"),
        (SITE + "lits/v:/5/2/4k0", "variant"),
        (SITE + "magnets/b/3/2/h0mko30", "flag `b`"),
        (SITE + "lits/5/2/4k00", "left over"),
        (SITE + "lits/5/2/4z0", "borders cannot be read"),
        (SITE + "lits", "size"),
        (SITE + "shikaku/2/2/z", "do not fit"),
        (SITE + "shikaku/99999999999/5/z", "from 1 to 300"),
        (SITE + "tatamibari/2/2/7i", "`7` is no clue"),
        (SITE + "statuepark/3/3/000//z", "no pieces"),
        (SITE + "invlitso/5/2/408", "inside a region"),
        (SITE + "pentominous/40/40/" + "z" * 80 + "1" * 624, "the limit"),
        (SITE + "pzprv3/lits/4/4/0", "saved game"),
        ("https://example.org/abc", "fetches nothing"),
        ("7x7#123456", "random seed"),
        ("7x7m2:2a3b", "Dominosa, Magnets and Rectangles"),
        ("https://example.org/js/range.html#2x2:4c", "`range`"),
        ("2x2:3c", "add up to 3"),
        ("2x2:4b", "ends before"),
        ("2x2:4d", "do not fit"),
        ("2x1:..,.,..,.,LL", "half of a slot"),
        ("2x1:..,.,..", "do not fit"),
    ],
)
def test_refusals(typed, cause):
    with pytest.raises(pavage.BadInput, match=cause):
        pavage.load(typed)


@pytest.mark.parametrize(
    "address", ["lits/5/2/4k0", "shikaku/4/2/.g2.i3", "battleship/3/3/l0n/2/21o/31s"]
)
def test_no_address_that_is_cut_short_is_read(address):
    for length in range(len(address)):
        with pytest.raises(pavage.BadInput):
            pavage.load(SITE + address[:length])


def test_ids_are_these_specs():
    clues = {"picture": "2 2 .\n. . 2", "mean": "area", "per_tile": 1}
    rectangles = pavage.Spec(pieces="rectangles", clues=clues)
    for typed in ("3x2:2_2c2", "3x2e0.5a:2_2c2", "https://example.org/js/rect.html#3x2%3A2_2c2"):
        assert nameless(pavage.load(typed)) == nameless(rectangles)
    assert pavage.solve("https://example.org/js/rect.html#2x2:3c").status == "impossible"

    magnets = pavage.load("3x1dtS:1..,.,...,1,LR*")
    assert magnets["holes"] == [[1, 3]]
    assert [tile["marks"] for tile in json.loads(pavage.solve(magnets).to_json())["tiles"]] == [
        "+-"
    ]


@pytest.mark.parametrize(
    ("game", "options"), [("rect", "13x9"), ("magnets", "5x5dtS"), ("magnets", "3x23de")]
)
def test_tathams_own_puzzles_have_one_solution_and_their_ids(game, options):
    command = [program(f"sgt-{game}"), "--generate", "2", f"{options}#1"]
    game_ids = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert len(game_ids) == 2
    for game_id in game_ids:
        assert pavage.solve(game_id, unique=True).unique
        assert address_of(address_of(game_id), "tatham") == game_id


def test_commands(cli):
    address = SITE + "battleship/3/3/l0n/2/21o/31s"
    assert cli("count", "--json", "--", address).json["count"] == "2"
    cli("solve", "-", "-o", "answer.json", stdin=address + "\n")
    cli("verify", "answer.json")
    assert "'slither'" in cli("solve", SITE + "slither/2/2/cg", status=2).stderr
