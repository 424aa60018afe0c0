# Pips: lay these dominoes so that the numbers in each region obey its clue.
holes: [[4, 1], [4, 4]]
set: [0-0, 0-1, 0-3, 0-4, 1-6, 2-5, 5-6]
constraints:
  - {cells: pips, each: region, all: [equal, null, equal, null, different, null]}
  - {cells: pips, in: B, exactly: 6}
  - {cells: pips, in: D, max: 1}
  - {cells: pips, in: F, min: 10}
regions: |
  ABBC
  AAEC
  DDEE
  .FF.
