"""This package turns raw news into events. Start with `pipeline.py`, which runs the stages."""
