"""This package runs each paper's whole experiment, and measures any model or one of its stages."""
