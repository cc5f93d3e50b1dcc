"""Stage 1, parse: bytes to a tree."""

import re
from codecs import BOM_UTF8

import numpy as np
from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, SelectolaxError
from w3lib.encoding import html_to_unicode

from shared.extract.unreadable import Unreadable

MAX_DEPTH = 20_000  # the parser's time grows with the square of the depth
# Blocks that only their end tag closes. <p>, <li> and <td> close themselves, and inline tags with them.
_BLOCK_TAG = re.compile(
    rb"<(/?)(?:div|section|article|aside|main|nav|header|footer|blockquote|center|ul|ol|dl|table)[\s>]", re.I
)


def as_utf8(data: bytes, content_type: str | None, url: str) -> tuple[str, bytes]:
    """The encoding, as a browser tells it, and the markup. The domain helps with unlabelled pages."""
    encoding, markup = html_to_unicode(content_type, data, url=url or None)
    if encoding == "utf-8" and "\ufffd" not in markup:  # most pages, which need no encoding anew
        return encoding, data.removeprefix(BOM_UTF8)
    return encoding, markup.encode(errors="ignore")


def parse(markup: bytes) -> LexborHTMLParser:
    tags = np.count_nonzero(np.frombuffer(markup, np.uint8) == ord("<"))  # a tenth of the time of `count`
    if tags > MAX_DEPTH and _is_too_deep(markup):
        raise Unreadable("too_deep")
    try:
        return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)
    except SelectolaxError as error:  # any markup is valid HTML, so only an allocation can fail
        raise MemoryError from error


def _is_too_deep(markup: bytes) -> bool:
    depth = 0
    for tag in _BLOCK_TAG.finditer(markup):
        depth = max(0, depth - 1) if tag[1] else depth + 1
        if depth > MAX_DEPTH:
            return True
    return False
