"""Networks, their weights, and running them on the hardware at hand."""
