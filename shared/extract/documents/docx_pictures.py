"""Finds the pictures in a .docx: people paste the scans of a paper into Word, and send that."""

import posixpath
import re
import zipfile
import zlib
from io import BytesIO

from lxml import etree

from shared.extract.documents.docx_markup import BODY
from shared.extract.unreadable import Unreadable

CAPTION = 100  # characters; a file with more has text of its own, and its pictures only illustrate
_RELATIONS = "word/_rels/document.xml.rels"
_SHOWN = re.compile(rb"""<\w+:(?:blip|imagedata)\s[^<>]*?\b\w+:(?:embed|id)=["']([^"']+)""")
_READABLE = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
_DAMAGE = (etree.LxmlError, zipfile.BadZipFile, zlib.error, NotImplementedError, EOFError, ValueError)


def pasted_scans(data: bytes, text: str) -> list[str]:
    """The names of `pictures`, if the file has next to no `text`."""
    return pictures(data) if len("".join(text.split())) <= CAPTION else []


def pictures(data: bytes) -> list[str]:
    """The names of those in the body that the OCR can open, each once, in their order."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            names = set(archive.namelist())
            if not names >= {BODY, _RELATIONS}:
                return []
            relations = etree.fromstring(archive.read(_RELATIONS), etree.XMLParser(resolve_entities=False))
            shown = _SHOWN.findall(archive.read(BODY))
    except _DAMAGE:
        raise Unreadable("damaged") from None
    targets = {each.get("Id"): posixpath.join("/word", each.get("Target", "")) for each in relations}
    found = (posixpath.normpath(targets.get(each.decode("latin-1"), "/"))[1:] for each in shown)
    return [name for name in dict.fromkeys(found) if name in names and name.lower().endswith(_READABLE)]


def picture(data: bytes, number: int) -> bytes:
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            return archive.read(pictures(data)[number])
    except _DAMAGE:
        raise Unreadable("damaged") from None
