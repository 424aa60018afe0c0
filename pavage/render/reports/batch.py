"""The table, the report and the terminal summary of a batch."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence

from pavage.render import drawing
from pavage.render.reports.page import about_html, asset, page
from pavage.render.reports.tables import csv_lines, html_text
from pavage.render.words import counted, printable
from pavage.runner.charts import NOT_RUN, Chart, Tally, mark_of
from pavage.runner.jobs import Fields
from pavage.runner.problems import Problems
from pavage.runner.scores import problem_name
from pavage.spec.surfaces import SURFACES

MAX_LISTED = 20_000  # in the report, of each status, besides those in charts
MAX_DRAWN_BYTES = 60_000_000
_TERMINAL_CHART = 60  # the longest side
_FIELDS = (
    "status",
    "certificate",
    "objective",
    "bound",
    "count",
    "unique",
    "backend",
    "seconds",
    "reason",
)
_STYLES = {
    "X": "tiled",
    "O": "impossible",
    "?": "open",
    "!": "failed",
    "-": "open",
    NOT_RUN: "open",
}
_MEANINGS = {
    "X": "tileable",
    "O": "impossible",
    "?": "unknown",
    "!": "error",
    "-": "unsupported",
    NOT_RUN: "not run yet",
}


def problem_columns(problems: Problems) -> list[str]:
    swept = (key for _, sweep in problems.sweeps for key in sweep.axes)
    return list(
        dict.fromkeys(
            ("name", "shape", "topology", *swept, *["source"] * (problems.count > problems.swept))
        )
    )


def problem_cells(fields: Fields) -> Fields:
    spec = fields["spec"]
    cells = {key: spec.get(key) for key in ("name", "shape", "topology")}
    if isinstance(cells["shape"], dict) and "aztec" not in cells["shape"]:
        cells["shape"] = "picture"
    return {**fields.get("sweep", {}), **cells}


def batch_csv(problems: Problems, summaries: Iterable[Fields]) -> Iterator[bytes]:
    rows = (
        fields | problem_cells(fields) | {"certificate": fields.get("certificate", {}).get("kind")}
        for fields in summaries
    )
    return csv_lines(["job", *problem_columns(problems), *_FIELDS], rows)


def counts_text(tally: Tally) -> str:
    counts = dict(tally.statuses.most_common()) | {
        "not run yet": tally.marks.count(NOT_RUN.encode())
    }
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in tally.certificates.most_common())
    return f"{counted(len(tally.marks), 'job')}: {parts}." + f" Certificates: {kinds}." * bool(
        kinds
    )


def _boards(boards: Sequence[tuple[int, int]]) -> str:
    more = f" and {len(boards) - 20:,} more" if len(boards) > 20 else ""
    return ", ".join(f"{rows}×{columns}" for rows, columns in boards[:20]) + more


def growth_text(chart: Chart) -> str:
    bases, others = chart.smallest()
    parts = [f"Smallest tileable boards under growth by two: {_boards(bases)}."] * bool(bases)
    parts += [f"Tileable, but not at every growth: {_boards(others)}."] * bool(others)
    if undecided := int(((chart.marks != "X") & (chart.marks != "O")).sum()):
        parts.append(f"Undecided: {counted(undecided, 'board')}.")
    extent = f"{chart.rows[-1]}×{chart.columns[-1]}"
    return (
        " ".join(parts or ["No tileable board was found."])
        + f" Observed up to {extent}, not proved beyond."
    )


def failure_lines(tally: Tally) -> list[str]:
    lines = []
    for kind, examples in tally.examples.items():
        lines += [f"job {f['job']}, {problem_name(f)}: {f.get('reason')}" for f in examples]
        if more := tally.failures[kind] - len(examples):
            lines.append(f"and {more:,} more like these; see results.csv")
    return list(map(printable, lines))


def batch_text(tally: Tally, charts: Sequence[Chart]) -> str:
    lines = []
    for chart in charts[:12]:
        lines.append(printable(chart.title))
        if max(chart.marks.shape) <= _TERMINAL_CHART:
            side, width = len(str(chart.rows[-1])), len(str(chart.columns[-1]))
            for place in range(width):  # the numbers of the columns read downwards
                digits = (str(column).rjust(width)[place] for column in chart.columns)
                lines.append(" " * (side + 2) + " ".join(digits))
            rows = zip(chart.rows, chart.marks.tolist(), strict=True)
            lines += [f"{row:>{side}}  {' '.join(marks)}" for row, marks in rows]
        lines += [growth_text(chart), ""]
    return "\n".join([*lines, counts_text(tally)])


def _chart_html(chart: Chart) -> str:
    bases = set(chart.smallest()[0])
    lines = [
        "<tr><th></th>" + "".join(f'<th scope="col">{c}</th>' for c in chart.columns) + "</tr>"
    ]
    for row, jobs, marks in zip(chart.rows, chart.jobs.tolist(), chart.marks.tolist(), strict=True):
        cells = "".join(
            f'<td><button class="{"base" if (row, column) in bases else _STYLES[mark]}" '
            f'data-job="{job}" title="{row}×{column}">{mark}</button></td>'
            for column, job, mark in zip(chart.columns, jobs, marks, strict=True)
        )
        lines.append(f'<tr><th scope="row">{row}</th>{cells}</tr>\n')
    return (
        f'<section><h3>{html_text(chart.title)}</h3><div class="wide"><table class="chart">'
        f'{"".join(lines)}</table></div><p class="note">{growth_text(chart)}</p></section>\n'
    )


def _charts_html(charts: Sequence[Chart], left_out: int) -> Iterator[str]:
    if charts:
        used = {mark for chart in charts for mark in chart.marks.ravel().tolist()}
        keys = [(_STYLES[mark], mark, text) for mark, text in _MEANINGS.items() if mark in used]
        keys += [("base", "X", "smallest under growth by two")] * ("X" in used)
        yield "<h2>Charts</h2><p>"
        yield "".join(
            f'<span class="key {style}">{mark}</span>{text}' for style, mark, text in keys
        )
        yield (
            '</p><p class="note">Rows run down and columns across. Open a cell for its tiling or '
            "its proof. A smallest board a×b stands for every (a + 2n)×(b + 2m).</p>"
        )
        yield f'<div class="charts">{"".join(map(_chart_html, charts))}</div>'
    if left_out:
        yield f'<p class="note">Too large to show: {counted(left_out, "chart")}.</p>'


def _script_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _jobs_json(summaries: Iterable[Fields], charts: Sequence[Chart]) -> Iterator[str]:
    charted = {job for chart in charts for job in chart.jobs.ravel().tolist()}
    listed: dict[str, int] = {}
    size, comma = 0, ""
    for fields in summaries:
        if fields["job"] not in charted:
            listed[fields["status"]] = listed.get(fields["status"], 0) + 1
            if listed[fields["status"]] > MAX_LISTED:
                continue
        entry = {key: fields[key] for key in ("job", *_FIELDS) if key in fields}
        entry |= {"name": problem_name(fields), "mark": mark_of(fields)}
        if "certificate" in fields:
            entry["certificate"] = fields["certificate"].get("kind")
        for key in entry.keys() & {"objective", "bound"}:  # JavaScript would round them
            entry[key] = str(entry[key])
        if size < MAX_DRAWN_BYTES and "sketch" in fields:
            entry |= {key: fields[key] for key in ("spec", "sketch", "numbers") if key in fields}
        size += len(text := _script_json(entry))
        yield comma + text
        comma = ",\n"


def batch_report(
    title: str,
    tally: Tally,
    charts: tuple[list[Chart], int],
    summaries: Iterable[Fields],
    about: Fields,
    setting: dict[str, str],
) -> Iterator[bytes]:
    def body() -> Iterator[str]:
        yield f'<p id="counts">{html_text(counts_text(tally))}</p>'
        if failures := failure_lines(tally):
            items = "".join(f"<li>{html_text(line)}</li>" for line in failures)
            yield f'<div class="alarm"><h2>Errors</h2><ul>{items}</ul></div>'
        yield from _charts_html(*charts)
        yield asset("batch.html")
        yield about_html(about, setting)
        names = (
            "FREE",
            "HOLE_COLOUR",
            "GRID",
            "PALE",
            "SEAM_COLOURS",
            "DOMINO_COLOURS",
            "PIECE_COLOURS",
        )
        style = {name: getattr(drawing, name) for name in names}
        style["SURFACES"] = {name: surface._asdict() for name, surface in SURFACES.items()}
        style["TOTAL"] = tally.statuses.total()
        yield f'<script type="application/json" id="style">{_script_json(style)}</script>'
        yield '<script type="application/json" id="data">['
        yield from _jobs_json(summaries, charts[0])
        yield "]</script>"

    return page(title, body(), asset("report.js"))
