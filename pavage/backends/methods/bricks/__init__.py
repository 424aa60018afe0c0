"""Rectangles and bricks in a plain box, tried only where sums of their sides can put them."""
