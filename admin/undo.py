"""Offering and taking the way back from a change."""

from typing import Any

from flask import Blueprint, flash, redirect, session

from admin.author import author
from admin.changes import undo
from admin.params import text_param
from shared.errors import BoleError
from shared.i18n import _
from shared.web.signin import next_page
from shared.web.site import current_index

blueprint = Blueprint("undo", __name__)


def offer(message: str, change: str | None, back: str | None = None) -> None:
    """Say on the next page what was done, with a button that undoes it and leads `back`."""
    current_index().nudge()
    if change:
        session["undo"] = {"message": message, "change": change, "back": back}
    else:
        flash(message, "done")


@blueprint.app_template_global()
def latest_undo() -> Any:
    return session.pop("undo", None)


@blueprint.post("/undo")
def take_back() -> Any:
    index = current_index()
    try:
        undone = undo.undo(index.database, text_param("change"), author(), only=text_param("record"))
    except BoleError as error:
        flash(str(error), "error")
    else:
        index.nudge()
        flash(_("Undone. Records: {count}", count=f"{len(undone.ids):,}"), "done")
        if undone.passed_over:
            count = f"{undone.passed_over:,}"
            flash(_("Left as they are, having been changed again since: {count}", count=count))
    return redirect(next_page())
