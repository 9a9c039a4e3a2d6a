"""The second stage: mentions are linked within and across articles, and articles form stories."""
