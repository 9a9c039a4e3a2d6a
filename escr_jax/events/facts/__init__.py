"""What the reports of an event say of it: who did what, when, where, and with what figures."""
