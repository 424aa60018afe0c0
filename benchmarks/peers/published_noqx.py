"""`published_noqx.py NOQX KIND FILE`: noqx looks for two solutions of each puzzle in a file.

NOQX is noqx's checkout. Each line of the file is a puzzle of puzzlekit-dataset, as a JSON string.
The puzzle goes straight to noqx's solver: no address is decoded, and no answer is drawn.
"""

import json
import sys
import time

sys.path.insert(0, sys.argv[1])

from noqx.clingo import ClingoSolver, Config
from noqx.manager import generate_program, load_solver
from noqx.puzzle import Direction, Point, Puzzle

SHIP_PARTS = {"o": 1, "m": 2, "w": 3, "n": 4, "e": 5, "s": 6, "x": 7}
ANY_PART = 0


def words_of(rows):
    return [(r, c, word) for r, row in enumerate(rows) for c, word in enumerate(row) if word != "-"]


def set_regions(puzzle, lines):
    rows = lines[-puzzle.row :]
    for r, c, name in words_of(rows):
        if r and rows[r - 1][c] != name:
            puzzle.edge[Point(r, c, Direction.TOP)] = True
        if c and rows[r][c - 1] != name:
            puzzle.edge[Point(r, c, Direction.LEFT)] = True
    puzzle.param["invlitso"] = False


def set_fleet(puzzle, lines):
    header, by_column, by_row, *rows = lines
    fleet = enumerate(map(int, header[2:]), 1)
    puzzle.param["shapeset"] = [{"shape": "1" * size, "count": n} for size, n in fleet if n]
    puzzle.text |= {Point(-1, c): int(count) for c, count in enumerate(by_column)}
    puzzle.text |= {Point(r, -1): int(count) for r, count in enumerate(by_row)}
    for r, c, part in words_of(rows):
        on_rim = r in (0, puzzle.row - 1) or c in (0, puzzle.col - 1)
        if part == "m" and on_rim:  # noqx refuses it, so it is told that three cells are ship
            down, right = (0, 1) if r in (0, puzzle.row - 1) else (1, 0)
            for step in (-1, 0, 1):
                cell = Point(r + step * down, c + step * right)
                puzzle.symbol.setdefault(cell, f"battleship_B__{ANY_PART}")
        else:
            puzzle.symbol[Point(r, c)] = f"battleship_B__{SHIP_PARTS[part]}"


def set_areas(puzzle, lines):
    puzzle.text |= {Point(r, c): int(area) for r, c, area in words_of(lines[1:])}


kind = sys.argv[2].lower()
set_clues = {"battleship": set_fleet, "shikaku": set_areas}.get(kind, set_regions)
load_solver("solver", kind)
Config.max_solutions_to_find = 2
with open(sys.argv[3]) as file:
    for line in file:
        lines = [row.split() for row in json.loads(line).strip().splitlines()]
        puzzle = Puzzle(kind, "")
        puzzle.row, puzzle.col = map(int, lines[0][:2])
        set_clues(puzzle, lines)
        solver = ClingoSolver()
        program, began = generate_program(puzzle), time.monotonic()
        solver.solve(program)
        if time.monotonic() - began >= Config.time_limit:  # its own, after which it gives up
            print("unfinished")
        else:
            print(("impossible", "unique", "several")[len(solver.solution())])
