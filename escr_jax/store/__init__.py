"""The event store: one SQLite file. `interface.py` has the class that users call."""
