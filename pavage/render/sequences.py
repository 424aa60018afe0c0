"""A sequence in words: its terms, its recurrence and its generating function."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable
from decimal import Decimal

from pavage.results import Result
from pavage.spec.families import Family
from pavage.spec.sequences import first_board

_WIDTH = 100
_LONG_INDEX = 20  # digits, beyond which a power of ten is written as one


def written_sum(parts: Iterable[tuple[int, str]], times: str = "*") -> str:
    """Of coefficients times symbols; by default in a form that algebra systems read."""
    text = ""
    for coefficient, symbol in parts:
        if coefficient:
            factors = [str(Decimal(abs(coefficient)))] * (abs(coefficient) != 1 or not symbol)
            sign = (" - " if text else "-") if coefficient < 0 else " + " * bool(text)
            text += sign + times.join(filter(None, [*factors, symbol]))
    return text or "0"


def _polynomial(coefficients: list[int]) -> str:
    powers = ["", "x", *(f"x^{power}" for power in range(2, len(coefficients)))]
    return written_sum(zip(coefficients, powers, strict=False))


def _wrapped(text: str) -> str:
    return textwrap.fill(
        text, _WIDTH, subsequent_indent="    ", break_long_words=False, break_on_hyphens=False
    )


def _function_lines(numerator: list[int], denominator: list[int], offset: int) -> list[str]:
    order = len(denominator) - 1
    first = max(offset + order, len(numerator) * any(numerator))
    earlier = written_sum((-each, f"a(n-{back})") for back, each in enumerate(denominator[1:], 1))
    fraction = _polynomial(numerator)
    if order:
        fraction = f"({fraction}) / ({_polynomial(denominator)})"
    return [
        f"Recurrence of order {order:,}, for n >= {first}:",
        _wrapped(f"  a(n) = {earlier}"),
        "Generating function, with the terms from a(0):" if offset else "Generating function:",
        _wrapped(f"  {fraction}"),
    ]


def _index(digits: str) -> str:
    is_power = len(digits) > _LONG_INDEX and digits.rstrip("0") == "1"
    return f"10^{len(digits) - 1}" if is_power else digits


def sequence_lines(result: Result) -> list[str]:
    """What follows the status."""
    offset = result.offset or 0
    lines = [f"a({n}) = {term}" for n, term in enumerate(result.terms or [], offset)]
    if isinstance(result.spec, Family) and (first := first_board(result.spec)):
        lines.append(f"For n < {first} there is no such board, and a(n) is taken to be 0.")
    if result.numerator and result.denominator:
        lines += _function_lines(result.numerator, result.denominator, offset)
    else:
        lines.append("These terms are exact, but no generating function was proved.")
    if result.at and result.count:
        remainder = f" modulo {result.modulo}" if result.modulo else ""
        lines.append(f"a({_index(result.at)}) = {result.count}{remainder}")
    return lines
