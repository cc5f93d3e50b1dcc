"""Accounts, which serve the admin app and the search site alike, and the link that makes the first."""

import hashlib
import re
import secrets
import time
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import sqlalchemy as sql
from werkzeug.security import check_password_hash, generate_password_hash

from shared.errors import BoleError
from shared.i18n import _
from shared.store.database import Database, upsert
from shared.store.tables import setup_links, users

Role = Literal["member", "curator", "admin"]
ROLES: tuple[Role, ...] = ("member", "curator", "admin")  # each may do all that the one before may
MIN_PASSWORD, MAX_PASSWORD = 10, 200
SETUP_LINK_SECONDS = 24 * 3600


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    email: str
    role: Role
    session_key: str

    def may_act_as(self, role: Role) -> bool:
        return ROLES.index(self.role) >= ROLES.index(role)


def _account(row: sql.Row[Any]) -> Account:
    return Account(row.id, row.email, row.role, row.session_key)


def _hashed(password: str) -> str:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise BoleError(
            _("A password needs {least} to {most} characters.", least=MIN_PASSWORD, most=MAX_PASSWORD)
        )
    return generate_password_hash(password)


def _clean_email(email: str) -> str | None:
    email = email.strip().lower()
    return email if email.isprintable() and re.fullmatch(r"[^@\s]{1,64}@[^@\s]{1,190}", email) else None


def add(connection: sql.Connection, email: str, password: str, role: Role) -> Account:
    if not (clean := _clean_email(email)):
        raise BoleError(_("{text} is not an e-mail address.", text=email[:100]))
    values = {"email": clean, "password_hash": _hashed(password), "role": role, "created_at": time.time()}
    insert = upsert(connection, users).on_conflict_do_nothing().returning(users)
    row = connection.execute(insert, values | {"session_key": secrets.token_hex(16)}).first()
    if row is None:
        raise BoleError(_("There is already an account for {email}.", email=clean))
    if role == "admin":
        connection.execute(setup_links.delete())
    return _account(row)


def set_password(connection: sql.Connection, email: str, password: str) -> None:
    """Also signs the account out everywhere."""
    values = {"password_hash": _hashed(password), "session_key": secrets.token_hex(16)}
    if not connection.execute(
        users.update().where(users.c.email == _clean_email(email)).values(values)
    ).rowcount:
        raise BoleError(_("There is no account for {email}.", email=email))


def end_sessions(connection: sql.Connection, account: Account) -> None:
    connection.execute(
        users.update().where(users.c.id == account.id).values(session_key=secrets.token_hex(16))
    )


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def authenticate(database: Database, email: str, password: str) -> Account | None:
    with database.read() as connection:
        row = connection.execute(users.select().where(users.c.email == _clean_email(email))).first()
    # An unknown address takes as long as a wrong password, so that timing tells no one who has an account.
    matches = check_password_hash(row.password_hash if row else _decoy_hash(), password)
    return _account(row) if row and matches else None


def by_session(connection: sql.Connection, session_key: str) -> Account | None:
    row = connection.execute(users.select().where(users.c.session_key == session_key)).first()
    return _account(row) if row else None


def every(connection: sql.Connection) -> list[Account]:
    return [_account(row) for row in connection.execute(users.select().order_by(users.c.email))]


def has_admin(connection: sql.Connection) -> bool:
    return connection.execute(sql.select(users.c.id).where(users.c.role == "admin")).first() is not None


def _token_hash(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def new_setup_token(database: Database) -> str | None:
    """The secret of a one-time link that makes the first admin; None once there is one."""
    token = secrets.token_urlsafe(24)
    with database.write() as connection:
        if has_admin(connection):
            return None
        connection.execute(setup_links.delete().where(setup_links.c.expires_at <= time.time()))
        values = {"token_hash": _token_hash(token), "expires_at": time.time() + SETUP_LINK_SECONDS}
        connection.execute(setup_links.insert(), values)
    return token


def setup_token_is_valid(connection: sql.Connection, token: str) -> bool:
    """Locks the link's row, so that of two who use it at once only one finds it."""
    valid = setup_links.select().where(
        setup_links.c.token_hash == _token_hash(token), setup_links.c.expires_at > time.time()
    )
    return connection.execute(valid.with_for_update()).first() is not None
