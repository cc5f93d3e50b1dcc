"""The institutions that records name, and curators' merges of them."""

from typing import Any

from flask import Blueprint, flash, redirect, url_for
from flask_wtf import FlaskForm

from admin.author import author
from admin.paging import Pagination
from admin.params import text_param
from shared.curation import institutions
from shared.errors import BoleError
from shared.i18n import _
from shared.index.analyzer import names_of_value
from shared.index.engine import SearchUnavailable
from shared.index.facets import MAX_VALUE
from shared.store.institutions import merges
from shared.text.fold import fold
from shared.web.forms import form_page, line_field
from shared.web.site import current_index

PAGE_SIZE = 100
PROPOSALS_SHOWN = 20

blueprint = Blueprint("institutions", __name__, url_prefix="/institutions")


class MergeForm(FlaskForm):
    name = line_field(MAX_VALUE)
    heir = line_field(MAX_VALUE)


@blueprint.route("", methods=["GET", "POST"])
def listing() -> Any:
    form, index = MergeForm(), current_index()
    if form.validate_on_submit():
        try:
            name, heir = institutions.merge(index, form.name.data, form.heir.data, author())
        except BoleError as error:
            flash(str(error), "error")
        else:
            flash(_("“{name}” now counts as “{heir}”.", name=name, heir=heir), "done")
            return redirect(url_for(".listing"))
    with index.database.read() as connection:
        merged = merges(connection)
    try:
        counts = {name: count for name, count in institutions.counts(index).items() if name not in merged}
    except SearchUnavailable as error:
        flash(str(error), "error")
        counts = {}
    text = text_param("q", most=MAX_VALUE)
    names = [name for name in counts if fold(text) in fold("\n".join(names_of_value("organization", name)))]
    page = Pagination.among(len(names), PAGE_SIZE)
    return form_page(
        "institutions.html",
        form,
        counts={name: counts[name] for name in names[page.offset : page.offset + PAGE_SIZE]},
        proposals=institutions.proposals(list(counts))[:PROPOSALS_SHOWN],
        merged=merged,
        text=text,
        page=page,
    )


@blueprint.post("/unmerge")
def unmerge() -> Any:
    try:
        institutions.unmerge(current_index(), text_param("name"), author())
    except SearchUnavailable as error:
        flash(str(error), "error")
    return redirect(url_for(".listing"))
