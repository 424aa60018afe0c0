# A Dominosa puzzle with one solution, which takes an assumption to find.
numbers: |
  4 3 4 0 3 0 1 4
  4 5 3 5 2 5 1 5
  2 6 1 0 6 5 0 3
  2 4 5 5 2 6 2 6
  3 3 3 1 0 0 2 6
  2 1 6 1 1 2 5 6
  1 3 6 4 4 4 0 0
