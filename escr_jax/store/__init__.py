"""The event store is one SQLite file. `interface.py` has the class that users call."""
