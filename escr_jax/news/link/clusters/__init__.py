"""These modules join scored mentions into clusters, and small clusters into larger ones."""
