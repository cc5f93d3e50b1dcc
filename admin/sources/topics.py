"""A topic's dashboard, its addresses, and starting and pausing its crawl."""

from functools import partial
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for

from admin.paging import uncounted
from admin.params import choice_param, text_param
from admin.sources import plots
from admin.sources.topic_status import TOPIC_PATH, log, required_topic, status_of
from shared.curation import diagnosis
from shared.i18n import N_, _
from shared.store import crawl_report, frontier, topics
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 50
SHOWN_HOSTS = 20
_STARTED = {
    "crawling": N_("{topic} is being crawled."),
    "spent": N_("{topic} has spent its budget, so no new page is fetched until you raise it."),
    "no_spider": N_("{topic} will be crawled once a spider is running."),
    "no_seed": N_("{topic} will be crawled once it has a seed."),
    "up_to_date": N_("{topic} is switched on, and has nothing to fetch just now."),
    "found_nothing": N_("{topic} is switched on, and has nothing to fetch just now."),
}

blueprint = Blueprint("topics", __name__, url_prefix=TOPIC_PATH)


@blueprint.get("")
def dashboard(topic_id: int) -> str:
    with current_index().database.read() as connection:
        topic_status = status_of(connection, required_topic(connection, topic_id))
        period = plots.chosen_period(connection, topic_id, request.args.get("period"))
        settings, has_ended = (
            current_index().database.settings,
            topic_status.phase in ("found_nothing", "spent"),
        )
        context = {
            "plots": plots.of_topic(connection, topic_id, period, topic_status.states),
            "notices": list(diagnosis.notices(connection, topic_status.topic, settings, has_ended=has_ended)),
            "hosts": crawl_report.troubled_hosts(connection, topic_id),
            "by_reason": crawl_report.count_reasons(connection, topic_id),
        }
    return render_template(
        "sources/dashboard.html",
        topic_status=topic_status,
        period=period,
        periods=plots.PERIODS,
        shown_hosts=SHOWN_HOSTS,
        **context,
    )


@blueprint.get("/addresses")
def addresses(topic_id: int) -> str:
    state = choice_param("state", frontier.STATES) or frontier.STATES[0]
    reason, text = text_param("reason"), text_param("q")
    with current_index().database.read() as connection:
        topic_status = status_of(connection, required_topic(connection, topic_id))
        matching = partial(crawl_report.addresses_in, connection, topic_id, state, reason, text)
        rows, page = uncounted(matching, PAGE_SIZE)
    return render_template(
        "sources/addresses.html",
        topic_status=topic_status,
        state=state,
        reason=reason,
        text=text,
        rows=rows,
        page=page,
    )


@blueprint.post("/start")
def start(topic_id: int) -> Any:
    with current_index().database.write() as connection:
        topic = required_topic(connection, topic_id)
        topics.set_active(connection, topic_id, True)
        log(connection, N_("Started the crawl of {topic}"), topic=topic.name)
        phase = status_of(connection, required_topic(connection, topic_id)).phase
    said = _STARTED["spent" if topic.is_spent and phase != "no_seed" else phase]
    flash(_(said, topic=topic.name), "done" if said == _STARTED["crawling"] else "")
    return _back(topic_id)


@blueprint.post("/pause")
def pause(topic_id: int) -> Any:
    with current_index().database.write() as connection:
        topic = required_topic(connection, topic_id)
        topics.set_active(connection, topic_id, False)
        log(connection, N_("Paused the crawl of {topic}"), topic=topic.name)
    flash(_("Paused. Its records stay searchable."), "done")
    return _back(topic_id)


@blueprint.post("/revisit")
def revisit(topic_id: int) -> Any:
    with current_index().database.write() as connection:
        topic = required_topic(connection, topic_id)
        count = frontier.revisit(connection, topic_id, everything=True)
        log(connection, N_("Had every page of {topic} revisited"), topic=topic.name)
    flash(_("{count} addresses wait to be fetched again. Curators' edits stay.", count=count), "done")
    return _back(topic_id)


@blueprint.post("/read-afresh")
def read_afresh(topic_id: int) -> Any:
    with current_index().database.write() as connection:
        topic = required_topic(connection, topic_id)
        count = frontier.read_people_afresh(connection, topic_id)
        log(connection, N_("Had the people of {topic} read afresh"), topic=topic.name)
    flash(_("{count} addresses wait to be fetched again. Curators' edits stay.", count=count), "done")
    return _back(topic_id)


@blueprint.post("/retry")
def retry(topic_id: int) -> Any:
    host = text_param("host", most=300)
    with current_index().database.write() as connection:
        frontier.retry_now(connection, required_topic(connection, topic_id).id, host)
    flash(_("{site} will be tried again at once.", site=host), "done")
    return _back(topic_id)


def _back(topic_id: int) -> Any:
    return redirect(next_page(url_for(".dashboard", topic_id=topic_id)))
