"""Curating the lexicon: approving, rejecting, adding and annotating terms."""

import contextlib
from collections.abc import Iterator
from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, session, url_for
from flask_wtf import FlaskForm
from wtforms import RadioField

from admin import term_building
from admin.author import author
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.lexicon import builds, decisions, keys, keywords, terms
from shared.lexicon.decisions import SAID, Decision
from shared.lexicon.terms import STATUSES, Status
from shared.store import audit, topics
from shared.store.database import DatabaseUnavailable
from shared.web import versions
from shared.web.app import error_page
from shared.web.forms import form_page, text_field
from shared.web.signin import next_page, required_account
from shared.web.site import current_index
from shared.web.term_view import term_list, term_view

blueprint = Blueprint("terms", __name__, url_prefix="/terms")
blueprint.register_blueprint(term_building.blueprint)


class TermForm(FlaskForm):
    status = RadioField(choices=STATUSES)
    definition = text_field(decisions.MAX_TEXT, required=False)
    note = text_field(decisions.MAX_TEXT, required=False)


@blueprint.context_processor
def _status_names() -> dict[str, Any]:
    return {"status_names": terms.STATUS_NAMES}


@blueprint.errorhandler(BoleError)
def _say_what_is_wrong(error: BoleError) -> Any:
    if request.method != "POST" or isinstance(error, DatabaseUnavailable):
        return error_page(503, str(error))
    flash(str(error), "error")
    return _back()


@blueprint.get("")
def overview() -> str:
    database, status = current_index().database, _status_param() or "undecided"
    unfinished = builds.unfinished(database)
    with database.read() as connection:
        listed, every_topic = term_list(connection, (status,)), topics.every(connection)
    last = session.pop("last_term", None)
    return render_template(
        "terms.html", listed=listed, status=status, topics=every_topic, unfinished=unfinished, last=last
    )


@blueprint.post("/decide")
def decide() -> Any:
    status, texts = _status_param() or abort(400), _ticked()
    with _writing() as connection:
        for term in terms.by_keys(connection, [keys.key_of(text) for text in texts]).values():
            if term.status != status:
                versions.require_shown([term.text, term.status])
        before = terms.named(connection, texts[0])
        count = decisions.decide(connection, [Decision(text, status) for text in texts], author())
        audit.log(connection, "terms", author(), SAID[status], count=count)
    if count == 1 and before:
        session["last_term"] = {"text": before.text, "was": before.status, "is": status}
    else:
        flash(_(SAID[status], count=count), "done")
    return _back()


@blueprint.post("/add")
def add() -> Any:
    text = keys.checked(request.form.get("text", ""))
    with current_index().database.write() as connection:
        decisions.decide(connection, [Decision(text, "approved")], author())
        audit.log(connection, "terms", author(), SAID["approved"], count=1)
    flash(_("“{text}” is approved. You can define it here.", text=text), "done")
    return redirect(url_for(".show", text=text))


@blueprint.route("/term", methods=["GET", "POST"])
def show() -> Any:
    database = current_index().database
    with database.read() as connection:
        term = terms.named(connection, request.args.get("text", "")) or abort(404)
        view, last_made = term_view(connection, term), decisions.last_made(connection, term.key)
    form = TermForm(obj=term)
    if not form.validate_on_submit():
        return form_page(
            "term.html", form, view=view, last_made=last_made, back=next_page(url_for(".overview"))
        )
    decision = Decision(term.text, form.status.data, form.definition.data, form.note.data)
    with _writing() as connection:
        now = terms.named(connection, term.text) or abort(404)
        if Decision(now.text, now.status, now.definition, now.note) != decision:
            saved = {
                _("Decision"): _(terms.STATUS_NAMES[now.status]),
                _("Definition"): now.definition,
                _("Note"): now.note,
            }
            versions.require_shown([now.status, now.definition, now.note], saved=saved)
        decisions.decide(connection, [decision], author())
        audit.log(connection, "terms", author(), N_("Saved the term “{text}”."), text=term.text)
    flash(_("Saved the term “{text}”.", text=term.text), "done")
    return _back()


@blueprint.post("/delete")
def delete() -> Any:
    """For a term that only curators know. A mined one would come back, so it is rejected instead."""
    text = _ticked()[0]
    with _writing() as connection:
        if term := terms.named(connection, text):
            versions.require_shown([term.status, term.definition, term.note])
        decisions.withdraw(connection, keys.key_of(text))
        audit.log(connection, "terms", author(), N_("Deleted the term “{text}”."), text=text)
    flash(_("Deleted the term “{text}”.", text=text), "done")
    return _back()


@blueprint.post("/keywords")
def make_keywords() -> Any:
    if not required_account().may_act_as("admin"):  # topics are theirs
        abort(403)
    with current_index().database.write() as connection:
        topic = topics.named(connection, request.form.get("for_topic", ""))
        said = keywords.add_to_topic(connection, topic, _ticked(), author())
    flash(said, "done")
    return _back()


@contextlib.contextmanager
def _writing() -> Iterator[sql.Connection]:
    """A term that nobody has decided on has no row to lock."""
    database = current_index().database
    with database.lock("term-decisions"), database.write() as connection:
        yield connection


def _status_param() -> Status | None:
    return next((each for each in STATUSES if each == request.values.get("status")), None)


def _ticked() -> list[str]:
    if texts := [keys.checked(text) for text in request.form.getlist("id")]:
        return texts
    raise BoleError(_("Tick some terms first."))


def _back() -> Any:
    return redirect(next_page(url_for("terms.overview")))
