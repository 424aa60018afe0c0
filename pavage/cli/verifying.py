"""`verify`."""

from __future__ import annotations

import json

import click

from pavage.api.verifying import Verification, verify
from pavage.cli.common import NO_ANSWER, json_option
from pavage.render.words import counted, printable

_ENDINGS = {
    "checked": "Verified.",
    "failed": "FAILED.",
    "unverified": "Unverified: neither a tiling nor an impossibility could be checked.",
}


def _lines(verification: Verification) -> list[str]:
    if verification.results.total() == 1 and not verification.missing:
        claims = verification.details[0][1]
        return [f"{name}: {verdict} ({detail})" for name, verdict, detail in claims] + [
            _ENDINGS[verification.status]
        ]
    lines = []
    for where, claims in verification.details:
        lines += [
            f"{where}: {name}: {verdict} ({detail})"
            for name, verdict, detail in claims
            if verdict != "checked"
        ]
        lines += [] if claims else [f"{where}: unverified (it makes no claim)"]
    lines += [
        f"{name}: {count:,} {verdict}"
        for (name, verdict), count in sorted(verification.tally.items())
    ]
    if verification.refused:
        lines.append(f"{counted(verification.refused, 'unsupported run')} left out")
    if verification.missing:
        lines.append(
            f"{counted(verification.missing, 'job')} not done; run the batch again to finish"
        )
    verdicts = ", ".join(
        f"{count:,} {verdict}" for verdict, count in sorted(verification.results.items())
    )
    return [
        *lines,
        f"{counted(verification.results.total(), 'result')}: {verdicts or 'unverified'}",
    ]


@click.command("verify")
@click.argument("path")
@json_option
def verify_command(path: str, as_json: bool) -> int:
    """Recheck a result file or a batch folder, with no solver."""
    verification = verify(path)
    print(
        json.dumps(verification.to_dict())
        if as_json
        else "\n".join(map(printable, _lines(verification)))
    )
    return {"checked": 0, "failed": 1, "unverified": NO_ANSWER}[verification.status]
