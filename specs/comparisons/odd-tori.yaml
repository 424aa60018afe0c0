# For `compare`: tori with an odd number of cells, which fractions of dominoes can cover
topology: torus
sweep:
  size: [3, 5, 7, 9, 11, 15, 21, 31]
