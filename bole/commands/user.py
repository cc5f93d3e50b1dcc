"""`bole user`: accounts."""

import sys
from typing import Annotated, Literal

import typer

from bole.opening import open_database
from bole.terminal import say, show_table
from shared.errors import BoleError
from shared.i18n import _

Email = Annotated[
    str, typer.Argument(metavar="EMAIL", help=_("The password is asked for, or read from standard input."))
]


def add(
    email: Email,
    role: Annotated[
        Literal["admin", "curator", "member"], typer.Option(help=_("A member may only search."))
    ] = "admin",
) -> None:
    from shared.store import accounts

    secret = _ask_password()
    with open_database() as database, database.write() as connection:
        account = accounts.add(connection, email, secret, role)
    say(_("Added {email} as {role}.", email=account.email, role=role))


def password(email: Email) -> None:
    from shared.store import accounts

    secret = _ask_password()
    with open_database() as database, database.write() as connection:
        if not (account := accounts.by_email(connection, email)):
            raise BoleError(_("There is no account for {email}.", email=email))
        accounts.set_password(connection, account, secret)
    say(_("The password is changed. The account is signed out everywhere, and its API tokens are revoked."))


def list_users() -> None:
    from shared.store import accounts

    with open_database() as database, database.read() as connection:
        rows = [
            (each.email, each.role if each.is_approved else _("waiting for approval"))
            for each in accounts.every(connection)
        ]
    show_table([_("E-mail"), _("Role")], rows)


def _ask_password() -> str:
    """Never an option, which other users of the machine could read in the list of processes."""
    try:
        if sys.stdin.isatty():
            typed = typer.prompt(_("Password"), hide_input=True, confirmation_prompt=_("Once more"), err=True)
            line: bytes = typed.encode()
        else:
            line = sys.stdin.buffer.readline()
        return line.decode("utf-8-sig").rstrip("\r\n")  # a byte order mark could never be typed at sign-in
    except UnicodeError:
        raise BoleError(_("The password is not UTF-8 text.")) from None
