"""The present employer. Every organisation that the page names is a candidate, and a model ranks them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from shared.extract.people.careers import is_sideline, present_posts
from shared.extract.people.chinese import organizations as chinese
from shared.extract.people.chinese.names import is_han
from shared.extract.people.chinese.posts import is_named
from shared.extract.people.citations import find_authors
from shared.extract.people.english import organizations as english
from shared.extract.people.facts import Found, Mention, Post, Study, around
from shared.extract.people.layout import label_kind
from shared.extract.people.names import has_post, is_likely_name, names_in
from shared.extract.people.page import PersonPage
from shared.extract.people.weights import Candidate, at_least, best, flags
from shared.extract.reading import line_key
from shared.text.institutions import Institution, find_institutions, of_host
from shared.text.simplified import fold_words

_HOST = re.compile(
    r"\b([a-z-]{2,30})(?:\.| dot | ?[\[(](?:dot|period)[\])] ?)(?:edu|ac\b|ca\b|de\b|ch\b|nl\b|com\b"
    r"|org\b|fr\b)"
)
_BEFORE = {
    "earlier": (
        r"\b(?:was|were|[Pp]reviously|[Pp]rior|[Bb]efore|visit\w*|spent|[Ff]ormer\w*|worked|intern\w*"
        r"|taught|held|served)\b|曾|历任|原任|访问|赴|博士后|此前"
    ),
    "studied": (
        r"\b(?:Ph\.? ?D(?!\.? (?:[Ss]tudent|[Cc]andidate))|[BM]\.? ?(?:Sc?|A)\b|degree|from|received"
        r"|graduated?|attended|earned|studied|doctorate|read [A-Z])|毕业|获|考入|学[历位]"
    ),
    "now": (
        r"\b(?:am|I['’]m|is|[Cc]urrently|[Nn]ow|joined|joining|since)\b|现任|现为|目前|至今|加入|就职|任职"
        r"|是"
    ),
    "won": r"\b(?:[Aa]ward|[Ff]unded|[Ss]upported|[Gg]rant)|入选|资助|荣获",
}
_BEFORE_PATTERNS = {cue: re.compile(expression) for cue, expression in _BEFORE.items()}
_PRIZE = re.compile(
    r"\W{0,2}(?:TR ?35|Technology Review|Press|(?:\w+ ){0,2}(?:Award|Prize|Fellowship|Scholarship))"
    r"|.{0,6}(?:奖|学报|出版|院士|基金)"
)
_TITLE_BREAK = re.compile(r"\s[-–—·@»]\s|\s?[|｜_]\s?|(?<=[一-鿿])[-–—]+|[-–—]+(?=[一-鿿])")
_COPYRIGHT = re.compile(
    r"(?:©|\(c\)|[Cc]opyright|版权所有)[\s©:：@]*(?:\d{4}(?: ?[-–] ?\d{4})?)?[\s,.]*(?:by |[Tt]he )?"
    r"([^|.·©\d]{3,70}?)(?:[.|·]|,? All [Rr]ights|$)"
)
_EMPLOYED = re.compile(
    r"(?:\b(?:at|joined|(?:ney|ner|ist|eer|sel|ate) (?:with|of))|@) (?:the )?((?:[A-Z][\w&.'’-]*\w"
    r"|[A-Z])(?:,? (?:[A-Z][\w&'’-]*|&|and(?= [A-Z])|of(?= [A-Z]))){0,5})"
)
_UNIVERSITY = re.compile(
    r"(?i:\buniv)|Institute of Technology|大学|科学院"
    r"|^.[州阳江海山南北东西京安宁春庆津都汉川肥门岛].{0,8}学院"
)
_DOMAIN = re.compile(r"(?:@|\bat\W{1,2})((?:[a-z0-9-]+\.)+[a-z]{2,3})\b")
_TRADES = {
    "scholar": re.compile(r"(?i)professor|lecturer|ph\.?d|postdoc|教授|讲师|研究员"),
    "practitioner": re.compile(
        r"(?i)attorney|lawyer|partner|counsel|physician|surgeon|officer|engineer|律师|合伙人|医师|经理"
        r"|董事|工程师"
    ),
}
_PRESENT = re.compile(
    r"(?:first|present|sideline) post|labelled|copyright|after now|employs.*"
    r"|plain_mention|in (?:window title|site name|footer|margin)"
)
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
    addresses = " ".join(
        [page.content.url, page.text[:6000], *(link.url for link in page.content.mailto)]
    ).lower()
    hosts = set(_HOST.findall(addresses))
    domains = [*re.findall(r"^https?://([^/:]+)", addresses), *_DOMAIN.findall(addresses)]
    at_home = [(institution, domain) for domain in domains if (institution := of_host(domain))]
    for institution, domain in at_home[:1]:  # the page may name its university in a picture alone
        found = Found(institution.called("zh" if page.is_chinese else "en"), domain)
        spelled = named[key_of(found.value)].spellings
        spelled.update({} if spelled else {found.value: found})
    schools = {
        key_of(study.school)
        for study in studies
        if study.school and (study.end or (study.degree and not study.start))
    }
    most = max((organization.mentions for organization in named.values()), default=0)
    told = " ".join([page.window_title, *(post.title for post in present_posts(posts)[:2])])
    trade = next((trade for trade, cue in _TRADES.items() if cue.search(told)), "scholar")
    candidates = []
    for key, organization in named.items():
        spellings = list(organization.spellings.values())
        found = _fullest([each for each in spellings if is_han(each.value) == page.is_chinese] or spellings)
        kind = _kind(found.value)
        if (
            key in schools
            and {each for each in organization.features if each.startswith("in ")} == {"in education"}
            and (
                not organization.features & {"first post", "present post", "labelled", "copyright"}
                and not at_home
            )
        ):
            continue  # named only as a school
        if "past post" in organization.features and organization.mentions <= 2 and len(named) > 1:
            is_still_there = any(_listed(found.value) == institution for institution, _ in at_home)
            if not is_still_there and not any(map(_PRESENT.fullmatch, organization.features)):
                continue  # named only as a past employer
        features = [
            *organization.features,
            *(f"{kind}: {feature}" for feature in organization.features),
            f"kind={kind}",
            f"{kind} for a {trade}",
            *at_least("mentions", organization.mentions, 2, 3, 5),
            *flags(
                most_named=organization.mentions == most,
                school=key in schools,
                host=any(_listed(found.value) == institution for institution, _ in at_home)
                or (kind != "bare" and not is_han(key) and any(_is_host_of(host, key) for host in hosts)),
                listed=_listed(found.value),
                other_script=is_han(found.value) != page.is_chinese,
                long=len(found.value.split()) > 7,
                only=len(named) == 1,
            ),
        ]
        candidates.append(Candidate(found, features))
    return candidates


@lru_cache(maxsize=2048)
def _listed(name: str) -> Institution | None:
    """The listed institution that a name is, or in Chinese begins with."""
    found = (
        each
        for each in find_institutions(name)
        if each.end - each.start > (0 if is_han(name) else 0.6 * len(name))
    )
    return next(
        (each.institution for each in found if each.start < 5 and (each.is_sure or each.end == len(name))),
        None,
    )


def key_of(name: str) -> str:
    if listed := _listed(name):
        name = listed.called("en")
    if is_han(name):
        return chinese.head_of(name)
    plain = re.sub(r"\b(?:the|at|of|and|inc|ltd|llc|llp|plc)\b|['’.]", "", name.lower())
    return " ".join(re.findall(r"\w+", plain))


def _mentions(text: str, name: str = "") -> list[Mention]:
    if text.isascii():
        return english.find_organizations(text, frozenset(name.lower().split()))
    found = [
        *chinese.find_organizations(text),
        *english.find_organizations(text, frozenset(name.lower().split())),
    ]
    for _, start, end, is_sure in find_institutions(text[:600]):
        if (
            is_sure
            and is_han(text[start])
            and not any(start < each.end and each.start < end for each in found)
        ):
            found.append(Mention(start, end, "company"))
    return sorted(found)


def names_an_organization(line: str) -> bool:
    return bool(_mentions(line))


def _kind(name: str) -> str:
    kinds, listed = [mention.kind for mention in _mentions(name)], _listed(name)
    if (listed and english.is_academic(listed)) or _UNIVERSITY.search(name):
        return "university"
    if (
        listed
        or english.is_firm(name)
        or re.search("公司|集团|银行|事务所|医院|Hospital|Clinic|Medical Cent", name)
    ):
        return "firm"
    if re.search(r"(?:实验室|课题组|团队|\bLab|\bGroup)$", name):
        return "lab"
    return kinds[0] if kinds else "bare"


def _fullest(spellings: list[Found]) -> Found:
    """In Chinese, the institution with the first department that the page gives it."""
    if is_han(spellings[0].value):
        return next(
            (each for each in spellings if not each.value.endswith(chinese.head_of(each.value))), spellings[0]
        )
    return next((each for each in spellings if " " in each.value and not each.value.isupper()), spellings[0])


def _join_short_forms(named: dict[str, _Organization]) -> None:
    """MIT and "Stanford" count for the institutions that the page also names in full."""
    for short in [key for key in named if not is_han(key)]:
        for key in named:
            words = key.split()
            is_short = short == "".join(word[0] for word in words) or (
                key.startswith(f"{short} ") and len(words) <= len(short.split()) + 2
            )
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
    for post in (
        *present[:6],
        *(post for post in posts[:30] if post.tense == "past" and is_named(post.organization)),
    ):
        role = (
            "past"
            if post.tense == "past"
            else "sideline"
            if is_sideline(post)
            else "first"
            if post is present[0]
            else "present"
        )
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
            blocks += [
                (section.kind or "body", block) for block in section.blocks[:25] if id(block) not in card
            ]
    order = 0
    blocks = blocks[:_LINES]
    for (place, block), (_, below) in pairwise([*blocks, *blocks[-1:]]):
        text = block.text[:6000]
        if len(text) < 400 and find_authors(text).number > 2:
            continue  # a citation
        mentions = _mentions(text, page.name)
        if place in ("card", "body", "biography") and len(text) < 1500 and not is_han(text):
            told = (Mention(*match.span(1), "company") for match in _EMPLOYED.finditer(text, 0, 400))
            mentions += [
                each
                for each in told
                if not any(each.start < end and start < each.end for start, end, _ in mentions)
            ]
        if place == "card" and not mentions and block is not page.name_block:
            for cell in re.split(r"[,，|\t]", text)[:3]:
                if (
                    re.fullmatch(r"\s*(?:[A-Z][\w&.-]*(?: [A-Z&][\w&.-]*){0,4}|[一-鿿]{2,8})\s*", cell)
                    and not has_post(cell)
                    and not label_kind(cell)
                ):
                    yield Found(cell.strip(), text), ["cell of the card"]
        for start, end, kind in mentions:
            before = re.split(r"(?<=[a-z]{3})\. |[。；;]", text[max(0, start - 90) : start])[-1]
            cues = [
                cue
                for cue, expression in _BEFORE_PATTERNS.items()
                if expression.search(before[-30:] if is_han(before) else before)
            ]
            features = [f"in {place}", *(f"after {cue}" for cue in cues)]
            features += flags(
                prize=_PRIZE.match(text, end),
                plain_mention=not cues and place in ("card", "body", "biography", "contact"),
                fills_a_line=end - start > 0.7 * len(text),
                beside_a_post=has_post(before[-60:] + text[end : end + 12])
                and "earlier" not in cues
                and place != "career",
                first=order == 0 and kind != "unit",
                early=start < 300 and order < 3,
                late=start > 1000,
                part_of_another=not _UNIVERSITY.search(text[start:end])
                and _is_within(text[end:], below.text * (place == "card")),
            )
            order += kind != "unit"
            yield Found(text[start:end], around(text, start, end)), features


def _is_within(after: str, below: str) -> bool:
    """A university follows the name of its school or institute, on the same line or the next."""
    link = re.match(r"(?: \([\w -]+\))?(?:,| at| of| in)? (?:the )?", after)
    rest = after[link.end() :] if link else below * (not after.strip(" ,"))
    return any(
        start < 4 and _kind(rest[start:end]) == "university" for start, end, _ in _mentions(rest[:100])[:1]
    )


def _of_site(page: PersonPage) -> Iterator[tuple[Found, list[str]]]:
    meta, known = page.content.meta, page.content.known
    lines = [("window title", part) for part in _TITLE_BREAK.split(page.window_title[:200])]
    lines += [
        ("site name", meta.get("og:site_name", "")),
        ("description", meta.get("description", "")),
        ("description", meta.get("keywords", "")),
    ]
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
            is_person = (page.name in bare and not english.is_firm(bare)) or (
                any(map(is_likely_name, names_in(bare)[:1])) and is_han(bare)
            )
            if not is_person and not re.search(r"(?i)home|page|主页|首页|介绍|简介", bare):
                yield Found(bare, line), ["copyright" if owner else f"in {place}"]
    shared = known.template.intersection(line_key(block.text) for block in page.content.blocks)
    if known.owner and 2 * len(shared) > len(known.template):
        yield Found(known.owner, known.owner), ["employs the site's people"]


def _is_host_of(host: str, institution: str) -> bool:
    parts = institution.split() or [""]
    initials = "".join(part[:1] for part in parts)
    distinctive = [
        part for part in parts if len(part) > 3 and part not in ("university", "state", "institute")
    ]
    return host in (initials, initials[:3], initials[-3:], parts[0]) or any(
        part[:4] in host for part in distinctive
    )
