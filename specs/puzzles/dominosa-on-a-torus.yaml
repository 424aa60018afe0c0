# A Dominosa puzzle whose dominoes may wrap round both pairs of edges.
topology: torus
set: double-4
numbers: |
  3 3 3 2 1 0
  2 1 2 1 1 0
  0 2 2 4 3 4
  0 1 4 4 3 4
  0 4 3 2 1 0
