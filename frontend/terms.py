"""Term search, the page of each term, and the card above the results of a search for one."""

from flask import Blueprint, abort, render_template, request

from shared.lexicon import lookup, terms
from shared.web.site import current_index
from shared.web.term_view import TermView, term_list, term_view

blueprint = Blueprint("terms", __name__, url_prefix="/terms")


@blueprint.get("")
def overview() -> str:
    with current_index().database.read() as connection:
        listed = term_list(connection, terms.IN_USE)
        meant = lookup.meant(connection, listed.text) if not listed.terms else None
    elsewhere = None if listed.terms else _in_use(listed.text)  # in another topic's lexicon
    return render_template("terms.html", listed=listed, meant=elsewhere.term.text if elsewhere else meant)


@blueprint.get("/<path:text>")
def show(text: str) -> str:
    return render_template("term.html", view=_in_use(text) or abort(404))


@blueprint.app_template_global()
def searched_term() -> TermView | None:
    query = request.args.get("q", "").strip().strip('"“”')
    return _in_use(query) if query else None


def _in_use(text: str) -> TermView | None:
    with current_index().database.read() as connection:
        term = terms.named(connection, text)
        return term_view(connection, term) if term and term.status != "rejected" else None
