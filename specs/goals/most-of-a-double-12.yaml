# The double 12-12 occurs as often as possible in a double-12 array
set: double-12
goals:
  maximize: 12-12
