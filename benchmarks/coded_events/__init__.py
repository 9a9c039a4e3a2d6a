"""Incidents as people coded them: two public corpora, small cases and their scores."""
