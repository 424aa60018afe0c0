# A Dominosa puzzle that needs arguments about duplicates and blocking.
set: double-6
numbers: |
  6 6 4 4 6 6 1 2
  5 2 4 4 4 0 1 5
  5 5 4 1 2 6 5 6
  0 0 4 2 6 6 4 1
  0 3 3 2 3 1 3 2
  3 0 0 3 0 3 0 1
  5 5 2 1 2 3 5 1
