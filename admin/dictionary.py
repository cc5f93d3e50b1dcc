"""The pairs of translations and synonyms that admins add to the dictionary."""

from math import ceil
from typing import Any

from flask import Blueprint, flash, redirect, request, url_for
from flask_wtf import FlaskForm

from admin.author import author
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import audit, synonyms
from shared.text.fold import fold
from shared.web.forms import form_page, line_field, page_number
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 100

blueprint = Blueprint("dictionary", __name__, url_prefix="/dictionary")


class PairForm(FlaskForm):
    term = line_field(synonyms.MAX_CHARACTERS)
    equivalent = line_field(synonyms.MAX_CHARACTERS)


@blueprint.route("", methods=["GET", "POST"])
def listing() -> Any:
    form, database = PairForm(), current_index().database
    if form.validate_on_submit():
        try:
            with database.write() as connection:
                pair = synonyms.add(connection, form.term.data, form.equivalent.data)
                audit.log(
                    connection,
                    "dictionary",
                    author(),
                    N_("Added the pair {term} = {other}"),
                    term=pair.term,
                    other=pair.equivalent,
                )
        except BoleError as error:
            flash(str(error), "error")
        else:
            flash(
                _("“{term}” and “{other}” now find each other.", term=pair.term, other=pair.equivalent),
                "done",
            )
            return redirect(url_for(".listing"))
    text, page = request.args.get("q", "").strip()[: synonyms.MAX_CHARACTERS], page_number()
    with database.read() as connection:
        pairs = [
            each
            for each in synonyms.every(connection)
            if fold(text) in fold(f"{each.term}\n{each.equivalent}")
        ]
    last_page = max(1, ceil(len(pairs) / PAGE_SIZE))
    page = min(page, last_page)
    shown = pairs[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    return form_page("dictionary.html", form, pairs=shown, text=text, page=page, last_page=last_page)


@blueprint.post("/remove")
def remove() -> Any:
    term, equivalent = (
        request.form.get(name, "")[: synonyms.MAX_CHARACTERS] for name in ("term", "equivalent")
    )
    with current_index().database.write() as connection:
        if synonyms.remove(connection, term, equivalent):
            audit.log(
                connection,
                "dictionary",
                author(),
                N_("Removed the pair {term} = {other}"),
                term=term,
                other=equivalent,
            )
            flash(_("Deleted: {name}", name=f"{term} = {equivalent}"), "done")
    return redirect(next_page(url_for(".listing")))
