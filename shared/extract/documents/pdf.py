"""Reads a PDF: characters to pieces, pieces to rows in reading order, rows to paragraphs."""

import re
from contextlib import closing
from dataclasses import replace

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shared.extract.documents.draft import Draft
from shared.extract.documents.pdf_margins import drop_running_text
from shared.extract.documents.pdf_order import in_drawing_order, in_reading_order
from shared.extract.documents.pdf_paragraphs import paragraphs
from shared.extract.documents.pdf_pieces import PAGE_NUMBER_LENGTH, PdfPage, Piece, read_page
from shared.extract.limits import Limits
from shared.extract.ocr.scan import NeedsOcr, ScannedPage, Scans
from shared.extract.unreadable import Unreadable

LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")


def read_pdf(data: bytes, limits: Limits, scans: Scans) -> Draft:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > limits.max_pages:
                raise Unreadable("too_many_pages")
            pages = [_page(document, number) for number in range(len(document))]
            title = _stated(document, "Title")
            stated_date = _stated(document, "ModDate") or _stated(document, "CreationDate")
    except pdfium.PdfiumError as error:
        raise Unreadable("encrypted" if error.err_code in LOCKED else "damaged") from None
    if not any(page.pieces for page in pages) and b"%%EOF" not in data[-4096:]:
        raise Unreadable("damaged")
    draft = _draft(_with_scans(pages, scans))
    draft.stated_title, draft.stated_date = title, stated_date.removeprefix("D:")
    return draft


def read_pictures(count: int, scans: Scans) -> Draft:
    """Pictures are laid out as a PDF of scanned pages is."""
    blank = PdfPage(0, 0, has_drawings=True, may_be_scan=True)
    return _draft(_with_scans([blank] * count, scans))


def _draft(pages: list[PdfPage]) -> Draft:
    drop_running_text(pages)
    ordered = [(page, in_reading_order(page.pieces)) for page in pages]
    draft = Draft(paragraphs(ordered), has_pictures=any(page.has_drawings for page in pages))
    pieces = [piece for _page, rows in ordered for row in rows for piece in row]
    if any(piece.scanned for piece in pieces):
        draft.sources = [piece.scanned or piece.text for piece in pieces]
    return draft


def _with_scans(pages: list[PdfPage], scans: Scans) -> list[PdfPage]:
    garbled = {number for number, page in enumerate(pages) if _is_garbled(page)}
    unread = [number for number, page in enumerate(pages) if page.may_be_scan or number in garbled]
    if unread and scans is None:
        raise NeedsOcr(unread, len(pages))
    if not scans and unread and all(number in unread or not page.pieces for number, page in enumerate(pages)):
        if garbled:
            raise Unreadable("garbled")
        if all(len(_text(page)) < PAGE_NUMBER_LENGTH for page in pages):
            raise Unreadable("image_only")
    pages = [replace(page, pieces=[], sideways="") if n in garbled else page for n, page in enumerate(pages)]
    for number, scan in (scans or {}).items():
        seen = _scanned_page(scan)
        if len(_text(seen)) > 1.2 * len(_text(pages[number])):  # or the picture was only a background
            pages[number] = seen
    return pages


def _scanned_page(scan: ScannedPage) -> PdfPage:
    pieces = [
        Piece(line.text, line.left, line.right, line.baseline, line.size, scanned=line) for line in scan.lines
    ]
    return PdfPage(scan.width, scan.height, in_drawing_order(pieces), has_drawings=True)


def _page(document: pdfium.PdfDocument, number: int) -> PdfPage:
    if document.get_formtype() != raw.FORMTYPE_NONE:  # what was typed into a form isn't on the page yet
        with closing(document[number]) as form:
            raw.FPDFPage_Flatten(form, raw.FLAT_NORMALDISPLAY)
    with closing(document[number]) as page:
        return read_page(page)


def _stated(document: pdfium.PdfDocument, key: str) -> str:
    try:
        return str(document.get_metadata_value(key))
    except UnicodeError:
        return ""


def _text(page: PdfPage) -> str:
    return "".join(piece.text for piece in page.pieces)


def _is_garbled(page: PdfPage) -> bool:
    text = _text(page)
    unnamed = max(page.unnamed, len(NO_CHARACTER.findall(text)))
    return unnamed > max(8, len(text.replace(" ", "")) / 4) and not _reads_as_words(text)


def _reads_as_words(text: str) -> bool:
    """Old TeX fonts name no characters either, but their codes happen to be ASCII."""
    return sum(map(len, re.findall(r"\b[A-Za-z][a-z]*[aeiou][a-z]+\b", text))) > len(text) / 3
