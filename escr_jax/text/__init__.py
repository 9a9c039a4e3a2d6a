"""From text to words and tokens."""
