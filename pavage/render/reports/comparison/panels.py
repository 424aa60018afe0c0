"""One small figure at a time, sized for a phone's screen and for a column of a paper.

The page sets panels side by side or one under another, so their text never shrinks to fit.
"""

from __future__ import annotations

import io
import re
import textwrap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import ceil, inf
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from pavage.render.canvas import saving
from pavage.render.words import printable

Look = dict[str, Any]  # Matplotlib's keywords for a line

# Lengths are in points.
_INCH = 72
_WIDTH = 270
_HEIGHT, _PER_CURVE, _TALLEST = 170, 10, 250  # of the axes, which grow to part many curves
_FONT, _LINE = 9, 12
_TICKS_LEFT, _TICKS_BELOW, _MARGIN = 42, 22, 10
_KEY = 36  # the sample of a line, before its name
_SHORT_KEY = 4  # names; more than this stand in two columns, if they are short
_ACROSS = 3  # panels in a row of a saved SVG
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": _FONT,
    "axes.titlesize": _FONT,
    "axes.titleweight": "normal",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6eaee",
    "lines.markersize": 5,
    "lines.linewidth": 1.1,
}


class Plot(NamedTuple):
    name: str
    title: str
    caption: str
    svgs: list[str]  # one for each panel
    sheet: str  # all the panels as one SVG
    pdfs: dict[str, bytes]  # by file name


@contextmanager
def plotting() -> Iterator[None]:
    """Our style, whatever the user's own settings of Matplotlib are."""
    with saving():
        fonts = matplotlib.rcParams["pdf.fonttype"]
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE | {"pdf.fonttype": fonts})
        yield


def wrapped(text: str, room: float) -> list[str]:
    """The whole text, in lines no wider than `room`."""
    text, font = printable(text), FontProperties(size=_FONT)
    characters = len(text)
    while lines := textwrap.wrap(text, max(characters, 1)):
        widest = max(text_to_path.get_text_width_height_descent(x, font, False)[0] for x in lines)
        if widest <= room or characters <= 1:
            break
        characters = min(characters - 1, int(max(map(len, lines)) * room / widest) + 1)
    return lines


class _KeyEntry(NamedTuple):
    name: list[str]  # its lines
    look: Look
    left: float
    line: int  # from the top of the key


def _key_entries(key: Sequence[tuple[str, Look]]) -> Iterator[_KeyEntry]:
    """In reading order. In a long key, two short names in a row share a line."""
    whole = _WIDTH - 2 * _MARGIN
    line, has_room_beside = 0, False
    for name, look in key:
        lines = wrapped(name, whole - _KEY)
        is_short = len(key) > _SHORT_KEY and len(wrapped(name, whole / 2 - _KEY - 4)) == 1
        if is_short and has_room_beside:
            yield _KeyEntry(lines, look, _MARGIN + whole / 2, line - 1)
        else:
            yield _KeyEntry(lines, look, _MARGIN, line)
            line += len(lines)
        has_room_beside = is_short and not has_room_beside


class Panel:
    """Axes with their labels, and under them a key. The margins grow to hold any name."""

    def __init__(
        self,
        x_label: str,
        y_label: str,
        title: str = "",
        key: Sequence[tuple[str, Look]] = (),
        height: float | None = None,
    ) -> None:
        height = height or min(_HEIGHT + _PER_CURVE * max(len(key) - _SHORT_KEY, 0), _TALLEST)
        y_lines = wrapped(y_label, height)
        left = _LINE * len(y_lines) + _TICKS_LEFT if y_lines else 2 * _MARGIN
        width = _WIDTH - left - _MARGIN
        x_lines, title_lines = wrapped(x_label, width), wrapped(title, width)
        entries = list(_key_entries(key))
        key_height = _LINE * max((entry.line + len(entry.name) for entry in entries), default=0)
        bottom = _MARGIN + key_height + _LINE * len(x_lines) + _TICKS_BELOW
        self.height = bottom + height + _LINE * len(title_lines) + _MARGIN
        self.axes_height, self.curves = height, len(key)
        self.figure = Figure((_WIDTH / _INCH, self.height / _INCH))
        box = (left / _WIDTH, bottom / self.height, width / _WIDTH, height / self.height)
        self.axes: Any = self.figure.add_axes(box)
        self.axes.set(xlabel="\n".join(x_lines), ylabel="\n".join(y_lines))
        self.axes.set_title("\n".join(title_lines), y=1)
        for entry in entries:
            self._draw_entry(entry, key_height - _LINE * entry.line)

    def _draw_entry(self, entry: _KeyEntry, top: float) -> None:
        points = self.figure.dpi_scale_trans
        xs = [(entry.left + share * (_KEY - 5)) / _INCH for share in (0, 0.5, 1)]
        sample = Line2D(xs, [top / _INCH] * 3, transform=points, markevery=[1], **entry.look)
        self.figure.add_artist(sample)
        for number, line in enumerate(entry.name):
            at = ((entry.left + _KEY) / _INCH, (top - number * _LINE) / _INCH)
            self.figure.text(*at, line, transform=points, va="center_baseline")

    def logarithmic(self, which: str) -> None:
        """Call it once the data are drawn."""
        axis = getattr(self.axes, f"{which}axis")
        low, high = axis.get_data_interval()
        if not 0 < low <= high < inf:
            low, high = 0.1, 1
        self.axes.set(**{f"{which}scale": "log", f"{which}lim": (low / 1.6, high * 1.6)})
        steps = (1, 2, 5) if high < 20 * low else (1, 3) if high < 200 * low else (1,)
        axis.set_major_locator(LogLocator(subs=steps, numticks=6 if len(steps) == 1 else None))
        axis.set_major_formatter(FuncFormatter(short_tick))
        axis.set_minor_locator(NullLocator())

    def svg(self, salt: str) -> str:
        matplotlib.rcParams["svg.hashsalt"] = salt  # panels share a page, so their ids must differ
        metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
        self.figure.savefig(text := io.StringIO(), format="svg", metadata=metadata)
        return text.getvalue()[text.getvalue().index("<svg") :]

    def pdf(self) -> bytes:
        self.figure.savefig(data := io.BytesIO(), format="pdf", metadata={"CreationDate": None})
        return data.getvalue()


def short_tick(value: float, _position: object = None) -> str:
    if 100 <= abs(value) < 1e5:
        return f"{value:,.0f}"
    return re.sub(r"e\+0?", "e", f"{value:.3g}")


def _sheet(panels: Sequence[Panel], svgs: Sequence[str]) -> str:
    across = min(len(panels), _ACROSS)
    step = max(panel.height for panel in panels)
    width, height = across * _WIDTH, ceil(len(panels) / across) * step
    corners = (f"{at % across * _WIDTH} {at // across * step}" for at in range(len(svgs)))
    placed = (
        # Inside another SVG, a length in points counts as 4/3 of a unit.
        f'<g transform="translate({corner}) scale(0.75)">{svg}</g>'
        for corner, svg in zip(corners, svgs, strict=True)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}">{"".join(placed)}</svg>\n'
    )


def plot_of(name: str, title: str, caption: str, panels: Sequence[Panel], with_pdfs: bool) -> Plot:
    stems = [name if len(panels) == 1 else f"{name}-{n}" for n in range(1, len(panels) + 1)]
    svgs = [panel.svg(stem) for stem, panel in zip(stems, panels, strict=True)]
    pdfs = {f"{stem}.pdf": p.pdf() for stem, p in zip(stems, panels, strict=True) if with_pdfs}
    return Plot(name, title, caption, svgs, _sheet(panels, svgs), pdfs)
