"""Users' own text on a page, in any script: fonts that have its letters, and line breaks."""

from __future__ import annotations

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import NamedTuple

from matplotlib import rc_context, rcParams
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.textpath import text_to_path

from pavage.render.phrases import printable

_USUAL_FONT = "DejaVu Sans"  # which comes with Matplotlib
_NO_REAL_FONT = "Last Resort"  # it has a box for every character
_UPRIGHT = ("normal", 400)  # a style and a weight
_DRAWN_LETTERS = 3  # the type of font, in a PDF, that can hold any other
_MEASURED_POINTS = 100
_WORD = re.compile(r" *[^ ]+")


class Fonts(NamedTuple):
    families: list[str]  # the usual one first
    lacking: str  # the characters that none of them has

    @contextmanager
    def in_use(self) -> Iterator[None]:
        with rc_context({"font.family": self.families}):
            if len(self.families) > 1:  # the others need not be TrueType
                rcParams["pdf.fonttype"] = _DRAWN_LETTERS
            yield


def fonts_for(text: str) -> Fonts:
    """Of those that are installed."""
    families, lacking = list[str](), {letter for letter in text if letter.isprintable()}
    upright = (font for font in fontManager.ttflist if (font.style, font.weight) == _UPRIGHT)
    others = sorted({font.name for font in upright if _NO_REAL_FONT not in font.name})
    for family in (_USUAL_FONT, *others):
        if families and not lacking:
            break
        with suppress(OSError, RuntimeError, ValueError):  # a font that is gone or broken
            font = get_font(findfont(FontProperties(family=[family]), fallback_to_default=False))
            found = {letter for letter in lacking if font.get_char_index(ord(letter))}
            if found or not families:
                families.append(family)
                lacking -= found
    return Fonts(families, "".join(sorted(lacking)))


@lru_cache(maxsize=4096)
def _width(text: str, bold: bool, families: tuple[str, ...]) -> float:
    weight = "bold" if bold else "normal"
    font = FontProperties(family=list(families), size=_MEASURED_POINTS, weight=weight)
    with warnings.catch_warnings(action="ignore"):  # of a missing letter
        width = text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
    return float(width) / _MEASURED_POINTS


def _broken(line: str, fits: Callable[[str], bool]) -> Iterator[str]:
    """At spaces, and within a word that is too long for a line, as Chinese sentences are."""
    done = ""
    for word in _WORD.findall(line):
        for part in [word] if fits(word) else word:
            if done and not fits(done + part):
                yield done.rstrip()
                done, part = "", part.lstrip()
            done += part
    yield done


def lines_of(text: str, room: float, bold: bool = False) -> list[str]:
    """None is longer than `room` times the size of the type. The text's own breaks are kept."""
    families = tuple(FontProperties().get_family())

    def fits(line: str) -> bool:
        return _width(line, bold, families) <= room

    return [part for line in text.splitlines() for part in _broken(printable(line), fits)]
