"""From raw news to events. `stages.py` lists the stages in order, and is the place to start."""
