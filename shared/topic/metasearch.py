"""Finds seeds: asks a SearXNG with queries made from the topic, and ranks the sites that it names."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from shared.errors import BoleError
from shared.fetch import urls
from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher
from shared.i18n import _
from shared.settings import Settings
from shared.text import words
from shared.topic.keywords import heaviest
from shared.topic.relevance import Keywords
from shared.topic.topic import Topic

MAX_QUERIES = 4  # all that SearXNG's limiter allows a script in an hour
MAX_SITES = 20
_HEADERS = {"Accept-Language": "zh-CN,zh;q=0.9,en;q=0.8"}  # without it, the limiter takes us for a bot
_STAFF_WORDS = {True: ["师资队伍", "教授", "个人主页"], False: ["faculty", "professor", "homepage"]}

Report = Callable[[str], object]


@dataclass(slots=True)
class Site:
    url: str  # its best result
    title: str
    score: float = 0.0
    results: dict[str, float] = field(default_factory=dict)


def queries(topic: Topic) -> list[str]:
    """The heaviest keywords, three at a time and each script apart; for `talent`, with words for staff."""
    by_script: dict[bool, list[str]] = {True: [], False: []}
    for word, _weight in heaviest(topic.keywords):
        by_script[bool(words.HAN_RUN.search(word))].append(word)
    made: list[str] = []
    for turn in range(MAX_QUERIES):
        for is_chinese, keywords in by_script.items():
            if topic.preset != "talent":
                made.append(" ".join(keywords[3 * turn : 3 * turn + 3]))
            elif keywords or not topic.keywords:
                subject = keywords[turn % len(keywords)] if keywords else ""
                made.append(f"{subject} {_STAFF_WORDS[is_chinese][turn % 3]}".strip())
    return list(dict.fromkeys(filter(None, made)))[:MAX_QUERIES]


def find_sites(
    topic: Topic, settings: Settings, *, on_fault: Report, on_query: Report = lambda _said: None
) -> list[Site]:
    """Best first, without the hosts that are seeds already. A later query's fault is only reported."""
    if not settings.searxng_url:
        raise BoleError(_("No metasearch is set. Put the address of a SearXNG in the searxng_url setting."))
    if not (asked := queries(topic)):
        raise BoleError(_("The topic {name} has no keywords to search with.", name=topic.name))
    results: list[tuple[int, dict[str, Any]]] = []
    unresponsive: dict[str, None] = {}
    with Fetcher(settings) as fetcher:
        base = urls.typed_url(f"{settings.searxng_url.removesuffix('/search')}/search")
        fetcher.guard.grant([base])
        for turn, query in enumerate(asked):
            time.sleep(settings.crawl_delay * bool(turn))
            on_query(_("Asking for: {query}", query=query))
            try:
                found, engines = _ask(fetcher, base, query)
            except BoleError as error:
                if not results:
                    raise
                on_fault(str(error))  # what the earlier queries found is still worth having
                break
            results += enumerate(found)
            unresponsive |= dict.fromkeys(engines)
    if unresponsive:
        on_fault(_("Some of SearXNG's engines did not answer: {engines}", engines=", ".join(unresponsive)))
    return _ranked(topic, results)[:MAX_SITES]


def _ask(fetcher: Fetcher, base: str, query: str) -> tuple[list[dict[str, Any]], list[str]]:
    """The results, and the engines that gave none, each with its cause."""
    try:
        reply = fetcher.follow(f"{base}?{urlencode({'q': query, 'format': 'json'})}", _HEADERS, any_type=True)
    except FetchFailure as failure:
        raise BoleError(_("SearXNG can't be reached. {cause}", cause=failure)) from failure
    if reply.status == 403:
        raise BoleError(
            _("SearXNG refuses to answer in JSON. Add json to search.formats in its settings.yml.")
        )
    if reply.status == 429:
        raise BoleError(
            _("SearXNG's limiter allows four JSON requests an hour. Add this machine to its pass_ip list.")
        )
    try:
        answer = json.loads(reply.body)
        results = [result for result in answer["results"] if isinstance(result, dict)]
        return results, [
            f"{name} ({cause})"[:100] for name, cause, *_more in answer.get("unresponsive_engines", [])
        ]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise BoleError(
            _("{url} did not answer as SearXNG does (status {status}).", url=base, status=reply.status)
        ) from None


def _ranked(topic: Topic, results: list[tuple[int, dict[str, Any]]]) -> list[Site]:
    staff = dict.fromkeys(_STAFF_WORDS[True] + _STAFF_WORDS[False], 1.0) if topic.preset == "talent" else {}
    keywords = Keywords(staff | topic.keywords)
    seeded = {urls.host(seed.url) for seed in topic.seeds}
    sites: dict[str, Site] = {}
    for place, result in results:
        url, title = urls.normalise(str(result.get("url"))), str(result.get("title") or "")[:200]
        if not url or urls.host(url) in seeded:
            continue
        score = keywords.cosine(title, [], str(result.get("content") or "")) + 0.02 / (1 + place)
        site = sites.setdefault(urls.host(url), Site(url, title))
        if score > max(site.results.values(), default=0):
            site.url, site.title = url, title
        site.results[url] = max(score, site.results.get(url, 0))
    for site in sites.values():  # further good pages count, each for half as much as the one before
        site.score = sum(
            score / 2**place for place, score in enumerate(sorted(site.results.values(), reverse=True))
        )
    return sorted(sites.values(), key=lambda site: -site.score)
