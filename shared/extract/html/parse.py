"""Stage 1, parse: bytes to a tree."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser
from w3lib.encoding import html_to_unicode


def decode(data: bytes, content_type: str | None, url: str) -> tuple[str, str]:
    """The encoding and the markup, as in a browser. The address's domain helps with unlabelled pages."""
    return html_to_unicode(content_type, data, url=url or None)


def parse(markup: str) -> LexborHTMLParser:
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
