# The array with 730,924 solutions, from Michael Keller's "WGR Guide to Domino Logic Puzzles".
numbers: |
  6 6 1 1 0 1 4 4
  2 6 6 1 1 5 1 4
  5 2 1 3 2 1 4 0
  5 5 3 2 2 2 0 0
  5 3 2 4 2 0 0 6
  3 6 4 3 0 5 6 5
  3 3 6 4 3 0 5 4
