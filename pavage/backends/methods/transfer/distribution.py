"""How many solutions have each value of a quantity, in one scan.

A solution with the value k counts as 2^(bits k). If `bits` is the length of the whole count, the
sum has the number of solutions for each value as its digits in base 2^bits.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from pavage.arrays import Bools
from pavage.backends.base import Run
from pavage.backends.methods.transfer.scan import Powers, scan
from pavage.models.rows import INFINITY, entries_of, ranks_of
from pavage.models.system import System


def _with_soft_lines(system: System) -> System:
    """With a row for each line, which is left unmet where that line is a fault."""
    board, lines = system.board, system.board.lines
    crossed = ranks_of(lines.real)[lines.of_link[board.placements.links]]
    line, placement = entries_of(crossed, distinct=True)
    option, more = system.option_of[placement], int(lines.real.sum())
    usable = np.isin(option, system.option)
    return replace(
        system,
        row=np.append(system.row, len(system.low) + line[usable]),
        option=np.append(system.option, option[usable]),
        weight=np.append(system.weight, np.ones(usable.sum(), np.int64)),
        low=np.append(system.low, np.ones(more, np.int64)),
        high=np.append(system.high, np.full(more, INFINITY)),
        soft=np.append(system.soft, np.ones(more, bool)),
    )


def distribution(system: System, counted: Bools | None, total: int, run: Run) -> dict[int, int]:
    """By the number of the `counted` placements, or else of faults. `total` is the whole count."""
    size, least = total.bit_length() // 8 + 1, 0  # bytes for each value
    tiles = np.zeros(system.options, np.int64)
    if counted is None:
        system = system if system.soft.any() else _with_soft_lines(system)
        least = int(system.unmet().sum())
    else:
        np.add.at(tiles, system.option_of[counted], 1)
    powers = Powers(8 * size * tiles, 8 * size * (counted is None))
    packed = scan(system, run, powers=powers).total
    digits = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    counts = (
        int.from_bytes(digits[at : at + size], "little") for at in range(0, len(digits), size)
    )
    return {value: count for value, count in enumerate(counts, least) if count}
