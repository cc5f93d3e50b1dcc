"""Is this page one person's own, and what does it say of them? See docs/people.md."""

import math

from shared.extract.people import structured
from shared.extract.people.assemble import assemble, overlay
from shared.extract.people.careers import find_title, present_posts, read_career
from shared.extract.people.contacts import find_email, find_homepage, find_phone
from shared.extract.people.distinctions import find_doctoral_supervisor, find_held_honours
from shared.extract.people.employer import find_employer, names_an_organization
from shared.extract.people.entries import find_entries
from shared.extract.people.facts import Facts, Found
from shared.extract.people.identifiers import find_identifiers
from shared.extract.people.interests import find_research_areas
from shared.extract.people.layout import ENTRY_KINDS, LISTING_KINDS, short_line_kinds
from shared.extract.people.names import has_post, other_names
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import YEAR
from shared.extract.people.sub_pages import find_sub_pages
from shared.extract.people.verdict import WORTH_A_LOOK, find_subject, glance
from shared.extract.reading import Block, Content, Reading, Subject, line_key
from shared.text.simplified import fold_words

__all__ = ["read_person"]

_EDGE = 80  # lines
_LONGEST_FACT = 80  # characters
_SHARED_FIELDS = {"title", "organization", "degree", "school", "major", "research"}
_WORTH_READING = -0.7  # log-odds below which a page is clearly no profile, and its fields aren't looked for


def read_person(content: Content) -> Reading:
    subject = content.subject or _subject_of_text(content)
    confidence = 1 / (1 + math.exp(-max(-20.0, min(20.0, subject.logit))))
    reading = Reading(content, subject.logit > 0, confidence)
    if subject.logit < _WORTH_READING:
        return reading
    page = PersonPage(content, subject.name)
    facts = _read_facts(page, subject)
    if marked_up := structured.find_person(content):
        facts = overlay(structured.read_facts(marked_up[0]), facts)
    if facts.name or facts.posts or facts.studies:
        reading.person = assemble(facts, page)
        name = reading.person.profile.get("name", "")
        if (
            reading.is_profile
            and content.file_type == "html"
            and name
            and name.split()[-1] not in content.title
        ):
            content.title = name  # and not 师资队伍, as all of its colleagues' pages are called
    if reading.is_profile:
        edges = (*content.blocks[:_EDGE], *content.blocks[-_EDGE:])
        told = _told_lines(page, facts)
        reading.edge_lines = frozenset(
            line_key(block.text) for block in edges if not (_is_fact(block) or fold_words(block.text) in told)
        )
        reading.sub_pages = [] if content.known.person else find_sub_pages(content)
        reading.checksum = f"{line_key(''.join(content.visible_text.split())):x}"
    return reading


def _is_fact(block: Block) -> bool:
    """Three lecturers in a row don't make 职称：讲师 a line of the site's template."""
    if block.zone != "own" or len(block.text) > _LONGEST_FACT:
        return False
    return has_post(block.text) or not _SHARED_FIELDS.isdisjoint(short_line_kinds(block.text))


def _told_lines(page: PersonPage, facts: Facts) -> set[str]:
    """Colleagues also share a department, a list of areas, a school or a paper."""
    told = {block.text for block in page.card if block.zone == "own" and names_an_organization(block.text)}
    for section in page.sections:
        if section.kind in ENTRY_KINDS:
            told.update(line for line in section.lines[-_EDGE:] if YEAR.search(line))
        elif section.kind in LISTING_KINDS:
            told.update(section.lines)
    return told | {area.evidence for area in facts.research_areas}


def _subject_of_text(content: Content) -> Subject:
    glanced = glance(content, content.text, content.headings)
    return find_subject(content, glanced) if glanced.logit > WORTH_A_LOOK else glanced


def _read_facts(page: PersonPage, subject: Subject) -> Facts:
    posts, studies = read_career(page)
    aliases = other_names(page)
    names = [subject.name, *(name.value for name in aliases)]
    return Facts(
        name=Found(subject.name, subject.evidence) if subject.name else None,
        other_names=aliases,
        title=find_title(present_posts(posts)),
        organization=find_employer(page, posts, studies),
        email=find_email(page, names),
        phone=find_phone(page),
        homepage=find_homepage(page),
        doctoral_supervisor=find_doctoral_supervisor(page),
        identifiers=find_identifiers(page, names),
        research_areas=find_research_areas(page),
        posts=posts,
        studies=studies,
        honours=find_held_honours(page),
        entries=find_entries(page),
    )
