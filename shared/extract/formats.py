"""Tells a file's format by its bytes. Names and Content-Type headers are wrong too often."""

import codecs
import re

from shared.extract.reading import FileType
from shared.extract.unreadable import Unreadable

HEAD_BYTES = 4096
COMPOUND_FILE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"  # Office 97-2003, and any encrypted Office file
ZIP = b"PK\x03\x04"
TEXT_TYPES = {"", "text/plain", "text/markdown", "application/octet-stream"}
# Servers say these of anything with the right extension, so they don't rule plain text out.
DOCUMENT_TYPE = re.compile(r"pdf|word|rtf|wps|works|download")
# Formats that aren't read, but begin like text.
OTHER_SIGNATURES = (b"%!PS", b"GIF8", b"#!/", b"BEGIN:VCALENDAR", b"-----BEGIN ")
SIGNATURES: dict[bytes, FileType] = {
    ZIP: "docx",  # or another archive: the Word reader looks at its index
    COMPOUND_FILE: "doc",
    b"\x89PNG\r\n\x1a\n": "png",
    b"\xff\xd8\xff": "jpeg",
    b"II*\0": "tiff",
    b"MM\0*": "tiff",
}

PDF = re.compile(rb"%PDF-\d")
PDF_OBJECT = re.compile(rb"\d \d+ obj")
CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
FIRST_TAG = re.compile(rb"(?>\s+|<\?.*?>|<!--.*?-->|<!(?i:doctype)[^>]*>)*+<([A-Za-z][\w:.-]*)[\s/>]", re.S)
XML_ROOTS = {b"svg", b"rss", b"feed", b"urlset", b"sitemapindex", b"rdf:rdf", b"w:worddocument"}
PAGE_TAG = re.compile(rb"<(?:!doctype\s+html|html|head|body|title|frameset)[\s>]", re.I)
BODY_TAG = re.compile(rb"</(?:a|p|div|h[1-6]|td|li|b|font|span)>|<(?:br|p|hr) ?/?>", re.I)
JSON = re.compile(
    rb'(?:\[\s*)*+(?:\{\s*(?:"[^"\n]*"\s*:|\})|(?<=[\[\s])(?:"[^"\n]*"\s*[,\]]|\]\s*$))|\[[\d\s,.-]+\]?\s*$'
)
CODE_START = re.compile(
    rb"""/\*[*!\s]|["']use strict|[(!;]+\s*function\b|function\s*[\w$]*\s*\(|(?:var|let|const)\s+[\w$]+\s*=
    |import\s[^\n]{1,200}\sfrom\s*["']|@(?:charset|import|media|font-face)\b|(?:window|document)\.\w+\s*[=(.]
    |[\w$.]+\(\s*(?:[{\["']|function\b)|[\w\s.#:,>*-]{1,200}\{\s*[a-z-]+\s*:[^{};\n]+\s*[;}]""",
    re.X,
)
CODE_MARK = re.compile(rb"\)\s*[{;]|;\s*\}|\}\s*[;,)]|\{\s*[a-z-]+\s*:")


def tell_format(data: bytes, content_type: str | None = None) -> FileType:
    """The header only settles what text without markup is. Raises `Unreadable` for other formats."""
    for signature, file_type in SIGNATURES.items():
        if data.startswith(signature):
            return file_type
    if _is_pdf(data):
        return "pdf"
    head = _ascii_compatible(data[:HEAD_BYTES]).lstrip()
    if head.startswith(b"{\\rtf"):
        return "rtf"
    declared = (content_type or "").partition(";")[0].strip().lower()
    if _is_page(head, declared):
        return "html"
    if _is_binary(head) or head.startswith((b"<?xml", *OTHER_SIGNATURES)) or FIRST_TAG.match(head):
        raise Unreadable("unsupported")
    if _is_code(head):
        raise Unreadable("unsupported")
    has_markup = len(BODY_TAG.findall(head)) >= 3 or b"<a href=" in head.lower()
    if "html" in declared or (has_markup and declared != "text/plain"):
        return "html"
    if declared in TEXT_TYPES or DOCUMENT_TYPE.search(declared):
        return "txt"
    raise Unreadable("unsupported")


def _is_pdf(data: bytes) -> bool:
    """Download scripts often print something first; but a page may also merely quote the signature."""
    signature = PDF.search(data, 0, 1024)
    if signature is None:
        return False
    before = data[: signature.start()].removeprefix(codecs.BOM_UTF8)
    return not before.strip() or bool(PDF_OBJECT.search(data, 0, HEAD_BYTES) and b"%%EOF" in data[-1024:])


def _ascii_compatible(head: bytes) -> bytes:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head.decode("utf-16", errors="ignore").encode()
    return head.removeprefix(codecs.BOM_UTF8)


def _is_binary(head: bytes) -> bool:
    """Random bytes are a tenth control characters; real text has a stray one at most."""
    return len(CONTROL_BYTE.findall(head)) > max(1, len(head) // 50)


def _is_page(head: bytes, declared: str) -> bool:
    if first := FIRST_TAG.match(head):
        root = first[1].lower()
        is_xml = head.startswith(b"<?xml") or declared.endswith(("/xml", "rss+xml", "atom+xml"))
        return root not in XML_ROOTS and (not is_xml or root == b"html" or bool(BODY_TAG.search(head)))
    if head.startswith((b"<!", b"<%", b"<?php")):  # a comment may be longer than the head
        return True
    page_tag = PAGE_TAG.search(head, 0, 1024)  # after a server's warning, say
    if page_tag is None or declared == "text/plain":
        return False
    return not _is_binary(head[: page_tag.start()]) and not _is_code(head[: page_tag.start()] + b'"')


def _is_code(head: bytes) -> bool:
    marks = len(CODE_MARK.findall(head))
    return bool(JSON.match(head) or CODE_START.match(head)) or (marks >= 5 and marks * 120 > len(head))
