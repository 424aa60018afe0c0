"""Puzzles in plain text: Dominosa grids with any titles and headers, game IDs and addresses."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, pairwise
from typing import NamedTuple

import numpy as np

from pavage.errors import BadInput
from pavage.spec.addresses import SEED, address_in, keys_of_address
from pavage.spec.keys import KEYS
from pavage.spec.numbers import GAME_ID, split_row
from pavage.spec.shapes import write_size
from pavage.spec.source import Source
from pavage.spec.spec import Spec
from pavage.spec.values import word

SEED_ID = re.compile(r"\d{1,4}(d[a-z]|a)?#\d{6,}")

_STRUCTURED = re.compile(r"""(\s*(#.*|---)\n)*+\s*(\{|!!|\[\s*[{"']|\[\s*\[(?!\s*\d+ +\d))""")
_KEY = re.compile(r"""^[ \t]*["']?([a-z][\w -]{0,20}?)["']?[ \t]*(?::|\|\d?$)(.*)""", re.I | re.M)
_HEADER = re.compile(r"(\d{1,4})(?:\s*([x×*]|by)\s*(\d{1,4})|[\s,;]+(\d{1,4}))?[\s,;]*", re.I)
_BLANK = re.compile(r"[\s,;|+=_\-\[\]]*")  # empty spreadsheet rows and ruled lines too
_WORDS = re.compile(r"[^\W\d]{2}|\d[-/:]\d|^- ")
_HEADINGS = ("name", "title", "rules")
_NO_LABELS = ("", "url", "link", "address")
_ROUND_A_LABEL = "#\"' \t,;:|<>()[]-*"


class _Row(NamedTuple):
    line: int
    text: str
    cells: list[str]


class _Found(NamedTuple):
    """One puzzle's lines. A game ID or an address is one row with no cells."""

    title: str
    header: _Row | None
    rows: list[_Row]


@lru_cache(maxsize=256)
def _is_key(typed: str) -> bool:
    """Whether this is a spec's key, perhaps mistyped. A few may also head a plain grid."""
    if typed in KEYS:
        return typed not in _HEADINGS
    from difflib import get_close_matches

    others = [key for key in KEYS[2:] if key not in _HEADINGS]
    return typed in ("grid", "board") or bool(get_close_matches(typed, others, 1, 0.85))


def _row(number: int, line: str) -> _Row | None:
    """The line as a row or a header. One with a stray word still counts, to be refused later."""
    text = re.sub(r"""["']|(?<=\d)\s+#\s*[^\W\d].*""", "", line).strip()
    if not _HEADER.fullmatch(text):
        letters, digits = len(re.findall(r"[^\W\d]", text)), len(re.findall(r"[\d.#?]", text))
        cells = split_row(text)
        strays = [cell for cell in cells if not re.fullmatch(r"\d+|[.#?]", cell)]
        # A title may be a word and three numbers, but not with a spreadsheet's separators.
        shortest = 4 if len(re.findall(r"[,;\t]", text)) >= 3 else 5
        one_slip = shortest <= len(cells) < len(text) and len(strays) == 1
        if (_WORDS.search(text) or digits <= 3 * letters) and (not one_slip or text[:2] == "- "):
            return None
    if re.search(r"\d[\s,]+\d", text):  # a printed list, where brackets are not round one number
        text = re.sub(r"[\[\](){}]", "", text)
    empty_cells = "\t" * (len(line) - len(line.lstrip("\t")))
    return _Row(number, text, split_row(empty_cells + text))


def _game(line: str) -> re.Match[str] | None:
    """The address or the game ID that a line holds."""
    line = line.strip()
    return address_in(line) or GAME_ID.match(line.strip("\"'")) or SEED_ID.match(line)


def is_plain(text: str) -> bool:
    """Whether a text holds grids, game IDs or addresses, and nothing meant as YAML or JSON."""
    if _STRUCTURED.match(text):
        return False
    if any(_is_key(word(key[1])) or key[2].strip() == "|" for key in _KEY.finditer(text)):
        return False
    lines = (line for line in io.StringIO(text) if re.search(r"[\d/]", line))
    return any(
        _game(line) or ((row := _row(0, line)) and len(row.cells) > 1 and "x" not in row.text)
        for line in lines
        if not line.startswith("#") or not re.fullmatch(r"#\s*\d+\s*", line)
    )


def _is_header(row: _Row, following: _Row) -> bool:
    sizes = _HEADER.fullmatch(row.text)
    return bool(sizes and (sizes[2] or len(row.cells) != len(following.cells)))


def _fit_one_set(rows: list[_Row]) -> bool:
    cells = [cell for row in rows for cell in row.cells if cell.isdecimal()]
    values = len(set(cells))
    return len(cells) <= values * (values + 1)


def _blocks(rows: list[_Row]) -> Iterator[list[_Row]]:
    """Splits at gaps wider than the rows' own spacing, and where a header starts a new grid."""
    spacing = min((b.line - a.line for a, b in pairwise(rows[1:])), default=1)
    start = 0
    for at in range(1, len(rows)):
        row, before = rows[at], rows[at - 1]
        heads = at + 2 < len(rows) and _is_header(row, before) and len(before.cells) > 4
        after_header = at - start == 1 and _is_header(before, row)
        if (heads or row.line - before.line > spacing) and not after_header:
            yield rows[start:at]
            start = at
    yield rows[start:]


def _grids(title: str, rows: list[_Row]) -> Iterator[_Found]:
    """The grids in a run of rows. A blank line inside one set's worth of numbers is only a slip."""
    found = None
    for block in _blocks(rows):
        name, header = title, None
        if len(block) > 1 and block[0].text[0] == "#" and len(block[0].cells) < len(block[1].cells):
            name, block = block[0].text.lstrip("# "), block[1:]
        if len(block) > 1 and _is_header(*block[:2]):
            header, block = block[0], block[1:]
        if found and not header and _fit_one_set(found.rows + block):
            found.rows.extend(block)
            continue
        if found:
            yield found
        found, title = _Found(name, header, block), ""
    if found:
        yield found


def _label(game: re.Match[str], where: str) -> str:
    """The words before or after an address or a game ID, unless they only announce it."""
    beside = [text.strip(_ROUND_A_LABEL) for text in game.string.split(game[0])]
    if any(map(address_in, beside)):
        raise BadInput("this line has two puzzles; put each on a line of its own", where=where)
    return next((text for text in beside if word(text) not in _NO_LABELS), "")


def _found_in(source: Source) -> Iterator[_Found]:
    title, rows = "", list[_Row]()
    for number, line in enumerate(io.StringIO(source.text)):
        if _BLANK.fullmatch(line.replace('"', "")) or line.startswith("sep="):
            continue
        if not (game := _game(line)) and (row := _row(number, line)):
            rows.append(row)
            continue
        if rows:
            yield from _grids(title, rows)
            title, rows = "", []
        if game:
            yield _Found(
                _label(game, source.at(number)) or title, None, [_Row(number, game[0], [])]
            )
            title = ""
        else:
            title = title or re.sub(r"(?i)^(name|title)\s*:", "", line).strip("#\"',;: \t\n")
    if rows:
        yield from _grids(title, rows)


def check_sizes(spec: Spec, sizes: list[int], what: str) -> None:
    """Two sizes may come in either order. One is either side, or the highest number."""
    assert spec.set
    if sorted(sizes) != sorted(spec.size) and sizes not in (
        [side] for side in (*spec.size, spec.set.double)
    ):
        raise BadInput(
            f"{what} says {' by '.join(map(str, sizes))}, but the grid is {write_size(spec.size)}; "
            "correct it, or look for a missing row or column"
        )


def check_read_whole(spec: Spec) -> None:
    """Refuses grids that more likely lost their line breaks, or the gaps between them."""
    assert spec.set and spec.numbers is not None
    if min(spec.size) == 1 and spec.area > 2:
        raise BadInput(
            f"all {spec.area} numbers are in one line, so the board's shape is unknown; write one "
            f"row to a line, or put `{spec.set.double}:` in front if this is a game ID"
        )
    copies = spec.set.copies
    if copies > 1 and spec.size[0] % copies == 0:
        parts = np.sort(spec.numbers.reshape(copies, -1))
        if (parts == parts[0]).all():
            raise BadInput(
                f"this may be {copies} puzzles or one with {copies} sets; leave a wider gap "
                f"between puzzles, or write a spec with `set: {{double: {spec.set.double}, "
                f"copies: {copies}}}`"
            )


def _without_margins(rows: list[list[str]]) -> list[list[str]]:
    """Spreadsheets save the columns that were left as margins."""
    used = {at for row in rows for at, cell in enumerate(row) if cell}
    return [row[min(used, default=0) : max(used, default=0) + 1] for row in rows]


def addressed_puzzle(address: str, name: str, source: Source, line: int = 0) -> Spec:
    """Without a name, it takes that of its kind."""
    own_line = Source(source.name, "", source.first_line + line)
    with own_line.locating():
        keys = keys_of_address(address)
    return Spec(keys | {"name": name or keys["name"]}, own_line)


def _spec(found: _Found, name: str, source: Source) -> Spec:
    rows, line = found.rows, found.rows[0].line
    if not rows[0].cells and address_in(rows[0].text):
        return addressed_puzzle(rows[0].text, name, source, line)
    keys: dict[str, object] = {"name": name}
    try:
        if rows[0].cells:
            keys["numbers"] = _without_margins([row.cells for row in rows])
        elif game := GAME_ID.fullmatch(rows[0].text):
            keys |= {"numbers": game[0], "set": f"double-{game[1]}"}
        else:
            raise BadInput(SEED)
        spec = Spec(keys, Source(source.name, "", source.first_line + line))
        check_read_whole(spec)
        if found.header:
            line = found.header.line
            check_sizes(spec, list(map(int, re.findall(r"\d+", found.header.text))), "the header")
    except BadInput as error:
        index = error.path[-1] if error.path else None
        line = rows[min(index, len(rows) - 1)].line if isinstance(index, int) else line
        raise BadInput(error.cause, where=source.at(line)) from None
    return spec


def plain_puzzles(source: Source) -> Iterator[Spec]:
    """In a file of many, those without a title are numbered."""
    found = _found_in(source)
    first = list(islice(found, 2))
    for number, puzzle in enumerate(chain(first, found), 1):
        name = f"{source.stem or 'puzzle'}-{number}" if len(first) > 1 else source.stem
        yield _spec(puzzle, puzzle.title or name, source)
