"""From what was found to a profile, with each value as the page wrote it and beside its evidence."""

from dataclasses import fields
from typing import Any, TypeVar, cast

from shared.extract.people.chinese.names import is_han
from shared.extract.people.country import find_country
from shared.extract.people.facts import Facts, Post, Study
from shared.extract.people.page import PersonPage
from shared.extract.profile import Profile
from shared.extract.reading import Person

_Record = TypeVar("_Record", Post, Study)
_POST_KEYS = ("title", "organization", "start", "end")
_STUDY_KEYS = ("degree", "major", "school", "start", "end")
_MOST_RECORDS = 100


def overlay(stated: Facts, read: Facts) -> Facts:
    """Markup outranks prose, except where prose has more to say."""
    merged = Facts(
        **{item.name: getattr(stated, item.name) or getattr(read, item.name) for item in fields(Facts)}
    )
    merged.posts, merged.studies = stated.posts + read.posts, stated.studies + read.studies
    merged.name = read.name or stated.name  # a plug-in may fill in a login
    merged.research_areas = read.research_areas or stated.research_areas
    merged.entries = stated.entries | read.entries
    return merged


def assemble(facts: Facts, page: PersonPage) -> Person:
    profile: dict[str, Any] = {}
    evidence: dict[str, str] = {}

    def append(key: str, value: object, words: str) -> None:
        evidence[f"{key}.{len(profile.setdefault(key, []))}"] = page.as_written(words)
        profile[key].append(value)

    for key in "name", "title", "organization", "email", "phone", "homepage":
        if found := getattr(facts, key):
            # Full-width letters make no address, so these two stay folded.
            profile[key] = found.value if key in ("email", "homepage") else page.as_written(found.value)
            evidence[key] = page.as_written(found.evidence)
    if facts.name and is_han(profile["name"]) and not any(map(str.isascii, profile["name"].split())):
        profile["name"] = "".join(profile["name"].split())  # 王 明, spaced to line up with longer names
    employer = facts.organization.value if facts.organization else ""
    if country := find_country(employer, profile.get("email", ""), page.content.url):
        profile["country"], evidence["country"] = country.value, page.as_written(country.evidence)
    for key in "other_names", "research_areas":
        for found in getattr(facts, key):
            append(key, page.as_written(found.value), found.evidence)
    for post in _distinct(facts.posts, _POST_KEYS):
        append("positions", _values(post, _POST_KEYS, page), post.evidence)
    for study in _distinct(facts.studies, _STUDY_KEYS):
        append("education", _values(study, _STUDY_KEYS, page), study.evidence)
    for key, entries in facts.entries.items():
        for entry in entries:
            written = {
                part: page.as_written(value) if isinstance(value, str) else value
                for part, value in entry.items()
            }
            append(key, written, entry["text"])
    for honour, words in facts.honours:
        append("honours", honour, words)
    for key, found in facts.identifiers.items():
        profile[key], evidence[key] = found
    if facts.doctoral_supervisor:
        profile["doctoral_supervisor"] = True
        evidence["doctoral_supervisor"] = page.as_written(facts.doctoral_supervisor.evidence)
    return Person(cast(Profile, profile), evidence)


def _values(record: Post | Study, keys: tuple[str, ...], page: PersonPage) -> dict[str, str]:
    return {key: " ".join(page.as_written(value).split()) for key in keys if (value := getattr(record, key))}


def _distinct(records: list[_Record], keys: tuple[str, ...]) -> list[_Record]:
    """Drop a record that says nothing beyond another."""
    by_values: dict[tuple[str, ...], _Record] = {}
    for record in records[: 2 * _MOST_RECORDS]:
        by_values.setdefault(tuple(getattr(record, key).lower() for key in keys), record)
    kept = [
        record for values, record in by_values.items() if not any(_adds(other, values) for other in by_values)
    ]
    return kept[:_MOST_RECORDS]


def _adds(fuller: tuple[str, ...], values: tuple[str, ...]) -> bool:
    """The title or degree must be the same: 副教授 holds 教授, but is another post."""
    if values[0] not in ("", fuller[0]) or fuller == values:
        return False
    return all(whole.startswith(part) for whole, part in zip(fuller, values, strict=True))
