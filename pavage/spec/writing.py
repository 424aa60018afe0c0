"""A spec as YAML that a person can read and edit."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any
from zlib import crc32

import numpy as np
import yaml

from pavage.errors import BadInput
from pavage.spec.keys import OWN_WORDS
from pavage.spec.spec import Spec

_SEALED = re.compile(r"(.*\n)# as generated: (\w{8})\n?", re.DOTALL)


class _Dumper(yaml.SafeDumper):
    """Pictures are blocks, and each entry of a list under a key is one line."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.Node:
        return self.represent_scalar("tag:yaml.org,2002:str", text, '"' if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def _line(value: Any) -> str:
    options: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": 10**9}
    return str(yaml.dump([value], Dumper=_Dumper, default_flow_style=True, **options))[1:-2]


def _grid(rows: list[list[Any]]) -> str:
    texts = [["." if cell is None else str(cell) for cell in row] for row in rows]
    width = max(len(text) for row in texts for text in row)
    return "\n".join(" ".join(text.ljust(width) for text in row).rstrip() for row in texts)


def _piece(entry: dict[str, Any]) -> dict[str, Any]:
    """On a flat board a piece turns and flips unless it says otherwise."""
    if entry.get("marks") and re.search("[,;|]", str(entry["piece"])):
        return entry  # these are read as marks only in the saved form
    turns = ("rotate", "reflect") if entry["rotate"] and entry["reflect"] else ()
    return {key: value for key, value in entry.items() if key not in turns}


def _block(key: str, text: str, indent: str = "") -> str:
    return f"{indent}{key}: |\n" + "\n".join(f"{indent}  {row}" for row in text.split("\n"))


def _drawn_clues(spec: Spec) -> str | None:
    """With a word for each cell, if that is read as the same clues."""
    from pavage.spec.clue_pictures import letter_of

    assert spec.clues
    if not spec.is_square or len(spec.size) > 2:
        return None
    words = np.array([*map(letter_of, spec.clues.words), None], object)
    keys = spec["clues"] | {"picture": _grid(words[spec.clues.labels].tolist())}
    with suppress(BadInput):
        if spec.replace(clues=keys) == spec:
            lines = [f"  {key}: {_line(keys[key])}" for key in keys if key != "picture"]
            return "\n".join(["clues:", *lines, _block("picture", keys["picture"], "  ")])
    return None


def _entry(spec: Spec, key: str) -> str:
    value = spec[key]
    if key == "clues" and (drawn := _drawn_clues(spec)):
        return drawn
    if key == "pieces" and len(spec.size) == 2:
        value = [_piece(entry) for entry in value]
    if key == "numbers" and min(len(value), len(value[0])) > 1:
        value = _grid(value)
    if key == "regions" and isinstance(value, list) and spec.regions:
        are_plain_words = all(name.isalnum() for name in spec.regions.names)
        value = _grid(value) if are_plain_words and min(spec.size) > 1 else value
    if isinstance(value, str) and "\n" in value and key != "name":
        return _block(key, value)
    if isinstance(value, list) and key != "holes" and isinstance(value[0], dict | list):
        return f"{key}:\n" + "\n".join(f"  - {_line(entry)}" for entry in value)
    return f"{key}: {_line(value)}"


def spec_yaml(spec: Spec) -> str:
    """Its last line is a checksum, by which `is_untouched` tells whether someone has edited it."""
    keys = (key for key in spec if (key, spec[key]) != ("topology", "plane"))
    entries = [f"{key}: {_line(spec.own_words[key])}" for key in OWN_WORDS if key in spec.own_words]
    text = "".join(f"{entry}\n" for entry in (*entries, *(_entry(spec, key) for key in keys)))
    return f"{text}# as generated: {crc32(text.encode()):08x}"


def is_untouched(text: str) -> bool:
    sealed = _SEALED.fullmatch(text)
    return bool(sealed and sealed[2] == f"{crc32(sealed[1].encode()):08x}")
