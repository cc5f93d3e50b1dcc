"""Reads files other than HTML. Call it only in a worker process: the parsers are native code."""

import re

from w3lib.encoding import html_to_unicode

from shared.extract.documents.characters import close_up
from shared.extract.documents.draft import Draft, Line, finish
from shared.extract.limits import Limits
from shared.extract.ocr.scan import Scans
from shared.extract.reading import Content, FileType

RULE = re.compile(r"\s*([-=~_*])\1{2,}\s*")
COLOUR_CODE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
HASH_HEADING = re.compile(r"#{1,6} +(?=\S)")


def read_document(
    data: bytes,
    file_type: FileType,
    *,
    url: str = "",
    content_type: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 - it is frozen
    scans: Scans = None,
) -> Content:
    """Raises `Unreadable` rather than give no text, and `NeedsOcr` if it lacks the `scans` of some pages."""
    if file_type == "txt":
        return finish(read_plain(data, url, content_type), file_type, url)
    return finish(read_draft(data, file_type, limits, scans), file_type, url)


def read_draft(data: bytes, file_type: FileType, limits: Limits, scans: Scans) -> Draft:
    if file_type == "pdf":
        from shared.extract.documents.pdf import read_pdf

        return read_pdf(data, limits, scans)
    if file_type in ("docx", "doc"):
        from shared.extract.documents.word import read_word

        return read_word(data, file_type, limits, scans)
    if file_type == "rtf":
        from shared.extract.documents.rtf import read_rtf

        return read_rtf(data)
    from shared.extract.documents.pdf import read_pictures
    from shared.extract.ocr.pictures import count_pages

    return read_pictures(count_pages(data), scans)


# Reads plain text, keeping its lines.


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
