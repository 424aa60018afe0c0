"""A folder for each algorithm of our own."""
