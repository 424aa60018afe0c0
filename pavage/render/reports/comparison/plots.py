"""The plots of a comparison. Each draws a bounded number of marks, however many runs there are."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice, pairwise
from math import ceil, inf, nan
from typing import Any, NamedTuple

import numpy as np
from matplotlib.ticker import FuncFormatter, MaxNLocator
from matplotlib.transforms import offset_copy

from pavage.render.reports.comparison.cells import labels
from pavage.render.reports.comparison.panels import (
    Look,
    Panel,
    Plot,
    plot_of,
    plotting,
    short_tick,
)
from pavage.runner.comparison.entrants import VIRTUAL_BEST
from pavage.runner.comparison.quality import trace_of
from pavage.runner.comparison.scores import Scores
from pavage.runner.comparison.statistics import Floats

MAX_PANELS = 12
_WHOLE_NAMES = 300  # characters; if all the names have no more, the first key shortens none
_MAX_TRACED = 6  # problems
_SHORTEST = 1e-4  # seconds; a logarithmic axis has no zero
_POINTS_ON_A_LINE = 300
_MARKERS_ON_A_LINE, _MARKERS_IN_A_PANEL = (5, 25), 80  # the fewest and the most, and about how many
_UNSOLVED_STEP = 7  # points, between the markers that are stacked above the time limit
_GRID = 40  # squares along each side of a cloud of points; one point in each is drawn
_FEW_POINTS = 500  # which are all drawn
_ROW_HEIGHT = 16  # points, for each box of the spread
# Okabe and Ito's colours, which colour-blind readers can tell apart. In grey print, each of twelve
# entrants has a marker of its own: six shapes, filled or hollow. Dashes part any further ones.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b3508a", "#000000", "#7a3fb0", "#8c6d31")
_SHAPES = {"o": 5, "s": 4.6, "^": 5.6, "d": 5.4, "v": 5.6, "*": 7.5}  # with sizes that look alike
_DASHES = ("-", (0, (5, 1.5)), (0, (6, 1.2, 1.2, 1.2)), (0, (2.5, 1.5)), (0, (9, 2)))
_GREY = "#6b7682"


def _look(scores: Scores, entrant: str) -> Look:
    if entrant == VIRTUAL_BEST:
        return {"color": "#c4c9cf", "linewidth": 4, "zorder": 1.8, "solid_capstyle": "round"}
    index = scores.entrants.index(entrant)
    rounds, place = divmod(index, len(_SHAPES))
    colour, (marker, size) = _COLOURS[index % len(_COLOURS)], list(_SHAPES.items())[place]
    look = {"color": colour, "linestyle": _DASHES[rounds % len(_DASHES)], "marker": marker}
    fill = "white" if rounds % 2 else colour
    return look | {"markersize": size, "markerfacecolor": fill, "markeredgewidth": 0.8}


def _key(scores: Scores, entrants: Iterable[str]) -> list[tuple[str, Look]]:
    label = labels(scores)
    return [(label[name], _look(scores, name)) for name in entrants]


def _takers(scores: Scores, rows: Any = slice(None)) -> list[tuple[int, str]]:
    return [(column, name) for column, name in scores.order if scores.taken[rows, column].any()]


def _seconds(scores: Scores) -> str:
    return "CPU seconds" if scores.clock == "cpu" else "seconds"


def _shown(seconds: Any, scores: Scores) -> Floats:
    """Where times are plotted: an unsolved problem lies at the limit."""
    return np.asarray(np.clip(seconds, _SHORTEST, max(scores.limit, _SHORTEST)))


def _line(panel: Panel, xs: Any, ys: Any, look: Look, **more: Any) -> None:
    """Where curves run together their markers take turns, so that none hides the others."""
    kept = np.unique(np.linspace(0, len(xs) - 1, min(len(xs), _POINTS_ON_A_LINE)).round())
    xs, ys = (np.asarray(values, float)[kept.astype(int)] for values in (xs, ys))
    markers = np.clip(_MARKERS_IN_A_PANEL // max(panel.curves, 1), *_MARKERS_ON_A_LINE)
    step = ceil(len(xs) / markers) or 1
    first = len(panel.axes.lines) % step
    marked = sorted({*range(first, len(xs), step), len(xs) - 1} - {-1})
    panel.axes.plot(xs, ys, markevery=marked, **look | more)


def _cloud(panel: Panel, points: Floats, look: Look, **more: Any) -> None:
    """`points` has a row for each. Of many, those that others would hide are left out."""
    if len(points) > _FEW_POINTS:
        places = np.log(points / points.min(axis=0))
        squares = (places * _GRID / np.maximum(places.max(axis=0), 1e-9)).astype(int)
        points = points[np.unique(squares @ [_GRID + 1, 1], return_index=True)[1]]
    panel.axes.plot(*points.T, **look | more | {"linestyle": ""})


def cactus(scores: Scores) -> Iterator[Panel]:
    times = {name: scores.seconds[:, column] for column, name in _takers(scores)}
    times[VIRTUAL_BEST] = scores.seconds.min(axis=1)
    label = f"problems solved, of {len(scores.cases):,}"
    key = _key(scores, times)
    if sum(map(len, times)) <= _WHOLE_NAMES:
        key = [(name, _look(scores, name)) for name in times]
    panel = Panel(label, f"{_seconds(scores)} for each", key=key)
    for name, seconds in times.items():
        solved = _shown(np.sort(seconds[seconds < inf]), scores)
        _line(panel, np.arange(1, len(solved) + 1), solved, _look(scores, name))
    panel.logarithmic("y")
    panel.axes.set_xlim(0, len(scores.cases) * 1.02 + 0.2)
    panel.axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    yield panel


def scatter(scores: Scores) -> Iterator[Panel]:
    takers, label, unit = _takers(scores), labels(scores), _seconds(scores)
    for column, other in takers[1:]:
        first, leader = takers[0]
        panel = Panel(f"{label[leader]}, {unit}", f"{label[other]}, {unit}", height=195)
        both = [first, column]
        pairs = scores.seconds[:, both][scores.taken[:, both].all(axis=1)]
        solved, shown = (pairs < inf).all(axis=1), _shown(pairs, scores)
        diagonal = [shown.min(), shown.max()] if len(shown) else [1, 1]
        panel.axes.plot(diagonal, diagonal, color=_GREY, linewidth=0.8)
        look = {"color": _look(scores, other)["color"]}
        _cloud(panel, shown[solved], look, marker="o", markersize=4, alpha=0.7)
        _cloud(panel, shown[~solved], look, marker="x", markersize=6)
        panel.logarithmic("x")
        panel.logarithmic("y")
        yield panel


def _medians_by_size(cells: Any, seconds: Floats) -> tuple[Any, Floats]:
    ordered = seconds[np.lexsort((seconds, cells))]
    sizes, counts = np.unique(cells, return_counts=True)
    first = np.cumsum(counts) - counts
    return sizes, (ordered[first + (counts - 1) // 2] + ordered[first + counts // 2]) / 2


def _scale_with_unsolved(panel: Panel, unsolved: dict[int, list[Look]], limit: float) -> None:
    """Sets the axes, and stacks above the limit the markers of those that did not solve a size."""
    panel.axes.update_datalim([(size, limit) for size in unsolved] or np.empty((0, 2)))
    panel.logarithmic("x")
    panel.logarithmic("y")
    if not unsolved:
        return
    panel.axes.axhline(limit, color=_GREY, linestyle=":", linewidth=0.8)
    tallest = max(map(len, unsolved.values()))
    step = min(_UNSOLVED_STEP, panel.axes_height / 3 / tallest)
    share = step * (tallest + 1) / panel.axes_height
    low, _ = panel.axes.get_ylim()
    panel.axes.set_ylim(low, low * (limit / low) ** (1 / (1 - share)))
    panel.axes.set_yticks([tick for tick in panel.axes.get_yticks() if low <= tick < 1.01 * limit])
    for size in list(unsolved)[:: ceil(len(unsolved) / _GRID)]:
        for place, look in enumerate(unsolved[size], 1):
            above = offset_copy(panel.axes.transData, panel.figure, y=step * place, units="points")
            panel.axes.plot(size, limit, transform=above, scalex=False, scaley=False, **look)


def scaling(scores: Scores) -> Iterator[Panel]:
    for family, members in scores.families.items():
        rows = np.array(members)[scores.cells[members] > 0]
        if not (takers := _takers(scores, rows)):
            continue
        panel = Panel("cells", _seconds(scores), family, _key(scores, dict(takers).values()))
        unsolved: dict[int, list[Look]] = defaultdict(list)  # by size
        for column, name in takers:
            taken, look = rows[scores.taken[rows, column]], _look(scores, name)
            sizes, medians = _medians_by_size(scores.cells[taken], scores.seconds[taken, column])
            _line(panel, sizes, np.where(medians < inf, _shown(medians, scores), nan), look)
            for size in sizes[medians == inf].tolist():
                unsolved[size].append(look)
        _scale_with_unsolved(panel, unsolved, float(_shown(inf, scores)))
        yield panel


def spread(scores: Scores) -> Iterator[Panel]:
    if scores.repeats < 2:
        return
    takers, medians = _takers(scores), scores.seconds[scores.row, scores.column]
    ratios = _shown(scores.time, scores) / _shown(medians, scores)
    key, height = _key(scores, dict(takers).values()), _ROW_HEIGHT * (len(takers) + 1)
    panel = Panel("a run's time over its problem's median", "", key=key, height=height)
    for place, (column, name) in enumerate(takers):
        if len(own := ratios[(scores.column == column) & (medians < inf)]):
            least, lower, middle, upper, most = np.quantile(own, [0, 0.25, 0.5, 0.75, 1])
            colour = _look(scores, name)["color"]
            panel.axes.plot([least, most], [place] * 2, color=colour, marker="|")
            panel.axes.barh(place, upper - lower, 0.6, lower, color=colour, alpha=0.35)
            panel.axes.plot(middle, place, **_look(scores, name))
    panel.axes.set(yticks=[], ylim=(len(takers) - 0.4, -0.6))
    panel.logarithmic("x")
    yield panel


def _mean_gap(scores: Scores, column: int, times: Floats) -> Floats:
    """At each of these times, with each problem weighing alike."""
    runs = np.flatnonzero((scores.column == column) & ~np.isnan(scores.run_gap))
    repeats = np.bincount(scores.row[runs])
    moments, changes = [], []
    for index in runs.tolist():
        gaps = scores.qualities[scores.runs[index].job].gaps
        for (_, before), (moment, gap) in pairwise(gaps):
            moments.append(moment)
            changes.append((gap - before) / repeats[scores.row[index]])
    steps = np.bincount(np.searchsorted(times, moments), changes, len(times))[: len(times)]
    return np.asarray(1 + np.cumsum(steps) / np.count_nonzero(repeats)).clip(0, 1)


def quality(scores: Scores) -> Iterator[Panel]:
    if not (takers := _takers(scores, list(scores.best_values))):
        return
    firsts = (q.gaps[1][0] for q in scores.qualities.values() if len(q.gaps) > 1)
    times = np.geomspace(_shown(min(firsts) / 2, scores), scores.limit, _POINTS_ON_A_LINE)
    key = _key(scores, dict(takers).values())
    panel = Panel(_seconds(scores), "mean primal gap, %", key=key)
    curves = {name: 100 * _mean_gap(scores, column, times) for column, name in takers}
    for name, gaps in curves.items():
        corners = np.diff(gaps, prepend=inf) != 0  # markers there show whose each drop is
        corners[-1] = True
        _line(panel, times[corners], gaps[corners], _look(scores, name), drawstyle="steps-post")
    panel.logarithmic("x")
    panel.axes.set_yscale("symlog", linthresh=1, linscale=0.5)  # the last few per cent matter most
    panel.axes.set_yticks([0, 1, 3, 10, 30, 100])
    panel.axes.set_ylim(min(gaps[-1] for gaps in curves.values()) / 2 - 0.15, 130)
    panel.axes.yaxis.set_major_formatter(FuncFormatter(short_tick))
    yield panel


def _steps(panel: Panel, points: list[tuple[float, int]], end: float, look: Look) -> None:
    """A value that holds from each point to the next, and then to `end`."""
    if points:
        times, values = zip(*points, (end, points[-1][1]), strict=True)
        _line(panel, np.maximum(times, _SHORTEST), values, look, drawstyle="steps-post")


def traces(scores: Scores) -> Iterator[Panel]:
    """The problems on which the entrants' integrals differ most."""
    drawable = [row for row, best in scores.best_values.items() if abs(best) < 1e300]
    integrals = scores.integral[drawable]
    contrast = np.fmax.reduce(integrals, axis=1) - np.fmin.reduce(integrals, axis=1)
    for row in sorted(np.array(drawable)[np.argsort(-contrast)[:_MAX_TRACED]]):
        case, takers = scores.cases[row], dict(_takers(scores, [row])).values()
        label = "objective, to be " + ("maximised" if case.maximize else "minimised")
        panel = Panel(_seconds(scores), label, case.name, _key(scores, takers))
        first_runs = {run.entrant: run for run in reversed(case.runs)}
        for name in takers:
            run, look = first_runs[name], _look(scores, name)
            trace = trace_of(run, scores.limit, scores.clock)
            end = min(run.time(scores.clock), scores.limit)
            _steps(panel, [(t, value) for t, value, _ in trace if value is not None], end, look)
            dotted = look | {"linestyle": ":", "markersize": look["markersize"] * 0.6}
            _steps(panel, [(t, bound) for t, _, bound in trace if bound is not None], end, dotted)
        panel.logarithmic("x")
        panel.axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
        panel.axes.yaxis.set_major_formatter(FuncFormatter(short_tick))
        yield panel


def proofs(scores: Scores) -> Iterator[Panel]:
    sizes = scores.figures(run.proof_bytes for run in scores.runs)
    if np.isnan(sizes).all():
        return
    checks = scores.figures(run.check_seconds for run in scores.runs)
    points = np.column_stack([np.maximum(sizes, 1), np.maximum(checks, _SHORTEST)])
    key = [
        (name, look | {"linestyle": ""})
        for name, look in _key(scores, dict(_takers(scores)).values())
    ]
    panel = Panel("bytes of proof", "seconds to check", key=key)
    for column, name in _takers(scores):
        own = (scores.column == column) & ~np.isnan(points).any(axis=1)
        _cloud(panel, points[own], _look(scores, name))
    panel.logarithmic("x")
    panel.logarithmic("y")
    yield panel


class _Kind(NamedTuple):
    draw: Callable[[Scores], Iterator[Panel]]
    title: str
    caption: str


KINDS = {
    "cactus": _Kind(
        cactus,
        "Cactus plot",
        "Each entrant's solved problems, from its quickest to its slowest. Lower and further right "
        "is better. The virtual best takes the best entrant for each problem.",
    ),
    "quality": _Kind(
        quality,
        "Quality over time",
        "The gap to the best known value, over the problems with an objective. It is 100% until "
        "there is a solution. Its integral over time is the primal integral.",
    ),
    "traces": _Kind(
        traces,
        "Traces",
        "The best value so far and, dotted, the proved bound, in each entrant's first run on the "
        "problems where the entrants differ most.",
    ),
    "proofs": _Kind(proofs, "Proof size and checking time", "One point for each proof."),
    "scatter": _Kind(
        scatter,
        "Scatter plot",
        "The leader against each other entrant, on the problems that both take. Above the line the "
        "leader is faster. A cross at the time limit is a problem that one of them did not solve.",
    ),
    "scaling": _Kind(
        scaling,
        "Scaling plot",
        "The median time at each size of board. A marker above the dotted time limit is a size "
        "that was not solved.",
    ),
    "spread": _Kind(
        spread,
        "Spread over repeats",
        "How far the seed and the order of the variables move the time, on solved problems. A box "
        "holds half of the runs, and its line all of them.",
    ),
}


def plots(scores: Scores, with_pdfs: bool) -> list[Plot]:
    found = []
    with plotting():
        for name, (draw, title, caption) in KINDS.items() if scores.cases else ():
            if panels := list(islice(draw(scores), MAX_PANELS)):
                found.append(plot_of(name, title, caption, panels, with_pdfs))
    return found
