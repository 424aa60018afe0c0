# Fault-free rectangles, cylinders, tori and Möbius strips to 20×20: run with `pavage batch`.
# These are the charts of "Fault-Free Tileability of Rectangles, Cylinders, Tori, and Möbius Strips
# with Dominoes".
fault_free: true
sweep:
  topology: [plane, cylinder, torus, mobius]
  rows: 1..20
  columns: 1..20
