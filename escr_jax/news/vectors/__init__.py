"""Every stage computes with these sparse and dense vectors of words and mentions."""
