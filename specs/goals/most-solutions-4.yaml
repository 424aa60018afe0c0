# The double-4 puzzle with the most solutions
set: double-4
goals:
  maximize: solutions
