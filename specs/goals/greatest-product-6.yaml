# The greatest product of all the frequencies of a double-6 set
set: double-6
goals:
  maximize: product
