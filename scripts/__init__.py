"""These commands make the generated files that the project commits."""
