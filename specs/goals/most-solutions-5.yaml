# The double-5 puzzle with the most solutions
set: double-5
goals:
  maximize: solutions
