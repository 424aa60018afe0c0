# A Dominosa puzzle that single places and single partners solve.
set: double-6
numbers: |
  1 2 3 1 4 6 2 0
  1 2 0 6 3 0 3 0
  0 3 1 6 4 5 6 2
  0 6 5 4 5 0 5 4
  0 4 2 1 6 2 1 4
  2 4 5 5 5 5 2 3
  6 1 3 1 4 3 6 3
