"""The career, schooling and affiliation on an English page."""

import re
from collections import Counter

from shared.extract.people.english.organizations import Mention, find_organizations
from shared.extract.people.english.posts import POST, read_posts
from shared.extract.people.english.studies import read_studies
from shared.extract.people.facts import Facts, Found, Post, around
from shared.extract.people.layout import ENTRY_KINDS
from shared.extract.people.page import FOOTER, Page

_HOST = re.compile(r"\b([a-z-]{2,30})(?:\.| dot )(?:edu|ac\.|ca\b|de\b|ch\b|nl\b)")
_ELSEWHERE = re.compile(
    r"\b(?:Ph\.? ?D|[BM]\.? ?Sc?\b|degree|from|was|were|[Pp]reviously|[Pp]rior|[Bb]efore|received|visit|spent|[Ff]ormer)"
)
_CHINESE_NAME = re.compile(r"\W{0,3}([一-鿿]{2,4})(?![一-鿿])")
_OPENING = 6000


def read_facts(page: Page, name: Found | None) -> Facts:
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
            if kind == "career":
                _lend_employers(posts, text, mentions)
        facts.studies += read_studies(text, mentions, listed=kind == "education")
    present = [post for post in facts.posts if post.tense != "past"]
    present.sort(key=lambda post: post.title.lower().endswith(("member", "fellow", "editor")))
    if present:
        facts.title = Found(present[0].title, present[0].evidence)
    facts.organization = _organization(page, name_words, present, {study.school for study in facts.studies})
    if name and (start := page.text.find(called, 0, 1000)) >= 0:
        chinese = _CHINESE_NAME.match(page.text, start + len(called))
        facts.other_names = [Found(chinese[1], called + chinese[0])] if chinese else []
    return facts


def _narrative(page: Page) -> list[tuple[str, str]]:
    blocks = [(section.kind, "\n".join(section.lines)) for section in page.sections]
    return [(kind, text) for kind, text in blocks if text and kind not in (*ENTRY_KINDS, "aside")]


def _lend_employers(posts: list[Post], text: str, mentions: list[Mention]) -> None:
    """Many a CV names the employer first, and the post after it or on the next line."""
    cursor = following = 0
    for post in posts:
        cursor = text.find(post.title, cursor) + 1
        while following < len(mentions) and mentions[following].start < cursor:
            following += 1
        if following and not post.organization:
            mention = mentions[following - 1]
            between = text[mention.end : cursor] if cursor - mention.end < 120 else "\n\n"
            if between.count("\n") < 2 and not POST().search(text, max(0, mention.start - 40), mention.start):
                post.organization = text[mention.start : mention.end]


def _organization(
    page: Page, name_words: frozenset[str], present: list[Post], schools: set[str]
) -> Found | None:
    """The institution named early, often, beside the present post and in the page's own addresses."""
    footer = [
        line for line in page.visible_text[-600:].split("\n") if len(line) < 250 and FOOTER().search(line)
    ]
    site = [page.window_title[:200], page.content.meta.get("og:site_name", "")[:200], *footer]
    text = "\n".join([page.text[:_OPENING], "", *site])
    hosts = set(_HOST.findall(f"{page.content.url} {text}".lower()))
    scores: dict[str, float] = {}
    best: dict[str, Found] = {}
    counts: Counter[str] = Counter()
    for mention in find_organizations(text, name_words):
        if mention.kind != "institution":
            continue
        value = text[mention.start : mention.end]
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
    return host in (initials, initials[:3], initials[-3:]) or any(part[:5] in host for part in distinctive)
