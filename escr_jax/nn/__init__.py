"""This package defines the encoder, loads its weights, runs it, and has the training loop."""
