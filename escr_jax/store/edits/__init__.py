"""This package reads an analyst's edits from the events file, and applies them to the store."""
