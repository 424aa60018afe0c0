# The double 9-9 occurs as often as possible in a double-9 array
set: double-9
goals:
  maximize: 9-9
