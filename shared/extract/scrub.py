"""Applies `shared.privacy.sensitive` to everything in a reading or a profile that could be stored."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from shared.extract.profile import Profile
from shared.extract.reading import Person, Reading
from shared.privacy.fields import cut_fields
from shared.privacy.sensitive import cut_identity_numbers, cut_sensitive_facts

# Names, addresses on the web and titles of works: "Married with Children" may be a paper.
VERBATIM_FIELDS = {"name", "other_names", "country", "email", "phone", "homepage", "papers", "books"}
# 王明，男，…，教授 in a staff list, a news item or a notice; not a party to a court case.
_SEX_IN_PROSE = re.compile("，[男女]，")
_BIOGRAPHICAL_NOTE = re.compile(
    r"^(?!.{0,12}(?:[原被]告|[诉訴请請行护護理害证證三]人))(?=.{2,30}，[男女]，)"
    r"(?=.*(?:教授|研究[员員生]|[讲講医醫程][师師]|[博硕碩院]士|[现現]任)).*",
    re.MULTILINE,
)
# The header of a table of people, with a private column.
_STAFF_TABLE = re.compile(
    r"(?:姓 ?名|Name)\t[^\n]{0,200}(?:出生|年龄|民族|籍贯|政治面貌|住址|(?i:birth|religion|ethnicity))"
)


def scrub_profile(profile: Profile) -> Profile:
    """A copy without sensitive facts. A value or entry that held nothing else is left out."""
    return _scrub_person(Person(profile, {})).profile


def scrub_reading(reading: Reading) -> Reading:
    """Cuts in place: identity numbers always, the other facts wherever a person is described."""
    content = reading.content
    about_a_person = reading.person is not None or reading.is_profile
    cut: Callable[[str], str] = cut_sensitive_facts if about_a_person else _cut_from_other_page
    content.title = cut(content.title)
    uncut, content.text = content.text, cut(content.text)
    if content.text != uncut:
        lines = set(content.text.split("\n"))
        content.headings = [heading for heading in map(cut, content.headings) if heading and heading in lines]
        cut = cache(cut)
        content.links = [  # the words around a link are pieces of the text
            link._replace(anchor=cut(link.anchor), context=cut(link.context)) if link.in_body else link
            for link in content.links
        ]
    if reading.person is not None:
        reading.person = _scrub_person(reading.person)
        content.title = content.title or reading.person.profile.get("name", "")
    return reading


def _cut_from_other_page(text: str) -> str:
    if _SEX_IN_PROSE.search(text):
        text = _BIOGRAPHICAL_NOTE.sub(lambda note: cut_sensitive_facts(note[0]), text)
    if "\t" in text and _STAFF_TABLE.search(text):
        text = cut_fields(text)
    return cut_identity_numbers(text)


def _scrub_person(person: Person) -> Person:
    profile: dict[str, Any] = {}
    old_paths: dict[str, str] = {}  # entries move up when one before them goes, and their evidence with them
    for field, value in person.profile.items():
        verbatim = field in VERBATIM_FIELDS
        if isinstance(value, list):
            entries = [(place, _scrub_value(entry, verbatim)) for place, entry in enumerate(value)]
            kept = [(place, entry) for place, entry in entries if entry]
            old_paths |= {f"{field}.{new}": f"{field}.{old}" for new, (old, _) in enumerate(kept)}
            scrubbed: Any = [entry for _, entry in kept]
        else:
            scrubbed = _scrub_value(value, verbatim)
        if scrubbed:
            profile[field] = scrubbed
            old_paths[field] = field
    cut_words = {words: cut_sensitive_facts(words) for words in set(person.evidence.values())}
    evidence = {
        path: words
        for path, old in old_paths.items()
        if (words := cut_words.get(person.evidence.get(old, "")))
    }
    return Person(cast(Profile, profile), evidence)


def _scrub_value(value: Any, verbatim: bool) -> Any:
    if isinstance(value, str):
        return cut_identity_numbers(value) if verbatim else cut_sensitive_facts(value)
    if isinstance(value, dict):
        parts = {key: part for key, old in value.items() if (part := _scrub_value(old, verbatim))}
        return {} if "text" in value and "text" not in parts else parts
    return value
