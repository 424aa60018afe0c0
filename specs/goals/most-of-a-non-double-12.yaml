# The non-double 0-1 occurs as often as possible in a double-12 array
set: double-12
goals:
  maximize: 0-1
