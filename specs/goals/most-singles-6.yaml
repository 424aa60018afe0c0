# As many combinations of a double-6 set as possible occur only once
set: double-6
goals:
  maximize: singles
