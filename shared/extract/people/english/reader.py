"""The career, schooling and affiliation on an English page."""

import re
from collections import Counter

from shared.extract.people.english.keywords import Mention
from shared.extract.people.english.organizations import find_organizations, joined
from shared.extract.people.english.posts import POST, read_posts
from shared.extract.people.english.studies import read_studies
from shared.extract.people.facts import Facts, Found, Post, around
from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK
from shared.extract.people.page import PersonPage
from shared.extract.people.periods import find_period, is_only_dates
from shared.text.word_lists import words

_HOST = re.compile(r"\b([a-z-]{2,30})(?:\.| dot )(?:edu|ac\.|ca\b|de\b|ch\b|nl\b)")
_ELSEWHERE = re.compile(
    r"\b(?:Ph\.? ?D|[BM]\.? ?Sc?\b|degree|from|was|were"
    r"|[Pp]reviously|[Pp]rior|[Bb]efore|received|visit|spent|[Ff]ormer)"
)
_CHINESE_NAME = re.compile(r"\W{0,3}([一-鿿]{2,4})(?![一-鿿])")
_PLAIN_NAME = re.compile(r"[A-Z][\w&]+(?: [A-Z&][\w&]*){0,4}(?= ?$| ?[\t,|(])")
_OPENING = 6000


def read_facts(page: PersonPage, name: Found | None) -> Facts:
    facts = Facts(name=name)
    called = name.value if name else ""
    name_words = frozenset(called.lower().split())
    for pair in page.labelled("title")[:2]:
        if post := POST().search(pair.value[:60]):
            facts.posts.append(Post(post[0], tense="current", evidence=pair.evidence))
    for place, (kind, text) in enumerate(_narrative(page)):
        mentions = find_organizations(text, name_words)
        if kind != "education":
            posts = read_posts(text, mentions, called, listed=kind == "career")
            # Only at the top does a post without a verb belong to the page's owner.
            facts.posts += [post for post in posts if place == 0 or kind or post.tense != "unknown"]
            if place == 0:
                _add_affiliation(facts.posts, text, mentions, called)
            if kind == "career":
                _lend_employers(posts, text)
        facts.studies += read_studies(text, mentions, listed=kind == "education")
    empty = words("english.empty_posts")
    facts.posts = [post for post in facts.posts if post.organization or post.title.lower() not in empty]
    present = [post for post in facts.posts if post.tense != "past"]
    present.sort(key=lambda post: post.title.lower().endswith(("member", "fellow", "editor")))
    facts.title = next((Found(post.title, post.evidence) for post in present if post.title), None)
    facts.organization = _organization(page, name_words, present, {study.school for study in facts.studies})
    if name and (start := page.text.find(called, 0, 1000)) >= 0:
        chinese = _CHINESE_NAME.match(page.text, start + len(called))
        facts.other_names = [Found(chinese[1], called + chinese[0])] if chinese else []
    return facts


def _narrative(page: PersonPage) -> list[tuple[str, str]]:
    blocks = [(section.kind, "\n".join(section.lines)) for section in page.sections]
    return [(kind, text) for kind, text in blocks if text and kind not in (*ENTRY_KINDS, "aside")]


def _add_affiliation(posts: list[Post], text: str, mentions: list[Mention], name: str) -> None:
    """The department under the name is where the person works, whether or not a post stands beside it."""
    start = max(0, text.find(name, 0, 1500))
    below = [mention for mention in mentions[:10] if start <= mention.start < start + 300]
    present = [post for post in posts if post.tense != "past"][:1]
    if not below or any(post.organization for post in present):
        return
    begin, end = joined(text, below)
    if _ELSEWHERE.search(text, max(0, begin - 60), begin) or (begin, end, "company") in below:
        return
    if present and not present[0].start:
        present[0].organization = text[begin:end]
    else:
        posts.append(Post("", text[begin:end], evidence=around(text, begin, end)))


def _lend_employers(posts: list[Post], text: str) -> None:
    """Many a CV names the employer before the post, or on the line above or below it, with the dates."""
    lines = text.split("\n")
    number = 0
    for post in posts:
        while number < len(lines) - 1 and post.title not in lines[number]:
            number += 1
        own = lines[number].partition(post.title)[0]
        above, below = lines[number - 1] if number else "", "".join(lines[number + 1 : number + 2])
        neighbours = [below, above] if POST().search(lines[0]) else [above, below]
        usable = (line for line in neighbours[: 1 if post.start else 2] if _is_employer_line(line))
        neighbour = next(usable, "")
        if not post.organization and (employer := _employer_in(own) or _employer_in(neighbour)):
            post.organization = employer
            post.evidence = post.evidence if employer in own else f"{neighbour} {post.evidence}"
        # Or the post, the employer and the dates each have a line.
        third = "".join(lines[number + 2 : number + 3]) if neighbour == below and post.organization else ""
        dates = third if is_only_dates(third) and not is_only_dates(lines[0]) else ""
        if not post.start and (period := find_period(neighbour) or find_period(dates)):
            post.start, post.end = period.start, period.end
            post.tense = "past" if period.end else "current" if period.ongoing else "unknown"


def _is_employer_line(line: str) -> bool:
    return 0 < len(line) <= 100 and not POST().search(line) and not LIST_MARK.match(line)


def _employer_in(line: str) -> str:
    if mentions := find_organizations(line):
        return line[slice(*joined(line, mentions))]
    period = find_period(line)
    rest = f"{line[: period.span[0]]}\t{line[period.span[1] :]}" if period else ""
    name = _PLAIN_NAME.match(rest.strip("\t :,"))
    return name[0] if name else ""


def _organization(
    page: PersonPage, name_words: frozenset[str], present: list[Post], schools: set[str]
) -> Found | None:
    """The institution named early, often, beside the present post and in the page's own addresses."""
    site = [page.window_title[:200], page.content.meta.get("og:site_name", "")[:200], *page.footer]
    text = "\n".join([page.text[:_OPENING], "", *site])
    hosts = set(_HOST.findall(f"{page.content.url} {text}".lower()))
    scores: dict[str, float] = {}
    best: dict[str, Found] = {}
    counts: Counter[str] = Counter()
    schooling = "\n".join(line for part in page.sections if part.kind == "education" for line in part.lines)
    for mention in find_organizations(text, name_words):
        value = text[mention.start : mention.end]
        if mention.kind != "institution":
            continue
        if page.content.file_type != "html" and schooling.count(value) >= text.count(value):
            continue  # a CV that names it only as a school
        key = " ".join(value.lower().replace("&", "and").split())
        points = 2.0 if mention.start >= len(page.text[:_OPENING]) else 3 / (1 + mention.start / 400)
        points -= 2.0 * bool(_ELSEWHERE.search(text, max(0, mention.start - 60), mention.start))
        points += 2.0 * any(value in post.organization for post in present[:2])
        points += 3.0 * any(_is_host_of(host, key) for host in hosts)
        points += 0.7 * ("univ" in key or "technology" in key) - 1.0 * (value in schools)
        counts[key] += 1
        if points > scores.get(key, -9):
            scores[key], best[key] = points, Found(value, around(text, mention.start, mention.end))
    totals = {key: points + 0.4 * min(counts[key] - 1, 4) for key, points in scores.items()}
    winner = max(totals, key=totals.__getitem__, default="")
    stated = [Found(post.organization, post.evidence) for post in present[:1] if post.organization]
    stated += [
        Found(pair.value, pair.evidence) for pair in page.labelled("organization") if len(pair.value) < 80
    ]
    if winner and totals[winner] > (2.0 if stated else 0.9):
        return best[winner]
    return stated[0] if stated else None


def _is_host_of(host: str, institution: str) -> bool:
    parts = [part for part in re.findall(r"\w+", institution) if part not in ("of", "and", "at", "the")]
    initials = "".join(part[0] for part in parts)
    distinctive = [
        part for part in parts if len(part) > 3 and part not in ("university", "state", "institute")
    ]
    return host in (initials, initials[:3], initials[-3:], parts[0]) or any(
        part[:5] in host for part in distinctive
    )
