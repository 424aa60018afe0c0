"""A batch's charts and maps, as terminal text and as HTML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal

import numpy as np

from pavage.render.reports.tables import html_text
from pavage.render.words import counted, printable
from pavage.runner.charts import NO_JOB, NOT_RUN, Chart

_TERMINAL_SIDE, _TERMINAL_WIDTH = 60, 100  # cells of a chart, and characters of a line
_EXACT_DIGITS = 20  # in a cell; its job has the whole number
_NAMED_BOARDS = 20
_LARGE_CELLS = 5_000  # in all charts; past this the browser lays out only the rows in view
_MEANINGS = {  # of each mark, with its CSS class
    "X": ("tiled", "has a solution"),
    "O": ("impossible", "impossible"),
    "?": ("open", "unknown"),
    "!": ("failed", "error"),
    "-": ("open", "unsupported"),
    NOT_RUN: ("open", "not run yet"),
}
_QUANTITIES = {"count": "the number of solutions", "objective": "the optimum"}


def short_number(digits: str) -> str:
    return digits if len(digits) <= _EXACT_DIGITS else f"≈{Decimal(digits):.4e}".replace("+", "")


def _cell_texts(chart: Chart) -> list[list[str]]:
    """A number where there is one, and else the mark."""
    if chart.values is None:
        return list(chart.marks.tolist())
    return [
        [short_number(value) or mark for value, mark in zip(values, marks, strict=True)]
        for values, marks in zip(chart.values.tolist(), chart.marks.tolist(), strict=True)
    ]


def _boards(boards: Sequence[tuple[int, int]]) -> str:
    more = len(boards) - _NAMED_BOARDS
    named = ", ".join(f"{rows}×{columns}" for rows, columns in boards[:_NAMED_BOARDS])
    return named + f" and {more:,} more" * (more > 0)


def _bases(chart: Chart) -> list[tuple[int, int]]:
    return chart.smallest()[0] if chart.grows_from and chart.values is None else []


def _size_findings(chart: Chart) -> list[str]:
    if bases := _bases(chart):
        others, every_board = chart.smallest()[1], np.isin(chart.marks, ("X", "O")).all()
        lead = "Smallest tileable boards in this chart that stay so under growth by two"
        if not every_board:
            lead = "Smallest boards seen to be tileable, and not seen to fail under growth by two"
        return [
            "Growth by two adds even numbers to a board's sides.",
            f"{lead}: {_boards(bases)}.",
            f"Observed up to {chart.rows[-1]}×{chart.columns[-1]}, on the sizes in this chart, "
            "and not proved beyond.",
            *[f"Tileable, but not at every growth: {_boards(others)}."] * bool(others),
        ]
    solved = [(chart.rows[r], chart.columns[c]) for r, c in np.argwhere(chart.marks == "X")]
    if not solved:
        return ["No solution was found for any board in this chart."]
    least = min(rows * columns for rows, columns in solved)
    smallest = [(rows, columns) for rows, columns in solved if rows * columns == least]
    return [
        f"Solved: {len(solved):,} of {counted(chart.marks.size, 'board')}.",
        f"The least of them by area: {_boards(smallest)}.",
    ]


def findings(chart: Chart) -> str:
    """What the chart shows, and no more."""
    if chart.values is not None:
        board = "with that cell removed" if chart.is_map else "on the board of rows × columns"
        parts = [f"Each entry is {_QUANTITIES[chart.quantity]} {board}."]
        if any(len(value) > _EXACT_DIGITS for value in chart.values.flat):
            parts.append("results.csv has every digit.")
        if ((chart.marks == "X") & (chart.values == "")).any():
            parts.append("X has a solution, but no proved optimum.")
    elif chart.is_map:
        solved, tried = int((chart.marks == "X").sum()), int((chart.jobs != NO_JOB).sum())
        parts = [
            "Each mark is for the board with that cell removed.",
            f"Solved: {solved:,} of {counted(tried, 'board')}.",
        ]
    else:
        parts = _size_findings(chart)
    if (chart.jobs == NO_JOB).any():
        parts.append("The sweep does not remove the blank cells.")
    if undecided := int(np.isin(chart.marks, ("X", "O", " "), invert=True).sum()):
        parts.append(f"Undecided: {counted(undecided, 'board')}.")
    return " ".join(parts)


def _mark_lines(chart: Chart, side: int) -> Iterator[str]:
    width = len(str(chart.columns[-1]))
    for place in range(width):  # the numbers of the columns read downwards
        digits = (str(column).rjust(width)[place] for column in chart.columns)
        yield " " * (side + 2) + " ".join(digits)
    for row, marks in zip(chart.rows, chart.marks.tolist(), strict=True):
        yield f"{row:>{side}}  {' '.join(marks)}".rstrip()


def _number_lines(chart: Chart, side: int) -> Iterator[str]:
    """The columns that do not fit in a line follow in further blocks."""
    names = [str(row).rjust(side) for row in ("", *chart.rows)]
    lines = names
    for column in zip(map(str, chart.columns), *_cell_texts(chart), strict=True):
        width = max(map(len, column)) + 2
        if len(lines[0]) + width > _TERMINAL_WIDTH:
            yield from (*lines, "")
            lines = names
        lines = [line + text.rjust(width) for line, text in zip(lines, column, strict=True)]
    yield from lines


def _fixed_words(chart: Chart) -> str:
    return f"Outside the sweep: {chart.fixed}" if chart.fixed else ""


def chart_text(chart: Chart) -> str:
    lines = [printable(text) for text in (chart.title, _fixed_words(chart)) if text]
    if max(chart.marks.shape) <= _TERMINAL_SIDE:
        table = _mark_lines if chart.values is None else _number_lines
        lines += table(chart, len(str(chart.rows[-1])))
    else:
        lines.append("The report has this chart, which is too large to print.")
    return "\n".join([*lines, findings(chart)])


def _row_html(chart: Chart, at: int, texts: list[str], bases: set[tuple[int, int]]) -> str:
    row, cells = chart.rows[at], []
    jobs, marks = chart.jobs[at].tolist(), chart.marks[at].tolist()
    for column, job, mark, text in zip(chart.columns, jobs, marks, texts, strict=True):
        if job == NO_JOB:
            cells.append("<td></td>")
            continue
        style = "base" if (row, column) in bases else _MEANINGS[mark][0]
        name = f"hole [{row}, {column}]" if chart.is_map else f"{row}×{column}"
        cells.append(
            f'<td><button class="{style}" data-job="{job}" title="{name}" tabindex="-1">'
            f"{html_text(text) if chart.quantity else text}</button></td>"
        )
    return f'<tr><th scope="row">{row}</th>{"".join(cells)}</tr>'


def _chart_html(chart: Chart, large: bool) -> str:
    bases, texts, title = set(_bases(chart)), _cell_texts(chart), html_text(chart.title)
    head = "".join(f'<th scope="col">{column}</th>' for column in chart.columns)
    rows = "".join(_row_html(chart, at, row, bases) for at, row in enumerate(texts))
    longest = max(len(text) for row in texts for text in row)
    style = "chart" + " numbers" * bool(chart.quantity) + " large" * large
    fixed = f'<p class="note">{html_text(_fixed_words(chart))}</p>' if chart.fixed else ""
    return (
        f'<section><h3>{title}</h3>{fixed}<div class="wide">'
        f'<table class="{style}" role="grid" aria-label="{title}" '
        f'style="--longest:{longest}ch; --columns:{len(chart.columns)}">'
        f"<tr><th></th>{head}</tr>{rows}</table></div>"
        f'<p class="note">{findings(chart)}</p></section>\n'
    )


def charts_html(charts: Sequence[Chart], left_out: int) -> Iterator[str]:
    if charts:
        shown = {text for chart in charts for row in _cell_texts(chart) for text in row}
        keys = [(style, mark, text) for mark, (style, text) in _MEANINGS.items() if mark in shown]
        note = (
            "Rows run down and columns across. Open a cell for its answer. In a chart the arrow "
            "keys move, and Enter opens."
        )
        if any(map(_bases, charts)):
            keys.append(("base", "X", "smallest under growth by two"))
            note += " No (a + 2n)×(b + 2m) in its chart is impossible for a smallest board a×b."
        yield "<h2>Charts</h2><p>"
        for style, mark, text in keys:
            yield f'<span class="meaning"><span class="key {style}">{mark}</span>{text}</span> '
        yield f'</p><p class="note">{note}</p><div class="charts">'
        large = sum(chart.jobs.size for chart in charts) > _LARGE_CELLS
        yield from (_chart_html(chart, large) for chart in charts)
        yield "</div>"
    if left_out:
        yield f'<p class="note">Too large to show: {counted(left_out, "chart")}.</p>'
