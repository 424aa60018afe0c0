# The Aztec diamond of order 4, which has 1,024 tilings
shape: {aztec: 4}
