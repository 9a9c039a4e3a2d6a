"""Örs et al. 2020, which clusters the sentences of an article. Start with `method.py`."""
