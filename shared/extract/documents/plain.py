"""Reads plain text, keeping its lines."""

import re

from w3lib.encoding import html_to_unicode

from shared.extract.documents.characters import close_up
from shared.extract.documents.draft import Draft, Line

RULE = re.compile(r"\s*([-=~_*])\1{2,}\s*")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
HASH_HEADING = re.compile(r"#{1,6} +(?=\S)")


def read_plain(data: bytes, url: str, content_type: str | None) -> Draft:
    _, text = html_to_unicode(content_type, data, url=url or None)
    lines: list[Line] = []
    for words in COLOUR_CODE.sub("", text).splitlines():
        if not RULE.fullmatch(words):
            mark = HASH_HEADING.match(words)
            lines.append(Line(close_up(words[mark.end() :] if mark else words), heading=bool(mark)))
        elif lines and (len(lines) == 1 or not lines[-2].text.strip()):
            lines[-1].heading = True  # a line that stands alone, underlined
    return Draft(lines)
