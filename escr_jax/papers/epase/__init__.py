"""EPASE (Zeng et al. 2020), which links mentions across documents. Start with `method.py`."""
