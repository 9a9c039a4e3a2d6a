"""EPASE (Zeng et al. 2020) links mentions across documents. Start with `method.py`."""
