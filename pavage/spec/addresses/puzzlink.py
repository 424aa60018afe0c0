"""The addresses of puzz.link: `https://puzz.link/p?KIND/[FLAGS/]COLUMNS/ROWS/DATA`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from pavage.errors import BadInput
from pavage.spec.addresses import rules
from pavage.spec.addresses.givens import Givens
from pavage.spec.addresses.parts import (
    DECIMAL,
    HEXADECIMAL,
    HOLE,
    UNKNOWN,
    Areas,
    Bank,
    Circles,
    Holes,
    LineCounts,
    Number,
    Omissible,
    Part,
    RegionCounts,
    Symbols,
    Text,
    Walls,
)
from pavage.spec.addresses.rules import (
    LETTERS,
    POLES,
    SHIP_CORNERS,
    Keys,
    bar,
    lettered,
    outlines_of,
)
from pavage.spec.outlines import Outline
from pavage.spec.values import shown

SITE = "https://puzz.link/p?"

_QUERY = re.compile(r"(?:\w+=\w+&)*(?P<kind>[\w-]+?)(?:_edit|_play)?(?:/(?P<rest>[^&#]*)|$)")
_AFTER_KIND = re.compile(
    r"(?P<variant>v:[^/]*/)?(?:(?P<flags>[a-z]*)/)?"
    r"(?P<columns>\d{1,99})/(?P<rows>\d{1,99})(?:/(?P<data>.*))?"
)
_PUNCTUATION = "/.=!?:"  # that sentences and web sites leave at the end of an address


class Kind(NamedTuple):
    name: str
    rules: Callable[[Givens], Keys]
    parts: tuple[Part, ...]
    mean: str = ""  # of the clues in its cells: as under `clues`, or `pole`
    flags: str = ""  # those that Pavage can state


def _symbols(words: str) -> Symbols:
    """Each word has its position as its sign. A space leaves that number out."""
    signs = {f"{number:x}": word for number, word in enumerate(words) if word != " "}
    return Symbols(HEXADECIMAL, signs | {UNKNOWN: "?"})


def _lettered_kind(name: str, ending: str) -> Kind:
    letters = LETTERS[ending]
    cells = Symbols(HEXADECIMAL, {**_symbols(letters).words, "c": HOLE})
    pieces = lettered(letters, ending)
    return Kind(name, partial(rules.unlike_neighbours, pieces), (cells, _ANY_WALLS), "piece")


def _fleet(longest: int) -> list[Outline]:
    """One ship of the greatest length, two of the next, and so on."""
    return [bar(longest - shorter) for shorter in range(longest) for _ in range(shorter + 1)]


_WALLS, _ANY_WALLS, _ANY_HOLES = Walls(), Omissible((Walls(),)), Omissible((Holes(),))
_SETS = {ending[0]: outlines_of(lettered(letters, ending)) for ending, letters in LETTERS.items()}
_STATUES = Bank(_SETS | {"d": _SETS["t"] * 2})
_SHIPS = Bank(_SETS | {"c": _fleet(3), "d": _fleet(4), "e": _fleet(5)})
_SHIP_CLUES = _symbols("~^v<>#o" + "".join(SHIP_CORNERS))
_BLACK_IS_COVERED, _WHITE_IS_COVERED = Circles("o", "x"), Circles("x", "o")
_LENGTHS = Symbols(DECIMAL, {length: length for length in "1234"} | {UNKNOWN: "?"})

KINDS = {
    "lits": Kind("LITS", rules.lits, (_WALLS,), flags="c"),  # `c` only marks an old address
    "norinori": Kind("Norinori", rules.norinori, (_WALLS,)),
    "shikaku": Kind("Shikaku", rules.shikaku, (Areas(),), "area"),
    "tatamibari": Kind("Tatamibari", rules.tatamibari, (_symbols(" |-+"),), "proportions"),
    "pentominous": _lettered_kind("Pentominous", "pentomino"),
    "tetrominous": _lettered_kind("Tetrominous", "tetromino"),
    "battleship": Kind(
        "Battleships", rules.battleships, (LineCounts(("covered",)), _SHIP_CLUES, _SHIPS), "part"
    ),
    "statuepark": Kind("Statue Park", rules.statue_park, (_BLACK_IS_COVERED, _STATUES), "cover"),
    "magnets": Kind(
        "Magnets",
        rules.magnets,
        (LineCounts(POLES[::-1]), _WALLS, Omissible((Circles(*POLES), _ANY_HOLES))),
        "pole",
        flags="a",
    ),
    "starbattle": Kind("Star Battle", rules.star_battle, (Number(), _WALLS)),
    "squarejam": Kind("Square Jam", rules.square_jam, (Areas(power=2),), "area"),
    "fillmat": Kind("Fillmat", rules.fillmat, (_LENGTHS,), "area"),
    "heteromino": Kind("Heteromino", rules.heteromino, (Symbols(DECIMAL, {"7": HOLE}),)),
    "invlitso": Kind("Inverse LITSO", rules.inverse_litso, (_WALLS,)),
    "chocona": Kind("Chocona", rules.chocona, (_WALLS, RegionCounts())),
    "circlesquare": Kind(
        "Circles and Squares", rules.circles_and_squares, (_WHITE_IS_COVERED,), "cover"
    ),
    "isowatari": Kind(
        "Isowatari", rules.isowatari, (Number(), _BLACK_IS_COVERED, _ANY_HOLES), "cover"
    ),
    "regional-poly": Kind(
        "Regional Polyominoes", rules.regional_polyominoes, (_WALLS, _ANY_HOLES, _STATUES)
    ),
}
_ALIASES = {"battleships": "battleship"}


def _kind(name: str) -> Kind:
    if name.startswith("pzprv"):
        raise BadInput("this address holds a saved game; on its page, choose File > Export URL")
    if kind := KINDS.get(_ALIASES.get(name, name)):
        return kind
    raise BadInput(f"Pavage does not read {shown(name)} puzzles; it reads {', '.join(KINDS)}")


def _givens(kind: Kind, after_kind: str) -> Givens:
    if not (fields := _AFTER_KIND.fullmatch(after_kind)):
        raise BadInput("it does not give the board's size; copy the whole of it")
    if fields["variant"]:
        raise BadInput("`v:` marks it as a variant, whose extra rules no address holds")
    givens = Givens(int(fields["rows"]), int(fields["columns"]), fields["flags"] or "")
    for flag in sorted(set(givens.flags) - set(kind.flags)):
        raise BadInput(f"the flag `{flag}` asks for a variant that Pavage does not read")
    text = Text(fields["data"] or "")
    has_only_a_bank = text.is_at_a_break and isinstance(kind.parts[-1], Bank)
    for part in kind.parts[-1:] if has_only_a_bank else kind.parts:
        part.read(text, givens)
    if text.rest.strip(_PUNCTUATION):
        raise BadInput(f"{shown(text.rest)} is left over at its end; check the size that it gives")
    return givens


def keys_of(address: str) -> Keys:
    if not (query := _QUERY.match(address.partition("?")[2])):
        raise BadInput("this address names no puzzle; copy the whole of it, with all after `?`")
    kind = _kind(query["kind"].lower())
    try:
        givens = _givens(kind, query["rest"] or "")
        return {"name": kind.name} | rules.board(givens) | kind.rules(givens)
    except BadInput as error:
        raise BadInput(f"cannot read this {kind.name} address: {error.cause}") from None


def address_of(name: str, givens: Givens) -> str:
    kind = KINDS[name]
    flags = [flag for flag in givens.flags if flag in kind.flags]
    data = "".join(part.write(givens) for part in kind.parts)
    end = "" if data[-1:].isalnum() else "/"  # or a full stop would be taken for a sentence's
    return SITE + "/".join((name, *flags, str(givens.columns), str(givens.rows), data + end))
