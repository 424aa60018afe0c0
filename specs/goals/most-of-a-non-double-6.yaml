# The non-double 0-1 occurs as often as possible in a double-6 array
set: double-6
goals:
  maximize: 0-1
