# A double-9 Dominosa puzzle that needs chains or sets with doubles.
set: double-9
numbers: |
  8 2 7 2 2 4 3 1 0 7 7
  6 0 7 9 0 9 2 3 4 4 1
  4 3 7 9 7 1 7 3 4 8 0
  8 9 5 8 3 1 6 8 3 7 0
  2 1 2 3 1 5 1 8 6 7 3
  4 6 6 2 0 0 2 5 0 8 8
  7 4 6 2 5 2 3 1 0 9 0
  5 6 3 5 7 2 5 5 4 4 9
  9 9 3 5 9 5 8 6 0 8 1
  9 6 4 5 9 6 8 6 1 1 4
