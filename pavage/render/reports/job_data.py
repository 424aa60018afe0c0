"""The jobs of a batch as JSON for report.js.

They come in blocks. The page reads each block's `rows` to list and filter the jobs, but its
`details` only when one of them is opened.
"""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from pavage.render.reports.sketch import with_sketch
from pavage.results.proof_files import SUFFIX
from pavage.runner.charts import Chart
from pavage.runner.jobs import PROOFS, Fields
from pavage.runner.problems import problem_name, shape_name
from pavage.spec.cells import column_name
from pavage.spec.wording import spec_code

MAX_LISTED = 100_000  # of each status, besides those in charts
MAX_DRAWN_BYTES = 60_000_000
BLOCK = 500  # jobs

_NAMED_HOLES = 8
_PICTURES = ("picture", "piece")
_PROOF_FILES = {"cnf": "cnf", "proof": "drat"}  # by the field of the certificate that each holds


def script(name: str, value: object) -> str:
    text = json.dumps(value, separators=(",", ":"), check_circular=False).replace("<", "\\u003c")
    return f'<script type="application/json" class="{name}">{text}</script>\n'


def _answer(fields: Fields) -> str:
    """The status, with all else that was found but the count."""
    parts, spec = [fields["status"]], fields["spec"]
    if "objective" in fields:
        parts.append(f"objective {fields['objective']}")
    if "bound" in fields and fields["status"] != "optimal":
        parts.append(f"bound {fields['bound']}")
    if fields.get("unique") is False:
        parts.append("not unique")
    elif fields.get("unique"):
        chosen = "set" in spec and "?" in str(spec.get("numbers", "?"))
        parts.append(
            "unique for the numbers shown" if chosen and "unique_among" not in fields else "unique"
        )
    return ", ".join(parts)


def _board(fields: Fields) -> str:
    """The size, the surface, and a few holes as on a chessboard: what people search for."""
    spec, size = fields["spec"], (fields.get("sketch") or {}).get("size")
    surface = spec.get("topology", "")
    if "shear" in spec:
        surface = f"{surface} with shear {spec['shear']}"
    if name := shape_name(spec):
        return name if surface == "plane" else f"{name} {surface}"
    if size and len(size) == 3:
        surface = "box" if surface == "plane" else f"box with {surface} layers"
    text = f"{'×'.join(map(str, size or ()))} {surface}".strip()
    holes = None if "families" in fields else spec.get("holes")  # a family's have no one place
    if size and len(size) == 2 and isinstance(holes, list) and len(holes) <= _NAMED_HOLES:
        names = (f"{column_name(column)}{size[0] + 1 - row}" for row, column in holes)
        text += f", without {' '.join(names)}"
    return text


class JobRow(NamedTuple):
    """In the order in which report.js reads them."""

    job: int
    name: str
    board: str
    status: str
    answer: str
    solutions: str | None
    certificate: str | None
    backend: str | None
    seconds: float | None
    problem: str
    family: str  # the spec's own name, which all the jobs of a sweep share
    swept: str  # the values that tell them apart


def row_of(fields: Fields) -> JobRow:
    name, family = problem_name(fields), str(fields["spec"].get("name", ""))
    return JobRow(
        fields["job"],
        name[1:-1] if "name" not in fields["spec"] and name[0] == "(" else name,
        _board(fields),
        fields["status"],
        _answer(fields),
        fields.get("count"),
        fields.get("certificate", {}).get("kind"),
        fields.get("backend"),
        fields.get("seconds"),
        (fields.get("sketch") or {}).get("problem") or spec_code(fields["spec"]),
        family,
        name.removeprefix(family) if "sweep" in fields else "",
    )


def details_of(fields: Fields, drawn: bool) -> Fields:
    details: Fields = {"reason": fields.get("reason")}
    certificate = fields.get("certificate", {})
    if certificate.get("kind") == "drat":
        details["files"] = [
            f"{PROOFS}/{fields['job']}.{suffix}"
            for key, suffix in _PROOF_FILES.items()
            if key in certificate
        ]
    elif certificate.get("kind") == "lrat":
        details["files"] = [f"{PROOFS}/{fields['job']}{suffix}" for suffix in (".cnf", SUFFIX)]
    if drawn:
        sketch = fields.get("sketch") or {}
        details["spec"], details["stock"] = fields["spec"], sketch.get("stock")
        details["picture"] = sketch.get("picture")
        details |= {"piece": sketch["piece"]} if "piece" in sketch else {}
    return details


def _listed(lines: Iterable[bytes], charts: Sequence[Chart]) -> Iterator[Fields]:
    charted = {job for chart in charts for job in chart.jobs.ravel().tolist()}
    others: Counter[str] = Counter()
    for fields in map(with_sketch, lines):
        if fields["job"] not in charted:
            others[fields["status"]] += 1
            if others[fields["status"]] > MAX_LISTED:
                continue
        yield fields


def _share(details: list[Fields]) -> list[str]:
    """Most figures and keys come up again, so each gives way to its place in the returned list."""
    places: dict[str, int] = {}
    for picture in filter(None, (entry.get(key) for entry in details for key in _PICTURES)):
        picture["figures"] = [places.setdefault(text, len(places)) for text in picture["figures"]]
        picture["key"] = places.setdefault(picture["key"], len(places))
    return list(places)


def block_scripts(rows: list[JobRow], details: list[Fields]) -> tuple[str, str]:
    shared = _share(details)
    return script("rows", rows), script("details", {"shared": shared, "jobs": details})


def job_scripts(lines: Iterable[bytes], charts: Sequence[Chart], total: int) -> Iterator[str]:
    """`total` counts the jobs that have a result, listed or not."""
    jobs, size, swept = _listed(lines, charts), 0, set[str]()
    while block := list(islice(jobs, BLOCK)):
        swept.update(*(fields.get("sweep", ()) for fields in block))
        details = [details_of(fields, size < MAX_DRAWN_BYTES) for fields in block]
        yield from (scripts := block_scripts(list(map(row_of, block)), details))
        size += len(scripts[1])
    yield script("about", {"keys": sorted(swept), "total": total, "pieces": "pieces" in swept})
