"""A file to proofread, and the same file corrected. Unlike a crawled page, it is neither tidied nor cut."""

import codecs
import re
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.extract.formats import tell_format
from shared.extract.limits import Limits
from shared.extract.reading import ALL_OF_LINKS
from shared.extract.unreadable import Unreadable
from shared.extract.web_archive import is_web_archive
from shared.extract.workers import Workers
from shared.i18n import _
from shared.proofread import web_page, word_file

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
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

    @classmethod
    def of_text(cls, text: str, form: Literal["pasted", "extracted"] = "pasted") -> "Document":
        text = _STRAY_BYTE.sub("\ufffd", text)
        return cls(text, text.encode(), form)

    @property
    def is_converted(self) -> bool:
        """Then offsets mean nothing without `text`."""
        return self.is_markup or self.form in ("docx", "extracted")

    def corrected(self, changes: Iterable[Change]) -> bytes:
        """In the same encoding, with the same line ends, or in Word with the same formatting."""
        by_offset: dict[int, str] = {}
        for change in changes:
            last = change.end - change.start - 1
            by_offset |= {change.start + n: change.text[n : n + 1] for n in range(last)}
            by_offset[change.end - 1] = change.text[last:]
        if not by_offset:
            return self.data
        if self.form == "docx":
            return word_file.with_changes(self.data, by_offset)
        mark, characters = _decoded(self.data, self.encoding)
        if self.is_markup:
            text = web_page.with_changes(characters, by_offset, self.encoding)
        else:
            text = "".join(by_offset.get(offset, each) for offset, each in enumerate(characters))
        try:
            return mark + text.encode(self.encoding, "surrogateescape")
        except UnicodeEncodeError:  # such as a simplified character in Big5
            return _STRAY_BYTE.sub("\ufffd", text).encode("utf-8-sig")


def read(data: bytes, limits: Limits, max_characters: int) -> Document:
    if len(data) > limits.max_bytes:
        raise BoleError(_("A file to proofread may have at most {most} MB.", most=limits.max_bytes >> 20))
    file_type = "doc" if is_web_archive(data) else tell_format(data, "text/plain")
    if file_type == "docx":
        document = Document(word_file.text_of(data, max_characters + 1), data, "docx")
        if not document.text.strip():
            raise Unreadable("image_only" if b"media/" in data else "empty")
    elif file_type in ("pdf", "doc"):
        with closing(Workers(f"{__name__}:extracted_text", 1, limits)) as worker:
            document = Document.of_text(worker.call(data, limits), "extracted")
    else:
        encoding, _text = html_to_unicode("text/plain", data)
        text = _STRAY_BYTE.sub("\ufffd", _decoded(data, encoding)[1])
        if is_markup := file_type == "html" and web_page.hides_its_words(text):
            text = web_page.text_of(text, max_characters + 1)
        document = Document(text, data, "text", encoding, is_markup)
    check_length(document.text, max_characters)
    return document


def check_length(text: str, most: int) -> None:
    if len(text) > most:
        raise BoleError(
            _(
                "The text is over the limit of {most} characters. Proofread it in parts.",
                most=format(most, ","),
            )
        )


def extracted_text(data: bytes, limits: Limits) -> str:
    """Runs in a worker process, since these parsers are native code."""
    from shared.extract.pipeline import read_content

    return read_content(data, "", None, ALL_OF_LINKS, limits).visible_text + "\n"


def _decoded(data: bytes, encoding: str) -> tuple[bytes, str]:
    """The byte-order mark and the text. A byte that is no character is held, to be written back."""
    mark = next(filter(data.startswith, _MARKS), b"")
    try:
        return mark, data[len(mark) :].decode(encoding, "surrogateescape")
    except (UnicodeError, LookupError):
        raise Unreadable("damaged") from None
