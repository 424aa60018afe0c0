# The double-6 puzzle with the most solutions
set: double-6
goals:
  maximize: solutions
