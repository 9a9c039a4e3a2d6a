"""This package splits text into sentences, words and tokens, and reads numbers and dates in it."""
