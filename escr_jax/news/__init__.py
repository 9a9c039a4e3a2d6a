"""From raw news to events. `pipeline.py` runs the stages in order, and is the place to start."""
