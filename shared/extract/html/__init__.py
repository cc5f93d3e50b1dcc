"""Reads an HTML page in five stages: parse, filter, analyse, prune, convert. See docs/body-text.md."""

from shared.extract.html.read import read_html

__all__ = ["read_html"]
