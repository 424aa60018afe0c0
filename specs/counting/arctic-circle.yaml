# An Aztec diamond of order 100. `sample --picture` shows its frozen corners and the arctic circle.
shape: {aztec: 100}
