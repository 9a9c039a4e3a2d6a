"""These are the articles with model-labelled reports of events, on which the reader is trained."""
