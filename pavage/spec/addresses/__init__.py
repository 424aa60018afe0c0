"""Puzzles in one line of text: puzz.link addresses, and Tatham's IDs for Magnets and Rectangles.

Every plain text is searched for them, so this file only finds them. Nothing is ever fetched.
"""

from __future__ import annotations

import re
from typing import Any

from pavage.errors import BadInput

SEED = "this is a random seed; copy the game ID from Game > Specific instead"

_DELIMITERS = r"""\s"'<>|,;()\[\]`"""  # that a sentence, a table or a page puts round an address
# Any site may run puzz.link's program, so the query tells an address. So does a well-known host.
_QUERY = r"\?(?:\w+=\w+&)*[a-z][\w-]*/(?:v:\w*/)?(?:[a-z]*/)?\d+/\d"
_HOST = r"(?:puzz\.link|pzv\.jp|pzprxs\.|pzplus\.)[\w./-]*\?"
_ADDRESS = re.compile(
    rf"(?<![^{_DELIMITERS}])[\w.:/~-]*(?:{_QUERY}|{_HOST})[^{_DELIMITERS}]*", re.IGNORECASE
)
# `7x5:c5a2_…` or a seed; or whatever follows the page of a game, as in `https://…/rect.html#7x5:…`.
_GAME = re.compile(
    r"(?:\S*/(?P<page>\w+)\.html#(?=\d\S*[:#])|(?=\d+x\d+[a-zA-Z\d.]*(?::[\w.]\S|#\d{4})))"
    r"""(?P<game>[^\s"']*)"""
)
_WEB_PAGE = re.compile(r"https?://\S+", re.IGNORECASE)


def _tatham_game(text: str) -> re.Match[str] | None:
    """Any but Dominosa, whose IDs are also values of `numbers` and are read with those."""
    game = _GAME.match(text.lstrip("\"' \t"))
    return game if game and (game["page"] or "").lower() != "dominosa" else None


def address_in(line: str) -> re.Match[str] | None:
    """An address anywhere in the line, or a game ID at its start. A comment holds neither."""
    if line.lstrip().startswith("#"):
        return None
    if "%" in line:
        from urllib.parse import unquote

        line = unquote(line)
    return (_ADDRESS.search(line) if "?" in line else None) or _tatham_game(line)


def keys_of_address(address: str) -> dict[str, Any]:
    """The spec of what `address_in` found. Its `name` is that of the kind of puzzle."""
    from pavage.spec.addresses import puzzlink, tatham

    if game := _tatham_game(address):
        return tatham.keys_of(game["game"], game["page"])
    return puzzlink.keys_of(address)


def refuse_web_page(name: str) -> None:
    if _WEB_PAGE.fullmatch(name):
        raise BadInput(
            "this is no puzz.link address or game ID, and Pavage fetches nothing; "
            "if it is a short link, open it and copy the whole address",
            where=name,
        )
