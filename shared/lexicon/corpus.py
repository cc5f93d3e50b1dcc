"""The cleaned text that terms are mined from and the proofreader learns from."""

import re
from collections import Counter
from dataclasses import dataclass, field

from shared.fetch import urls
from shared.lexicon import cleaning
from shared.privacy.contacts import mask_contacts
from shared.progress import Advance, unwatched
from shared.store import records
from shared.store.database import Database
from shared.store.record import Record
from shared.text.fold import fold
from shared.text.words import HAN

# A line is a site's boilerplate if this many of its records, and this share of them, repeat it.
_BOILERPLATE_RECORDS, _BOILERPLATE_SHARE = 3, 0.3
_NUMBER = re.compile(r"\d+")
_PROSE = re.compile("^第|[。；？！，]|[.;?!：:]$")  # or a numbered heading
_BETWEEN_PARTS = re.compile(rf" ?[|｜丨>»：【】] ?|: | (?=[{HAN}])|(?<=[{HAN}])[ :]")


@dataclass(slots=True)
class Source:
    record_id: str
    version: int
    site: str  # empty for a record that has no address
    sentences: list[str]  # as written; `fold_aligned` folds their script


@dataclass(slots=True)
class Corpus:
    sources: list[Source]
    names: set[str] = field(default_factory=set)  # of the people who are listed, folded

    @property
    def characters(self) -> int:
        return sum(len(sentence) for source in self.sources for sentence in source.sentences)


def sentences_of(record: Record) -> list[str]:
    return cleaning.sentences(mask_contacts(record.full_text or record.title, record.contacts))


def read(database: Database, topic: str | None = None, advance: Advance = unwatched) -> Corpus:
    """The searchable records, or those of one topic. `advance` counts every record that is looked at."""
    found: list[tuple[float, str, Source]] = []
    names: set[str] = set()
    for batch in records.every(database):
        for record in batch:
            if profile := record.profile:
                names.update(map(fold, [profile.get("name", ""), *profile.get("other_names", ())]))
            if record.is_searchable and (topic is None or topic in record.topics):
                site = urls.host(record.url).removeprefix("www.") if record.url else ""
                source = Source(record.id, record.version, site, sentences_of(record))
                found.append((record.created_at, record.url or "", source))
            advance(1)
    # Ids are random. In this order, the same records always give the same lexicon.
    found.sort(key=lambda each: each[:2])
    sources = without_repeats([source for *_order, source in found])
    return Corpus(sources, {name for name in names if len(name) > 1})


def without_repeats(sources: list[Source]) -> list[Source]:
    """Boilerplate goes. Any other sentence stays once, so that copying a text adds no weight to its words."""
    records_of = Counter(source.site for source in sources)
    repeats = Counter(
        mark
        for source in sources
        for mark in {_mark(source.site, part) for each in source.sentences for part in _parts(each)}
    )

    def is_own(site: str, part: str) -> bool:
        return repeats[_mark(site, part)] < max(_BOILERPLATE_RECORDS, _BOILERPLATE_SHARE * records_of[site])

    seen: set[str] = set()
    for source in sources:
        kept: list[str] = []
        for sentence in source.sentences:
            parts = _parts(sentence)
            own = [part for part in parts if is_own(source.site, part)]
            kept += [sentence] if own == parts else own
        source.sentences = [each for each in dict.fromkeys(kept) if each not in seen]
        seen.update(source.sentences)
    return [source for source in sources if source.sentences]


def _parts(sentence: str) -> list[str]:
    """Prose is one. In a menu or a byline (来源：某网 编辑：某人), some parts repeat and some don't."""
    if _PROSE.search(sentence):
        return [sentence]
    return [part for part in _BETWEEN_PARTS.split(sentence) if any(map(str.isalpha, part))]


def _mark(site: str, part: str) -> int:
    """Equal for a site's parts that differ only in numbers, as its dates and counters do."""
    return hash((site, _NUMBER.sub("0", part)))
