"""Making, changing and deleting a topic. Each says what becomes of its records."""

import io
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, send_file, url_for

from admin.sources.topic_form import MAX_SAMPLES, TopicForm, blamed_on
from admin.sources.topic_status import TOPIC_PATH, log, required_topic, status_of
from shared.errors import BoleError
from shared.extract.limits import MEGABYTE
from shared.i18n import N_, _
from shared.lexicon import builds
from shared.store import frontier, topics
from shared.topic.keywords import format_keywords, preset_keywords
from shared.topic.topic import WIDE_BUDGET, Topic
from shared.web import versions
from shared.web.site import current_index

MAX_UPLOAD_MB = 50

blueprint = Blueprint("editing", __name__)


@blueprint.url_value_preprocessor
def _allow_samples(_endpoint: object, _values: object) -> None:
    """This runs before the CSRF check, which reads the body."""
    request.max_content_length = MAX_UPLOAD_MB * MEGABYTE


@blueprint.route("/new", methods=["GET", "POST"])
def new() -> Any:
    form, database = TopicForm.of(Topic(name="")), current_index().database
    if (gathered := _keywords_to_save(form)) is not None:
        preset = None if form.preset.data == "none" else form.preset.data
        # It starts paused, so that seeds can be found and previewed before any site is asked.
        blank = Topic(name="", preset=preset, active=False)
        if topic := form.applied_to(blank, (preset_keywords(preset) if preset else {}) | gathered):
            with blamed_on(form.name), database.write() as connection:
                _require_free_name(topic, topics.every(connection))
                topic = topics.add(connection, topic)
                log(connection, N_("Created the topic {topic}"), topic=topic.name)
            if topic.id:
                flash(_("The topic is ready. Nothing is fetched until you start its crawl."), "done")
                page = "sources.topics.dashboard" if topic.seeds else "sources.seeds.listing"
                return redirect(url_for(page, topic_id=topic.id))
    return _form_page(form)


@blueprint.route(f"{TOPIC_PATH}/edit", methods=["GET", "POST"])
def edit(topic_id: int) -> Any:
    database = current_index().database
    with database.read() as connection:
        topic_status = status_of(connection, required_topic(connection, topic_id))
    form = TopicForm.of(topic_status.topic)
    if (gathered := _keywords_to_save(form)) is not None and _save(form, topic_id, gathered):
        return redirect(url_for("sources.topics.dashboard", topic_id=topic_id))
    return _form_page(form, topic_status=topic_status)


@blueprint.get(f"{TOPIC_PATH}/keywords.txt")
def keywords_file(topic_id: int) -> Any:
    with current_index().database.read() as connection:
        topic = required_topic(connection, topic_id)
    text = io.BytesIO(format_keywords(topic.keywords).encode())
    return send_file(text, "text/plain", as_attachment=True, download_name=f"{topic.name}-keywords.txt")


@blueprint.route(f"{TOPIC_PATH}/delete", methods=["GET", "POST"])
def delete(topic_id: int) -> Any:
    index = current_index()
    if request.method != "POST":
        with index.database.read() as connection:
            topic_status = status_of(connection, required_topic(connection, topic_id))
            deletable = len(topics.deletable_records(connection, topic_status.topic))
            lost = builds.lost_with(connection, topic_id)
        return render_template(
            "sources/delete.html", topic_status=topic_status, deletable=deletable, lost=lost
        )
    with index.database.write() as connection:
        topic = required_topic(connection, topic_id)
        versions.require_shown(topic.version)
        count, lost = topics.record_count(connection, topic), builds.lost_with(connection, topic_id)
        deleted = topics.remove(connection, topic, with_records=request.form.get("records") == "delete")
        log(connection, N_("Deleted the topic {topic} and {count} records"), topic=topic.name, count=deleted)
    index.nudge()
    message = _(
        "Deleted the topic, its queue and {deleted} records. {kept} records stay as they are.",
        deleted=deleted,
        kept=count - deleted,
    )
    flash(f"{message} {lost}".strip(), "done")
    return redirect(url_for("sources.overview"))


def _keywords_to_save(form: TopicForm) -> dict[str, float] | None:
    """None if the form is to be shown: it is new, has an error, or only asked to see the keywords."""
    if not form.is_submitted():
        return None
    only_gathers = "gather" in request.form
    is_valid = only_gathers or form.validate()
    gathered = form.gather_keywords(current_index().database.settings)
    if only_gathers and gathered is not None:
        flash(_("There are {count} keywords now. Look them over, then save.", count=len(gathered)), "done")
    return gathered if is_valid and not only_gathers else None


def _save(form: TopicForm, topic_id: int, gathered: dict[str, float]) -> bool:
    with blamed_on(form.name), current_index().database.write() as connection:
        frontier.lock(connection, topic_id)
        old = required_topic(connection, topic_id)
        saved = {_("Topic name"): old.name, _("Keywords"): format_keywords(old.keywords)[:2000]}
        message = _(
            "The topic was changed while you edited it. Saving again replaces that change with yours."
        )
        versions.require_shown(old.version, message=message, saved=saved)
        if new := form.applied_to(old, gathered):
            _require_free_name(new, topics.every(connection))
            is_redefined = topics.revise(connection, old, new)
            log(connection, N_("Changed the topic {topic}"), topic=new.name)
            flash(revised(topics.record_count(connection, new), is_redefined), "done")
    return not form.errors


def revised(records: int, is_redefined: bool) -> str:
    """What a saved change means."""
    saved = _("The topic is saved.")
    if not is_redefined or not records:
        return saved
    stay = _("Its {count} records stay, even those that it would not keep now.", count=records)
    return " ".join([saved, stay, _("The next crawl judges every page again, with a fresh budget.")])


def _require_free_name(topic: Topic, every: list[Topic]) -> None:
    if any(other.name == topic.name and other.id != topic.id for other in every):
        raise BoleError(_("Another topic has this name."))


def _form_page(form: TopicForm, **context: Any) -> tuple[str, int]:
    limits = {"most_samples": MAX_SAMPLES, "most_mb": MAX_UPLOAD_MB, "wide_budget": WIDE_BUDGET}
    delay = current_index().database.settings.crawl_delay
    page = render_template(
        "sources/topic_form.html", form=form, usual_delay=f"{delay:g}", **limits, **context
    )
    return page, 400 if form.errors else 200
