"""This package reads the files that news databases export, each with many articles."""
