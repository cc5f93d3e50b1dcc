"""The career, schooling and affiliation on a Chinese page."""

import re
from collections.abc import Iterator

from shared.extract.people.chinese.names import without_relatives
from shared.extract.people.chinese.posts import is_named, read_posts
from shared.extract.people.chinese.studies import once_each, read_studies
from shared.extract.people.facts import Facts, Found, Post, Study
from shared.extract.people.layout import ENTRY_KINDS, short_line_kinds, unmarked
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import with_their_dates
from shared.text.word_lists import pattern

_RANK = pattern(r"<chinese.ranks>$")
_INSTITUTION = pattern(r"[一-鿿]{2,20}(?:大学|学院|研究院|研究所|医院|公司|实验室)(?:[一-鿿]{2,12}系)?")
_WHOLE_INSTITUTION = re.compile("大学|科学院|中科院|公司|医院")
_SIDELINE = re.compile("学会|协会|委员会|研究会|学报|期刊|兼职|客座|名誉|访问|独立董事|院士")
_LATIN_NAME = r"[A-Z][A-Za-z-]{1,15},?(?: [A-Z][A-Za-z.-]{0,15}){1,2}"
_FIELD_LABELS = {"personal", "ignored", "degree", "school", "major", "organization", "name", "title"}


def read_facts(page: PersonPage, name: Found | None) -> Facts:
    facts = Facts(name=name)
    called = name.value if name else ""
    labelled_posts = [
        Post(post.title, post.organization, tense="current", evidence=pair.evidence)
        for pair in page.labelled("title")[:4]
        for post in read_posts(re.sub(r"\s+", "，", pair.value), called, listed=True)
    ]
    facts.posts += labelled_posts
    for kind, line in _narrative(page):
        listed = kind in ("career", "service")
        if kind != "education" or "任" in line or "博士后" in line:
            facts.posts += read_posts(line, called, listed)
        if kind != "service":
            facts.studies += read_studies(line, listed=kind == "education")
    facts.studies = once_each(facts.studies + _labelled_study(page, facts.studies))
    # 1985年至1989年，某大学，获学士学位 reads like a post until its last clause.
    student_years = {(study.start, study.end) for study in facts.studies if study.degree and study.start}
    facts.posts = [post for post in facts.posts if post.title or (post.start, post.end) not in student_years]
    present = _present_posts(facts.posts)
    if titled := [post for post in present if post.title]:
        ranked = (post for post in titled if _RANK().search(post.title) and not _is_sideline(post))
        first = titled[0]
        # A company's officer is known by the post, not by a rank such as 高级工程师.
        best = first if "公司" in first.organization else next(ranked, first)
        facts.title = Found(best.title, best.evidence)
    facts.organization = _organization(page, present)
    facts.other_names = _latin_names(page, called) if called else []
    return facts


def _narrative(page: PersonPage) -> Iterator[tuple[str, str]]:
    if page.title not in page.text and len(page.title) < 20:
        yield "", page.title.replace(" ", "，")
    for section in page.sections:
        if section.kind not in (*ENTRY_KINDS, "aside"):
            lines = map(unmarked, section.lines)
            for line in with_their_dates(lines) if section.kind in ("career", "education") else lines:
                if not (len(line) < 80 and short_line_kinds(line).keys() & _FIELD_LABELS):
                    yield section.kind, without_relatives(line)


def _labelled_study(page: PersonPage, known: list[Study]) -> list[Study]:
    study, evidence = Study(), []
    for kind in "degree", "school", "major":
        for pair in page.labelled(kind)[:1]:
            is_heading = kind == "degree" and len(pair.value) > 12  # 学历 also heads a list of schools
            is_known = any(getattr(other, kind) == pair.value for other in known)
            is_known |= kind == "degree" and any(
                other.school in pair.value for other in known if other.school
            )
            if _is_plain(pair.value) and not is_heading and not is_known:
                setattr(study, kind, pair.value)
                evidence.append(pair.evidence)
    study.evidence = " ".join(evidence)
    return [study] if study.degree or study.school else []


def _is_plain(value: str) -> bool:
    """In a jumbled form, a label may stand before another label's number or address."""
    return len(value) <= 30 and not re.search(r"\d{3}|@", value)


def _is_sideline(post: Post) -> bool:
    return bool(_SIDELINE.search(post.organization + post.title))


def _present_posts(posts: list[Post]) -> list[Post]:
    """Likeliest main post first: said to be current, then undated, then the latest that has no end."""
    current = [post for post in posts if post.tense == "current"]
    undated = [post for post in posts if post.tense == "unknown" and not post.start]
    begun = [post for post in posts if post.tense == "unknown" and post.start]
    return sorted([*current, *undated, *sorted(begun, key=lambda post: post.start)[::-1]], key=_is_sideline)


def _organization(page: PersonPage, present: list[Post]) -> Found | None:
    stated = [
        Found(pair.value, pair.evidence) for pair in page.labelled("organization") if _is_plain(pair.value)
    ]
    stated += [
        Found(post.organization, post.evidence)
        for post in present
        if is_named(post.organization) and not _is_sideline(post)
    ]
    site = _site_owner(page)
    # 计算机学院 alone says less than the site's 某大学计算机学院.
    if stated and (not site or _WHOLE_INSTITUTION.search(stated[0].value)):
        return stated[0]
    sidelines = (Found(post.organization, post.evidence) for post in present if is_named(post.organization))
    return site or next(sidelines, None)


def _site_owner(page: PersonPage) -> Found | None:
    for line in (page.window_title, page.content.meta.get("og:site_name", ""), *page.footer):
        owners = _INSTITUTION().findall(re.sub("版权所有|技术支持.*|地址.*|欢迎访问", " ", line[:300]))
        if owners:
            return Found(
                next((owner for owner in owners if _WHOLE_INSTITUTION.search(owner)), owners[0]), line
            )
    return None


def _latin_names(page: PersonPage, name: str) -> list[Found]:
    opening = f"{page.title}\n{page.text[:400]}"
    start = opening.find(name)
    while start >= 0:
        latin = re.compile(rf" ?[（(]({_LATIN_NAME})[)）]| ({_LATIN_NAME})$", re.M).match(
            opening, start + len(name)
        )
        if latin:
            return [Found(latin[1] or latin[2], name + latin[0])]
        start = opening.find(name, start + 1)
    return []
