# The sphinx is a rep-tile: nine copies make a sphinx three times as large
grid: triangular
shape:
  piece: |
    .^
    ^v^v^
  scale: 3
