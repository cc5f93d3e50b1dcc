"""A schema.org Person in JSON-LD or microdata."""

from collections.abc import Iterator
from typing import Any

from shared.extract.people.contacts import is_personal_email
from shared.extract.people.facts import Facts, Found, Post, Study
from shared.extract.reading import Content

_Item = dict[str, Any]
_DEEPEST = 4


def find_person(content: Content) -> tuple[_Item, bool] | None:
    """The page's only Person, if it is the page's subject, and whether the page calls itself a profile.

    An article's author and a site's owner are marked up as people too, so the title must name this one.
    """
    items = list(_items(content.structured, 0))
    for item in items:
        if _is(item, "ProfilePage"):
            for subject in _each(item.get("mainEntity") or item.get("about")):
                if isinstance(subject, dict) and _is(subject, "Person") and _text(subject):
                    return subject, True
    people = {_text(item): item for item in items if _is(item, "Person") and _text(item)}
    if len(people) != 1 or any(_is(item, "Article", "NewsArticle", "BlogPosting") for item in items):
        return None
    [(name, person)] = people.items()
    return (person, False) if name in (content.title or content.text[:200]) else None


def read_facts(person: _Item) -> Facts:
    def stated(*keys: str) -> list[Found]:
        values = ((key, _text(value)) for key in keys for value in _each(person.get(key)))
        return [Found(value, f"{key}: {value}") for key, value in values if value]

    def first(*keys: str) -> Found | None:
        return next(iter(stated(*keys)), None)

    facts = Facts(
        name=Found(_text(person), f"name: {_text(person)}"),
        other_names=stated("alternateName"),
        title=first("jobTitle"),
        organization=first("worksFor", "affiliation"),
        research_areas=stated("knowsAbout"),
        studies=[Study(school=school.value, evidence=school.evidence) for school in stated("alumniOf")],
    )
    if (email := first("email")) and is_personal_email(address := email.value.removeprefix("mailto:")):
        facts.email = Found(address, email.evidence)
    if phone := first("telephone"):
        facts.phone = Found(phone.value.removeprefix("tel:"), phone.evidence)
    if (homepage := first("url")) and homepage.value.startswith(("http://", "https://")):
        facts.homepage = homepage
    if facts.title:
        employer = facts.organization.value if facts.organization else ""
        facts.posts = [Post(facts.title.value, employer, tense="current", evidence=facts.title.evidence)]
    if awards := stated("award"):
        facts.entries["achievements"] = [{"text": award.value} for award in awards]
    return facts


def _items(value: Any, depth: int) -> Iterator[_Item]:
    for item in _each(value) if depth < _DEEPEST else ():
        if isinstance(item, dict):
            yield item
            yield from _items(item.get("@graph"), depth + 1)
            yield from _items(item.get("mainEntity"), depth + 1)


def _each(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _is(item: _Item, *types: str) -> bool:
    return any(
        isinstance(name, str) and name.rpartition("/")[2] in types for name in _each(item.get("@type"))
    )


def _text(value: Any) -> str:
    if isinstance(value, dict):
        names = _each(value.get("name"))[:1] or [value.get("givenName"), value.get("familyName")]
        value = " ".join(name for name in names if isinstance(name, str))
    return " ".join(value.split()) if isinstance(value, str) and len(value) <= 300 else ""
