# As many combinations of a double-9 set as possible occur only once
set: double-9
goals:
  maximize: singles
