"""A grid of numbers with spaces between them, as an exact cover problem."""


def read_placements(path):
    """The two cells and the domino of each placement."""
    with open(path) as file:
        grid = {(r, c): int(n) for r, row in enumerate(file) for c, n in enumerate(row.split())}
    return [
        [f"{r},{c}", "{},{}".format(*other), "{}-{}".format(*sorted((number, grid[other])))]
        for (r, c), number in grid.items()
        for other in ((r, c + 1), (r + 1, c))
        if other in grid
    ]
