"""Training, tuning and experiments."""
