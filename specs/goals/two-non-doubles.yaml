# Two non-doubles of a double-6 set occur 15 times or more
set: double-6
goals:
  frequency:
    0-1: {min: 15}
    2-3: {min: 15}
