# For `compare`: squares with random holes, as many of one colour as of the other
sweep:
  size: [10, 20, 40, 80]
  holes: {random: [2, 12, 40], samples: 2, seed: 1, balanced: true}
