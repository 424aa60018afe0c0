# Every combination of a double-12 set occurs 3 or 4 times, and the puzzle has one solution
set: double-12
goals:
  frequency:
    all: {min: 3, max: 4}
  unique: true
