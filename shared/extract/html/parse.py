"""Stage 1, parse: bytes to a tree."""

import re

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from shared.extract.unreadable import Unreadable

MAX_DEPTH = 20_000  # the parser's time grows with the square of the depth
# Blocks that only their end tag closes. <p>, <li> and <td> close themselves, and inline tags with them.
_BLOCK_TAG = re.compile(
    r"<(/?)(?:div|section|article|aside|main|nav|header|footer|blockquote|center|ul|ol|dl|table)[\s>]", re.I
)


def decode(data: bytes, content_type: str | None, url: str) -> tuple[str, str]:
    """The encoding and the markup, as in a browser. The address's domain helps with unlabelled pages."""
    return html_to_unicode(content_type, data, url=url or None)


def parse(markup: str) -> LexborHTMLParser:
    encoded = markup.encode(errors="ignore")
    tag_count = np.count_nonzero(np.frombuffer(encoded, np.uint8) == ord("<"))  # `count` is ten times slower
    if tag_count > MAX_DEPTH and _is_too_deep(markup):
        raise Unreadable("too_deep")
    try:
        return LexborHTMLParser(encoded, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError as error:  # any markup is valid HTML, so only an allocation can fail
        raise MemoryError from error


def _is_too_deep(markup: str) -> bool:
    depth = 0
    for tag in _BLOCK_TAG.finditer(markup):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > MAX_DEPTH:
            return True
    return False
