"""These are the recipes that train the models for news."""
