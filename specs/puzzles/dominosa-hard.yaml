# A Dominosa puzzle that needs arguments about sets of cells.
set: double-6
numbers: |
  3 3 2 3 3 5 1 4
  0 4 4 6 2 5 5 4
  2 2 0 6 3 1 5 2
  3 1 6 1 0 3 6 2
  0 0 5 1 5 6 0 0
  4 2 6 6 1 1 4 5
  0 2 1 4 4 5 3 6
