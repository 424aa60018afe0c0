"""A comparison as terminal text and as a page."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from pavage.render.reports.comparison import notices, pair_sections, sections
from pavage.render.reports.comparison.panels import Plot
from pavage.render.reports.comparison.sections import Section
from pavage.render.reports.page import about_html, limits_text, page
from pavage.render.reports.tables import html_text
from pavage.render.words import printable
from pavage.runner.comparison.pairs import Tests
from pavage.runner.comparison.scores import Scores
from pavage.runner.folder import PLOTS

_BEFORE_THE_PLOTS = ("ranking", "pairs", "all-pairs", "families", "family-pairs", "methods")
OCCASIONAL_TABLES = (*_BEFORE_THE_PLOTS[1:], "proofs", "problems")  # a later report may lack them
_FAULTS_LISTED = 2_000


def _with_rows(found: list[Section]) -> list[Section]:
    return [section for section in found if section.table.rows]


def all_sections(scores: Scores, tests: Tests) -> list[Section]:
    return _with_rows(
        [
            sections.ranking(scores),
            pair_sections.pairs(scores, tests, is_brief=False),
            pair_sections.all_pairs(scores, tests),
            sections.families(scores),
            pair_sections.family_pairs(scores, tests),
            sections.methods(scores),
            sections.proofs(scores),
            sections.costs(scores),
            sections.entrants(scores),
            sections.problems(scores),
        ]
    )


def comparison_text(scores: Scores, tests: Tests, tables: Sequence[Section]) -> str:
    """The terminal has room for only some of the tables and tests."""
    parts = [
        "\n  ".join([f"{title}:", *map(printable, lines)])
        for title, lines in notices.faults(scores).items()
    ]
    parts.append("\n".join([notices.extent(scores), *map(printable, notices.notices(scores))]))
    left_out = ["all-pairs", "entrants", "problems", *["family-pairs"] * (not tests.are_named)]
    for section in tables:
        if section.name == "pairs":
            section = pair_sections.pairs(scores, tests, is_brief=True)
        if section.name not in left_out:
            parts.append("\n".join([section.table.text(), *map(printable, section.notes)]))
    return "\n\n".join(parts)


def _note(text: str) -> str:
    return f'<p class="note">{html_text(text)}</p>' * bool(text)


def _listing(heading: str, lines: list[str]) -> str:
    items = "".join(f"<li>{html_text(line)}</li>" for line in lines)
    return f'<div class="alarm"><h2>{heading}</h2><ul>{items}</ul></div>' * bool(lines)


def _setting_html(scores: Scores) -> Iterator[str]:
    records = scores.study.records
    for record in records:
        rows = {"Study": record["folder"]} if len(records) > 1 else {}
        rows["Task"] = scores.study.task
        limits = limits_text(record.get("time_limit", scores.limit), record.get("memory_limit"))
        rows["Limits"] = f"{limits} for each run"
        if record["study"]["command"] == "compare":
            rows["Runs"] = ", ".join(filter(None, ("each in a new process", record.get("pace"))))
            rows["Seeds"] = f"from {record['study'].get('seed', 0)}"
        if later := record.get("continued"):
            rows["Continued"] = "; ".join(start["started"] for start in later)
        if len(machines := notices.machines(scores)) > 1:
            rows["All machines"] = "; ".join(machines)
        if record.keys() >= {"started", "machine", "versions"}:
            yield about_html(record, rows)


def comparison_page(
    title: str, scores: Scores, tables: Sequence[Section], plots: Sequence[Plot]
) -> Iterator[bytes]:
    def table_html(section: Section) -> str:
        heading = f'<h2 id="{section.name}">{section.title}</h2>'
        return heading + section.table.html() + _note(" ".join(section.notes))

    parts = [_listing(*fault) for fault in notices.faults(scores, _FAULTS_LISTED).items()]
    parts.append(_listing("Read first", notices.notices(scores)))
    checked = (
        "" if scores.study.task == "count" else " Every solution was checked when it was found."
    )
    agreed = f"{checked} No entrants disagree." * (not scores.disagreements)
    parts.append(f"<p>{notices.extent(scores)}{agreed}</p>")
    first = [section for section in tables if section.name in _BEFORE_THE_PLOTS]
    parts += map(table_html, first)
    for plot in plots:
        parts += [
            f"<h2>{plot.title}</h2>",
            _note(f"{plot.caption} Saved as {PLOTS}/{plot.name}.svg."),
        ]
        parts.append(f'<div class="plots" id="{plot.name}">{"".join(plot.svgs)}</div>')
    parts += map(table_html, tables[len(first) :])
    return page(title, [*parts, *_setting_html(scores)])
