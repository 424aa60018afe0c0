"""What three rules mean on any board, for the brute forces. This shares no code with Pavage."""


def within_limits(rule, areas, count_in):
    """Whether the count in each area meets a constraint's bounds."""
    for at, area in enumerate(areas):
        count = count_in(area)
        for key, holds in (("min", int.__ge__), ("max", int.__le__), ("exactly", int.__eq__)):
            limit = rule.get(key)
            if isinstance(limit, list):
                limit = limit[at]
            elif "each" in rule and not area:
                continue
            if limit is not None and not holds(count, limit):
                return False
    return True


def tiles_touch(rule, tiling, neighbours, piece_of):
    """Whether two tiles touch as `apart` forbids. `neighbours` takes a cell and the contact."""
    by, only = (rule, None) if isinstance(rule, str) else (rule["by"], rule["only"])
    owner = {cell: tile for tile in tiling for cell in tile.cells}
    mark = dict(pair for tile in tiling for pair in tile.marks)
    for a in owner:
        for b in neighbours(a, by):
            if b in owner and owner[a] != owner[b]:
                both_marked = a in mark and b in mark
                barred = {
                    None: True,
                    "same-piece": piece_of(owner[a]) == piece_of(owner[b]),
                    "same-mark": both_marked and mark[a] == mark[b],
                    "different-mark": both_marked and mark[a] != mark[b],
                }
                if barred[only]:
                    return True
    return False


def in_one_part(cells, neighbours):
    reached = list(cells)[:1]
    for cell in reached:
        reached += cells.intersection(neighbours(cell, "edges")).difference(reached)
    return len(reached) == len(cells)
