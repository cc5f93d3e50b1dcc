"""What a crawl lacks: why it has found nothing, and which of its pages need a browser."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import sqlalchemy as sql

from shared.i18n import N_, _
from shared.settings import Settings
from shared.store import crawl_report, frontier
from shared.store.tables import addresses
from shared.topic.reasons import KEPT, browser_advice, explain
from shared.topic.topic import Topic

_BESIDE_THE_POINT = {
    "redirected",
    "forwards",
    "sitemap",
    "no_sitemap",
    "no_folder_page",
    "not_a_document",
    "queued",
    "list",
}
_ADVICE = {
    "not_a_profile": N_(
        "None of the pages is one person's profile. Add the page that lists the people as a seed: "
        "it may be on another site, or out of reach from the seeds."
    ),
    "off_topic": N_(
        "Pages were found, but none matches the keywords well enough. Add some, or lower the threshold."
    ),
    "no_entries": N_("No entries were found in the list. Try a selector in the list preview."),
    "selector": N_("The selector matches no link in the list. Try another in the list preview."),
    "patterns": N_("Nothing but the seeds was fetched. The include and exclude patterns may let nothing in."),
    "no_links": N_(
        "The seeds link to nothing that the topic may fetch. Add the page that lists what you want."
    ),
}


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    reason: str = ""  # by which the addresses that it is about are listed


def notices(
    connection: sql.Connection, topic: Topic, settings: Settings, *, has_ended: bool = True
) -> Iterator[Notice]:
    c, lacks = addresses.c, frontier.NEEDS_BROWSER
    counts = sql.select(
        sql.func.count().filter(lacks),
        sql.func.count().filter(c.rendering == "cut_short"),
        sql.func.max(c.detail).filter(lacks, c.reason != "off_topic"),
    )
    lacking, cut_short, cause = connection.execute(
        counts.where(c.topic_id == topic.id, c.state == "done")
    ).one()
    if has_ended and (reason := _why_nothing(connection, topic, lacking)):
        yield Notice(_("Nothing on topic was found. {reason}", reason=reason))
    if lacking:
        said = _("Pages that need a browser to be read in full: {count}.", count=lacking)
        yield Notice(f"{said} {browser_advice(settings, cause or '')}", "needs_scripts")
    if cut_short:
        yield Notice(
            _("Scripted lists that were not read to the end: {count}.", count=cut_short), "cut_short"
        )


def _why_nothing(connection: sql.Connection, topic: Topic, need_browser: int) -> str | None:
    """The likely reason; None if a page is on topic, or none has had its turn."""
    rows = crawl_report.count_reasons(connection, topic.id)
    if any(row.reason in KEPT for row in rows) or not any(row.state != "waiting" for row in rows):
        return None
    counts: Counter[str] = Counter()
    for row in rows:
        counts[row.reason] += 0 if row.reason in _BESIDE_THE_POINT else row.addresses
    commonest = next(iter((+counts).most_common(1)), ("no_links", 0))[0]
    ends = (frontier.find(connection, topic.id, seed.landing or seed.url) for seed in topic.seeds)
    only_seeds = counts.total() <= sum(bool(end and end.reason not in _BESIDE_THE_POINT) for end in ends)
    if need_browser:
        return _("Its lists or pages seem to be drawn by JavaScript.")
    if commonest == "no_entries":
        return _(_ADVICE["selector" if topic.selector else commonest])
    if commonest in _ADVICE and only_seeds:
        return _(_ADVICE["patterns" if topic.include or topic.exclude else "no_links"])
    if topic.preset == "talent" and counts["off_topic"]:  # each is a person in another field
        return _(_ADVICE["off_topic"])
    # A few closed pages explain more than many open ones: the people may be behind them.
    for reason in "robots", "blocked", "sign_in", "captcha", "draws_on_refused", "render_failed", commonest:
        if counts[reason] and (reason == commonest or 5 * counts[reason] >= counts[commonest]):
            detail = next(row.detail for row in rows if row.reason == reason)
            if reason in _ADVICE:
                return _(_ADVICE[reason])
            return f"{counts[reason]} × {explain(reason, detail)}"
    return None
