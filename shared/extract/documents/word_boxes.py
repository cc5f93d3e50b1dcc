"""Finds the reading order of a .docx file's text boxes, which are stored in the order they were drawn.

Résumé templates are often nothing but boxes, with a heading stored after its section. office-oxide
gives their text but not their places, so those are read from the markup.
"""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from shared.extract.documents.layout import Block, reading_order

WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
UNITS_PER_POINT = 12_700
PADDING = 7  # points inside a box that hold no text, and often overlap the next box
ORIGINS = {"page": 0, "margin": 72, "column": 72}  # roughly; the boxes of one file mostly share an origin


def boxes_in_order(data: bytes) -> list[str]:
    """The text of each floating box, without white space. Empty if the markup can't be followed."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            body = ElementTree.fromstring(archive.read("word/document.xml")).iterfind(f"{WORD}body/*")
        return [text for anchors in _pages(body) for anchor in _ordered(anchors) for text in _texts(anchor)]
    except (KeyError, ValueError, ElementTree.ParseError, zipfile.BadZipFile, zlib.error, RecursionError):
        return []


def _pages(body: Iterator[Element]) -> list[list[Element]]:
    pages: list[list[Element]] = [[]]
    for paragraph in body:
        if paragraph.find(f".//{WORD}lastRenderedPageBreak") is not None:
            pages.append([])
        pages[-1] += [anchor for anchor in paragraph.iterfind(".//{*}anchor") if any(_texts(anchor))]
        breaks = (f".//{WORD}br[@{WORD}type='page']", f"{WORD}pPr/{WORD}sectPr")
        if any(paragraph.find(path) is not None for path in breaks):
            pages.append([])
    return pages


def _ordered(anchors: list[Element]) -> list[Element]:
    """Boxes that move with a paragraph have no known place, and keep the file's order."""
    blocks = [block for drawn, anchor in enumerate(anchors) if (block := _block(anchor, drawn))]
    corners = {(round(block.left), round(block.top)) for block in blocks}
    if len(corners) < len(anchors):  # boxes in one spot are on different pages, whose break wasn't recorded
        return anchors
    return [anchors[drawn] for drawn in reading_order(blocks)]


def _block(anchor: Element, drawn: int) -> Block | None:
    left, top = _position(anchor.find("{*}positionH")), _position(anchor.find("{*}positionV"))
    extent = anchor.find("{*}extent")
    if left is None or top is None or extent is None:
        return None
    width, height = (int(extent.get(axis, 0)) / UNITS_PER_POINT for axis in ("cx", "cy"))
    right, bottom = left + max(1, width - 2 * PADDING), top + max(1, height - 2 * PADDING)
    return Block(drawn, sum(map(len, _texts(anchor))), left, right, top, bottom)


def _position(position: Element | None) -> float | None:
    if position is None or (origin := ORIGINS.get(position.get("relativeFrom", ""))) is None:
        return None
    offset = position.findtext("{*}posOffset")
    return origin + int(offset) / UNITS_PER_POINT if offset else None


def _texts(element: Element) -> Iterator[str]:
    """The boxes in an anchor; those of a group from top to bottom."""
    if element.tag == f"{WORD}txbxContent":
        if text := "".join("".join(run.text or "" for run in element.iter(f"{WORD}t")).split()):
            yield text
        return
    is_group = element.tag.endswith(("}wgp", "}grpSp"))
    for child in sorted(element, key=_corner) if is_group else element:
        yield from _texts(child)


def _corner(shape: Element) -> tuple[int, int]:
    offset = shape.find("*/{*}xfrm/{*}off")
    return (0, 0) if offset is None else (int(offset.get("y", 0)), int(offset.get("x", 0)))
