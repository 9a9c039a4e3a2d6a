"""Scores a model on news in other languages: on translations, and on pairs that people rated."""
