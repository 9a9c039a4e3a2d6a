"""Joining scored mentions into clusters, and small clusters into larger ones."""
