"""Is this one person's own page? A glance at its words rules out most; a second model reads its structure."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, takewhile

from shared.extract.people import structured
from shared.extract.people.chinese import names as chinese
from shared.extract.people.facts import Found
from shared.extract.people.layout import ASIDE_KINDS, LISTING_KINDS, label_kind, short_line_kinds
from shared.extract.people.names import find_name, has_post, is_likely_name, is_same_name, names_in
from shared.extract.people.page import PersonPage, is_chinese
from shared.extract.people.periods import YEAR
from shared.extract.people.weights import Candidate, at_least, common_words, flags, score
from shared.extract.reading import BOLD, Content, Subject
from shared.text.simplified import fold_words
from shared.text.word_lists import pattern

OPENING = 1200  # characters that a glance takes in
WORTH_A_LOOK = -3.0  # log-odds
_SURE = 8.0
_SHORTEST = 8  # characters of its own

_TOKEN = re.compile(r"[^\W\d_一-鿿]+|\d+|['’]s\b|[@:]")
_CHINESE_CUES = {
    "life": pattern("<chinese.biography_cues>"),
    "event": pattern("<chinese.event_cues>"),
    "institution": pattern("<chinese.institution_cues>"),
}
_CHINESE_HEADLINE = pattern("<chinese.other_titles>")
_CHINESE_NAME = pattern(
    r"(?:^|[\s:：|(（_-])<chinese.surnames> {0,2}[一-鿿]{1,2}(?:$|[\s，,|(（_-]|的|<chinese.honorifics>)"
)
_HEADLINE = pattern(r"\b<english.headline_cues>\b(?! [Pp]ublications| [Pp]apers)", re.IGNORECASE)
_COURSE = re.compile(r"[A-Z]{2,4} ?\d{3,4}[A-Z]?\b")
_EVENT = pattern("<english.event_cues>")
_GROUP_TITLE = pattern(
    r"(?:[\w&]+ ){0,3}<english.group_titles>|(?:department|school) of .*|.{0,12}<chinese.group_titles>",
    re.IGNORECASE,
)
_OTHER_KIND = re.compile(
    r"NewsArticle|BlogPosting|\b(?:Product|Recipe|JobPosting|DiscussionForumPosting|Event)\b"
)
_TITLED = re.compile(
    r"^(?:Prof\.|Dr\.?|Professor) [A-Z][\w. -]{4,30}|^[A-Z][a-z]+ (?:[A-Z]\. )?[A-Z][a-z]+(?= is an? )", re.M
)
_DATELINE = re.compile(
    r"\b(?:Published|Posted)\b[ :]*(?:on|by|[A-Z][a-z]+ \d)|min(?:ute)?s? read|来源[:：]|作者[:：]"
)
_HOURS = re.compile("(?:周|星期)[一二三四五六日][上下]午")  # of a clinic, and no event
_LEAD = re.compile("[^:：]{0,20}")  # what may stand before a listed name; a label may not
_SUBJECT = re.compile(r"(\w+)(?:, [\w.]+,?)? (?:is|received|joined|has)\b|(I)(?: am|['’]m) ")
_PRONOUNS = {"i": "i", "my": "i", "me": "i", "he": "he", "his": "he", "she": "he", "her": "he"}
_PRONOUNS |= {"we": "we", "our": "we", "you": "you", "your": "you"}
_STEPS = (1, 2, 3, 5, 8)


def glance(content: Content, opening: str, headings: list[str]) -> Subject:
    logit = score("glance", glance_features(content, opening, headings))
    is_declared = content.structured and structured.find_person(content)
    return Subject(max(logit, WORTH_A_LOOK + 0.1) if is_declared or content.known.person else logit)


def find_subject(content: Content, glanced: Subject) -> Subject:
    page = PersonPage(content)
    name_logit, found = find_name(page)
    declared = structured.find_person(content) if content.structured else None
    if declared and declared[1]:
        return Subject(_SURE, *(structured.read_facts(declared[0]).name or ()))
    if (person := fold_words(content.known.person)) and _is_theirs(page, found, person):
        is_named = (
            found
            and chinese.is_han(found.value.value) != chinese.is_han(person)
            and is_same_name(found.value.value, person)
        )
        return Subject(_SURE, *found.value) if found and is_named else Subject(_SURE, person, person)
    if len(page.text) < _SHORTEST:
        return Subject(-_SURE)
    page.name = found.value.value if found else ""
    logit = score("page", page_features(page, glanced.logit, name_logit, found))
    return Subject(logit, *found.value) if found else Subject(logit)


def _is_theirs(page: PersonPage, found: Candidate[Found] | None, person: str) -> bool:
    """Of a page that a person's own links to as more of theirs: it names them, and is nobody else's."""
    if found and is_same_name(found.value.value, person):
        return True
    if found and is_likely_name(found.value.value) and {"label", "title", "own h1"} & set(found.features):
        return False
    heads = page.window_title, *(block.text for block in page.blocks[:40])
    is_headed = any(is_same_name(name, person) for line in heads for name in names_in(line))
    return is_headed or page.text.count(person.split()[-1]) > 1


def glance_features(content: Content, opening: str, headings: list[str]) -> set[str]:
    opening, title = opening[:OPENING], (content.window_title or content.title)[:150]
    found = {"bias"}
    if content.structured and _OTHER_KIND.search(
        " ".join(str(item.get("@type")) for item in content.structured)
    ):
        found.add("declared otherwise")
    if not opening.isascii() and is_chinese(opening[:600]):
        opening, title = fold_words(opening[: OPENING // 2]), fold_words(title)
        found |= {
            "Chinese",
            *flags(headline=_CHINESE_HEADLINE().search(title), named=_CHINESE_NAME().search(title)),
        }
        found.update(flags(introduced=_CHINESE_NAME().search(opening, 0, 200)))
        for kind, cues in _CHINESE_CUES.items():
            seen = set(cues().findall(opening))
            found.update(seen, at_least(kind, len(seen), *_STEPS))
        found.update(_card_features(opening, title))
        found.update(
            at_least("characters of the title", len(content.title) * (content.title in title), 8, 12, 18)
        )
        kinds = short_line_kinds(opening)
        if len(kinds) < 2 and found.isdisjoint({"named", "introduced", "life>=5", "a name above a post"}):
            found.add("no sign of a person")
        return found | {f"label={kind}" for kind in kinds} | set(at_least("labels", len(kinds), *_STEPS))
    body = _shapes(opening)
    found.update(_card_features(opening, title))
    found.update(body, [f"{first} {second}" for first, second in pairwise(body[:60])])
    found.update(
        [f"lead:{shape}" for shape in body[:25]], ["first:" + " ".join(body[:size]) for size in (2, 3)]
    )
    for zone, line in ("title", title), ("heading", "".join(headings[:1])[:150]):
        if shapes := _shapes(line):
            found.update([f"{zone}:{shape}" for shape in shapes], [f"{zone}={' '.join(shapes[:6])}"])
            found.update([f"{zone}:{first} {second}" for first, second in pairwise(["^", *shapes, "$"])])
    found.update([f"section:{shape}" for heading in headings[1:12] for shape in _shapes(heading[:40])])
    return found


def _card_features(opening: str, title: str) -> Iterator[str]:
    lines = opening[:300].split("\n")[:8]
    for line, below in zip(lines, [*lines[1:], ""], strict=True):
        if len(line) < 40 and has_post(f"{line} {below[:80]}") and any(map(is_likely_name, names_in(line))):
            yield "a name above a post"
            if names_in(line)[0].split()[-1] in title:
                yield "the title's name above a post"
            return


def page_features(
    page: PersonPage, glanced: float, name_logit: float, name: Candidate[Found] | None
) -> list[str]:
    opening = page.text[:OPENING]
    kinds = Counter(section.kind for section in page.sections if section.kind)
    fields = Counter(pair.kind for pair in page.pairs[:200])
    told = kinds.keys() - ASIDE_KINDS | fields.keys() - {"ignored"} - ASIDE_KINDS
    pronouns = Counter(filter(None, map(_PRONOUNS.get, _shapes(opening))))
    events = set(_EVENT().findall(opening.lower())) | set(
        _CHINESE_CUES["event"]().findall(_HOURS.sub("", opening))
    )
    features = [
        "bias",
        *at_least("glance", glanced, -3, -2, -1, 0, 1, 2, 3, 4),
        *at_least("name", name_logit, -3, -2, -1, 0, 1, 2, 4),
        *at_least("kinds", len(told), *_STEPS),
        *(f"has {kind}" for kind in told),
        *at_least(
            "repeated field", max(fields[kind] for kind in ("name", "title", "email", "research")), 3, 4, 6
        ),
        *at_least("events", len(events), 2, 3, 5),
        *at_least("events at the top", sum(cue in opening[:150].lower() for cue in events), 1, 2),
        *at_least(
            "institution cues", len(set(_CHINESE_CUES["institution"]().findall(opening, 0, 400))), 1, 2
        ),
        *(each for word, count in pronouns.items() for each in at_least(word, count, 1, 3)),
        *at_least("bytes", len(page.text.encode()), 60, 200),
        *flags(
            dateline=_DATELINE.search(opening),
            declared=page.content.structured and structured.find_person(page.content),
            cv=kinds["education"] == 1
            and 1 <= kinds["career"] <= 3
            and len(YEAR.findall(page.text, 0, 6000)) > 2,
            questions=opening.count("?\n") + opening.count("？\n") > 1,
        ),
        *_headline_features(page),
        *_other_people(page),
    ]
    features += flags(nameless=not name or name_logit < -3)
    if name:
        placed = (
            "label",
            "title",
            "window title",
            "link",
            "introduced",
            "opens the text",
            "above a post",
            "linked",
            "in the template",
            "at the top",
        )
        features += [f"name: {place}" for place in placed if place in name.features]
        features += _name_features(page)
        is_alone = not any(
            each.startswith(
                ("others alike", "others with", "others described", "others labelled", "repeated")
            )
            for each in features
        )
        is_headed = page.name_block in page.own[:4] or "label" in name.features
        if is_alone and is_headed and name_logit > -1 and not any("headline" in each for each in features):
            # Many sites give every person's page the title of their roster.
            features = [
                each
                for each in features
                if not each.startswith(("title names", "title says more, named=False"))
            ]
            features += [
                "alone at the top",
                *at_least("alone with kinds", len(told) + ("has a post" in features), 1, 2, 3),
            ]
    return features


def _name_features(page: PersonPage) -> Iterator[str]:
    head = page.name_block
    at = page.text.find(head.text if head and head.zone == "own" else page.name)
    yield from at_least("bytes above the name", len(page.text[: max(at, 0)].encode()), 60, 200, 600)
    yield from flags(
        headed=head and head.zone == "own" and head.heading,
        unseen=at < 0 and not head,
        unlikely=not is_likely_name(page.name),
    )
    works = (line for each in page.sections if each.kind in ("papers", "books") for line in each.lines[:20])
    if (
        not (head and head.heading)
        and page.name not in page.window_title
        and any(
            head.text == line if head else page.name in line and page.text.find(line) <= at for line in works
        )
    ):
        yield "only an author"
    if any(
        speaker or surname == page.name.split()[-1]
        for surname, speaker in _SUBJECT.findall(page.text, 0, OPENING)
    ):
        yield "is spoken of"
    if any(has_post(block.text) for block in page.card):
        yield "has a post"


def _headline_features(page: PersonPage) -> Iterator[str]:
    """What the page calls itself, if that is not the person."""
    is_titled = page.title in page.window_title or any(
        block.text == page.title for block in page.own if block.heading
    )
    first = next(
        (block.text for block in page.own[:8] if 0 < block.heading < BOLD and block.linked < 0.5), ""
    )
    for place, line in ("title", page.title * is_titled), ("heading", first):
        is_side_page = (
            page.title in page.window_title and {*map(label_kind, (line, page.title))} <= ASIDE_KINDS
        )
        if (
            not line
            or len(line) > 200
            or (label_kind(line) and line not in page.window_title and not is_side_page)
        ):
            continue
        is_named = bool(page.name) and (
            page.name in line or any(is_same_name(name, page.name) for name in names_in(line))
        )
        is_headline = _HEADLINE().search(line) or _COURSE.match(line)
        if is_headline or (not line.isascii() and _CHINESE_HEADLINE().search(line)):
            yield f"{place} is a headline"
        elif is_side_page and line.isascii() and not _GROUP_TITLE().fullmatch(line):
            yield f"{place} names a side page"  # openings, teaching or news
        elif _GROUP_TITLE().fullmatch(line):
            yield f"{place} names a group"
        elif not short_line_kinds(line) and not (is_named and names_in(line)):
            yield from at_least(
                f"{place} says more, named={is_named}", len(line.replace(page.name, "").encode()), 6, 30
            )


def _other_people(page: PersonPage) -> Iterator[str]:
    """A roster sets many names alike. A person's students and co-authors stand in sections of their own."""
    head = page.name_block
    # A list of colleagues may stand beside a person's page, but then the name heads that page.
    is_named = page.name in page.window_title or any(has_post(each.text) for each in page.card)
    is_headed = head and head.zone == "own" and not head.linked and (head.heading or is_named)
    apart = {
        id(block)
        for each in page.sections
        if each.kind in (*LISTING_KINDS, *ASIDE_KINDS, "service") and not each.is_inline
        for block in each.blocks
    }
    apart -= (
        {id(block) for block in takewhile(lambda block: block is not head, page.own)}
        if head and head.zone == "own"
        else set()
    )
    groups: dict[str, set[str]] = {kind: set() for kind in ("listed", "alike", "with posts", "beside")}
    shown = [block for block in page.blocks if block.zone != "footer"][:400]
    for block, below in pairwise([*shown, *shown[-1:]]):
        names = names_in(block.text)
        if (
            not names
            or not is_likely_name(names[0])
            or not _LEAD.fullmatch(block.text.partition(names[0])[0])
        ):
            continue
        if page.name and (
            page.name in names or (block in page.card[:4] and is_same_name(names[0], page.name))
        ):
            continue
        if block.zone != "own":
            groups["beside"].update(() if is_headed else names[:1])
            continue
        if (
            head
            and (block.style, block.heading, block.bullet) == (head.style, head.heading, head.bullet)
            and (block.heading or block.linked)
        ):
            groups["alike"].add(names[0])
        if id(block) not in apart:
            groups["listed"].add(names[0])
            if has_post(block.text) or has_post(below.text):
                groups["with posts"].add(names[0])
    groups["labelled"] = {
        pair.value
        for pair in page.labelled("name")
        if page.name not in pair.value and is_likely_name(pair.value)
    }
    text = page.text[:6000]
    surname = page.name.split()[-1] if page.name else "\0"
    if page.name and page.is_chinese:
        surname = "".join(page.name.split())
    groups["described"] = {
        name
        for name in (chinese.described(text) if page.is_chinese else _TITLED.findall(text))
        if surname not in name
    }
    for kind, names_of_kind in groups.items():
        yield from at_least(f"others {kind}", len(names_of_kind), 1, 2, 4, 8)
        if surname not in page.window_title:
            yield from at_least(f"others {kind}, and no name in the title", len(names_of_kind), 1, 2)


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
