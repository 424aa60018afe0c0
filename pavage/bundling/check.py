"""Checks this bundle, or the results that you name: python check.py [--full] [FILE ...]

The exit status is 0 if every claim was checked, 3 if one was not, 1 if one failed, and 2 if a file
could not be read. It needs NumPy and nothing else. The kernel decides; this file only prints its
verdict, as it does for `pavage verify`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pavage.kernel.report import Verification

EXIT_STATUS = {"failed": 1, "unverified": 3, "checked": 0}  # the worst first
UNREADABLE = 2

_ENDINGS = {
    "checked": "Verified.",
    "failed": "FAILED.",
    "unverified": "Unverified: not everything could be checked.",
}


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _names(names: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))


def _ending(verification: Verification) -> str:
    if verification.ok and verification.unvouched:
        return f"Verified, except for what is not vouched for: {_names(verification.unvouched)}"
    return _ENDINGS[verification.status]


def _lines(verification: Verification) -> Iterator[str]:
    alone = (
        len(verification.details) == verification.results.total() == 1
        and not verification.missing + verification.refused
    )
    yield from verification.statement()
    if verification.unstated:
        yield f"--full says what was proved of {_counted(verification.unstated, 'more result')}"
    if labels := verification.labels | (set() if verification.ok else verification.unvouched):
        yield f"Labels, which the kernel does not vouch for: {_names(labels)}"
    for where, claims in verification.details:
        place = "" if alone else f"{where}: "
        if not claims:
            yield f"{place}unverified (it has no answer)"
        for name, verdict, detail, _ in claims:
            if alone or verdict != "checked":
                yield f"{place}{name}: {verdict} ({detail})"
    if not alone:
        for (name, verdict), count in sorted(verification.tally.items()):
            yield f"{name}: {count:,} {verdict}"
        if verification.refused:
            yield f"{_counted(verification.refused, 'unsupported run')} left out"
        if verification.missing:
            yield f"{_counted(verification.missing, 'job')} not done; run the batch again to finish"
        verdicts = ", ".join(
            f"{n:,} {verdict}" for verdict, n in sorted(verification.results.items())
        )
        yield f"{_counted(verification.results.total(), 'result')}: {verdicts or 'unverified'}"
    yield from verification.notes
    yield _ending(verification)


def text_of(verification: Verification) -> str:
    """Names in a result cannot act on the terminal, nor add a line."""
    plain = ("".join(c if c.isprintable() else "?" for c in line) for line in _lines(verification))
    return "\n".join(plain)


def main(paths: list[Path], full: bool) -> int:
    bundles, statuses = import_module("kernel.bundles"), set()
    for path in paths:
        print(f"== {path}")
        verify = bundles.verify_bundle if bundles.is_bundle(path) else bundles.verify_path
        try:
            verification = verify(path, full=full)
        except (bundles.Unreadable, OSError) as error:
            print(error, file=sys.stderr)
            return UNREADABLE
        print(text_of(verification))
        statuses.add(verification.status)
    return next(code for status, code in EXIT_STATUS.items() if status in statuses)


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    sys.path.insert(0, str(here))
    sys.dont_write_bytecode = True
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    named = [Path(argument) for argument in sys.argv[1:] if argument != "--full"]
    sys.exit(main(named or [here], "--full" in sys.argv))
