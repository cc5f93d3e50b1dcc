"""Choosing where to start: `bole seeds` and `bole topic preview`."""

from dataclasses import replace
from typing import Annotated

import typer

from bole.commands import topic_options as options
from bole.commands.topic_options import TopicName
from bole.opening import open_database
from bole.terminal import say, show_table
from shared.i18n import _
from shared.topic.topic import Seed, Topic, checked_selector


def find(name: TopicName) -> None:
    from shared.store import topics
    from shared.topic.metasearch import find_sites

    with open_database() as database, database.read() as connection:
        topic = topics.named(connection, name)
    sites = find_sites(topic, database.settings, on_fault=say, on_query=say)
    if not sites:
        say(_("Metasearch found no new site."))
        return
    rows = [(f"{site.score:.2f}", len(site.results), site.url, site.title) for site in sites]
    show_table([_("Score"), _("Results"), _("Address"), _("Title")], rows)
    say(_("Nothing was added. To accept some: bole seeds accept {name} URL...", name=name))


def accept(name: TopicName, addresses: Annotated[list[str], typer.Argument(metavar="URL...")]) -> None:
    from shared.fetch.urls import typed_url
    from shared.store import topics

    seeds = [Seed(typed_url(address), "metasearch") for address in addresses]
    with open_database() as database, database.write() as connection:
        old = topics.named(connection, name)
        topics.revise(connection, old, topic := old.with_seeds(seeds))
    say(
        _(
            "The topic has {count} seeds. Those from metasearch open no private address.",
            count=len(topic.seeds),
        )
    )


def preview(
    source: Annotated[
        str, typer.Argument(metavar="NAME|URL", help=_("A topic, whose seeds are shown, or a list page."))
    ],
    selector: options.Selector = None,
) -> None:
    from shared.store import sites, topics
    from shared.topic import preview as previewing

    with open_database() as database, database.read() as connection:
        known = {topic.name: topic for topic in topics.every(connection)}
        rules = sites.rules(connection)
    topic = known.get(source) or Topic(name=source, seeds=(Seed(source),))
    topic = replace(topic, selector=checked_selector(selector) or topic.selector)
    for seed in topic.seeds:
        found = previewing.preview(seed, topic, database.settings, rules)
        rows = [(_("entry"), link.anchor[:60], link.url) for link in found.entries]
        rows += [(_("list page"), link.anchor[:60], link.url) for link in found.paging]
        show_table([_("Kind"), _("Link text"), _("Address")], rows)
        say(
            _(
                "{url}: {entries} entries and {pages} more list pages. Nothing was stored.",
                url=seed.url,
                entries=len(found.entries),
                pages=len(found.paging),
            )
        )
