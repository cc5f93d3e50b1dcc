"""A file to proofread, and the same file corrected. Unlike a crawled page, it is neither tidied nor cut."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from typing import Literal

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.extract.documents.docx_pictures import pasted_scans
from shared.extract.formats import tell_format
from shared.extract.limits import Limits
from shared.extract.ocr.pool import recognise
from shared.extract.ocr.scan import NeedsOcr, Scans
from shared.extract.reading import ALL_OF_LINKS
from shared.extract.unreadable import Unreadable
from shared.extract.web_archive import is_web_archive
from shared.extract.workers import Workers
from shared.i18n import _
from shared.progress import Progress, no_progress
from shared.proofread import new_word_file, web_page, word_file
from shared.proofread.doubts import Places, places_in

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_BREAK = re.compile("[\r\n\t]")
_STRAY_BYTE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Change:
    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Document:
    text: str  # what offsets count; a byte-order mark is no part of it
    data: bytes  # what is corrected: the file itself, or the text of one that can't be written
    form: Literal["text", "docx", "pasted", "extracted"]
    encoding: str = "utf-8"
    is_markup: bool = False  # a web page, of which `text` is what a reader sees
    places: Places = field(default_factory=dict)  # in the scan, of what the OCR read

    @classmethod
    def of_text(cls, text: str, form: Literal["pasted", "extracted"] = "pasted") -> "Document":
        text = _STRAY_BYTE.sub("\ufffd", text)
        return cls(text, text.encode(), form)

    @property
    def is_converted(self) -> bool:
        """Then offsets mean nothing without `text`."""
        return self.is_markup or self.form in ("docx", "extracted")

    def corrected_text(self, changes: Iterable[Change]) -> str:
        return _with_changes(self.text, self._by_offset(changes))

    def corrected_word_file(self, changes: Iterable[Change]) -> bytes:
        return (
            self.corrected(changes)
            if self.form == "docx"
            else new_word_file.of_text(self.corrected_text(changes))
        )

    def corrected(self, changes: Iterable[Change]) -> bytes:
        """In the same encoding, with the same line ends, or in Word with the same formatting."""
        if not (by_offset := self._by_offset(changes)):
            return self.data
        if self.form == "docx":
            return word_file.with_changes(self.data, by_offset)
        mark, characters = _decoded(self.data, self.encoding)
        if self.is_markup:
            text = web_page.with_changes(characters, by_offset, self.encoding)
        else:
            text = _with_changes(characters, by_offset)
        try:
            return mark + text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:  # such as a simplified character in Big5
            return _STRAY_BYTE.sub("\ufffd", text).encode("utf-8-sig")

    def _by_offset(self, changes: Iterable[Change]) -> dict[int, str]:
        pairs = (_in_place_of_each(self.text[each.start : each.end], each) for each in changes)
        return {offset: text for each in pairs for offset, text in each if text != self.text[offset]}


def _in_place_of_each(found: str, change: Change) -> Iterator[tuple[int, str]]:
    """By offset. A character that stays keeps its place, and so its formatting. Line ends always stay."""
    offsets = [change.start + n for n, each in enumerate(found) if each not in "\r\n\t"]
    old, new = _BREAK.sub("", found), _BREAK.sub("", change.text)
    texts = list(old)
    for tag, start, end, first, last in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()[::-1]:
        if tag == "insert" and texts:
            texts[max(0, start - 1)] = (
                new[first:last] + texts[0] if start == 0 else old[start - 1] + new[first:last]
            )
        elif tag in ("replace", "delete"):
            texts[start:end] = [new[n : min(n + 1, last)] for n in range(first, first + end - start)]
            texts[end - 1] += new[first + end - start : last]
    return zip(offsets, texts, strict=True)


def _with_changes(text: str, by_offset: dict[int, str]) -> str:
    return "".join(by_offset.get(offset, each) for offset, each in enumerate(text))


def read(data: bytes, limits: Limits, max_characters: int, progress: Progress = no_progress) -> Document:
    if len(data) > limits.max_bytes:
        raise BoleError(_("A file to proofread may have at most {most} MB.", most=limits.max_bytes >> 20))
    file_type = "doc" if is_web_archive(data) else tell_format(data, "text/plain")
    if file_type == "docx":
        document = Document(word_file.text_of(data, max_characters + 1), data, "docx")
        if pasted_scans(data, document.text):
            scanned = _in_a_worker(data, limits, progress)
            document = scanned if scanned.places else document
        if not document.text.strip():
            raise Unreadable("image_only" if b"media/" in data else "empty")
    elif file_type not in ("txt", "html"):
        document = _in_a_worker(data, limits, progress)
    else:
        encoding, _text = html_to_unicode("text/plain", data)
        text = _STRAY_BYTE.sub("\ufffd", _decoded(data, encoding)[1])
        if is_markup := file_type == "html" and web_page.hides_its_words(text):
            text = web_page.text_of(text, max_characters + 1)
        document = Document(text, data, "text", encoding, is_markup)
    check_length(document.text, max_characters)
    return document


def _in_a_worker(data: bytes, limits: Limits, progress: Progress) -> Document:
    with closing(Workers(f"{__name__}:extracted", 1, limits)) as worker:
        try:
            document: Document = worker.call(data, limits, None)
        except NeedsOcr as needed:
            document = worker.call(data, limits, recognise(data, needed, limits, progress, with_strips=True))
    return document


def check_length(text: str, most: int) -> None:
    if len(text) > most:
        raise BoleError(
            _(
                "The text is over the limit of {most} characters. Proofread it in parts.",
                most=format(most, ","),
            )
        )


def extracted(data: bytes, limits: Limits, scans: Scans) -> Document:
    """Runs in a worker process, since these parsers are native code."""
    from shared.extract.documents import read_draft
    from shared.extract.documents.draft import finish

    if is_web_archive(data):
        from shared.extract.pipeline import read_content

        return Document.of_text(
            read_content(data, "", None, ALL_OF_LINKS, limits).visible_text + "\n", "extracted"
        )
    file_type = tell_format(data)
    draft = read_draft(data, file_type, limits, scans)
    document = Document.of_text(finish(draft, file_type, "").text + "\n", "extracted")
    return replace(document, places=places_in(document.text, draft.sources))


def _decoded(data: bytes, encoding: str) -> tuple[bytes, str]:
    """The byte-order mark and the text. A byte that is no character is held, to be written back."""
    mark = next(filter(data.startswith, _MARKS), b"")
    try:
        return mark, data[len(mark) :].decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError):
        raise Unreadable("damaged") from None
