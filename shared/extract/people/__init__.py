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
from shared.extract.people.page import Page
from shared.extract.reading import Content, Reading

__all__ = ["read_person"]

_HAN = re.compile("[一-鿿]+")
_WORTH_READING = -0.7  # log-odds below which a page is clearly no profile, and its fields aren't looked for


def read_person(content: Content) -> Reading:
    page = Page(content)
    marked_up = structured.find_person(content) if content.structured else None
    markup_odds = 0.0 if not marked_up else 8.0 if marked_up[1] else 3.0
    odds, facts = (_read_chinese if is_chinese(page) else _read_english)(page, markup_odds)
    if marked_up and odds >= _WORTH_READING:
        facts = overlay(structured.read_facts(marked_up[0]), facts or Facts())
    confidence = 1 / (1 + math.exp(-max(-20.0, min(20.0, odds))))
    if facts is None or not (facts.name or facts.posts or facts.studies):
        return Reading(content, odds > 0, confidence)
    _add_shared_fields(facts, page)
    return Reading(content, odds > 0, confidence, assemble(facts, page))


def is_chinese(page: Page) -> bool:
    """Told from the opening, since a Chinese profile may go on with pages of English citations."""
    opening = page.text[:600]
    return sum(map(len, _HAN.findall(opening))) > len(opening) / 10


def _read_chinese(page: Page, prior: float) -> tuple[float, Facts | None]:
    subject = find_subject(page)
    odds = prior + chinese_verdict.log_odds(page, subject)
    if odds < _WORTH_READING:
        return odds, None
    return odds, chinese_reader.read_facts(page, subject.name if subject else None)


def _read_english(page: Page, prior: float) -> tuple[float, Facts | None]:
    odds = prior + english_verdict.log_odds(page)
    return odds, english_reader.read_facts(page, find_name(page)) if odds >= _WORTH_READING else None


def _add_shared_fields(facts: Facts, page: Page) -> None:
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
