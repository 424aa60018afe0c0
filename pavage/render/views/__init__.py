"""Where the cells of each kind of board lie in a picture, and how they are drawn."""
