"""The frame of a self-contained report."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

from pavage.render.reports.tables import html_text, megabytes
from pavage.runner.jobs import Fields


def asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def machine_text(machine: Fields) -> str:
    memory = f"{machine['memory'] / 2**30:.0f} GB"
    return f"{machine['processor']}, {machine['cores']} cores, {memory}, {machine['system']}"


def limits_text(time_limit: float | None, memory_limit: int | None) -> str:
    seconds = f"{time_limit:g} s" if time_limit and time_limit < 1e9 else "no time limit"
    return seconds + (f" and {megabytes(memory_limit)}" if memory_limit else "")


def about_html(about: Fields, rows: dict[str, str]) -> str:
    rows = rows | {
        "Started": about["started"],
        "Machine": machine_text(about["machine"]),
        "Versions": ", ".join(f"{name} {version}" for name, version in about["versions"].items()),
    }
    items = "".join(f"<dt>{html_text(k)}</dt><dd>{html_text(v)}</dd>" for k, v in rows.items())
    return f"<h2>Setting</h2><dl>{items}</dl>"


def page(title: str, body: Iterable[str], script: str = "") -> Iterator[bytes]:
    """The page may load nothing, and may run only `script` and edges.js."""
    script = asset("edges.js") + script
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    yield (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{html_text(title)}</title><style>{asset('report.css')}</style></head>\n"
        f"<body><h1>{html_text(title)}</h1>\n"
    ).encode()
    for part in body:
        yield part.encode(errors="replace")
    yield f"<script>{script}</script></body></html>\n".encode()
