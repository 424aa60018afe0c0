# Every combination of a double-9 set occurs 3 or 4 times, and the puzzle has one solution
set: double-9
goals:
  frequency:
    all: {min: 3, max: 4}
  unique: true
