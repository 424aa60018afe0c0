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


def _csv_cell(value: Any) -> Any:
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    text = value if value.isprintable() else printable(value)
    # A spreadsheet would run these as formulas.
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def csv_lines(columns: Sequence[str], rows: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    writer = csv.writer(buffer := io.StringIO(), lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    for row in rows:
        writer.writerow([_csv_cell(row.get(column)) for column in columns])
        if buffer.tell() > 2**16:
            yield buffer.getvalue().encode(errors="replace")
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue().encode(errors="replace")


class Styled(NamedTuple):
    text: str
    style: str  # a CSS class

    def __str__(self) -> str:
        return self.text


class Table(NamedTuple):
    """The first `words` columns hold text, and the rest numbers."""

    head: list[str]
    rows: list[list[Any]]
    words: int = 1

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

    def html(self) -> str:
        def row_html(row: list[Any], tag: str) -> str:
            cells = ""
            for at, cell in enumerate(row):
                style = " ".join(
                    filter(None, ("n" * (at >= self.words), getattr(cell, "style", "")))
                )
                cells += f'<{tag} class="{style}">{html_text(cell)}</{tag}>'
            return f"<tr>{cells}</tr>\n"

        body = "".join(row_html(row, "td") for row in self.rows)
        head = row_html(self.head, "th")
        table = f'<table class="list"><thead>{head}</thead><tbody>{body}</tbody></table>'
        return f'<div class="wide">{table}</div>'


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    if seconds < 0.9995:
        return f"{1000 * seconds:.3g} ms"
    return f"{seconds:.3g} s" if seconds < 100 else f"{seconds:,.0f} s"


def megabytes(size: float | None) -> str:
    return "–" if size is None else f"{size / 2**20:,.0f} MB"
