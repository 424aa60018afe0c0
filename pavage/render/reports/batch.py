"""The table, the report and the terminal summary of a batch."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from pavage.render.reports.census_text import census_text
from pavage.render.reports.chart_views import chart_text, charts_html, short_number
from pavage.render.reports.gallery import census_html, gallery_scripts
from pavage.render.reports.job_data import job_scripts, script
from pavage.render.reports.page import about_html, asset, page
from pavage.render.reports.tables import Table, csv_lines, html_text
from pavage.render.words import counted, printable
from pavage.runner.charts import NOT_RUN, Chart, Standing
from pavage.runner.jobs import Fields
from pavage.runner.problems import Problems, Titled, distinct_names, problem_name, shape_name

_TERMINAL_CHARTS = 12
_SCRIPTS = ("address", "clicks", "zoom", "scene", "cards", "filter", "charts", "report")
_FIELDS = (
    *("status", "certificate", "objective", "bound", "count", "unique"),
    *("backend", "seconds", "reason"),
)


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
    if name := shape_name(spec):
        cells["shape"] = name
    elif isinstance(cells["shape"], dict) and "aztec" not in cells["shape"]:
        cells["shape"] = "picture"
    return {**fields.get("sweep", {}), **cells}


def batch_csv(problems: Problems, summaries: Iterable[Fields]) -> Iterator[bytes]:
    rows = (
        fields | problem_cells(fields) | {"certificate": fields.get("certificate", {}).get("kind")}
        for fields in summaries
    )
    return csv_lines(["job", *problem_columns(problems), *_FIELDS], rows)


def counts_text(tally: Standing) -> str:
    counts = dict(tally.statuses.most_common()) | {
        "not run yet": tally.marks.count(NOT_RUN.encode())
    }
    parts = ", ".join(f"{count:,} {status}" for status, count in counts.items() if count)
    sentences = [f"{counted(len(tally.marks), 'job')}: {parts}."]
    # In a census, "3 coronas" would read as the size of a patch, and its table says as much.
    certificates = Counter[str]() if tally.census else tally.certificates
    for heading, kinds in (("Solutions", tally.uniqueness), ("Certificates", certificates)):
        if listed := ", ".join(f"{count:,} {kind}" for kind, count in kinds.most_common()):
            sentences.append(f"{heading}: {listed}.")
    return " ".join(sentences)


def failure_lines(tally: Standing) -> list[str]:
    lines = []
    for kind, examples in tally.examples.items():
        lines += [f"job {f['job']}, {problem_name(f)}: {f.get('reason')}" for f in examples]
        if more := tally.failures[kind] - len(examples):
            lines.append(f"and {more:,} more like these; see results.csv")
    return list(map(printable, lines))


def _uncharted_counts(tally: Standing, charts: Sequence[Chart]) -> list[str]:
    """The first few, as a table."""
    charted = {job for chart in charts for job in chart.jobs.ravel().tolist()}
    listed = [
        fields
        for alike in tally.first_counts.values()
        for fields in alike
        if fields["job"] not in charted
    ]
    named = zip(distinct_names(listed), listed, strict=True)
    rows = [[name, short_number(fields["count"])] for name, fields in named]
    more = len(tally.values.keys() - charted) - len(rows) if tally.quantity == "count" else 0
    lines = [Table(["problem", "count"], rows).text()] if rows else []
    return lines + [f"results.csv has {counted(more, 'more count')}."] * bool(more)


def batch_text(tally: Standing, charts: Sequence[Chart]) -> str:
    parts = [chart_text(chart) for chart in charts[:_TERMINAL_CHARTS]]
    if len(charts) > _TERMINAL_CHARTS:
        parts.append(f"The report has {counted(len(charts) - _TERMINAL_CHARTS, 'more chart')}.")
    parts += census_text(tally.census) if tally.census else []
    return "\n\n".join([*parts, *_uncharted_counts(tally, charts), counts_text(tally)])


def batch_report(
    title: str,
    tally: Standing,
    charts: tuple[list[Chart], int],
    lines: Iterable[bytes],
    about: Fields,
    setting: dict[str, str],
    titles: Sequence[Titled],
) -> Iterator[bytes]:
    def body() -> Iterator[str]:
        yield f'<p id="counts">{html_text(counts_text(tally))}</p>'
        if failures := failure_lines(tally):
            items = "".join(f"<li>{html_text(line)}</li>" for line in failures)
            yield f'<div class="alarm"><h2>Errors</h2><ul>{items}</ul></div>'
        yield from charts_html(*charts)
        if tally.census:
            yield from census_html(tally.census)
        yield asset("batch.html")
        yield about_html(about, setting)
        yield script("titles", [(first, last, printable(text)) for first, last, text in titles])
        if tally.census:
            yield from gallery_scripts(lines, tally.census)
        else:
            yield from job_scripts(lines, charts[0], tally.statuses.total())

    return page(title, body(), "".join(asset(f"{name}.js") for name in _SCRIPTS))
