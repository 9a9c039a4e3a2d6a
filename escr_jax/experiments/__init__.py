"""The papers' tables and figures, and measurements of single stages."""
