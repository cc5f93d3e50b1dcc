"""The queues of records, and the page on which a curator judges one."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from admin import bulk, hiding, history, merges, undo, wording
from admin.author import author
from admin.changes import merging
from admin.evidence import MOST_CHARACTERS, Sheet
from admin.paging import Pagination
from admin.params import choice_param
from admin.selection import OUTLOOK_NAMES, QUEUE_NAMES, arguments, current_selection, freshen
from shared.curation import bin, decisions, proposals, queues, traces, withheld
from shared.curation.decisions import STATUS_AFTER
from shared.i18n import N_, _
from shared.index.career import Career
from shared.store import classifiers, records, revisions, topics
from shared.store.edits import Change
from shared.store.institutions import Register
from shared.topic.classifier import LEAST_EXAMPLES
from shared.web import versions
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 50
_DECIDED = {
    "keep": N_("Kept: {title}"),
    "hide": N_("Hidden from search: {title}"),
    "delete": N_("Moved to the bin: {title}"),
    "restore": N_("Restored: {title}"),
}

blueprint = Blueprint("review", __name__)
for child in bulk, hiding, merges, undo:
    blueprint.register_blueprint(child.blueprint)
blueprint.context_processor(lambda: {"queue_names": QUEUE_NAMES, "outlook_names": OUTLOOK_NAMES})


@blueprint.get("/")
def listing() -> str:
    database, selection = current_index().database, current_selection()
    unsorted = freshen(database)
    with database.read() as connection:
        counts = queues.counts(connection, selection)
        count = counts[selection.queue]
        page = Pagination.among(count, PAGE_SIZE)
        shown = queues.page_of(connection, selection, page.offset, PAGE_SIZE) if count else []
        found = records.load(connection, [each.record_id for each in shown])
        context = {
            "topics": topics.every(connection),
            "progress": classifiers.progress(connection),
            "proposed": proposals.count(connection),
            "is_empty": not records.any_exist(connection),
        }
    return render_template(
        "listing.html",
        rows=[(found[each.record_id], each) for each in shown if each.record_id in found],
        selection=selection,
        carried=arguments(selection),
        counts=counts,
        page=page,
        unsorted=unsorted,
        least_examples=LEAST_EXAMPLES,
        bin_days=database.settings.bin_days,
        goes_at=lambda record: bin.goes_at(record, database.settings),
        **context,
    )


@blueprint.get("/review")
def first_record() -> Any:
    """Where the end of a queue leads back to: its least certain record, or the empty list."""
    database, selection = current_index().database, current_selection()
    freshen(database)
    with database.read() as connection:
        first = queues.page_of(connection, selection, 0, 1)
    if not first:
        return redirect(url_for(".listing", **arguments(selection)))
    return redirect(url_for(".record_page", record_id=first[0].record_id, **arguments(selection)))


@blueprint.get("/record/<record_id>")
def record_page(record_id: str) -> Any:
    database = current_index().database
    selection = current_selection() if "queue" in request.args else None
    carried = arguments(selection) if selection else {}
    freshen(database)
    with database.read() as connection:
        record = records.heir(connection, record_id) or abort(404)
        if record.id != record_id:
            return redirect(url_for(".record_page", record_id=record.id, **carried))
        own_topics = [topic for topic in topics.every(connection) if topic.name in record.topics]
        context: dict[str, Any] = {
            "queue_entry": queues.entries(connection, [record.id]).get(record.id),
            "revised": revisions.unseen(connection, [record]).get(record.id, []),
            "proposals": proposals.listing(connection, 0, 3, of=record.id),
            "topics": own_topics,
            "progress": classifiers.progress(connection),
            "requests": traces.open_requests(connection, record),
            "hidden_twin": withheld.twins(connection, [record] if record.is_held else []).get(record.id),
        }
        if selection:
            context |= {
                "following": queues.neighbour(connection, selection, record.id),
                "preceding": queues.neighbour(connection, selection, record.id, back=True),
                "left": queues.counts(connection, selection)[selection.queue],
            }
    keywords = {word: weight for topic in own_topics for word, weight in topic.keywords.items()}
    return render_template(
        "record.html",
        record=record,
        sheet=Sheet(record, keywords),
        most_characters=MOST_CHARACTERS,
        differences=revisions.differences(record),
        steps=history.steps(record, Career(record, Register(database)).moves),
        parts=merging.separable(record),
        goes_at=bin.goes_at(record, database.settings),
        selection=selection,
        carried=carried,
        **context,
    )


@blueprint.post("/record/<record_id>/decide")
def decide(record_id: str) -> Any:
    database, own_page = current_index().database, url_for(".record_page", record_id=record_id)
    verdict = choice_param("verdict", STATUS_AFTER) or abort(400)
    with database.read() as connection:
        record = records.get(connection, record_id) or abort(404)
    count, overtaken = bulk.decide_as_shown([record.id], verdict, change := Change(author(), "decide"))
    if overtaken:
        flash(
            _("Someone has decided on this record meanwhile. Look again before you overrule them."), "error"
        )
        return redirect(own_page)
    if count:
        said = _(_DECIDED[verdict], title=record.title[:60] or _("Untitled"))
        undo.offer(said, change.token, request.form.get("back"))
        if verdict == "hide":
            hiding.offer_others([record.id], next_page(own_page))
    return redirect(next_page(own_page))


@blueprint.post("/record/<record_id>/settle")
def resolve(record_id: str) -> Any:
    """Accept or ignore a change at the source, if it is still the one that the curator saw."""
    name, accept = request.form.get("field", ""), request.form.get("verdict") == "accept"
    with current_index().database.write() as connection:
        records.lock(connection, [record_id] if record_id.isalnum() else [])
        record = records.get(connection, record_id) or abort(404)
        pending = {each.field: each.version for each in reversed(revisions.differences(record))}
        changed = _("This field has changed again meanwhile. Please look at it once more.")
        if name not in pending:
            raise versions.Stale(changed)
        versions.require_shown([name, pending[name]], message=changed)
        change = decisions.resolve(connection, record, name, author(), accept=accept)
    said = N_("{field} now follows the source.") if accept else N_("{field} stays as it was edited.")
    undo.offer(_(said, field=wording.field_name(name)), change)
    return redirect(next_page(url_for(".record_page", record_id=record_id)))
