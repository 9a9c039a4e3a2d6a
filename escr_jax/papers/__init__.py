"""The two papers as published. Each file reads in the order of its paper."""
