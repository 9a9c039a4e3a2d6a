"""These modules place each report on the map, and link reports into events."""
