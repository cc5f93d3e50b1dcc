"""A topic's seeds: typed, found by metasearch, and previewed as list pages."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm

from admin.sources.editing import revised
from admin.sources.topic_form import MAX_TEXT, blamed_on
from admin.sources.topic_status import TOPIC_PATH, log, required_topic, status_of
from shared.errors import BoleError
from shared.fetch import urls
from shared.i18n import N_, _
from shared.store import found_sites, frontier, sites, topics
from shared.topic import metasearch
from shared.topic import preview as previewing
from shared.topic.topic import Seed, Topic, checked_selector, typed_seeds
from shared.web import versions
from shared.web.forms import form_page, line_field, text_field
from shared.web.site import current_index

SHOWN_LINKS = 200

blueprint = Blueprint("seeds", __name__, url_prefix=f"{TOPIC_PATH}/seeds")


class SeedsForm(FlaskForm):
    seeds = text_field(MAX_TEXT)


class PreviewForm(FlaskForm):
    url = line_field(urls.MAX_LENGTH)
    selector = line_field(500, required=False)


@blueprint.route("", methods=["GET", "POST"])
def listing(topic_id: int) -> Any:
    form, database = SeedsForm(), current_index().database
    if form.validate_on_submit():
        with blamed_on(form.seeds):
            return _add(topic_id, typed_seeds(form.seeds.data))
    with database.read() as connection:
        topic_status = status_of(connection, topic := required_topic(connection, topic_id))
        outcomes = [
            (seed, frontier.find(connection, topic_id, seed.landing or seed.url)) for seed in topic.seeds
        ]
        found = found_sites.on_offer(connection, database.erasure_key, topic)
    return form_page(
        "sources/seeds.html",
        form,
        topic_status=topic_status,
        outcomes=outcomes,
        found=found,
        queries=metasearch.queries(topic),
        can_find=bool(database.settings.searxng_url),
    )


@blueprint.post("/remove")
def remove(topic_id: int) -> Any:
    def without_it(topic: Topic) -> Topic:
        return replace(
            topic, seeds=tuple(seed for seed in topic.seeds if seed.url != request.form.get("url"))
        )

    _revise(topic_id, without_it)
    flash(_("The seed is removed. The records that it led to stay."), "done")
    return redirect(url_for(".listing", topic_id=topic_id))


@blueprint.post("/find")
def find(topic_id: int) -> Any:
    database = current_index().database
    with database.read() as connection:
        topic = required_topic(connection, topic_id)
    try:
        found = metasearch.find_sites(topic, database.settings, on_fault=lambda said: flash(said, "error"))
    except BoleError as error:
        flash(str(error), "error")
        return redirect(url_for(".listing", topic_id=topic_id))
    with database.write() as connection:
        found_sites.keep(connection, topic_id, found)
    if not found:
        flash(_("Metasearch found no new site."), "done")
    return redirect(url_for(".listing", topic_id=topic_id, _anchor="found" if found else None))


@blueprint.post("/accept")
def accept(topic_id: int) -> Any:
    database, ticked = current_index().database, request.form.getlist("url")
    with database.read() as connection:
        found = found_sites.on_offer(connection, database.erasure_key, required_topic(connection, topic_id))
    if chosen := [Seed(site.url, "metasearch") for site in found if site.url in ticked]:
        return _add(topic_id, chosen)
    flash(_("Tick the sites that you want as seeds."), "error")
    return redirect(url_for(".listing", topic_id=topic_id))


@blueprint.route("/preview", methods=["GET", "POST"])
def preview(topic_id: int) -> Any:
    database = current_index().database
    with database.read() as connection:
        topic_status = status_of(connection, topic := required_topic(connection, topic_id))
        rules = sites.rules(connection)
    first = topic.seeds[0].url if topic.seeds else ""
    form, found = PreviewForm(url=request.args.get("url", first), selector=topic.selector), None
    if form.validate_on_submit():
        with blamed_on(form.selector):
            selector = checked_selector(form.selector.data)
        with blamed_on(form.url):
            url = urls.typed_url(form.url.data)
            # A seed from metasearch opens no private address, here as in a crawl.
            seed = next((each for each in topic.seeds if each.url == url), Seed(url))
            if not form.errors and "use" in request.form:
                return _use_as_list(topic_id, seed, selector)
            if not form.errors:
                found = previewing.preview(seed, replace(topic, selector=selector), database.settings, rules)
    page = render_template(
        "sources/preview.html", form=form, topic_status=topic_status, found=found, most=SHOWN_LINKS
    )
    return page, 400 if form.errors else 200


def _use_as_list(topic_id: int, seed: Seed, selector: str | None) -> Any:
    def as_list(topic: Topic) -> Topic:
        versions.require_shown([topic.mode, topic.selector], saved={_("CSS selector"): topic.selector or ""})
        return replace(topic.with_seeds([seed]), mode="index", selector=selector)

    flash(_revise(topic_id, as_list), "done")
    return redirect(url_for("sources.topics.dashboard", topic_id=topic_id))


def _add(topic_id: int, seeds: list[Seed]) -> Any:
    _revise(topic_id, lambda topic: topic.with_seeds(seeds))
    flash(_("Seeds added: {count}.", count=len(seeds)), "done")
    return redirect(url_for(".listing", topic_id=topic_id))


def _revise(topic_id: int, change: Callable[[Topic], Topic]) -> str:
    """Returns what the change means for the topic's records."""
    with current_index().database.write() as connection:
        frontier.lock(connection, topic_id)
        old = required_topic(connection, topic_id)
        is_redefined = topics.revise(connection, old, change(old))
        # The log leaves the addresses out, since one may spell a name that is later erased.
        log(connection, N_("Changed the seeds of {topic}"), topic=old.name)
        return revised(topics.record_count(connection, old), is_redefined)
