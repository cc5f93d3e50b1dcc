"""`bole topic`: adding, showing, changing and deleting topics."""

from dataclasses import replace
from typing import Annotated, Any

import typer

from bole.commands import topic_options as options
from bole.commands.topic_options import TopicName
from bole.opening import open_database
from bole.terminal import say, show, show_table
from shared.errors import BoleError
from shared.i18n import _
from shared.topic.topic import Preset, Topic, checked_selector, typed_seeds

SHOWN_KEYWORDS = 40


def add(
    name: TopicName,
    preset: Annotated[
        Preset | None, typer.Option(help=_("talent keeps profiles and CVs; legal keeps legal texts."))
    ] = None,
    keyword: options.Keyword = None,
    keywords_file: options.KeywordsFile = None,
    sample: options.Sample = None,
    seed: options.SeedUrl = None,
    mode: options.ModeName = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    selector: options.Selector = None,
    threshold: options.Threshold = None,
    budget: options.Budget = None,
    delay: options.Delay = None,
    recrawl_days: options.RecrawlDays = None,
    hold: options.Hold = None,
) -> None:
    from shared.store import topics
    from shared.topic.keywords import preset_keywords

    with open_database() as database:
        base = preset_keywords(preset) if preset else {}
        keywords = options.gathered_keywords(base, keywords_file, sample, keyword, database.settings)
        topic = _changed(
            Topic(name=name, preset=preset, keywords=keywords), seed,
            mode=mode, include=include, exclude=exclude, selector=selector, threshold=threshold,
            budget=budget, delay=delay, recrawl_days=recrawl_days, hold=hold,
        )  # fmt: skip
        with database.write() as connection:
            topic = topics.add(connection, topic)
    _describe(topic)
    if topic.seeds:
        say(_("A running spider starts on it now. Or run: bole crawl {name}", name=topic.name))
    else:
        say(_("The topic has no seed. Add one: bole topic edit {name} --seed URL", name=topic.name))


def edit(
    name: TopicName,
    keyword: options.Keyword = None,
    drop_keyword: Annotated[
        options.Strings, typer.Option(metavar="WORD", help=_("A keyword to take away."))
    ] = None,
    keywords_file: options.KeywordsFile = None,
    sample: options.Sample = None,
    seed: options.SeedUrl = None,
    drop_seed: Annotated[options.Strings, typer.Option(metavar="URL", help=_("A seed to take away."))] = None,
    mode: options.ModeName = None,
    include: options.Include = None,
    exclude: options.Exclude = None,
    selector: options.Selector = None,
    threshold: options.Threshold = None,
    budget: options.Budget = None,
    delay: options.Delay = None,
    recrawl_days: options.RecrawlDays = None,
    hold: options.Hold = None,
) -> None:
    from shared.fetch.urls import typed_url
    from shared.store import topics

    with open_database() as database:
        with database.read() as connection:
            old = topics.named(connection, name)
        keywords = options.gathered_keywords(old.keywords, keywords_file, sample, keyword, database.settings)
        seeds = _without({each.url: each for each in old.seeds}, list(map(typed_url, drop_seed or [])))
        new = _changed(
            replace(old, keywords=_without(keywords, drop_keyword or []), seeds=tuple(seeds.values())), seed,
            mode=mode, include=include, exclude=exclude, selector=selector, threshold=threshold,
            budget=budget, delay=delay, recrawl_days=recrawl_days, hold=hold,
        )  # fmt: skip
        with database.write() as connection:
            is_redefined = topics.revise(connection, old, new)
            count = topics.record_count(connection, new)
    _describe(new)
    say(_("Its {count} records stay, even those that it would not keep now.", count=count))
    if is_redefined:
        say(_("The next crawl judges every page again, with a fresh budget."))


def _without(values: dict[str, Any], dropped: list[str]) -> dict[str, Any]:
    if missing := [each for each in dropped if each not in values]:
        raise BoleError(_("The topic has no {value} to take away.", value=missing[0]))
    return {key: value for key, value in values.items() if key not in dropped}


def _changed(topic: Topic, seeds: options.Strings, **given: Any) -> Topic:
    """An option that was left out changes nothing; an empty pattern or selector clears the old ones."""
    values = {name: value for name, value in given.items() if value is not None}
    topic = replace(topic, **values).with_seeds(typed_seeds("\n".join(seeds or [])))
    if values.get("selector") and topic.mode != "index":
        raise BoleError(_("A selector needs --mode index."))
    return replace(
        topic,
        include=list(filter(None, topic.include)),
        exclude=list(filter(None, topic.exclude)),
        selector=checked_selector(topic.selector),
    )


def _describe(topic: Topic) -> None:
    from shared.topic.keywords import heaviest

    keywords = [f"{word}:{weight:g}" for word, weight in heaviest(topic.keywords)]
    if len(keywords) > SHOWN_KEYWORDS:
        keywords[SHOWN_KEYWORDS:] = ["…"]
    if not keywords and not topic.preset:
        keywords = [_("none, so every page is on topic")]
    seeds = (f"{each.url} → {each.landing}" if each.landing else each.url for each in topic.seeds)
    recrawl = _("every {days} days", days=f"{topic.recrawl_days:g}") if topic.recrawl_days else _("never")
    facts = {
        _("Mode"): topic.mode,
        _("Preset"): topic.preset,
        _("Keywords"): " ".join(keywords),
        _("Threshold"): topic.keywords and topic.threshold,
        _("Seeds"): "\n".join(seeds),
        _("Include"): " ".join(topic.include),
        _("Exclude"): " ".join(topic.exclude),
        _("Selector"): topic.selector,
        _("Budget"): topic.page_budget and _("{count} pages", count=topic.page_budget),
        _("Recrawl"): recrawl,
        _("New records"): topic.hold and _("held until a curator keeps them"),
        _("Status"): not topic.active and _("paused"),
    }
    show_table([_("Topic"), topic.name], [(label, value) for label, value in facts.items() if value])


def list_topics() -> None:
    from shared.store import crawl_report, topics

    with open_database() as database, database.read() as connection:
        rows = [
            (
                topic.name,
                topic.preset or "",
                topic.mode,
                _("active") if topic.active else _("paused"),
                topic.fetched,
                crawl_report.count_states(connection, topic.id)["waiting"],
                topics.record_count(connection, topic),
            )
            for topic in topics.every(connection)
        ]
    show_table(
        [_("Topic"), _("Preset"), _("Mode"), _("Status"), _("Fetched"), _("Waiting"), _("Records")], rows
    )


def show_topic(name: TopicName) -> None:
    from shared.curation import diagnosis
    from shared.store import crawl_report, topics
    from shared.topic.reasons import STATE_NAMES, explain, explain_host

    with open_database() as database, database.read() as connection:
        topic = topics.named(connection, name)
        reasons = crawl_report.count_reasons(connection, topic.id)
        hosts = crawl_report.troubled_hosts(connection, topic.id)
        notices = [each.text for each in diagnosis.notices(connection, topic, database.settings)]
    _describe(topic)
    if reasons:
        show()
        rows = [
            (row.addresses, _(STATE_NAMES[row.state]), explain(row.reason, row.detail)) for row in reasons
        ]
        show_table([_("Addresses"), _("Status"), _("Reason (details are one example's)")], rows)
    for line in *map(explain_host, hosts), *notices:
        show(line)


def keywords(name: TopicName) -> None:
    from shared.store import topics
    from shared.topic.keywords import format_keywords

    with open_database() as database, database.read() as connection:
        print(format_keywords(topics.named(connection, name).keywords), end="")


def pause(name: TopicName) -> None:
    _set_active(name, False)
    say(_("Paused. Its records stay searchable."))


def resume(name: TopicName) -> None:
    _set_active(name, True)
    say(_("A running spider starts on it now. Or run: bole crawl {name}", name=name))


def _set_active(name: str, active: bool) -> None:
    from shared.store import topics

    with open_database() as database, database.write() as connection:
        topics.set_active(connection, topics.named(connection, name).id, active)


def remove(
    name: TopicName,
    delete_records: Annotated[
        bool,
        typer.Option(
            "--delete-records", help=_("Also delete the records that only it has and no curator touched.")
        ),
    ] = False,
) -> None:
    from shared.lexicon import builds
    from shared.store import topics

    with open_database() as database, database.write() as connection:
        topic = topics.named(connection, name)
        count, lost = topics.record_count(connection, topic), builds.lost_with(connection, topic.id)
        deleted = topics.remove(connection, topic, with_records=delete_records)
    say(
        _(
            "Deleted the topic, its queue and {deleted} records. {kept} records stay as they are.",
            deleted=deleted,
            kept=count - deleted,
        )
    )
    if lost:
        say(lost)
