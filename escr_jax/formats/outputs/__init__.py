"""This package writes predictions, tables and the HTML report."""
