"""Tables as CSV, as terminal text and as HTML. Users' text stays text in each."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from pavage.render.words import printable


def html_text(value: object) -> str:
    return escape(printable(str(value)))


def csv_cell(value: Any) -> Any:
    if not isinstance(value, str):
        is_json = isinstance(value, (bool, list, dict))
        return json.dumps(value, ensure_ascii=False) if is_json else value
    text = printable(value)
    # A spreadsheet would run these as formulas.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_lines(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return csv_rows(columns, ([csv_cell(row.get(column)) for column in columns] for row in rows))


def csv_rows(columns: Sequence[str], rows: Iterable[list[Any]]) -> Iterator[bytes]:
    """Any text in the rows has been through `csv_cell`."""
    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    writer.writerow(map(csv_cell, columns))
    for row in rows:
        writer.writerow(row)
        if buffer.tell() > 2**16:
            yield buffer.getvalue().encode(errors="replace")
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode(errors="replace")


class Styled(NamedTuple):
    text: str
    style: str  # a CSS class
    filter: str = ""  # in a batch's report, what a click on it puts in the filter

    def __str__(self) -> str:
        return self.text


class Table(NamedTuple):
    """The first `words` columns hold text, and the rest numbers. The first `keys` name a row."""

    head: list[str]
    rows: list[list[Any]]
    words: int = 1
    keys: int = 1

    def text(self) -> str:
        lines = [[printable(str(cell)) for cell in row] for row in (self.head, *self.rows)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["─" * width for width in widths])
        return "\n".join(
            "  ".join(
                cell.ljust(width) if at < self.words else cell.rjust(width)
                for at, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        )

    def _html_row(self, row: list[Any], is_head: bool) -> str:
        cells = []
        for at, cell in enumerate(row):
            scope = "col" if is_head else "row" if at == 0 else ""
            style = " ".join(filter(None, ("n" * (at >= self.words), getattr(cell, "style", ""))))
            tag, attribute = ("th", f' scope="{scope}"') if scope else ("td", "")
            content = html_text(cell)
            if words := getattr(cell, "filter", ""):
                content = f'<button data-filter="{html_text(words)}">{content}</button>'
            cells.append(f'<{tag}{attribute} class="{style}">{content}</{tag}>')
        return f"<tr>{''.join(cells)}</tr>\n"

    def html(self) -> str:
        head = self._html_row(self.head, is_head=True)
        body = "".join(self._html_row(row, is_head=False) for row in self.rows)
        table = f'<table class="list"><thead>{head}</thead><tbody>{body}</tbody></table>'
        return f'<div class="wide">{table}</div>'


def megabytes(size: float | None) -> str:
    return "–" if size is None else f"{size / 2**20:,.0f} MB"
