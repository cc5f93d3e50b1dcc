"""The cleaned text that terms are mined from and the proofreader learns from."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field

from shared.fetch import urls
from shared.lexicon import cleaning
from shared.store import records
from shared.store.database import Database
from shared.text.contacts import mask_contacts
from shared.text.fold import fold

# A sentence is a site's boilerplate if this many of its records, and this share of them, repeat it.
_BOILERPLATE_RECORDS, _BOILERPLATE_SHARE = 3, 0.3
_NUMBER = re.compile(r"\d+")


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


def sentences_of(record: records.Record) -> list[str]:
    return cleaning.sentences(mask_contacts(record.full_text or record.title, record.contacts))


def read(
    database: Database, topic: str | None = None, advance: Callable[[int], None] = lambda _count: None
) -> Corpus:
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
    repeats = Counter(mark for source in sources for mark in set(_marks(source)))
    seen: set[str] = set()
    for source in sources:
        too_often = max(_BOILERPLATE_RECORDS, _BOILERPLATE_SHARE * records_of[source.site])
        kept = []
        for sentence, mark in zip(source.sentences, _marks(source), strict=True):
            if repeats[mark] < too_often and sentence not in seen:
                seen.add(sentence)
                kept.append(sentence)
        source.sentences = kept
    return [source for source in sources if source.sentences]


def _marks(source: Source) -> list[int]:
    """Equal for a site's sentences that differ only in numbers, as its dates and counters do."""
    return [hash((source.site, _NUMBER.sub("0", sentence))) for sentence in source.sentences]
