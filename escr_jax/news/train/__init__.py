"""The recipes that train the models for news."""
