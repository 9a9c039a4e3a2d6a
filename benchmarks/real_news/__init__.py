"""Scores events and stories in full-length, dated news. See docs/real-news.md."""
