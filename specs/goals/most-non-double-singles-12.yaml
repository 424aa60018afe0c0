# As many non-doubles of a double-12 set as possible occur only once
set: double-12
goals:
  maximize: non-double-singles
