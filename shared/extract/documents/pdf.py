"""Reads a PDF: characters to pieces, pieces to rows in reading order, rows to paragraphs."""

import re
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shared.extract.documents.draft import Draft
from shared.extract.documents.pdf_margins import drop_running_text
from shared.extract.documents.pdf_order import in_reading_order
from shared.extract.documents.pdf_paragraphs import paragraphs
from shared.extract.documents.pdf_pieces import PdfPage, read_page
from shared.extract.limits import Limits
from shared.extract.unreadable import Unreadable

LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
STAMP_LENGTH = 30  # characters a page: a scanner's stamp or a page number, not the text of the page
NO_CHARACTER = re.compile("[\x00-\x08\x0e-\x1f\x80-\x9f\ue000-\uf8ff\ufffd]")


def read_pdf(data: bytes, limits: Limits) -> Draft:
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > limits.max_pages:
                raise Unreadable("too_many_pages")
            pages = [_page(document, number) for number in range(len(document))]
            title = _stated(document, "Title")
            stated_date = _stated(document, "ModDate") or _stated(document, "CreationDate")
    except pdfium.PdfiumError as error:
        raise Unreadable("encrypted" if error.err_code in LOCKED else "damaged") from None
    _require_text(pages, is_whole=b"%%EOF" in data[-4096:])
    drop_running_text(pages)
    lines = paragraphs([(page, in_reading_order(page.pieces)) for page in pages])
    return Draft(lines, title, stated_date.removeprefix("D:"), any(page.has_drawings for page in pages))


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


def _require_text(pages: list[PdfPage], is_whole: bool) -> None:
    texts = ["".join(piece.text for piece in page.pieces) for page in pages]
    if not any(texts) and not is_whole:
        raise Unreadable("damaged")
    if any(page.is_picture for page in pages) and all(len(text) < STAMP_LENGTH for text in texts):
        raise Unreadable("image_only")
    text = "".join(texts)
    unnamed = max(sum(page.unnamed for page in pages), len(NO_CHARACTER.findall(text)))
    if unnamed > len(text.replace(" ", "")) / 2 and not _reads_as_words(text):
        raise Unreadable("garbled")


def _reads_as_words(text: str) -> bool:
    """Old TeX fonts name no characters either, but their codes happen to be ASCII."""
    return sum(map(len, re.findall(r"\b[A-Za-z][a-z]*[aeiou][a-z]+\b", text))) > len(text) / 3
