"""The plots of a comparison, as SVG."""

from __future__ import annotations

import io
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import ceil, inf
from statistics import median, median_high
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from pavage.render.words import printable
from pavage.runner.scores import VIRTUAL_BEST, Case, Scores

MAX_PANELS = 12
_SHORTEST = 1e-4  # seconds; a logarithmic axis has no zero
# Okabe and Ito's colours, which colour-blind readers can tell apart. Markers serve in print.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a3fb0", "#8c6d31")
_MARKERS = "os^DvP<X>hp"
_GREY = "#6b7682"
_STYLE: Any = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6eaee",
    "figure.constrained_layout.hspace": 0.08,
    "figure.constrained_layout.wspace": 0.05,
    "legend.frameon": False,
    "lines.markersize": 4,
    "lines.linewidth": 1.3,
}


def _label(name: str) -> str:
    return printable(name if len(name) <= 36 else name[:18] + "…" + name[-17:])


def _look(scores: Scores, entrant: str) -> dict[str, Any]:
    if entrant == VIRTUAL_BEST:
        return {"color": "black", "linestyle": "--"}
    index = scores.entrants.index(entrant)
    return {"color": _COLOURS[index % len(_COLOURS)], "marker": _MARKERS[index % len(_MARKERS)]}


def _log(axes: Any, which: str, label: str) -> None:
    """Call it once the data are drawn."""
    axis = getattr(axes, f"{which}axis")
    low, high = axis.get_data_interval()
    if not 0 < low <= high < inf:
        low, high = 0.1, 1
    axes.set(
        **{f"{which}scale": "log", f"{which}lim": (low / 1.4, high * 1.4), f"{which}label": label}
    )
    axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 100 * low else (1,)))
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value:,.0f}" if value >= 10 else f"{value:g}")
    )
    axis.set_minor_formatter(NullFormatter())


def _legend(figure: Figure, scores: Scores, entrants: Sequence[str]) -> None:
    handles = [Line2D([], [], **_look(scores, name)) for name in entrants]
    legend = figure.legend(
        handles, ["-"] * len(handles), loc="outside right upper", ncols=ceil(len(handles) / 16)
    )
    for text, name in zip(legend.get_texts(), entrants, strict=True):
        text.set_text(_label(name))  # Matplotlib would hide a name that starts with `_`


def _panels(count: int, width: float, height: float, legend: float = 0) -> tuple[Figure, list[Any]]:
    across = 2 if count == 4 else min(count, 3)
    down = ceil(count / across)
    figure = Figure((width * across + legend, height * down), layout="constrained")
    return figure, [figure.add_subplot(down, across, index + 1) for index in range(count)]


def _shown(seconds: float, limit: float) -> float:
    """Where a time is plotted: an unsolved problem lies at the limit."""
    return max(min(seconds, limit), _SHORTEST)


def cactus(scores: Scores) -> Figure:
    figure, (axes,) = _panels(1, 6.2, 4.2, legend=2)
    entrants = [score.entrant for score in scores.ranking]
    for entrant in entrants:
        times = sorted(case.seconds(entrant) for case in scores.cases)
        solved = [max(seconds, _SHORTEST) for seconds in times if seconds < inf]
        axes.plot(
            range(1, len(solved) + 1),
            solved,
            markevery=ceil(len(solved) / 60) or 1,
            **_look(scores, entrant),
        )
    _log(axes, "y", "seconds for each")
    axes.set(
        xlabel=f"problems solved, of {len(scores.cases):,}",
        xlim=(0, len(scores.cases) * 1.02 + 0.2),
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    _legend(figure, scores, entrants)
    return figure


def scatter(scores: Scores) -> Figure | None:
    """The leader against each of the others."""
    leader, *others = [score.entrant for score in scores.ranking[:-1] if score.taken] or [""]
    if not others:
        return None
    figure, panels = _panels(len(others := others[:MAX_PANELS]), 3.5, 3.4)
    for axes, other in zip(panels, others, strict=True):
        pairs = [
            (c.seconds(leader), c.seconds(other))
            for c in scores.cases
            if c.takes(leader) and c.takes(other)
        ]
        times = [_shown(seconds, scores.limit) for pair in pairs for seconds in pair] or [1]
        axes.plot(*[[min(times), max(times)]] * 2, color=_GREY, linewidth=0.8)
        for solved in (True, False):
            points = [
                [_shown(t, scores.limit) for t in pair]
                for pair in pairs
                if (max(pair) < inf) == solved
            ]
            look = _look(scores, other) | (
                {"alpha": 0.7} if solved else {"marker": "x", "markersize": 6}
            )
            axes.plot([x for x, _ in points], [y for _, y in points], linestyle="", **look)
        _log(axes, "x", f"{_label(leader)}, seconds")
        _log(axes, "y", f"{_label(other)}, seconds")
    return figure


def _growth(axes: Any, scores: Scores, entrant: str, cases: list[Case]) -> None:
    by_size = defaultdict(list)
    for case in cases:
        if case.takes(entrant) and case.cells:
            by_size[case.cells].append(case.seconds(entrant))
    points = [(cells, median_high(times)) for cells, times in sorted(by_size.items())]
    look, sizes = _look(scores, entrant), [cells for cells, _ in points]
    solved = [max(seconds, _SHORTEST) if seconds < inf else float("nan") for _, seconds in points]
    axes.plot(sizes, solved, markevery=ceil(len(sizes) / 40) or 1, **look)
    unsolved = [cells for cells, seconds in points if seconds == inf]
    axes.plot(
        unsolved,
        [scores.limit] * len(unsolved),
        linestyle="",
        markerfacecolor="none",
        **look,
        markersize=7,
    )


def scaling(scores: Scores) -> Figure:
    families = list(scores.families().items())[:MAX_PANELS]
    size = (6.2, 4.2) if len(families) == 1 else (3.5, 3.2)
    figure, panels = _panels(len(families), *size, legend=2)
    for axes, (family, cases) in zip(panels, families, strict=True):
        for entrant in scores.entrants:
            _growth(axes, scores, entrant, cases)
        axes.set_title(_label(family))
        _log(axes, "x", "cells")
        _log(axes, "y", "seconds")
    _legend(figure, scores, scores.entrants)
    return figure


def spread(scores: Scores) -> Figure:
    entrants = [score.entrant for score in scores.ranking[:-1]]
    figure, (axes,) = _panels(1, 8.2, 1.1 + 0.38 * len(entrants))
    for row, entrant in enumerate(entrants):
        ratios: list[float] = []
        for case in scores.cases:
            if case.seconds(entrant) < inf:
                times = [_shown(seconds, scores.limit) for seconds in case.times(entrant)]
                ratios += [seconds / median(times) for seconds in times]
        if ratios:
            look = _look(scores, entrant)
            axes.boxplot(
                ratios,
                positions=[row],
                orientation="horizontal",
                widths=0.6,
                medianprops={"color": look["color"]},
                flierprops={
                    "marker": look["marker"],
                    "markeredgecolor": look["color"],
                    "markersize": 4,
                },
            )
    axes.set_yticks(range(len(entrants)), list(map(_label, entrants)))
    axes.set_ylim(len(entrants) - 0.5, -0.5)
    _log(axes, "x", "a run's time over the median of its problem's repeats")
    return figure


def _figures(scores: Scores, repeats: int) -> Iterator[tuple[str, Figure | None]]:
    yield "cactus", cactus(scores)
    yield "scatter", scatter(scores)
    yield "scaling", scaling(scores)
    yield "spread", spread(scores) if repeats > 1 else None


def plots(scores: Scores, repeats: int) -> dict[str, str]:
    """SVG documents by name."""
    found = {}
    # The warnings are of glyphs that Matplotlib's font lacks; the viewer's fonts draw the text.
    with matplotlib.rc_context(), warnings.catch_warnings(action="ignore"):
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_STYLE)
        for name, figure in _figures(scores, repeats) if scores.cases else ():
            if figure is not None:
                matplotlib.rcParams["svg.hashsalt"] = name  # they share a page, so ids must differ
                metadata = dict.fromkeys(("Date", "Creator", "Format", "Type"))
                figure.savefig(text := io.StringIO(), format="svg", metadata=metadata)
                found[name] = text.getvalue()[text.getvalue().index("<svg") :]
    return found
