"""The tables and the report of a comparison."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from math import inf
from statistics import fmean, median

from pavage.render.reports.batch import problem_cells, problem_columns
from pavage.render.reports.page import about_html, machine_text, page
from pavage.render.reports.tables import Styled, Table, csv_lines, duration, html_text, megabytes
from pavage.render.words import counted, printable
from pavage.runner.jobs import Fields
from pavage.runner.problems import Problems
from pavage.runner.scores import OUTCOMES, VIRTUAL_BEST, Case, Score, Scores

MAX_LISTED = 2_000  # problems or faults in the report
_COLUMNS = (
    *(
        "entrant",
        "backend",
        "encoding",
        "repeat",
        "seed",
        "outcome",
        "status",
        "objective",
        "bound",
        "unique",
    ),
    *(
        "seconds",
        "cpu_seconds",
        "encoding_seconds",
        "solving_seconds",
        "peak_memory",
        "base_memory",
    ),
    *("cells", "variables", "constraints"),
)
_CAPTIONS = {
    "cactus": (
        "Each backend's solved problems, from its quickest to its slowest. Lower and further "
        "right is better."
    ),
    "scatter": (
        "The leader against each other backend, on the problems that both take. Above the line "
        "the leader is faster. A cross at the time limit is a problem that one of them did not "
        "solve."
    ),
    "scaling": (
        "The median time at each size of board. A hollow marker at the time limit is a size that "
        "was not solved."
    ),
    "spread": (
        "How far the seed and the order of the variables move the time, on solved problems. A box "
        "holds half of the runs."
    ),
}


def comparison_csv(
    problems: Problems, scores: Scores, summaries: Iterable[Fields]
) -> Iterator[bytes]:
    outcomes = {run["job"]: run["outcome"] for _, run in scores.runs}
    counters = sorted({name for _, run in scores.runs for name in run.get("counters", ())})
    rows = (
        fields
        | problem_cells(fields)
        | fields.get("model_size", {})
        | {f"counters.{name}": value for name, value in fields.get("counters", {}).items()}
        | {"outcome": outcomes[fields["job"]]}
        for fields in summaries
    )
    columns = ["job", "problem", *problem_columns(problems), *_COLUMNS]
    return csv_lines([*columns, *(f"counters.{name}" for name in counters), "reason"], rows)


def _par2(score: Score, problems: int) -> str:
    return duration(score.par2) + "*" * (0 < score.taken < problems)


def ranking_table(scores: Scores) -> Table:
    *ranking, best = scores.ranking
    shown = [o for o in OUTCOMES[1:] if o == "time-out" or any(s.outcomes[o] for s in ranking)]
    rows: list[list[object]] = [
        [
            *(
                score.entrant,
                f"{score.solved:,}/{score.taken:,}",
                _par2(score, best.taken),
                score.fastest,
            ),
            *(
                Styled(
                    f"{score.outcomes[o]:,}",
                    "bad" * (o in ("wrong", "crashed") and score.outcomes[o] > 0),
                )
                for o in shown
            ),
        ]
        for score in ranking
    ]
    last = [
        VIRTUAL_BEST,
        f"{best.solved:,}/{best.taken:,}",
        duration(best.par2),
        "",
        *[""] * len(shown),
    ]
    rows.append([Styled(text, "virtual") for text in last])
    return Table(["backend", "solved", "PAR-2", "fastest", *shown], rows)


def cost_table(scores: Scores) -> Table:
    rows = []
    for score in scores.ranking[:-1]:
        runs, row = score.runs, [score.entrant]
        for key in ("seconds", "cpu_seconds", "encoding_seconds", "solving_seconds"):
            times = [run[key] for run in runs if key in run]
            row.append(duration(fmean(times) if times else None))
        added = (
            run["peak_memory"] - run["base_memory"]
            for run in runs
            if run.keys() >= {"peak_memory", "base_memory"}
        )
        row.append(megabytes(max((max(size, 0) for size in added), default=None)))
        for key in ("variables", "constraints"):
            sizes = [run["model_size"][key] for run in runs if key in run.get("model_size", ())]
            row.append(f"{median(sizes):,.0f}" if sizes else "–")
        rows.append(row)
    return Table(
        ["backend", "wall", "CPU", "encoding", "solving", "memory", "variables", "constraints"],
        rows,
    )


def family_table(scores: Scores) -> Table | None:
    if len(families := scores.families()) < 2:
        return None
    order, rows = [score.entrant for score in scores.ranking[:-1]], []
    for family, cases in families.items():
        ranking = scores.ranked(cases)
        found = {score.entrant: score for score in ranking}
        winner = ranking[0].entrant if ranking[0].solved else None
        cells = (
            Styled(_par2(found[name], ranking[-1].taken), "best" * (name == winner))
            for name in order
        )
        rows.append([family, winner or "–", len(cases), *cells])
    return Table(["family", "winner", "problems", *order], rows, words=2)


def _cell(case: Case, entrant: str) -> Styled:
    runs = case.runs.get(entrant, [])
    if any(run["outcome"] == "wrong" for run in runs):
        return Styled("wrong", "bad")
    if (seconds := case.seconds(entrant)) < inf:
        return Styled(duration(seconds), "best" * (case.fastest == entrant))
    outcomes = Counter(run["outcome"] for run in runs if run["outcome"] != "solved")
    outcome = outcomes.most_common(1)[0][0] if outcomes else "not run"
    return Styled(outcome, "bad" if outcome == "crashed" else "none")


def _answer(case: Case) -> str:
    sound = [run for runs in case.runs.values() for run in runs if run["outcome"] != "wrong"]
    for status in ("optimal", "solved", "impossible"):
        if run := next((run for run in sound if run["status"] == status), None):
            return f"{status} {run.get('objective', '')}".strip()
    return "feasible" if any(run["status"] == "feasible" for run in sound) else "unknown"


def problem_table(scores: Scores) -> Table:
    order = [score.entrant for score in scores.ranking[:-1]]
    rows = [
        [case.name, _answer(case), f"{case.cells:,}", *(_cell(case, name) for name in order)]
        for case in scores.cases[:MAX_LISTED]
    ]
    return Table(["problem", "answer", "cells", *order], rows, words=2)


def _faults(scores: Scores, most: int) -> dict[str, list[str]]:
    """What must be seen before any timing."""
    found = {"Disagreements and wrong answers": list(map(str, scores.disagreements))}
    for title, outcome in (("Crashes", "crashed"), ("Bad input", "bad input")):
        runs = ((case, run) for case, run in scores.runs if run["outcome"] == outcome)
        who = "{0.name}: {1[entrant]}: {1[reason]}" if outcome == "crashed" else "{1[reason]}"
        found[title] = list(dict.fromkeys(who.format(*pair) for pair in runs))
    return {
        title: lines[:most]
        + [f"and {len(lines) - most:,} more; see results.csv"] * (len(lines) > most)
        for title, lines in found.items()
        if lines
    }


def _notes(scores: Scores, repeats: int) -> list[str]:
    notes = [
        f"PAR-2 is the mean time, counting an unsolved run as twice the {scores.limit:g} s limit."
    ]
    if any(0 < score.taken < scores.ranking[-1].taken for score in scores.ranking):
        notes.append(
            "* Over only the problems that this backend takes, so not comparable with the rest."
        )
    if repeats > 1:
        notes.append(
            "Solved and fastest count problems, by their median repeat; the rest count runs."
        )
    return notes


def _extent(scores: Scores, repeats: int, runs: int) -> str:
    factors = (len(scores.cases), "problem"), (len(scores.entrants), "backend"), (repeats, "repeat")
    missing = runs - len(scores.runs)
    return (
        " × ".join(counted(*factor) for factor in factors)
        + f"; {counted(missing, 'run')} still to do" * bool(missing)
        + "."
    )


_COSTS = "Times are means over runs, memory is the most that a run added, and sizes are medians."


def comparison_text(scores: Scores, repeats: int, runs: int) -> str:
    parts = [
        "\n  ".join([f"{title}:", *map(printable, lines)])
        for title, lines in _faults(scores, 10).items()
    ]
    parts += [
        _extent(scores, repeats, runs),
        "\n".join([ranking_table(scores).text(), *_notes(scores, repeats)]),
    ]
    if families := family_table(scores):
        parts.append(families.text() + "\nPAR-2 in each family.")
    return "\n\n".join([*parts, f"{cost_table(scores).text()}\n{_COSTS}"])


def comparison_report(
    title: str,
    scores: Scores,
    repeats: int,
    runs: int,
    plots: dict[str, str],
    about: Fields,
    setting: dict[str, str],
) -> Iterator[bytes]:
    def note(text: str) -> str:
        return f'<p class="note">{html_text(text)}</p>'

    parts = []
    for heading, lines in _faults(scores, MAX_LISTED).items():
        items = "".join(f"<li>{html_text(line)}</li>" for line in lines)
        parts.append(f'<div class="alarm"><h2>{heading}</h2><ul>{items}</ul></div>')
    agreed = " Every solution was checked, and no backends disagree." * (not scores.disagreements)
    parts += [
        f"<p>{_extent(scores, repeats, runs)}{agreed}</p>",
        "<h2>Ranking</h2>",
        ranking_table(scores).html(),
    ]
    parts.append(
        note(
            " ".join(
                [
                    *_notes(scores, repeats),
                    "The virtual best takes the best backend for each problem.",
                ]
            )
        )
    )
    if families := family_table(scores):
        parts += ["<h2>PAR-2 by family</h2>", families.html()]
    for name, svg in plots.items():
        heading = "Spread over repeats" if name == "spread" else f"{name.capitalize()} plot"
        parts += [f"<h2>{heading}</h2>", note(f"{_CAPTIONS[name]} Saved as plots/{name}.svg.")]
        parts.append(f'<div class="plots" id="{name}">{svg}</div>')
    if repeats == 1:
        parts += [
            "<h2>Spread over repeats</h2>",
            note("Each run was made once. Use --repeats to measure it."),
        ]
    parts += ["<h2>Costs</h2>", cost_table(scores).html(), note(_COSTS)]
    parts += ["<h2>Problems</h2>", problem_table(scores).html()]
    if len(scores.cases) > MAX_LISTED:
        parts.append(note(f"These are the first {MAX_LISTED:,}. results.csv has every run."))
    cluster = {"Cluster": "; ".join(map(machine_text, scores.machines))} if scores.machines else {}
    return page(title, [*parts, about_html(about, setting | cluster)])
