"""How likely an English page is to be one person's own: a linear model over its title and opening."""

import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise

from shared.extract.people.layout import is_laid_out_as_cv, short_line_kinds
from shared.extract.people.page import PersonPage
from shared.extract.people.weights import common_words, score
from shared.text.word_lists import pattern, words

_TOKEN = re.compile(r"[^\W\d_]+|\d+|['’]s\b|[@:]")
_RANK = re.compile(r"Professor|Lecturer")
_SCHOOLING = pattern(r"\n\W{0,3}<labels.education>\W{0,2}(?:\n|\t)", re.IGNORECASE)
_HEADLINE = pattern(r"\b<english.headline_cues>\b(?! [Pp]ublications| [Pp]apers)", re.IGNORECASE)
_EVENT = pattern("<english.event_cues>")
_GROUP_TITLE = pattern(r"(?:[\w&]+ ){0,3}<english.group_titles>|(?:department|school) of .*", re.IGNORECASE)
_TITLED_LINE = re.compile(
    r"^(?:• )?(?:(?:Prof\.|Dr\.?) [A-Z][\w. -]{4,30}|[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+(?=, Ph\.?D))", re.M
)
_NAME_LINE = re.compile(
    r"\n(?:• )?(?:Dr\.? |Prof\.? )?([A-Z][a-z]+),? (?:[A-Z]\.? )?([A-Z][a-z]+)(?=$|[\t,])", re.M
)
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_ONE_PERSON = re.compile(r"\b(?:I(?!\.)|[Mm]y|[Hh]e|[Ss]he|[Hh]is|[Hh]er)\b")
_NOT_WORTH_RULES = -2.0
_NOBODY = -6.0
_OTHER_KIND = re.compile(r"NewsArticle|\b(?:Product|Recipe|JobPosting|DiscussionForumPosting)\b")
_OPENING_CHARACTERS = 1500
_LEADING_TOKENS = 30
_COUNTED_CHARACTERS = 8000
_PRONOUNS = {"i": "i", "my": "i", "me": "i", "he": "he", "his": "he", "she": "he", "her": "he"}
_PRONOUNS |= {"we": "we", "our": "we", "you": "you", "your": "you"}


def page_logit(page: PersonPage) -> float:
    declared = " ".join(str(item.get("@type")) for item in page.content.structured)
    if not page.text.strip() or _OTHER_KIND.search(declared):
        return _NOBODY
    return with_rules(page, score("page", features(page)))


def with_rules(page: PersonPage, logit: float) -> float:
    """The training pages hold few CV files, rosters or news of one person, so rules help with those."""
    sample = page.text[:_COUNTED_CHARACTERS]
    if _SCHOOLING().search(sample) and is_laid_out_as_cv(short_line_kinds(sample), sample):
        return max(logit, 0.0) + 2.0
    if logit < _NOT_WORTH_RULES:
        return logit
    return logit - _news_penalty(page) - _roster_penalty(page, sample)


def _roster_penalty(page: PersonPage, sample: str) -> float:
    """A title that names a group, or none that names a person above several people's lines."""
    names_group = bool(_GROUP_TITLE().fullmatch(page.title[:150].strip()))
    names_person = "Name" in _shapes(page.title[:150]) and not names_group
    people = len(set(_TITLED_LINE.findall(sample)))
    opening = f"{page.title} {sample[:_OPENING_CHARACTERS]}"
    speaks_as_group = names_group and bool(_WE.search(opening)) and not _ONE_PERSON.search(opening)
    return (
        1.5 * names_group
        + 2.5 * speaks_as_group
        + (0.3 if names_person else 1.0) * min(people, 6) * (people >= 3)
    )


def _news_penalty(page: PersonPage) -> float:
    # Without a title of its own, a page is given its first words, which may be any sentence.
    is_headline = len(page.title) < 140 and (page.title in page.window_title or page.title in page.headings)
    events = len(set(_EVENT().findall(page.text[:_OPENING_CHARACTERS].lower())))
    return 6.0 * bool(is_headline and _HEADLINE().search(page.title)) + 1.5 * events**2


def features(page: PersonPage) -> set[str]:
    body = _shapes(page.text[:_OPENING_CHARACTERS])
    leading = body[:_LEADING_TOKENS]
    found = {"bias", *body}
    found.update([f"{first} {second}" for first, second in pairwise(body[:100])])
    found.update([f"lead:{shape}" for shape in leading])
    found.add("first:" + " ".join(leading[:2]))
    found.add("first:" + " ".join(leading[:3]))
    for zone, line in ("title", page.window_title or page.title), ("heading", "".join(page.headings[:1])):
        if shapes := _shapes(line[:150]):
            found.update([f"{zone}:{shape}" for shape in shapes])
            found.update([f"{zone}:{first} {second}" for first, second in pairwise(["^", *shapes, "$"])])
            found.add(f"{zone}={' '.join(shapes[:6])}")
    for heading in page.headings[1:12]:
        found.update([f"section:{shape}" for shape in _shapes(heading[:40])])

    sample = page.text[:_COUNTED_CHARACTERS]
    lower = sample.lower()
    found.update([f"cue:{cue}" for cue in words("english.page_cues") if cue in lower])
    counts = {
        "length": len(page.text) // 100,
        "ranks": len(_RANK.findall(sample)),
        "emails": sample.count("@"),
        "names": body.count("Name") * 40 // (len(body) + 1),
        "name lines": _name_lines(sample),
    }
    counts |= Counter(filter(None, map(_PRONOUNS.get, body)))
    for name, count in counts.items():
        found.update([f"{name}>={1 << power}" for power in range(min(count.bit_length(), 9))])
    return found


def _shapes(text: str) -> list[str]:
    """Common words stand for themselves, and all others for their shape, so that no name is learned."""
    return list(map(_shape, _TOKEN.findall(text)))


@lru_cache(maxsize=20_000)
def _shape(token: str) -> str:
    if token.lower() in common_words():
        return token.lower()
    if token.isdigit():
        return "Year" if len(token) == 4 and token[:2] in ("19", "20") else f"Digits{min(len(token), 5)}"
    if not token[0].isalpha():
        return token.replace("’", "'")
    if len(token) == 1:
        return "Alert"
    return "Capitals" if token.isupper() else "Name" if token[0].isupper() else "Rare"


def _name_lines(text: str) -> int:
    common = common_words()
    lines = set(_NAME_LINE.findall(f"\n{text}"))  # far quicker to search for than "^"
    return sum(first.lower() not in common and last.lower() not in common for first, last in lines)
