"""Scores events against the incidents that people coded in two corpora, and on small cases."""
