"""Finds laws among the searchable records. They are read at that moment, so a hidden one is never quoted."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property

import sqlalchemy as sql

from shared.index import analyzer
from shared.index.indexer import Index
from shared.index.tree import Boost, Node, Phrase, Terms, either
from shared.statutes import articles, titles
from shared.statutes.articles import Number
from shared.store import records
from shared.store.record import Record
from shared.store.tables import edits, pages
from shared.text import words
from shared.text.fold import fold

_LOOKED_AT = 60  # records, for one law
_LOOKED_AT_FOR_WORDS = 8
_OPENING = 300  # characters
_DAY = re.compile(r"((?:19|20)\d\d) ?[-年.] ?(\d\d?) ?[-月.] ?(\d\d?)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_EXCERPT = re.compile("节[选录]|摘[录要]")
_MAY_LACK = 0.02  # of its articles, where a label was misprinted


@dataclass(frozen=True)
class Copy:
    """A record that holds one version of a law, or a part of one."""

    record: Record
    title: str

    @cached_property
    def split(self) -> articles.Split:
        return articles.split(self.title, self.record.text)

    @cached_property
    def name(self) -> str:
        return titles.name_in(self.title)

    @cached_property
    def date(self) -> str:
        """The latest that its title or preamble gives; else its page's, or the day when it was stored."""
        for head in self.title, self.split.preamble[:1500]:
            if days := [f"{year}-{int(month):02}-{int(day):02}" for year, month, day in _DAY.findall(head)]:
                return max(days)
            if head is self.title and (year := _YEAR.search(head)):
                return year[0]
        page = self.record.main_page
        return (page and page.date) or date.fromtimestamp(self.record.created_at).isoformat()

    def is_of(self, year: str) -> bool:
        """`year` is from `versions`. A law is also known by the day when it took effect."""
        return self.date.startswith(year[:4]) or f"自{year}起" in self.articles[-1].text

    @cached_property
    def keeps_paragraphs(self) -> bool:
        """Some sources run each article into one line."""
        return any("。\n" in text for _number, text in self.split.articles[:-1])

    @cached_property
    def articles(self) -> list["Article"]:
        return [Article(self, number, text) for number, text in self.split.articles]


@dataclass(frozen=True, slots=True, eq=False)
class Article:
    copy: Copy
    number: Number
    text: str

    @property
    def paragraphs(self) -> list[str]:
        """Empty if they can't be told apart."""
        return articles.paragraphs(self.text) if self.copy.keeps_paragraphs else []


class Law:
    """All that is stored of it."""

    def __init__(self, copies: Iterable[Copy]) -> None:
        self.copies = sorted((each for each in copies if each.articles), key=lambda each: each.date)[::-1]
        self.articles: defaultdict[Number, list[Article]] = defaultdict(list)  # the newest version first
        for copy in self.copies:
            for article in copy.articles:
                self.articles[article.number].append(article)
        self.last = max(self.articles, default=Number(0))
        in_full = (copy for copy in self.copies if not _EXCERPT.search(fold(copy.title)))
        held = {article.number.main for copy in in_full for article in copy.articles}
        self.is_unbroken = 1 in held and len(held) >= (1 - _MAY_LACK) * self.last.main
        self.is_whole = self.is_unbroken and any(
            copy.split.has_the_end and copy.articles[-1].number == self.last for copy in self.copies
        )


class Library:
    """For one text or one search: it remembers what it has read."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._named: dict[str, dict[str, str]] = {}  # by record, as `titles.of_page` gives them
        self._copies: dict[tuple[str, str], Copy | None] = {}
        self._laws: dict[frozenset[str], Law] = {}

    def law(self, key: str, number: Number) -> Law:
        """`key` is from `titles`. Where each article is a record, that of `number` is among those found."""
        marks = tuple(dict.fromkeys(analyzer.marks(key)))
        tree = either(
            [
                Boost(Terms("title", marks), 4),
                Terms("title", (*analyzer.marks(number.label), str(number.main))),
                Terms("headings", marks),
                Phrase("body", tuple(words.units(key))),
            ]
        )
        ids = [each for each in self._found(tree, _LOOKED_AT) if key in self._named[each]]
        copies = self._read([(each, key) for each in ids])
        which = frozenset([key, *ids])
        if which not in self._laws:
            self._laws[which] = Law(copies)
        return self._laws[which]

    def holding(self, phrase: str) -> list[Copy]:
        """Some laws that have these very words."""
        ids = self._found(Phrase("body", tuple(words.units(fold(phrase)))), _LOOKED_AT)
        named = [(each, next(iter(self._named[each]))) for each in ids if self._named[each]]
        return self._read(named[:_LOOKED_AT_FOR_WORDS])

    def _found(self, tree: Node, limit: int) -> list[str]:
        """Laws are long, so at first only the titles are read."""
        ids = list(self._index.search(tree, limit).scores)
        if new := [each for each in ids if each not in self._named]:
            heads = sql.select(pages.c.record_id, pages.c.title, sql.func.substr(pages.c.text, 1, _OPENING))
            retitled = sql.select(edits.c.record_id).where(
                edits.c.record_id.in_(new), edits.c.field == "title"
            )
            self._named |= {each: {} for each in new}
            with self._index.database.read() as connection:
                for record_id, title, opening in connection.execute(heads.where(pages.c.record_id.in_(new))):
                    self._named[record_id] |= titles.of_page(title or "", opening or "")
                for record in records.load(connection, set(connection.scalars(retitled))).values():
                    self._named[record.id] = titles.of_page(record.title, record.text[:_OPENING])
        return ids

    def _read(self, wanted: list[tuple[str, str]]) -> list[Copy]:
        """Each is a record's id, and the key of the law that it holds."""
        if new := [each for each in wanted if each not in self._copies]:
            with self._index.database.read() as connection:
                loaded = records.load(connection, [record_id for record_id, _key in new])
            for record_id, key in new:
                record = loaded.get(record_id)
                is_shown = record is not None and record.is_searchable
                self._copies[record_id, key] = (
                    Copy(record, self._named[record_id][key]) if record and is_shown else None
                )
        return [copy for each in wanted if (copy := self._copies[each])]
