"""Örs et al. 2020 cluster the sentences of an article. Start with `method.py`."""
