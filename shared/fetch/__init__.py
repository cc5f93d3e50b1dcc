"""The only way out to the web."""
