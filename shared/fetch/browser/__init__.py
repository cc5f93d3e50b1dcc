"""Draws pages in Chromium, whose only way out is the fetcher."""
