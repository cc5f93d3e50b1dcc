"""The present employer. Every organisation that the page names is a candidate, and a model ranks them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from shared.extract.people.careers import is_sideline, present_posts
from shared.extract.people.chinese import organizations as chinese
from shared.extract.people.chinese.names import is_han
from shared.extract.people.chinese.posts import is_named
from shared.extract.people.english import organizations as english
from shared.extract.people.facts import Found, Mention, Post, Study, around
from shared.extract.people.layout import label_kind
from shared.extract.people.names import has_post, is_likely_name, names_in
from shared.extract.people.page import PersonPage
from shared.extract.people.weights import Candidate, at_least, best, flags
from shared.extract.reading import line_key
from shared.text.simplified import fold_words

_HOST = re.compile(r"\b([a-z-]{2,30})(?:\.| dot | ?[\[(](?:dot|period)[\])] ?)(?:edu|ac\b|ca\b|de\b|ch\b|nl\b|com\b|org\b|fr\b)")
_BEFORE = {
    "earlier": r"\b(?:was|were|[Pp]reviously|[Pp]rior|[Bb]efore|visit\w*|spent|[Ff]ormer\w*|worked|intern\w*)\b|曾|历任|原任|访问|赴|博士后|此前",
    "studied": r"\b(?:Ph\.? ?D(?!\.? (?:[Ss]tudent|[Cc]andidate))|[BM]\.? ?(?:Sc?|A)\b|degree|from|received|graduated)|毕业|获|考入",
    "now": r"\b(?:am|I['’]m|is|[Cc]urrently|[Nn]ow|joined|joining|since)\b|现任|现为|目前|至今|加入|就职|任职|是",
    "won": r"\b(?:[Aa]ward|[Ff]unded|[Ss]upported|[Gg]rant)|入选|资助|荣获",
}
_BEFORE_PATTERNS = {cue: re.compile(expression) for cue, expression in _BEFORE.items()}
_PRIZE = re.compile(r"\W{0,2}(?:TR ?35|Technology Review|Press|(?:\w+ ){0,2}(?:Award|Prize|Fellowship|Scholarship))|.{0,6}(?:奖|学报|出版|院士|基金)")
_TITLE_BREAK = re.compile(r"\s[-–—·@»]\s|\s?[|｜_]\s?|(?<=[一-鿿])[-–—]+|[-–—]+(?=[一-鿿])")
_COPYRIGHT = re.compile(r"(?:©|\(c\)|[Cc]opyright|版权所有)[\s©:：@]*(?:\d{4}(?: ?[-–] ?\d{4})?)?[\s,.]*(?:by |[Tt]he )?([^|.·©\d]{3,70}?)(?:[.|·]|,? All [Rr]ights|$)")
_EMPLOYED = re.compile(r"\b(?:at|with|joined|@) (?:the )?((?:[A-Z][\w&.'’-]*\w|[A-Z])(?:,? (?:[A-Z][\w&'’-]*|&|and(?= [A-Z])|of(?= [A-Z]))){0,5})")
_LINES = 80
_WORST = -1.5  # log-odds below which the page names no employer


@dataclass(slots=True)
class _Organization:
    spellings: dict[str, Found] = field(default_factory=dict)
    features: set[str] = field(default_factory=set)
    mentions: int = 0


def find_employer(page: PersonPage, posts: list[Post], studies: list[Study]) -> Found | None:
    logit, found = best("employer", employer_candidates(page, posts, studies))
    return found.value if found and logit > _WORST else None


def employer_candidates(page: PersonPage, posts: list[Post], studies: list[Study]) -> list[Candidate[Found]]:
    named: dict[str, _Organization] = defaultdict(_Organization)
    for found, features in (*_in_posts(posts), *_in_text(page), *_of_site(page)):
        if len(found.value) > 1 and found.value != page.name:
            organization = named[key_of(found.value)]
            organization.spellings.setdefault(found.value, found)
            organization.features.update(features)
            organization.mentions += 1
    _join_short_forms(named)
    hosts = set(_HOST.findall(f"{page.content.url} {page.text[:6000]} {' '.join(link.url for link in page.content.mailto)}".lower()))
    schools = {key_of(study.school) for study in studies if study.school and study.end}
    most = max((organization.mentions for organization in named.values()), default=0)
    candidates = []
    for key, organization in named.items():
        found = _fullest(list(organization.spellings.values()))
        kind = _kind(found.value)
        features = [
            *organization.features,
            *(f"{kind}: {feature}" for feature in organization.features),
            f"kind={kind}",
            *at_least("mentions", organization.mentions, 2, 3, 5),
            *flags(
                most_named=organization.mentions == most,
                school=key in schools,
                host=not is_han(key) and any(_is_host_of(host, key) for host in hosts),
                other_script=is_han(key) != page.is_chinese,
                long=len(found.value.split()) > 7,
                only=len(named) == 1,
            ),
        ]
        candidates.append(Candidate(found, features))
    return candidates


def key_of(name: str) -> str:
    if is_han(name):
        return chinese.head_of(name)
    plain = re.sub(r"\b(?:the|at|of|and|inc|ltd|llc|llp|plc)\b|['’.]", "", name.lower())
    return " ".join(re.findall(r"\w+", plain))


def _mentions(text: str, name: str = "") -> list[Mention]:
    if text.isascii():
        return english.find_organizations(text, frozenset(name.lower().split()))
    return sorted([*chinese.find_organizations(text), *english.find_organizations(text, frozenset(name.lower().split()))])


def _kind(name: str) -> str:
    kinds = [mention.kind for mention in _mentions(name)]
    if "institution" in kinds or (is_han(name) and re.match(".{2,4}(?:理工|师范|职业|工程|科技|医|文理).{0,4}学院", name)):
        return "institution"
    return "firm" if english.is_firm(name) or (kinds[:1] == ["company"] and is_han(name)) else kinds[0] if kinds else "bare"


def _fullest(spellings: list[Found]) -> Found:
    """In Chinese, the institution with the first department that the page gives it."""
    if is_han(spellings[0].value):
        return next((each for each in spellings if not each.value.endswith(chinese.head_of(each.value))), spellings[0])
    return next((each for each in spellings if " " in each.value and not each.value.isupper()), spellings[0])


def _join_short_forms(named: dict[str, _Organization]) -> None:
    """MIT and "Stanford" count for the institutions that the page also names in full."""
    for short in [key for key in named if not is_han(key)]:
        for key in named:
            words = key.split()
            is_short = short == "".join(word[0] for word in words) or (key.startswith(f"{short} ") and len(words) <= len(short.split()) + 2)
            if is_short and len(short) > 1:
                named[key].features |= named[short].features
                named[key].mentions += named.pop(short).mentions
                break


def _wholes(text: str) -> list[str]:
    """The institutions in "Department of Physics, Northfield University", or else all of it."""
    mentions = _mentions(text)
    wholes = [mention for mention in mentions if mention.kind != "unit"] or mentions[-1:]
    return [text[start:end] for start, end, _ in wholes] or [text]


def _in_posts(posts: list[Post]) -> Iterator[tuple[Found, list[str]]]:
    present = [post for post in present_posts(posts) if is_named(post.organization)]
    for post in (*present[:6], *(post for post in posts[:30] if post.tense == "past" and is_named(post.organization))):
        role = "past" if post.tense == "past" else "sideline" if is_sideline(post) else "first" if post is present[0] else "present"
        for name in _wholes(post.organization):
            yield Found(name, post.evidence), [f"{role} post", f"{role} post, {post.tense}"]


def _in_text(page: PersonPage) -> Iterator[tuple[Found, list[str]]]:
    for pair in page.labelled("organization")[:3]:
        if len(pair.value) < 100 and not re.search(r"\d{3}|@", pair.value):
            for name in _wholes(pair.value):
                yield Found(name, pair.evidence), ["labelled"]
    card = {id(block) for block in page.card}
    blocks = [("card", block) for block in page.card]
    for section in page.sections:
        if section.kind not in ("papers", "books", "conferences", "aside", "projects"):
            blocks += [(section.kind or "body", block) for block in section.blocks[:25] if id(block) not in card]
    order = 0
    for place, block in blocks[:_LINES]:
        text = block.text[:6000]
        mentions = _mentions(text, page.name)
        if place in ("card", "body", "biography") and len(text) < 1500 and not is_han(text):
            told = (Mention(*match.span(1), "company") for match in _EMPLOYED.finditer(text, 0, 400))
            mentions += [each for each in told if not any(each.start < end and start < each.end for start, end, _ in mentions)]
        if place == "card" and not mentions and block is not page.name_block:
            for cell in re.split(r"[,，|\t]", text)[:3]:
                if re.fullmatch(r"\s*(?:[A-Z][\w&.-]*(?: [A-Z&][\w&.-]*){0,4}|[一-鿿]{2,8})\s*", cell) and not has_post(cell) and not label_kind(cell):
                    yield Found(cell.strip(), text), ["cell of the card"]
        for start, end, kind in mentions:
            before = re.split(r"(?<=[a-z]{3})\. |[。；;]", text[max(0, start - 90) : start])[-1]
            cues = [cue for cue, expression in _BEFORE_PATTERNS.items() if expression.search(before[-30:] if is_han(before) else before)]
            features = [f"in {place}", *(f"after {cue}" for cue in cues)]
            features += flags(
                prize=_PRIZE.match(text, end),
                plain_mention=not cues and place in ("card", "body", "biography", "contact"),
                fills_a_line=end - start > 0.7 * len(text),
                beside_a_post=has_post(before[-60:] + text[end : end + 12]) and "earlier" not in cues and place != "career",
                first=order == 0 and kind != "unit",
                early=start < 300 and order < 3,
                late=start > 1000,
            )
            order += kind != "unit"
            yield Found(text[start:end], around(text, start, end)), features


def _of_site(page: PersonPage) -> Iterator[tuple[Found, list[str]]]:
    meta, known = page.content.meta, page.content.known
    lines = [("window title", part) for part in _TITLE_BREAK.split(page.window_title[:200])]
    lines += [("site name", meta.get("og:site_name", "")), ("description", meta.get("description", "")), ("description", meta.get("keywords", ""))]
    for zone in "margin", "footer", "menu":
        texts = [block.text for block in page.blocks if block.zone == zone and len(block.text) > 3]
        lines += [(zone, text) for text in (texts if len(texts) < 40 else texts[:20] + texts[-20:])]
    for place, line in lines:
        line = fold_words(line[:250].strip())
        owner = _COPYRIGHT.search(line) if place == "footer" else None
        mentions = _mentions(re.sub("技术支持.*", "", line), page.name)
        for start, end, _ in mentions:
            yield Found(line[start:end], line), ["copyright" if owner else f"in {place}"]
        bare = (owner[1] if owner else line if place in ("window title", "site name") else "").strip(" ,")
        if bare and not mentions and len(bare) < 60 and not has_post(bare) and not label_kind(bare):
            is_person = page.name in bare and not english.is_firm(bare) or any(map(is_likely_name, names_in(bare)[:1])) and is_han(bare)
            if not is_person and not re.search(r"(?i)home|page|主页|首页|介绍|简介", bare):
                yield Found(bare, line), ["copyright" if owner else f"in {place}"]
    shared = known.template.intersection(line_key(block.text) for block in page.content.blocks)
    if known.owner and 2 * len(shared) > len(known.template):
        yield Found(known.owner, known.owner), ["employs the site's people"]


def _is_host_of(host: str, institution: str) -> bool:
    parts = institution.split() or [""]
    initials = "".join(part[:1] for part in parts)
    distinctive = [part for part in parts if len(part) > 3 and part not in ("university", "state", "institute")]
    return host in (initials, initials[:3], initials[-3:], parts[0]) or any(part[:4] in host for part in distinctive)
