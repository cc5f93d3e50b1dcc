"""`bole crawl` and `bole why`."""

import contextlib
import signal
import threading
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from bole.commands.topic_options import Delay, TopicName
from bole.opening import make_searchable, open_database, open_index
from bole.terminal import progress, say, show, start_log
from shared.errors import BoleError
from shared.heap import freeze_heap
from shared.i18n import _

if TYPE_CHECKING:
    from shared.store.database import Database
    from shared.topic.topic import Topic
    from spider.crawler import Crawler

INDEX_SECONDS = (
    30.0  # between commits, each of which costs as much as three pages; a running service commits sooner
)


def crawl(
    name: TopicName,
    max_pages: Annotated[int | None, typer.Option(min=1, help=_("Stop after this many pages."))] = None,
    delay: Delay = None,
    again: Annotated[bool, typer.Option("--again", help=_("Revisit every page now, due or not."))] = False,
    afresh: Annotated[
        bool, typer.Option("--afresh", help=_("Fetch and read the topic's people afresh."))
    ] = False,
) -> None:
    from shared.store import frontier, topics
    from spider.crawler import Crawler, CrawlJob

    start_log("spider")
    with open_index() as index:
        database = index.database
        with database.write() as connection:
            topic = topics.named(connection, name)
            if afresh:
                frontier.read_people_afresh(connection, topic.id)
            if again:
                frontier.revisit(connection, topic.id, everything=True)
        if not topic.seeds:
            raise BoleError(_("The topic has no seed. Add one: bole topic edit {name} --seed URL", name=name))
        crawler = Crawler(database, CrawlJob(topic.id, max_pages, delay))
        freeze_heap()
        try:
            with index.kept_fresh(INDEX_SECONDS):
                _run(crawler, topic, max_pages)
        except KeyboardInterrupt:
            say(_("Stopped. The next crawl goes on from here."))
            raise typer.Exit(130) from None
        finally:
            make_searchable(index)
        _sum_up(crawler, database, name, max_pages)


def _run(crawler: "Crawler", topic: "Topic", max_pages: int | None) -> None:
    shown = 0
    with _ctrl_c_deferred() as pressed, progress(_("Crawling"), max_pages) as advance, crawler.running():
        while crawler.step() and not pressed.is_set():
            fetched, waiting = crawler.fetched.total(), crawler.books.waiting.get(topic.id, "…")
            advance(
                fetched - shown, _("{kept} on topic, {waiting} waiting", kept=crawler.kept, waiting=waiting)
            )
            shown = fetched


@contextlib.contextmanager
def _ctrl_c_deferred() -> Iterator[threading.Event]:
    """Raises it on leaving, so that it never cuts into a transaction. A second one acts at once."""
    pressed, usual = threading.Event(), signal.getsignal(signal.SIGINT)

    def note(*_: object) -> None:
        pressed.set()
        signal.signal(signal.SIGINT, usual)

    signal.signal(signal.SIGINT, note)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed.is_set():
        raise KeyboardInterrupt


def _sum_up(crawler: "Crawler", database: "Database", name: str, max_pages: int | None) -> None:
    from shared.curation import diagnosis
    from shared.store import crawl_report, frontier, topics
    from shared.topic.reasons import explain, explain_host

    with database.read() as connection:
        topic = topics.named(connection, name)
        states = crawl_report.count_states(connection, topic.id)
        say(
            _("{fetched} pages fetched, {kept} on topic.", fetched=crawler.fetched.total(), kept=crawler.kept)
        )
        say(
            _(
                "{waiting} addresses wait, {set_aside} are set aside and {failed} failed. "
                "Details: bole topic show {name}",
                name=name,
                **states,
            )
        )
        for notice in diagnosis.notices(connection, topic, database.settings):
            say(notice.text)
        for host in crawl_report.troubled_hosts(connection, topic.id)[:10]:
            say(explain_host(host))
        if not max_pages and states["waiting"] and topic.is_spent:
            say(_("The topic has spent its budget of {pages} pages.", pages=topic.page_budget))
        elif not crawler.fetched and not states["waiting"] and states["done"]:
            say(_("Nothing is due. To revisit every page now, add --again."))
        if not crawl_report.reached_a_seed(connection, topic):
            ends = (frontier.find(connection, topic.id, seed.landing or seed.url) for seed in topic.seeds)
            causes = (f"\n  {end.url}: {explain(end.reason, end.detail)}" for end in ends if end)
            raise BoleError(_("No seed could be fetched.") + "".join(causes))


def why(url: Annotated[str, typer.Argument(metavar="URL")]) -> None:
    from shared.curation import why as asking

    with open_database() as database:
        for answer in asking.why(database, url):
            show(f"{answer.url}: {answer.verdict}")
            for name, said in answer.by_topic.items():
                show("  " + _("Topic {name}: {text}", name=name, text=said))
