"""Making puzzles of any spec: one solution, and no clue to spare."""
