"""A member's saved searches, and the link that stops their mail."""

from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from frontend import facet_view
from frontend.access import required_member
from frontend.search_params import SearchParams
from shared.errors import BoleError
from shared.i18n import _, current_language
from shared.index.engine import SearchUnavailable
from shared.privacy.contacts import mask_contacts
from shared.search.labels import described
from shared.search.searcher import matching_ids
from shared.store import accounts, saved_searches
from shared.store.accounts import Account
from shared.store.saved_searches import SavedSearch
from shared.web.app import error_page
from shared.web.site import current_index

blueprint = Blueprint("saved", __name__, url_prefix="/saved")


@blueprint.get("")
def overview() -> str:
    with current_index().database.read() as connection:
        searches = saved_searches.owned_by(connection, required_member())
    rows = [(each, SearchParams.of_saved(each)) for each in searches]
    return render_template("saved.html", rows=rows, chosen=facet_view.chosen)


@blueprint.post("")
def save() -> Any:
    member, params, index = required_member(), SearchParams.of_parameters(request.form), current_index()
    if not params.text and not params.filters:
        abort(400)
    try:
        matches = matching_ids(
            index, params.text, may_see_contacts=True, filters=params.filters, expand=params.expand
        )
        with index.database.write() as connection:
            saved_searches.save(connection, member, params.text, params.filters, params.expand, matches)
            accounts.set_language(connection, member, current_language())
    except SearchUnavailable:
        flash(_("Search is unavailable just now."), "error")
    except BoleError as error:
        flash(str(error), "error")
    else:
        mailed = _("The search is saved. New matches will be mailed to {email}.", email=member.email)
        unmailed = _("The search is saved. This site has no mail server, so new matches won't be mailed.")
        flash(mailed if index.database.settings.smtp_url else unmailed, "done")
    return redirect(params.address())


@blueprint.post("/<int:search_id>/mail")
def set_mailing(search_id: int) -> Any:
    member = required_member()
    with current_index().database.write() as connection:
        search = _own(connection, member, search_id)
        saved_searches.set_mailing(connection, search, request.form.get("mail") == "on")
    return redirect(url_for(".overview"))


@blueprint.post("/<int:search_id>/delete")
def delete(search_id: int) -> Any:
    member = required_member()
    with current_index().database.write() as connection:
        search = _own(connection, member, search_id)
        saved_searches.delete(connection, search)
    flash(_("Deleted: {name}", name=described(search.text, search.filters)[:80]), "done")
    return redirect(url_for(".overview"))


@blueprint.route("/stop/<token>", methods=["GET", "POST"])
def stop_mail(token: str) -> Any:
    """Needs no sign-in. Opening the link only asks, since mail scanners open every link."""
    database, is_sent = current_index().database, request.method == "POST"
    with (database.write if is_sent else database.read)() as connection:
        if not (search := saved_searches.by_stop_token(connection, token)):
            unknown = _(
                "This link stops nothing: it is mistyped or cut short, or its search was deleted. "
                "Copy the whole link from the mail, or sign in and look under “Saved searches”."
            )
            return error_page(404, unknown)
        if is_sent:
            saved_searches.set_mailing(connection, search, False)
            return redirect(request.path)
    return render_template(
        "stop_mail.html",
        text=mask_contacts(described(search.text, search.filters))[:200],
        sends_mail=search.sends_mail,
    )


def _own(connection: sql.Connection, member: Account, search_id: int) -> SavedSearch:
    owned = saved_searches.owned_by(connection, member)
    return next((each for each in owned if each.id == search_id), None) or abort(404)
