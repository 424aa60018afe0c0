"""A tiling by HiGHS: SPEC [fault-free]."""

import sys
from itertools import chain

import highspy
import numpy as np
from boards import dominoes, read_board

rows, columns, holes = read_board(sys.argv[1])
count, cells, lines = dominoes(rows, columns, holes=holes)
lines = lines if "fault-free" in sys.argv[2:] else []
program = highspy.HighsLp()
program.num_col_, program.num_row_ = count, len(cells) + len(lines)
program.col_cost_ = program.col_lower_ = np.zeros(count)
program.col_upper_ = np.ones(count)
program.row_lower_ = np.ones(program.num_row_)
program.row_upper_ = np.array([1.0] * len(cells) + [np.inf] * len(lines))
program.integrality_ = [highspy.HighsVarType.kInteger] * count
entries = np.fromiter(chain(*cells, *lines), np.int32) - 1
program.a_matrix_.format_ = highspy.MatrixFormat.kRowwise
program.a_matrix_.start_ = np.cumsum([0, *map(len, cells + lines)])
program.a_matrix_.index_ = entries
program.a_matrix_.value_ = np.ones(len(entries))
highs = highspy.Highs()
highs.setOptionValue("output_flag", False)
highs.passModel(program)
highs.run()
print(highs.modelStatusToString(highs.getModelStatus()))
