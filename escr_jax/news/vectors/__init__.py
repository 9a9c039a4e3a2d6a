"""Sparse and dense vectors of words and mentions, which every stage computes with."""
