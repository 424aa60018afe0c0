"""Changing some keys of a spec's text, and leaving the rest as its author wrote it."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

import yaml

from pavage.errors import BadInput
from pavage.spec.source import Source
from pavage.spec.values import word
from pavage.spec.yaml_text import documents

Keys = dict[str, Any]

_NEEDS_NO_QUOTES = re.compile(r"(?!null$)-?\w[\w.+-]*", re.IGNORECASE)
_PICTURE_KEYS = ("pieces", "piece", "picture", "layers")  # under these, a bare 10 is no row
_ONE_ENTRY_A_LINE = ("pieces", "given", "constraints", "layers", "picture", "regions", "labels")
_COMMENT = re.compile(r"#.*")


def keys_in(text: str) -> Keys | None:
    """The keys as typed. None if the text is not one mapping, as an address is not."""
    found = [keys for keys, _ in documents(Source("", text))] or [{}]
    if len(found) > 1 or not isinstance(found[0], dict):
        return None
    return {word(key): value for key, value in found[0].items() if value is not None}


def _line(value: Any, key: str) -> str:
    if isinstance(value, Mapping):
        pairs = (f"{_line(name, '')}: {_line(item, name)}" for name, item in value.items())
        return "{" + ", ".join(pairs) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(_line(item, key) for item in value) + "]"
    if isinstance(value, str) and _NEEDS_NO_QUOTES.fullmatch(value):
        return f'"{value}"' if value.isdigit() and key in _PICTURE_KEYS else value
    return json.dumps(value, ensure_ascii=False)


def _is_picture(value: Any) -> bool:
    return isinstance(value, str) and "\n" in value and not value[0].isspace()


def _takes_lines(value: Any, key: str) -> bool:
    if isinstance(value, Mapping):
        return key == "cells" or any(_takes_lines(item, name) for name, item in value.items())
    return _is_picture(value) or (isinstance(value, list) and key in _ONE_ENTRY_A_LINE)


def _lines(head: str, value: Any, key: str) -> list[str]:
    """A value after its `head`, which is its key with a colon, or a dash."""
    if _is_picture(value):
        below = value.rstrip("\n").split("\n")
        head += " |"
    elif head == "-" or not value or not _takes_lines(value, key):
        return [f"{head} {_line(value, key)}"]
    elif isinstance(value, Mapping):
        below = [line for name, item in value.items() for line in _entry(name, item)]
    else:
        below = [line for item in value for line in _lines("-", item, key)]
    return [head, *(f"  {line}" for line in below)]


def _entry(key: str, value: Any) -> list[str]:
    return [] if value is None else _lines(f"{_line(key, '')}:", value, key)


def _as_read(value: Any) -> Any:
    """The same for any two values that the reader of specs would not tell apart."""
    if isinstance(value, Mapping):
        return {name: _as_read(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_as_read, value))
    return json.dumps(value) if isinstance(value, bool) else str(value).rstrip("\n")


def _leaves(node: yaml.Node) -> Iterator[yaml.Node]:
    if isinstance(node, yaml.ScalarNode):
        yield node
    for child in () if isinstance(node, yaml.ScalarNode) else node.value:
        for part in child if isinstance(child, tuple) else (child,):
            yield from _leaves(part)


def _last_line_end(text: str, node: yaml.Node) -> int:
    """The parser's own end of a block lies past the comments and blank lines that follow it."""
    while isinstance(node, yaml.CollectionNode) and not node.flow_style:
        last = node.value[-1]
        node = last[1] if isinstance(last, tuple) else last
    return text.index("\n", len(text[: node.end_mark.index].rstrip())) + 1


def _without_values(text: str, start: int, end: int, node: yaml.Node) -> str:
    """That part of the text with the node's scalars blanked, so that each # starts a comment."""
    bare = list(text[start:end])
    for leaf in _leaves(node) if "#" in bare else ():
        first, last = leaf.start_mark.index, min(leaf.end_mark.index, end)
        if getattr(leaf, "style", "") in ("|", ">"):  # a comment may follow that sign
            first = text.index("\n", first) + 1
        bare[first - start : last - start] = re.sub(".", " ", text[first:last])
    return "".join(bare)


def _comments(text: str) -> list[str]:
    for root in yaml.compose_all(text, yaml.CBaseLoader):
        text = _without_values(text, 0, len(text), root)
    return _COMMENT.findall(text)


def _replaced(text: str, start: int, node: yaml.Node, lines: list[str]) -> str:
    """With these lines in place of those from `start` to the node's end, whose comments stay."""
    start, end = text.rfind("\n", 0, start) + 1, _last_line_end(text, node)
    first_line, _, other_lines = _without_values(text, start, end, node).partition("\n")
    beside, above = _COMMENT.findall(first_line), _COMMENT.findall(other_lines)
    if lines:
        lines = ["  ".join([lines[0], *beside]), *lines[1:]]
    kept = [*above, *lines] if lines else [*beside, *above]
    return text[:start] + "".join(f"{line}\n" for line in kept) + text[end:]


def _with_list(text: str, node: yaml.Node, key: str, old: list[Any], new: list[Any]) -> str | None:
    """Where just one entry was added at the end, changed or removed, the others are not touched."""
    indent = " " * node.start_mark.column
    old, seen = _as_read(old), _as_read(new)
    at = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, seen, strict=False))))
    lines = [indent + line for entry in new[at : at + 1] for line in _lines("-", entry, key)]
    if old == seen[:-1]:
        end = _last_line_end(text, node)
        return text[:end] + "".join(f"{line}\n" for line in lines) + text[end:]
    is_removed = old[at + 1 :] == seen[at:]
    if at == len(old) or not (is_removed or old[at + 1 :] == seen[at + 1 :]):
        return None
    dash = text.rfind("-", 0, node.value[at].start_mark.index)
    return _replaced(text, dash, node.value[at], [] if is_removed else lines)


def _with_key(text: str, key: str, old: Any, new: Any) -> str:
    root = yaml.compose(text, yaml.CBaseLoader)
    for name, node in root.value if isinstance(root, yaml.MappingNode) else ():
        if word(name.value) == key:
            is_block_list = isinstance(node, yaml.SequenceNode) and not node.flow_style
            stays_a_list = is_block_list and new and isinstance(new, list)
            if stays_a_list and (changed := _with_list(text, node, key, old, new)):
                return changed
            return _replaced(text, name.start_mark.index, node, _entry(key, new))
    return text + "".join(f"{line}\n" for line in _entry(key, new))


def text_of(keys: Keys) -> str:
    return "".join(f"{line}\n" for key, value in keys.items() for line in _entry(key, value))


def with_keys(text: str, keys: Keys, changes: Keys) -> str:
    """`keys` are those of the text, and None takes one away.

    A text that cannot be changed in place, such as JSON or an address, is written out afresh
    under its comments.
    """
    wanted = {key: value for key, value in (keys | changes).items() if value is not None}
    text = text.removeprefix("\ufeff").replace("\N{NO-BREAK SPACE}", " ")  # as specs are read
    changed = text = text if text.endswith("\n") or not text else f"{text}\n"
    with suppress(yaml.YAMLError, BadInput):
        for key, value in changes.items():
            if _as_read(value) != _as_read(keys.get(key)):
                changed = _with_key(changed, key, keys.get(key), value)
        if _as_read(keys_in(changed)) == _as_read(wanted):
            return changed
    comments = [line for line in text.split("\n") if line.startswith("#")]
    with suppress(yaml.YAMLError):
        comments = _comments(text)
    return "".join(f"{line}\n" for line in comments) + text_of(wanted)
