"""In the third stage, the reports of an event vote on who did what, when and where."""
