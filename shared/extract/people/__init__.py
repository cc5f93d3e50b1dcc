"""Is this page one person's own, and what does it say of them? See docs/people.md."""

import math
import re

from shared.extract.people import structured
from shared.extract.people.assemble import assemble, overlay
from shared.extract.people.chinese import reader as chinese_reader
from shared.extract.people.chinese import verdict as chinese_verdict
from shared.extract.people.chinese.names import find_subject
from shared.extract.people.contacts import find_email, find_homepage, find_phone
from shared.extract.people.english import reader as english_reader
from shared.extract.people.english import verdict as english_verdict
from shared.extract.people.english.names import find_name
from shared.extract.people.entries import find_entries
from shared.extract.people.facts import Facts, Found
from shared.extract.people.interests import find_research_areas
from shared.extract.people.page import PersonPage
from shared.extract.reading import Content, Reading

__all__ = ["read_person"]

_HAN = re.compile("[一-鿿]+")
_WORTH_READING = -0.7  # log-odds below which a page is clearly no profile, and its fields aren't looked for


def read_person(content: Content) -> Reading:
    page = PersonPage(content)
    marked_up = structured.find_person(content) if content.structured else None
    markup_logit = 0.0 if not marked_up else 8.0 if marked_up[1] else 3.0
    logit, facts = (_read_chinese if is_chinese(page) else _read_english)(page, markup_logit)
    if marked_up and logit >= _WORTH_READING:
        facts = overlay(structured.read_facts(marked_up[0]), facts or Facts())
    confidence = 1 / (1 + math.exp(-max(-20.0, min(20.0, logit))))
    if facts is None or not (facts.name or facts.posts or facts.studies):
        return Reading(content, logit > 0, confidence)
    _add_shared_fields(facts, page)
    return Reading(content, logit > 0, confidence, assemble(facts, page))


def is_chinese(page: PersonPage) -> bool:
    """Told from the opening, since a Chinese profile may go on with pages of English citations."""
    opening = page.text[:600]
    return sum(map(len, _HAN.findall(opening))) > len(opening) / 10


def _read_chinese(page: PersonPage, prior: float) -> tuple[float, Facts | None]:
    subject = find_subject(page)
    logit = prior + chinese_verdict.page_logit(page, subject)
    if logit < _WORTH_READING:
        return logit, None
    return logit, chinese_reader.read_facts(page, subject.name if subject else None)


def _read_english(page: PersonPage, prior: float) -> tuple[float, Facts | None]:
    logit = prior + english_verdict.page_logit(page)
    return logit, english_reader.read_facts(page, find_name(page)) if logit >= _WORTH_READING else None


def _add_shared_fields(facts: Facts, page: PersonPage) -> None:
    """The fields that are read alike in both languages."""
    labelled = (pair for pair in page.labelled("other_names") if len(pair.value) <= 40)
    facts.other_names += [Found(pair.value, pair.evidence) for pair in labelled]
    own = facts.name.value if facts.name else ""
    facts.other_names = list({name.value: name for name in facts.other_names if name.value != own}.values())
    facts.email = facts.email or find_email(page, [own, *(name.value for name in facts.other_names)])
    facts.phone = facts.phone or find_phone(page)
    facts.homepage = facts.homepage or find_homepage(page)
    facts.research_areas = facts.research_areas or find_research_areas(page)
    facts.entries |= find_entries(page)
