"""This is the offline gazetteer of towns, counties, regions and countries (GeoNames, CC BY 4.0)."""
