# The double-3 puzzle with the most solutions
set: double-3
goals:
  maximize: solutions
