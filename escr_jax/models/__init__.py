"""Networks. They see arrays and never files."""
