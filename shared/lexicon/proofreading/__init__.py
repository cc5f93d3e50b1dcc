"""Finds typing and scanning errors in Chinese text, with a language model of the crawled field."""
