"""These are protest and violence articles, with their event sentences clustered as in AESPEN."""
