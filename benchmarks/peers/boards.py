"""What the peers' scripts share: a board's dominoes, by cell and by the line that they cross."""

import json
from collections import defaultdict


def read_board(path):
    """Rows, columns and holes (from 0) of a spec that the benchmark wrote."""
    with open(path) as lines:
        keys = {key: json.loads(value) for key, value in (line.split(":", 1) for line in lines)}
    return *keys["shape"], [(r - 1, c - 1) for r, c in keys.get("holes", [])]


def dominoes(rows, columns, torus=False, holes=()):
    """How many places there are, numbered from 1, and those over each cell and each line."""
    holes, count = set(holes), 0
    over = {(r, c): [] for r in range(rows) for c in range(columns) if (r, c) not in holes}
    across = defaultdict(list)
    for r, c in over:
        for other, line in (((r, c + 1), ("column", c)), ((r + 1, c), ("row", r))):
            if torus:
                other = (other[0] % rows, other[1] % columns)
            if other in over:
                count += 1
                over[r, c].append(count)
                over[other].append(count)
                across[line].append(count)
    return count, list(over.values()), list(across.values())
