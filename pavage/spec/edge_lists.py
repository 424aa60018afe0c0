"""Files that list a graph's edges, one to a line, as NetworkX and spreadsheets write them."""

from __future__ import annotations

import re
from itertools import chain

from pavage.errors import BadInput
from pavage.spec.source import Source
from pavage.spec.values import maybe_integer, shown, word

_WHOLE = r'"(?:[^"\n]|"")*+"|\(.*?\)'  # in quotes, or a tuple such as (0, 1)
_WORD = rf'({_WHOLE}|[^\s,;#%{{"(][^\s,;]*+)'
_WORDS = rf'({_WHOLE}|[^\s,;#%{{"(][^\s,;]*+(?: ++[^\s,;#%{{][^\s,;]*+)*+)'
_DELIMITER = r" *+[,;\t][ \t]*+"
_ENDING = r"[ \t,;]*+(?:\{.*\})?[ \t]*+(?:[#%].*)?$"  # NetworkX's attributes, and a comment

# Every line matches just once, as an edge or else as something wrong or empty. Where commas part
# the names, they may hold spaces.
_LINE = re.compile(
    rf"^[ \t]*+(?:{_WORD}(?: ++|{_DELIMITER}){_WORD}{_ENDING}|(?:[ \t,;]*+(?:[#%].*)?$)|(.+))",
    re.MULTILINE,
)
_LONG_LINES = (
    re.compile(rf"{_WORDS}{_DELIMITER}{_WORDS}(?:{_DELIMITER}([^\s,;#%{{].*?))??{_ENDING}"),
    re.compile(rf"{_WORD} ++{_WORD}[ \t]++(.+?){_ENDING}"),
)
_HEADINGS = re.compile(r"source target|src d(e?st)|from to")
_NUMBERED_HEADINGS = re.compile(r"(?P<stem>[a-z]{4,})_?(1 (?P=stem)_?2|a (?P=stem)_?b)")
# What `a -- b`, `a: b` and `[a, b]` would leave for a name.
_PUNCTUATION = re.compile(r"<?[-–—=]+>?|[→↔]|.*:|[^\"]*\[[^\]]*|[^\[]*\]")
_FRACTION = re.compile(r"-?\d*\.\d+([eE][-+]?\d+)?|-?\d+[eE]-\d+")


def _unquoted(name: str) -> str:
    return name[1:-1].replace('""', '"') if name[0] == '"' else name


def read_edge_list(source: Source) -> list[str]:
    """The two ends of each edge in turn. Weights and other columns are skipped."""
    ends: list[str] = []
    further: list[tuple[int, str]] = []  # what follows the names, by line
    first_line = -1
    for line, (u, v, other) in enumerate(_LINE.findall(source.text)):
        if other:
            u, v, rest = _long_line(other, source.at(line))
            further += [(line, rest)] if rest else []
        if u:
            first_line = first_line if ends else line
            ends += u, v
    _check_names(ends, source)
    if '"' in source.text:
        ends = list(map(_unquoted, ends))
    if ends and _has_heading(ends, further, source.at(first_line)):
        del ends[:2]
    elif ends:
        _check_are_weights(further, len(ends) // 2, source)
        _check_no_sizes(ends, source.at(first_line))
    if not ends:
        raise BadInput("the file has no edges; write two vertices on each line", where=source.name)
    return ends


def _long_line(line: str, where: str) -> tuple[str, str, str | None]:
    """One with spaces in its names, or with more columns."""
    for pattern in _LONG_LINES:
        if (found := pattern.match(line)) and not re.fullmatch(r"\d+( +\d+)+", found[1]):
            return found[1], found[2], found[3]
    cause = f"{shown(line)} is not an edge; write two vertices on each line, as in `1 2` or `a,b`"
    raise BadInput(cause, where=where)


def _check_names(ends: list[str], source: Source) -> None:
    """Refuses the slips that would give another graph. Names in quotes are taken as they are."""
    names = dict.fromkeys(ends)
    for name in names:
        if name.isalnum() or name[0] == '"':
            continue
        if _PUNCTUATION.fullmatch(name):
            cause = "may be punctuation; write just two vertices on each line, as in `1 2`"
        elif name.endswith(".0") and name.removesuffix(".0") in names:
            cause = f"may be the vertex {name.removesuffix('.0')}; write each vertex in one way"
        else:
            continue
        raise BadInput(
            f"{shown(name)} {cause}, or put the name in double quotes", where=source.name
        )


def _has_heading(ends: list[str], further: list[tuple[int, str]], where: str) -> bool:
    """Whether the first line names the columns: as is usual, or with words above numbers."""
    u, v, *others = ends
    if maybe_integer(u) is not None or maybe_integer(v) is not None:
        return False
    heading = f"{word(u)} {word(v)}"
    if _HEADINGS.fullmatch(heading):
        return u not in others and v not in others
    rests = [rest for _, rest in further] if len(further) == len(ends) // 2 else []
    if rests and _HEADINGS.search(" ".join(re.findall(r"\w+", f"{v} {rests[0]}".lower()))):
        raise BadInput("the first two columns must be the vertices; move them there", where=where)
    if numbered := _NUMBERED_HEADINGS.fullmatch(heading):
        return not any(name.lower().startswith(numbered["stem"]) for name in others)
    tops_weights = (
        bool(rests) and _unquoted(rests[0])[:1].isalpha() and all(map(_is_number, rests[1:]))
    )
    return bool(others) and (tops_weights or all(map(_is_number, others)))


def _is_number(text: str) -> bool:
    return text.removeprefix("-").isdigit() or bool(_FRACTION.fullmatch(text))


def _check_are_weights(further: list[tuple[int, str]], edges: int, source: Source) -> None:
    """In a list of each vertex's neighbours, a third column is another edge."""
    is_weighted = len(further) == edges and any(_FRACTION.fullmatch(rest) for _, rest in further)
    if further and not is_weighted:
        line, rest = further[0]
        raise BadInput(
            f"{shown(rest)} may be a weight or another neighbour; write one edge on each line and, "
            "to skip a third column, put the heading `source target weight` first",
            where=source.at(line),
        )


def _check_no_sizes(ends: list[str], where: str) -> None:
    """Contests put the numbers of vertices and of edges above the edges."""
    vertices, edges, *others = ends
    if edges == str(len(others) // 2) and all(map(str.isdecimal, chain([vertices], others))):
        numbers = set(map(int, others))
        if numbers and max(numbers) <= int(vertices) <= len(numbers):
            raise BadInput(
                f"`{vertices} {edges}` may be an edge, or the numbers of vertices and edges; "
                "remove the line or, if it is an edge, put the heading `source target` above it",
                where=where,
            )
