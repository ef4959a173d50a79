"""`credits`: the end credits, and the scenes between and after them."""
