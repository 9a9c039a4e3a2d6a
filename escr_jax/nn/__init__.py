"""The encoder, loading its weights, running it on the hardware at hand, and the training loop."""
