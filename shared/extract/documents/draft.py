"""What every kind of document is first read into, and how that becomes `Content`."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import date

from shared.extract.documents.characters import tidy
from shared.extract.ocr.scan import ScannedLine
from shared.extract.reading import BULLET, CELL, Content, FileType
from shared.extract.unreadable import Unreadable

HEADING_LENGTH = 120
BOLD_HEADING_LENGTH = 40
TITLE_LENGTH = 150
LARGER = 1.12  # than the body's type, for a heading: 12 points over 10.5 is, 11 over 10 is not
OPENING_LINES = 30  # a side column may come before the name
SENTENCE_END = ("。", "，", "；", ",", ";")
PAGE_NUMBER = re.compile(
    r"[\W_]{0,9}(?:(?:page|p\.|第|共|页码?)\W{0,3})?(?:\d{1,3}|[ivx]{1,5})"
    r"(?:\W{0,3}(?:页|頁|of|共|第|/)\W{0,3}\d{0,3}){0,4}[\W_]{0,9}",
    re.IGNORECASE,
)
# What programs and template sites put where the title belongs.
NO_TITLE = re.compile(
    r"www\.|https?:|\.(?:docx?|pdf|tex|dvi|indd|wps|com|cn)\b"
    r"|^microsoft |^untitled|^document\d*$|无标题|未命名|模板",
    re.IGNORECASE,
)
HAN = re.compile("[\u4e00-\u9fff]")
KANA = re.compile("[\u3040-\u30ff]")
HANGUL = re.compile("[\uac00-\ud7af]")
ENGLISH = re.compile(r"\b(?:the|and|of|with|for|from|university|education|experience)\b", re.IGNORECASE)


@dataclass(slots=True)
class Line:
    text: str
    size: float = 0.0  # in points; 0 if unknown
    bold: bool = False
    heading: bool = False  # the document itself calls it one
    in_margin: bool = False  # of a running header or footer
    is_numbered: bool = False


@dataclass(slots=True)
class Draft:
    lines: list[Line] = field(default_factory=list)
    stated_title: str = ""
    stated_date: str = ""  # year, month and day, with or without hyphens; a time may follow
    has_pictures: bool = False
    # If the OCR read some of it: all the text in reading order, with each scanned line in place of its words.
    sources: list[str | ScannedLine] = field(default_factory=list)


def finish(draft: Draft, file_type: FileType, url: str) -> Content:
    for line in draft.lines:
        line.text = tidy(line.text)
    lines = [line for line in draft.lines if line.text]
    text = "\n".join(line.text for line in lines)
    if not any(character.isalnum() for character in text):
        raise Unreadable("image_only" if draft.has_pictures else "empty")
    headings = _headings(lines)
    title = _title(tidy(draft.stated_title), lines, headings)
    return Content(
        file_type,
        url,
        title=title,
        text=text,
        headings=list(dict.fromkeys(line.text for line in headings)),
        date=_date(draft.stated_date),
        language=guess_language(text),
        ocr=bool(draft.sources),
        window_title=title,
        visible_text=text,
    )


def _body_size(lines: list[Line]) -> float:
    """The size of type that most of the text is set in."""
    lengths: Counter[float] = Counter()
    for line in lines:
        lengths[round(line.size * 2) / 2] += len(line.text)
    return max(lengths, key=lengths.__getitem__, default=0.0)


def _headings(lines: list[Line]) -> list[Line]:
    body = _body_size(lines) or 10.5  # Word gives no size for text in the default one
    in_bold = sum(len(line.text) for line in lines if line.bold)
    bold_is_rare = 2 * in_bold < sum(len(line.text) for line in lines)

    def is_heading(line: Line) -> bool:
        text = line.text
        if len(text) > HEADING_LENGTH or CELL in text or text.startswith(BULLET) or line.in_margin:
            return False
        if text.endswith(SENTENCE_END) or not any(character.isalpha() for character in text):
            return False
        if line.heading or line.size >= body * LARGER:
            return True
        is_short = len(text) <= BOLD_HEADING_LENGTH and not re.search(r"[:：].|\d{4}", text)
        return line.bold and bold_is_rare and is_short and (line.size >= body * 0.97 or not line.size)

    return list(filter(is_heading, lines))


def _title(stated: str, lines: list[Line], headings: list[Line]) -> str:
    """A stated title is often left over from a template, so the first page has to bear it out."""
    opening = [line for line in lines[:OPENING_LINES] if not line.in_margin] or lines
    stated = "" if NO_TITLE.search(stated) else stated.replace(CELL, " ")
    if len(stated) > 1 and _squeezed(stated) in _squeezed("".join(line.text for line in opening)):
        return stated[:TITLE_LENGTH]
    early = {id(line) for line in opening}
    if candidates := [line for line in headings if id(line) in early]:
        largest = max(candidates, key=lambda line: line.size)
        # Type no larger than that of later headings marks a section ("Education"), not the whole.
        if largest is opening[0] or sum(line.size >= largest.size for line in headings) <= 2:
            return largest.text
    first = next((line.text for line in opening if re.search(r"\w\W*\w", line.text)), opening[0].text)
    if stated and len(first) > TITLE_LENGTH:
        return stated[:TITLE_LENGTH]
    return _shortened(first.removeprefix(BULLET).replace(CELL, " "))


def _shortened(line: str) -> str:
    """Cut between clauses or words: half a birth date or identity number would no longer be recognised."""
    if len(line) <= TITLE_LENGTH:
        return line
    for boundary in r"[。；]|\. ", r"[，,;]", r" ":
        if ends := [mark.start() for mark in re.finditer(boundary, line[:TITLE_LENGTH]) if mark.start() > 10]:
            return line[: ends[-1]]
    return line[:TITLE_LENGTH].rstrip("0123456789") or line[:TITLE_LENGTH]


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _date(stated: str) -> str | None:
    try:
        day = date.fromisoformat(stated.replace("-", "")[:8])
    except ValueError:
        return None
    return day.isoformat() if day.year > 1980 else None  # 1601, 1970 and 1980 are clocks that were never set


# A document declares no language worth trusting, so its script and commonest words decide.


def guess_language(text: str) -> str | None:
    sample = text[:5000]
    han, kana, hangul = (len(script.findall(sample)) for script in (HAN, KANA, HANGUL))
    if han + kana + hangul > 0.1 * len(sample):
        return "ko" if hangul > han else "ja" if kana > 0.2 * han else "zh"
    return "en" if len(ENGLISH.findall(sample)) > 0.02 * len(sample.split()) else None
