"""YAML, read so that nothing is silently changed.

Scalars stay text (`010`, `6:6` and `0x6` are not numbers). Duplicate keys and aliases are
refused, and so are rows of a picture that YAML would fold together or drop as comments.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

from pavage.errors import BadInput
from pavage.spec.source import Source
from pavage.spec.values import word

_MAX_DEPTH = 20
# Text under the first keys is a picture unless it looks like a size or a name.
_MAY_BE_DRAWN = {"shape", "holes", "pieces", "piece", "numbers", "distance"}
_ALWAYS_DRAWN = {"picture", "layers", "regions", "marks", "labels"}
_DRAWN_KEYS = _MAY_BE_DRAWN | _ALWAYS_DRAWN
_WRAPPED_AT = 80  # programs that write YAML break a line at its first space after this column
_TYPED_TAGS = {"!", "tag:yaml.org,2002:null", "tag:yaml.org,2002:int"}  # quoted, but not text
_NULLS = {"", "~", "null", "Null", "NULL"}
_TIGHT_COLON = re.compile(r"^\s*[\w-]+:\S|[{,]\s*[A-Za-z_-]+:\S")  # after a key
_BINARY = re.compile(r"1[01]{1,7}")
# How JSON escapes a character such as an emoji, which YAML's parser refuses.
_ESCAPED_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_NOT_DRAWN = re.compile(r"\d\s*[x×*]\s*\d|[a-wyz]{2}|^[a-z]\d+$", re.IGNORECASE)
# An indented or trailing comment that has nothing but the characters of a picture.
_LOST_ROW = re.compile(r"[ \t](#[#. \t_\-xXoO*?,\d]*)$", re.MULTILINE)


def documents(source: Source) -> Iterator[tuple[Any, Source]]:
    """Each document in a text that is not empty, with its own part of the text."""
    text = _ESCAPED_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), source.text)
    source = source._replace(text=text.replace("\N{NO-BREAK SPACE}", " "))
    reader = _Reader(source)
    try:
        for event in reader.events:
            if isinstance(event, yaml.DocumentStartEvent):
                start = event.start_mark or reader.event.start_mark
                data = reader.value(reader.next(), 0, key="", flow=False)
                end = reader.next().start_mark
                if data is not None:
                    text = source.text[start.index : end.index]
                    yield data, Source(source.name, text, source.first_line + start.line)
    except yaml.YAMLError as error:
        raise _explained(error, source) from None


def _explained(error: yaml.YAMLError, source: Source) -> BadInput:
    mark = getattr(error, "problem_mark", None)
    lines = source.text.split("\n")
    line = min(mark.line, len(lines) - 1) if mark else 0
    cause = f"not valid YAML: {getattr(error, 'problem', None) or getattr(error, 'reason', '')}"
    if lines[line].startswith("```"):
        cause += "; remove the ``` lines of the Markdown fence"
    elif "\t" in lines[line]:
        cause += "; indent with spaces, not tabs"
    elif any(re.search(r"[:-]\s*\|\s*$", earlier) for earlier in lines[:line]):
        cause += "; if a picture's first row starts with blanks, write `|2`, or `.` for blanks"
    elif any(map(_TIGHT_COLON.search, lines[max(line - 1, 0) : line + 1])):
        cause += "; put a space after each key's colon"
    else:
        cause += "; check the brackets, quotes and indentation"
    return BadInput(cause, where=source.at(line))


def _count_rows(lines: list[str]) -> int:
    return sum(1 for line in lines if line.strip())


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.events: Iterator[Any] = yaml.parse(source.text, yaml.CBaseLoader)
        self.event: Any = None
        self.previous: Any = None

    def next(self) -> Any:
        self.previous, self.event = self.event, next(self.events)
        return self.event

    def refuse(self, cause: str, line: int) -> BadInput:
        return BadInput(cause, where=self.source.at(line))

    def value(self, event: Any, depth: int, key: str, flow: bool) -> Any:
        """`key` is the nearest one above the value."""
        kind, drawn = type(event), key in _DRAWN_KEYS
        if kind is yaml.ScalarEvent:
            if drawn and not flow:
                self.check_picture(event, key)
            if event.style and event.tag not in _TYPED_TAGS:
                return event.value
            # Unquoted, [10, 11] is a size; in quotes, these are rows of a picture.
            if drawn and _BINARY.fullmatch(event.value):
                return int(event.value)
            return None if event.value in _NULLS else event.value
        if kind is yaml.AliasEvent:
            cause = "aliases (`*name`) are not read; write the value out, or put it in quotes"
            raise self.refuse(cause, event.start_mark.line)
        if depth > _MAX_DEPTH:
            raise self.refuse(f"nested more than {_MAX_DEPTH} deep", event.start_mark.line)
        flow = bool(event.flow_style)
        if kind is yaml.SequenceStartEvent:
            items = []
            while type(item := self.next()) is not yaml.SequenceEndEvent:
                items.append(self.value(item, depth + 1, key, flow))
            return items
        found = {}
        while (kind := type(name := self.next())) is not yaml.MappingEndEvent:
            line = name.start_mark.line
            if kind is not yaml.ScalarEvent:
                raise self.refuse("a key must be plain text", line)
            if name.value in found:
                raise self.refuse(f"`{name.value}` is written twice; keep one", line)
            found[name.value] = self.value(self.next(), depth + 1, word(name.value), flow)
            if flow and found[name.value] is None and re.match(r"[A-Za-z_-]+:", name.value):
                raise self.refuse(f"put a space after the colon of `{name.value}`", line)
        return found

    def joins_rows(self, event: Any) -> bool:
        """Whether YAML makes one row of several, and not of one that a program has wrapped."""
        start, end, text = event.start_mark, event.end_mark, self.source.text
        has_rows = "\n" in event.value.strip()
        if event.style == "|" or start.line == end.line or (has_rows and event.style in ("'", '"')):
            return False
        lines = text[start.index - start.column : end.index].rstrip(" \n'\"").split("\n")
        if event.style == ">":
            lines = lines[1:]
            if _count_rows(lines) == _count_rows(event.value.split("\n")):
                return False  # it keeps the line breaks round indented rows
        joined = [line for line, below in pairwise(lines) if line.strip() and below.strip()]
        if any(len(line) <= _WRAPPED_AT for line in joined):
            return True
        is_listed = text[start.index - start.column : start.index].rstrip().endswith("-")
        return bool(joined) and not (has_rows or is_listed) and len(lines[-1]) > _WRAPPED_AT

    def check_picture(self, event: Any, key: str) -> None:
        start, end, text = event.start_mark, event.end_mark, self.source.text
        is_words = event.style != "|" and _NOT_DRAWN.search(event.value)
        if (key in _ALWAYS_DRAWN or not is_words) and self.joins_rows(event):
            line = self.previous.end_mark.line if key in _ALWAYS_DRAWN else start.line
            raise self.refuse("YAML joins these rows into one; put `|` after the key", line)
        if is_words:
            return
        # Comments lie between this scalar and its neighbours.
        after = re.compile(r"(?:[ \t]*(?:#.*)?(?:\n|$))*").match(text, end.index)
        gaps = (
            (self.previous.end_mark.index, start.index),
            (end.index, after.end() if after else 0),
        )
        for first, last in gaps:
            if lost := _LOST_ROW.search(text, first, last):
                fix = "write `|2` for `|`" if event.style == "|" else "use `|`, or quote each row"
                cause = f"YAML would drop `{lost[1].strip()}` as a comment; {fix}"
                raise self.refuse(cause, text.count("\n", 0, lost.start(1)))
