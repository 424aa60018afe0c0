"""What a reader of a comparison must know before its figures."""

from __future__ import annotations

import numpy as np

from pavage.render.reports.page import machine_text
from pavage.render.words import counted
from pavage.runner.comparison.scores import Scores

_STARVED_SHARE = 0.75  # of its wall time; a run with less CPU time was kept waiting
_TELLING_SECONDS = 0.05  # a shorter run can lose that much to one turn of the system's scheduler
_FEW_STARVED = 0.05  # of the runs; an idle machine disturbs this many too


def faults(scores: Scores, most: int = 10) -> dict[str, list[str]]:
    """Up to `most` lines under each heading."""
    crashes = (
        f"{scores.cases[run.problem - 1].name}: {run.entrant}: {run.reason}"
        for run in scores.runs
        if run.outcome == "crashed"
    )
    refusals = (run.reason for run in scores.runs if run.outcome == "bad input")
    found = {
        "Disagreements and wrong answers": list(map(str, scores.disagreements)),
        "Crashes": list(dict.fromkeys(crashes)),
        "Bad input": list(dict.fromkeys(refusals)),
    }
    for lines in found.values():
        if len(lines) > most:
            lines[most:] = [f"and {len(lines) - most:,} more; see results.csv"]
    return {title: lines for title, lines in found.items() if lines}


def _starvation(scores: Scores) -> str | None:
    wall = scores.figures(run.seconds for run in scores.runs)
    cpu = scores.figures(run.cpu_seconds for run in scores.runs)
    telling = (wall >= _TELLING_SECONDS) & ~np.isnan(cpu)
    starved = telling & (cpu < _STARVED_SHARE * wall)
    if starved.sum() <= _FEW_STARVED * telling.sum():
        return None
    advice = {
        "wall": "Their wall times are too high: use a quiet machine, or --clock cpu.",
        "cpu": "The scores are by CPU time, which that affects less.",
    }
    return (
        f"{counted(int(starved.sum()), 'run')} got much less CPU time than wall time "
        f"({cpu[starved].sum() / wall[starved].sum():.0%}): the machine was busy, or the solver "
        f"waited. {advice[scores.clock]}"
    )


def _limits(scores: Scores) -> str | None:
    if any(run.time_limit and run.time_limit > scores.limit for run in scores.runs):
        return f"Some runs had a higher time limit. All are judged by {scores.limit:g} s."
    return None


def machines(scores: Scores) -> list[str]:
    """Those that the runs were made on."""
    recorded = [
        start["machine"]
        for record in scores.study.records
        for start in (record, *record.get("continued", ()))
        if "machine" in start
    ]
    cluster = [run.machine for run in scores.runs if run.machine]
    return list(dict.fromkeys(map(machine_text, cluster or recorded)))


def _untraced(scores: Scores) -> str | None:
    if any(
        run.job in scores.qualities and run.objective is not None and not run.trace
        for run in scores.runs
    ):
        return "Some runs saved no trace, so their primal integrals count only their last solution."
    return None


def selection(scores: Scores) -> str | None:
    if (chosen := scores.study.selection) is None:
        return None
    parts = []
    if chosen.entrants:
        parts.append(f"{len(scores.entrants):,} of {counted(chosen.of_entrants, 'entrant')}")
    if chosen.families or len(scores.cases) < chosen.of_problems:
        named = f" ({'; '.join(chosen.families)})" if chosen.families else ""
        parts.append(f"{len(scores.cases):,} of {counted(chosen.of_problems, 'problem')}{named}")
    return (
        f"This is a selection: {' and '.join(parts)}. Scores, ranks, tests, plots and the virtual "
        "best are of the selection alone."
    )


def notices(scores: Scores) -> list[str]:
    several = len(machines(scores)) > 1
    mixed = "The runs were made on different machines, so their times may not be comparable."
    found = (_starvation(scores), _limits(scores), mixed * several, _untraced(scores))
    return list(filter(None, (selection(scores), *scores.study.warnings, *found)))


def extent(scores: Scores) -> str:
    problems, entrants = len(scores.cases), len(scores.entrants)
    repeats, runs, missing = scores.repeats, len(scores.runs), scores.study.missing
    text = f"{counted(problems, 'problem')} × {counted(entrants, 'entrant')}"
    text += f" × {counted(repeats, 'repeat')}"
    if missing:
        return f"{text}; {counted(missing, 'run')} still to do."
    planned = problems * entrants * repeats
    return (
        f"{text}." if runs == planned else f"{text}; {runs:,} of those {planned:,} runs were made."
    )
