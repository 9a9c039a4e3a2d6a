"""These are the two papers as published, each with its model, prediction, training and tables."""
