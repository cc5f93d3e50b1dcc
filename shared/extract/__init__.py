"""Reads body text, links and people out of HTML, PDF, Word and plain text."""
