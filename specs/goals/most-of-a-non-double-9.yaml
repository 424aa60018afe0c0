# The non-double 0-1 occurs as often as possible in a double-9 array
set: double-9
goals:
  maximize: 0-1
