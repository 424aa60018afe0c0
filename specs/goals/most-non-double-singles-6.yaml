# As many non-doubles of a double-6 set as possible occur only once
set: double-6
goals:
  maximize: non-double-singles
