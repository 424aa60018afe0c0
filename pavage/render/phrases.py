"""Small helpers for text of any kind."""

from __future__ import annotations

import re
import textwrap
from collections.abc import Iterable

LINE_LETTERS = 100

_CONTROLS = "[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal obeys and XML refuses."""
    return text if text.isprintable() else re.sub(_CONTROLS, " ", text)


def listing(title: str, entries: Iterable[str]) -> str:
    """Lines break only between the entries."""
    text = f"{title}: " + ", ".join(entry.replace(" ", "\0") for entry in entries)
    lines = textwrap.fill(
        text, LINE_LETTERS, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False
    )
    return lines.replace("\0", " ")
