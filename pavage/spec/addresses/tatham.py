"""The game IDs of Simon Tatham's Magnets and Rectangles: `COLUMNSxROWS[OPTIONS]:DATA`.

An ID does not name its game, and other games write theirs much as Rectangles does.
"""

from __future__ import annotations

import re
from itertools import pairwise
from string import ascii_lowercase, ascii_uppercase, digits

from pavage.errors import BadInput
from pavage.spec.addresses import SEED, rules
from pavage.spec.addresses.givens import Givens, Place, neighbours
from pavage.spec.addresses.parts import Runs, Text
from pavage.spec.addresses.rules import POLES, Keys

_ID = re.compile(r"(?P<columns>\d{1,99})x(?P<rows>\d{1,99})(?P<options>[a-zA-Z\d.]*):(?P<data>.*)")
_GAMES = "Dominosa, Magnets and Rectangles"
_OPTIONS = {"magnets": r"(d[et])?S?", "rect": r"(e[\d.]+)?a?"}  # they only steer the generator
_LOOKS = {"magnets": r"[\w.]+(,[\w.]*){1,3}(,[LRTB*]*)?", "rect": r"[a-z\d_]+"}

_AREAS = Runs(r"\d{1,6}_?", ascii_lowercase)
_COUNTS = digits + ascii_lowercase + ascii_uppercase
_NO_COUNT, _NO_SLOT = ".", "*"
_HALVES = "BTRL"  # of slots, whose other halves lie as `neighbours` lists them


def _read_rectangles(givens: Givens, data: str, is_named: bool) -> None:
    text = Text(data)
    for place, sign in zip(
        givens.places, _AREAS.read(text, len(givens.places), "cells"), strict=True
    ):
        if sign:
            givens.clues[place] = sign.rstrip("_")
    if text.rest:
        raise BadInput(f"it has more cells than the {len(givens.places):,} of its board")
    total = sum(map(int, givens.clues.values()))
    if total != len(givens.places) and not is_named:
        raise BadInput(
            f"its numbers add up to {total:,} and not to its {len(givens.places):,} cells"
        )


def write_rectangles(givens: Givens) -> str:
    areas = [
        word if (word := givens.clues.get(place, "")).isdecimal() else "" for place in givens.places
    ]
    signs = (area + "_" * bool(area and following) for area, following in pairwise([*areas, ""]))
    return f"{givens.columns}x{givens.rows}:{_AREAS.write(signs)}"


def _read_magnets(givens: Givens, data: str) -> None:
    fields, lengths = data.split(","), [*[givens.columns, givens.rows] * 2, len(givens.places)]
    if list(map(len, fields)) != lengths:
        raise BadInput("its four lists of counts and its slots do not fit its size")
    for pole, signs in zip(POLES, (fields[0] + fields[1], fields[2] + fields[3]), strict=True):
        if set(signs) - {*_COUNTS, _NO_COUNT}:
            raise BadInput("a count is neither a digit, a letter nor `.`")
        givens.line_counts[pole] = [None if s == _NO_COUNT else _COUNTS.index(s) for s in signs]
    halves = dict(zip(givens.places, fields[4], strict=True))
    givens.holes = {place for place, half in halves.items() if half == _NO_SLOT}
    givens.walls = {
        (one, other)
        for step, slot in (((0, 1), "LR"), ((1, 0), "TB"))
        for one, other in givens.pairs(*step)
        if halves[one] + halves[other] != slot
    }
    for (row, column), *others in givens.regions():
        if not others:
            raise BadInput(f"the cell [{row + 1}, {column + 1}] is only half of a slot")


def write_magnets(givens: Givens) -> str:
    halves: dict[Place, str] = {}
    for slot in givens.regions():
        for place, other in (slot, slot[::-1]) if len(slot) == 2 else ():
            halves[place] = _HALVES[neighbours(place).index(other)]
    fields = []
    for counts in map(givens.line_counts.__getitem__, POLES):
        signs = "".join(_NO_COUNT if n is None else _COUNTS[n : n + 1] or _NO_COUNT for n in counts)
        fields += [signs[: givens.columns], signs[givens.columns :]]
    fields.append("".join(halves.get(place, _NO_SLOT) for place in givens.places))
    return f"{givens.columns}x{givens.rows}:{','.join(fields)}"


def _game(fields: re.Match[str] | None) -> str:
    for game, options in _OPTIONS.items():
        if (
            fields
            and re.fullmatch(options, fields["options"])
            and re.fullmatch(_LOOKS[game], fields["data"])
        ):
            return game
    raise BadInput(f"this is not a game ID that Pavage reads; it reads those of {_GAMES}")


def keys_of(game_id: str, page: str | None = None) -> Keys:
    """`page` is the game's name, if the ID came at the end of a link to its web version."""
    if page and page.lower() not in _OPTIONS:
        raise BadInput(f"Pavage does not read the game `{page}`; of Tatham's it reads {_GAMES}")
    if "#" in game_id.partition(":")[0]:
        raise BadInput(SEED)
    fields = _ID.fullmatch(game_id)
    game = page.lower() if page and fields else _game(fields)
    assert fields
    givens = Givens(int(fields["rows"]), int(fields["columns"]))
    name = "Magnets" if game == "magnets" else "Rectangles"
    try:
        if game == "magnets":
            _read_magnets(givens, fields["data"])
            return {"name": name} | rules.board(givens) | rules.magnets(givens)
        _read_rectangles(givens, fields["data"], is_named=bool(page))
        return {"name": name} | rules.board(givens) | rules.shikaku(givens)
    except BadInput as error:
        doubt = "" if page else f" (of Tatham's games, Pavage reads only {_GAMES})"
        raise BadInput(f"this is no {name} ID: {error.cause}{doubt}") from None
