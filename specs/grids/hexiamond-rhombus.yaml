# The twelve hexiamonds in a rhombus: 156 solutions up to symmetry
grid: triangular
shape: {parallelogram: [6, 6]}
pieces: hexiamonds
