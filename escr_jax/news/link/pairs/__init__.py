"""Choosing the pairs of mentions that are worth comparing, and scoring them."""
