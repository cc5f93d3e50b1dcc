"""The pairs of translations and synonyms that admins add to the dictionary."""

from typing import Any

from flask import Blueprint, flash, redirect, url_for
from flask_wtf import FlaskForm

from admin.author import author
from admin.paging import Pagination
from admin.params import text_param
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import audit, synonyms
from shared.text.fold import fold
from shared.web.forms import form_page, line_field
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 100

blueprint = Blueprint("dictionary", __name__, url_prefix="/dictionary")


class PairForm(FlaskForm):
    term = line_field(synonyms.MAX_CHARACTERS)
    equivalent = line_field(synonyms.MAX_CHARACTERS)


@blueprint.route("", methods=["GET", "POST"])
def listing() -> Any:
    form = PairForm()
    if form.validate_on_submit() and _add(form.term.data, form.equivalent.data):
        return redirect(url_for(".listing"))
    text = text_param("q", most=synonyms.MAX_CHARACTERS)
    with current_index().database.read() as connection:
        every = synonyms.every(connection)
    pairs = [each for each in every if fold(text) in fold(f"{each.term}\n{each.equivalent}")]
    page = Pagination.among(len(pairs), PAGE_SIZE)
    shown = pairs[page.offset : page.offset + PAGE_SIZE]
    return form_page("dictionary.html", form, pairs=shown, text=text, page=page)


@blueprint.post("/remove")
def remove() -> Any:
    term, other = text_param("term"), text_param("equivalent")
    with current_index().database.write() as connection:
        if synonyms.remove(connection, term, other):
            said = N_("Removed the pair {term} = {other}")
            audit.log(connection, "dictionary", author(), said, term=term, other=other)
            flash(_("Deleted: {name}", name=f"{term} = {other}"), "done")
    return redirect(next_page(url_for(".listing")))


def _add(term: str, equivalent: str) -> bool:
    try:
        with current_index().database.write() as connection:
            pair = synonyms.add(connection, term, equivalent)
            sides = {"term": pair.term, "other": pair.equivalent}
            audit.log(connection, "dictionary", author(), N_("Added the pair {term} = {other}"), **sides)
    except BoleError as error:
        flash(str(error), "error")
        return False
    flash(_("“{term}” and “{other}” now find each other.", **sides), "done")
    return True
