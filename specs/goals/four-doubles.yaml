# Four doubles of a double-6 set occur 10 times each
set: double-6
goals:
  frequency: {0-0: 10, 1-1: 10, 2-2: 10, 3-3: 10}
