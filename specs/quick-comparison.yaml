# Four small families of boards, for a first look at the backends: run with `pavage compare`.
name: mutilated boards
holes: [[1, 1], [-1, -1]]
sweep:
  size: 4..12 step 2
---
name: fault-free tori
topology: torus
fault_free: true
sweep:
  size: [4, 6, 8, 12, 16]
---
name: random holes
sweep:
  size: [8, 16, 32]
  holes: {random: 6, samples: 2, seed: 1, balanced: true}
---
name: L-trominoes
pieces: L-tromino
holes: [[1, 1]]
sweep:
  size: [4, 5, 7, 8]
