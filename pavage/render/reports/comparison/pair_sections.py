"""The tables of a comparison's paired tests."""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import Any

from pavage.render.reports.comparison.cells import labels
from pavage.render.reports.comparison.sections import MAX_CELLS, Section
from pavage.render.reports.tables import Styled, Table
from pavage.runner.comparison.pairs import LEAST_SECONDS, TIE_SHARE, Difference, Tests
from pavage.runner.comparison.scores import Scores
from pavage.runner.comparison.statistics import FEWEST_PAIRS, LEVEL
from pavage.runner.folder import PAIRS

_MOST_LISTED = 28  # tests, which is every pair of eight entrants; named pairs are all listed
_THE_OTHERS = f"{PAIRS} has every pair. To test only some, name them with report --pair A,B."
_FINDINGS = ("verdict", "pairs", "wins", "unsolved", "ratio", "p", "corrected p")


def _verdict(test: Difference) -> str:
    if test.better is not None:
        return f"{'first' if test.better == test.first else 'second'} is mostly ahead"
    if not test.pairs:
        return "no problem in common"
    return "cannot be told apart" + " (too few runs)" * (test.pairs < FEWEST_PAIRS)


def _ratio(ratio: float | None, digits: int) -> str:
    if ratio is None:
        return "–"
    return f"{ratio:,.0f}" if ratio >= 10 ** (digits - 1) else f"{ratio:#.{digits}g}"


def _chance(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _findings(test: Difference) -> list[str]:
    if not test.pairs:
        return [_verdict(test), "0", *["–"] * (len(_FINDINGS) - 2)]
    return [
        _verdict(test),
        f"{test.pairs:,}",
        f"{test.first_wins:,}:{test.second_wins:,}",
        f"{test.first_unsolved:,}:{test.second_unsolved:,}",
        _ratio(test.ratio, 3),
        _chance(test.p),
        _chance(test.corrected_p),
    ]


def _correction(tests: list[Difference]) -> str:
    made = sum(test.pairs > 0 for test in tests)
    if made < 2:
        return f"A verdict needs p < {LEVEL}."
    return f"A verdict needs p < {LEVEL} after Holm's correction for {made:,} tests."


def pairs(scores: Scores, tests: Tests, is_brief: bool) -> Section:
    """Of many pairs, or to be brief, it lists only neighbours in the ranking."""
    listed, label = tests.overall, labels(scores)
    if not tests.are_named and (is_brief or len(listed) > _MOST_LISTED):
        neighbours = set(pairwise(score.entrant for score in scores.ranking if score.taken))
        listed = [test for test in listed if (test.first, test.second) in neighbours]
    rows = [[label[test.first], label[test.second], *_findings(test)] for test in listed]
    by_runs = len(scores.cases) < FEWEST_PAIRS
    unit = "run by run, so only for these problems" if by_runs else "problem by problem"
    notes = [
        f"Wilcoxon's signed-rank test, {unit}. Times within {TIE_SHARE:.0%} draw.",
        _correction(tests.overall),
        "Wins and unsolved count pairs, the first's before the second's.",
        "The ratio is the second's PAR-2 time over the first's, as a geometric mean.",
        "An unsolved run has no true time, so with any the ratio depends on the limit."
        * any(test.first_unsolved or test.second_unsolved for test in listed),
        "Where neither solved a problem, their primal integrals stand in for their times."
        * bool(scores.best_values),
        f"A time of 0 counts as {LEAST_SECONDS:f} s." * bool((scores.time == 0).any()),
        f"These are neighbours in the ranking. {_THE_OTHERS}" * (len(listed) < len(tests.overall)),
    ]
    table = Table(["first", "second", *_FINDINGS], rows, words=3, keys=2)
    return Section("pairs", "Paired tests", table, list(filter(None, notes)))


def all_pairs(scores: Scores, tests: Tests) -> Section:
    """A square of ratios, for pairs that are too many to list."""
    cells: dict[tuple[str, str], Styled] = {}
    is_needed = not tests.are_named and _MOST_LISTED < len(tests.overall) <= MAX_CELLS / 2
    for test in tests.overall if is_needed else ():
        for one, other, ratio in (
            (test.first, test.second, test.ratio),
            (test.second, test.first, test.ratio and 1 / test.ratio),
        ):
            cells[one, other] = Styled(_ratio(ratio, 2), "best" * (test.better == one))
    names, label = list(dict.fromkeys(one for one, _ in cells)), labels(scores)
    rows = [
        [f"{place}. {label[one]}", *(cells.get((one, other), "") for other in names)]
        for place, one in enumerate(names, 1)
    ]
    notes = [
        "The column's PAR-2 time over the row's, as a geometric mean over the problems that both "
        "take. It is bold where the test says that the row's entrant is mostly ahead.",
        _correction(tests.overall),
    ]
    table = Table(["entrant", *map(str, range(1, len(names) + 1))], rows)
    return Section("all-pairs", "Every pair", table, notes)


def family_pairs(scores: Scores, tests: Tests) -> Section:
    listed, label = tests.by_family, labels(scores)
    if not tests.are_named and len(listed) > _MOST_LISTED:
        listed = listed[: len(scores.families)]
    rows: list[list[Any]] = []
    for (first, second), own in groupby(listed, lambda test: (test.first, test.second)):
        heading = Styled(f"{label[first]} against {label[second]}", "heading")
        rows.append([heading, *[""] * len(_FINDINGS)])
        rows += ([test.family, *_findings(test)] for test in own)
    has_few = any(len(members) < FEWEST_PAIRS for members in scores.families.values())
    notes = [
        "The same test in each family.",
        _correction(tests.by_family),
        f"In a family of fewer than {FEWEST_PAIRS} problems each repeat is a pair, so the test "
        "speaks only of those problems." * (has_few and scores.repeats > 1),
        f"These are the two leaders. {_THE_OTHERS}" * (len(listed) < len(tests.by_family)),
    ]
    table = Table(["family", *_FINDINGS], rows, words=2)
    return Section("family-pairs", "Paired tests by family", table, list(filter(None, notes)))
