"""These modules choose the pairs of mentions that are worth comparing, and score them."""
