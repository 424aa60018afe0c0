"""New regions: plant a solution, draw regions that suit it, and move borders until it is alone."""
