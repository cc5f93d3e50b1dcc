"""Lays a record's fields beside its source text, and finds the words that each came from."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count, pairwise
from typing import Any

from shared.extract.wording import PROFILE_LABELS, as_line
from shared.i18n import _
from shared.store.record import PROFILE_FIELD, Edit, Page, Record
from shared.text.fold import fold, fold_aligned
from shared.topic.keywords import heaviest

MOST_CHARACTERS = 60_000  # shown of one page
_MOST_PAGES, _MOST_KEYWORDS, _MARKS_A_KEYWORD = 6, 12, 20


@dataclass(frozen=True, slots=True)
class Value:
    text: str
    mark: int | None = None  # the number of its marks in the text
    quote: str = ""  # evidence from outside the body text, such as a footer


@dataclass(frozen=True, slots=True)
class Field:
    name: str
    label: str
    values: list[Value]
    edit: Edit | None = None
    origins: list[str] = field(
        default_factory=list
    )  # of what is shown, unless all of it is the only source's
    outranked: list[tuple[str, str]] = field(
        default_factory=list
    )  # other sources' values, with their origins


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    marks: list[int]
    opens: list[int]  # the marks whose first piece it is


@dataclass(slots=True)
class Source:
    page: Page | None  # None for a text that a curator typed
    text: str
    spans: list[tuple[int, int, int]] = field(default_factory=list)  # start, end, mark

    def lines(self) -> Iterator[tuple[bool, list[Piece]]]:
        """Whether each line is a heading, and its pieces."""
        headings = set(self.page.headings if self.page else ())
        cuts = sorted({place for start, end, _mark in self.spans for place in (start, end)})
        opened: set[int] = set()
        for line in re.finditer(r"[^\n]*\S[^\n]*", self.text):
            inside = cuts[bisect_left(cuts, line.start() + 1) : bisect_left(cuts, line.end())]
            near = [span for span in self.spans if span[0] < line.end() and span[1] > line.start()]
            pieces = []
            for start, end in pairwise([line.start(), *inside, line.end()]):
                marks = sorted({mark for low, high, mark in near if low <= start < high})
                pieces.append(
                    Piece(self.text[start:end], marks, [each for each in marks if each not in opened])
                )
                opened.update(marks)
            yield line[0] in headings, pieces


class Sheet:
    def __init__(self, record: Record, keywords: Mapping[str, float]) -> None:
        shown = [page for place, page in enumerate(record.sources) if not place or not page.is_copy]
        self.sources = [Source(page, page.text[:MOST_CHARACTERS]) for page in shown[:_MOST_PAGES]]
        paged = {page.text for page in shown}
        typed = (
            part.fields.get("text") for part in record.parts if "text" in part.corrections | part.imports
        )
        self.sources[:0] = [
            Source(None, text[:MOST_CHARACTERS]) for text in typed if text and text not in paged
        ]
        self._numbers = count(1)
        self.fields = list(self._fields(record))
        if found := self._keywords(keywords):
            self.fields.append(Field("keywords", _("Keywords"), found))

    def _fields(self, record: Record) -> Iterator[Field]:
        """Those that have a value, or that a curator emptied."""
        profile = dict(record.profile or {})
        for name, label in PROFILE_LABELS.items():
            edit = record.corrections.get(PROFILE_FIELD + name)
            if name in profile or edit:
                shown = [self._value(name, item) for item in _items(profile.get(name))]
                yield Field(name, _(label), shown, edit, *_provenance(record, PROFILE_FIELD + name))

    def _value(self, name: str, item: Any) -> Value:
        parts = [str(part) for part in item.values()] if isinstance(item, dict) else [str(item)]
        quotes = [(source, _evidence(source.page, name, item)) for source in self.sources]
        for source, quote in quotes:
            if quote and (place := _find(source.text, quote)):
                inner = [_find(source.text, part, *place) for part in parts if name != "country"]
                return Value(as_line(item), self._mark(source, [each for each in inner if each] or [place]))
        for source in self.sources if name != "country" and parts else ():
            if place := _find(source.text, max(parts, key=len)):
                return Value(as_line(item), self._mark(source, [place]))
        return Value(as_line(item), quote=next((quote for _source, quote in quotes if quote), ""))

    def _keywords(self, keywords: Mapping[str, float]) -> list[Value]:
        """The heaviest that stand in the first text."""
        if not self.sources:
            return []
        found, folded = list[Value](), fold_aligned(self.sources[0].text)
        for word, _weight in heaviest(keywords):
            if len(found) < _MOST_KEYWORDS and (places := _places_of(fold(word), folded)):
                mark = self._mark(self.sources[0], places[:_MARKS_A_KEYWORD])
                found.append(Value(f"{word} ×{len(places)}", mark))
        return found

    def _mark(self, source: Source, places: list[tuple[int, int]]) -> int:
        number = next(self._numbers)
        source.spans += [(start, end, number) for start, end in places]
        return number


def _provenance(record: Record, name: str) -> tuple[list[str], list[tuple[str, str]]]:
    speakers, shown = record.speakers(name), record.fields.get(name)
    origins: list[str] = [part.origin_of(name) for part in speakers] or ["edit"] * (
        name in record.corrections
    )
    outranked: dict[str, str] = {}
    if isinstance(shown, list):
        origins += ["import" for part in speakers if name in part.imported and name not in part.corrections]
    else:
        origins = origins[:1]
        for part in record.parts:
            layers = (part.fields, part.origin_of(name)), (part.imported, "import"), (part.crawled, "crawl")
            for said, origin in layers:
                if said.get(name, shown) != shown:
                    outranked.setdefault(as_line(said[name]), origin)
    usual = "crawl" if any(part.crawled for part in record.parts) else record.origin
    return [each for each in dict.fromkeys(origins) if each != usual], list(outranked.items())


def _places_of(keyword: str, text: str) -> list[tuple[int, int]]:
    if keyword not in text:  # spares most keywords a pattern
        return []
    pattern = rf"\b{re.escape(keyword)}[a-z]*" if keyword.isascii() else re.escape(keyword)
    return [match.span() for match in re.finditer(pattern, text)]


def _items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value] if value else []


def _evidence(page: Page | None, name: str, item: Any) -> str:
    said = dict(page.profile or {}).get(name) if page else None
    if not page or item not in _items(said):
        return ""
    return page.evidence.get(f"{name}.{said.index(item)}" if isinstance(said, list) else name, "")


def _find(text: str, words: str, start: int = 0, end: int = MOST_CHARACTERS) -> tuple[int, int] | None:
    """As they are, or with other white space between them."""
    if not words.strip():
        return None
    if (place := text.find(words, start, end)) >= 0:
        return place, place + len(words)
    match = re.compile(r"\s+".join(map(re.escape, words.split()[:80]))).search(text, start, end)
    return match.span() if match else None
