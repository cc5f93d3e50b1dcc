"""Tells a crawl whose failures have jumped from one that always fails a little."""

import time
from collections import Counter
from dataclasses import dataclass, field

import sqlalchemy as sql

from monitor.findings import Finding, Words
from shared.i18n import N_
from shared.store import crawl_history, topics

RECENT_SECONDS = 15 * 60
LEAST_FAILURES = 20  # fewer say nothing
ALARM_SHARE, ALARM_RISE = 0.5, 0.3  # of recent tries, and above the share of the day before
CALM_SHARE = 0.3  # lower than the alarm, so that a share near it doesn't flap
_DEAD_LINKS = ("gone", "says_gone")  # a fact about the site, not a fault of the crawl


@dataclass
class _Tries:
    failed: Counter[str] = field(default_factory=Counter)
    answered: int = 0

    @property
    def count(self) -> int:
        return self.failed.total() + self.answered

    @property
    def share(self) -> float:
        return self.failed.total() / max(self.count, 1)


def judge(connection: sql.Connection, *, is_failing: bool) -> Finding:
    """By topic, or a large healthy crawl would hide a small one that fails."""
    jumped: dict[str, tuple[_Tries, _Tries]] = {}
    failed = tried = 0
    for topic in topics.every(connection):
        recent, usual = _tries(connection, topic.id)
        failed, tried = failed + recent.failed.total(), tried + recent.count
        # Once it has lasted, a failure is part of what is usual, and must not count as fixed for that.
        limit = CALM_SHARE if is_failing else max(ALARM_SHARE, usual.share + ALARM_RISE)
        if recent.failed.total() >= LEAST_FAILURES and recent.share >= limit:
            jumped[topic.name] = recent, usual
    if not tried:
        return Finding(subject="crawl", evidence=Words.of(N_("Nothing was fetched in the last 15 minutes.")))
    if not jumped:
        calm = N_("{failed} of {tried} requests failed in the last 15 minutes.")
        return Finding(subject="crawl", evidence=Words.of(calm, failed=f"{failed:,}", tried=f"{tried:,}"))
    name = max(jumped, key=lambda name: jumped[name][0].failed.total())
    recent, usual = jumped[name]
    evidence = Words.of(
        N_(
            "In the topic {topic}, {failed} of {tried} requests failed in the last 15 minutes, "
            "against {usual} the day before. The commonest cause: {reason}."
        ),
        topic=name,
        failed=f"{recent.failed.total():,}",
        tried=f"{recent.count:,}",
        usual=f"{usual.share:.0%}",
        reason=recent.failed.most_common(1)[0][0].replace("_", " "),
    )
    return Finding(subject="crawl", trouble="failures", evidence=evidence)


def _tries(connection: sql.Connection, topic_id: int) -> tuple[_Tries, _Tries]:
    """The recent ones, and those of the day before them."""
    now, recent, usual = time.time(), _Tries(), _Tries()
    day = crawl_history.MINUTE, now - crawl_history.DAY, topic_id
    failures = crawl_history.series(connection, "failed", *day)
    answers = crawl_history.series(connection, "fetched", *day)
    for minute in failures.keys() | answers.keys():
        tries = recent if minute >= now - RECENT_SECONDS else usual
        failed = Counter({why: n for why, n in failures.get(minute, {}).items() if why not in _DEAD_LINKS})
        tries.failed += failed
        tries.answered += sum(n for why, n in answers.get(minute, {}).items() if why not in failed)
    return recent, usual if usual.count >= LEAST_FAILURES else _Tries()
