"""A Dominosa puzzle's number of solutions by xcover: GRID."""

import sys

from dominosa_grid import read_placements
from xcover import covers

print(sum(1 for _ in covers(read_placements(sys.argv[1]))))
