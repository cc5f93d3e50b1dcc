"""What a person works on: the subjects, areas and papers that search weighs above a passing mention."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from shared.extract.profile import Entry
from shared.privacy.contacts import mask_contacts
from shared.store.record import Record
from shared.text import subjects
from shared.text.fold import fold
from shared.text.subjects import Subject

MAX_AREAS = 30
MAX_WORKS = 100
MAX_TITLE = 300  # characters
MAX_TEXT = 30_000  # characters that are read for subjects
MAX_MENTIONS = 20  # of one subject
EMBEDDED_WORKS = 8
MAIN_SUBJECTS, OPENING = 3, 4000  # among so many characters


def areas_of(record: Record) -> list[str]:
    return [each[:MAX_TITLE] for each in (record.profile or {}).get("research_areas", [])[:MAX_AREAS]]


def works_of(record: Record) -> list[Entry]:
    profile = record.profile or {}
    return [*profile.get("papers", []), *profile.get("books", [])][:MAX_WORKS]


def title_of(work: Entry) -> str:
    return (work.get("title") or work.get("text", ""))[:MAX_TITLE]


def folded(lines: Iterable[str], record: Record) -> str:
    return fold(mask_contacts("\n".join(lines), record.contacts))


def subject_counts(folded_text: str, *, least: int = 1) -> Counter[Subject]:
    """Those that it names; and the broader ones, within which it names at least `least`."""
    named = Counter(subjects.mentioned(folded_text[:MAX_TEXT]))
    within = Counter(broader for each in named.elements() for broader in each.ancestors)
    return named + Counter({each: count for each, count in within.items() if count >= least or each in named})


def subject_terms(counts: Counter[Subject]) -> list[str]:
    return [each.term for each, count in counts.items() for _ in range(min(count, MAX_MENTIONS))]


def main_subjects(record: Record) -> list[Subject]:
    """Those that her page names most."""
    named = Counter(subjects.mentioned(fold(record.text[:OPENING])))
    return [subject for subject, _ in named.most_common(MAIN_SUBJECTS)]


def phrases_of(record: Record) -> dict[str, str]:
    """What is embedded of a person, by key: her areas, first papers' titles and main subjects."""
    if not record.profile:
        return {}
    titles = [each["title"][:MAX_TITLE] for each in works_of(record) if each.get("title")][:EMBEDDED_WORKS]
    lines = mask_contacts("\n".join([*areas_of(record), *titles]), record.contacts).split("\n")
    lines += (each.english[0] for each in main_subjects(record))
    return {phrase_key(each): each for each in lines if each.strip()}


def phrase_key(phrase: str) -> str:
    return hashlib.blake2b(" ".join(fold(phrase).split()).encode(), digest_size=8).hexdigest()
