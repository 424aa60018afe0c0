# For `compare`: squares without two opposite corners, exponentially hard for SAT solvers
holes: [[1, 1], [-1, -1]]
sweep:
  size: [6, 8, 10, 12, 14, 20, 40, 80]
