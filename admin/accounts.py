"""Approving accounts, setting their roles, revoking their tokens, and handing out reset links."""

from typing import Any

import sqlalchemy as sql
from flask import Blueprint, abort, flash, redirect, render_template, request, url_for

from admin.author import author
from admin.params import choice_param
from shared.errors import BoleError
from shared.i18n import N_, _
from shared.store import accounts, api_tokens, audit, secret_links
from shared.store.accounts import ROLES, Account
from shared.web import account_mail, versions
from shared.web.app import error_page
from shared.web.forms import ROW_ID
from shared.web.signin import required_account
from shared.web.site import current_index

ROLE_NAMES = {"member": N_("Member"), "curator": N_("Curator"), "admin": N_("Administrator")}
RESET_LINK_HOURS = 24  # longer than a mailed link, since it is passed on by hand
_ROLE_GIVEN = {
    "member": N_("{email} is now a member."),
    "curator": N_("{email} is now a curator."),
    "admin": N_("{email} is now an administrator."),
}
_ONE = f"/<{ROW_ID}:account_id>"

blueprint = Blueprint("accounts", __name__, url_prefix="/accounts")


@blueprint.errorhandler(accounts.AccountConflict)
def _refused(error: BoleError) -> Any:
    flash(str(error), "error")
    return redirect(url_for(".listing"))


@blueprint.get("")
def listing() -> str:
    with current_index().database.read() as connection:
        every = accounts.every(connection)
        approved = [each for each in every if each.is_approved]
        tokens = {each.id: api_tokens.owned_by(connection, each) for each in approved}
    return render_template(
        "accounts.html",
        waiting=sorted((each for each in every if not each.is_approved), key=lambda each: each.id),
        approved=approved,
        tokens=tokens,
        taken={each.email for each in approved},
        role_names=ROLE_NAMES,
    )


@blueprint.post(f"{_ONE}/approve")
def approve(account_id: int) -> Any:
    database = current_index().database
    with database.write() as connection:
        account = _existing(connection, account_id)
        accounts.approve(connection, account)
        _log(connection, N_("Approved: {email}"), account)
    if not account.is_approved:
        account_mail.send_approval(database.settings, account)
    return _done(_("Approved: {email}", email=account.email))


@blueprint.post(f"{_ONE}/reject")
def reject(account_id: int) -> Any:
    with current_index().database.write() as connection:
        account = _existing(connection, account_id)
        if account.is_approved:
            return error_page(409, _("Another admin has approved this account meanwhile."))
        accounts.delete(connection, account)
        _log(connection, N_("Rejected: {email}"), account)
    return _done(_("Rejected: {email}", email=account.email))


@blueprint.post(f"{_ONE}/role")
def set_role(account_id: int) -> Any:
    role = choice_param("role", ROLES) or abort(400)
    with current_index().database.write() as connection:
        account = _existing(connection, account_id)
        if account.role != role:
            versions.require_shown(account.role, saved={account.email: _(ROLE_NAMES[account.role])})
        accounts.set_role(connection, account, role)
        _log(connection, _ROLE_GIVEN[role], account)
    if account.id == required_account().id and role != "admin":
        return redirect("/")  # the list is no longer theirs to see
    return _done(_(_ROLE_GIVEN[role], email=account.email))


@blueprint.get(f"{_ONE}/delete")
def ask_to_delete(account_id: int) -> str:
    with current_index().database.read() as connection:
        return render_template("delete_account.html", account=_existing(connection, account_id))


@blueprint.post(f"{_ONE}/delete")
def delete(account_id: int) -> Any:
    with current_index().database.write() as connection:
        account = _existing(connection, account_id)
        accounts.delete(connection, account)
        _log(connection, N_("Deleted the account {email}"), account)
    return _done(_("Deleted: {name}", name=account.email))


@blueprint.route(f"{_ONE}/reset-link", methods=["GET", "POST"])
def reset_link(account_id: int) -> Any:
    if request.method != "POST":  # the link is shown once
        return redirect(url_for(".listing"))
    database = current_index().database
    with database.write() as connection:
        account = _existing(connection, account_id)
        token = secret_links.new_reset_token(connection, account.id, RESET_LINK_HOURS)
        _log(connection, N_("Made a reset link for {email}"), account)
    link = account_mail.reset_link(database.settings.url_of("frontend"), token)
    page = render_template("reset_link.html", account=account, link=link, hours=RESET_LINK_HOURS)
    return page, {"Cache-Control": "no-store"}


@blueprint.post(f"{_ONE}/tokens/<{ROW_ID}:token_id>/revoke")
def revoke_token(account_id: int, token_id: int) -> Any:
    with current_index().database.write() as connection:
        account = _existing(connection, account_id)
        if token_id not in (token.id for token in api_tokens.owned_by(connection, account)):
            abort(404)
        api_tokens.revoke(connection, account, token_id)
        _log(connection, N_("Revoked a token of {email}"), account)
    return _done(_("Revoked a token of {email}", email=account.email))


def _log(connection: sql.Connection, said: str, account: Account) -> None:
    audit.log(connection, "accounts", author(), said, email=account.email)


def _existing(connection: sql.Connection, account_id: int) -> Account:
    return accounts.by_id(connection, account_id) or abort(404)


def _done(message: str) -> Any:
    flash(message, "done")
    return redirect(url_for(".listing"))
