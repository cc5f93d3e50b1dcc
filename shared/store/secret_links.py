"""One-time links: the one that makes the first admin, and those that reset a password."""

import hashlib
import secrets
import time
from typing import Any

import sqlalchemy as sql

from shared.store.tables import reset_links, setup_links

SETUP_SECONDS = 24 * 3600


def fingerprint(secret: str) -> str:
    """What is stored in place of a random secret, which needs neither salt nor a slow hash."""
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def new_setup_token(connection: sql.Connection) -> str:
    return _issue(connection, setup_links, SETUP_SECONDS)


def setup_token_is_valid(connection: sql.Connection, token: str) -> bool:
    """Locks the link's row, so that of two who use it at once only one finds it."""
    return connection.execute(_valid(setup_links, token).with_for_update()).first() is not None


def new_reset_token(connection: sql.Connection, account_id: int, hours: int) -> str:
    return _issue(connection, reset_links, hours * 3600, user_id=account_id)


def reset_token_owner(connection: sql.Connection, token: str) -> int | None:
    """Locks the link's row. Setting the password deletes it."""
    row = connection.execute(_valid(reset_links, token).with_for_update()).first()
    return row.user_id if row else None


def _issue(connection: sql.Connection, table: sql.Table, seconds: int, **values: int) -> str:
    token, now = secrets.token_urlsafe(24), time.time()
    connection.execute(table.delete().where(table.c.expires_at <= now))
    connection.execute(
        table.insert(), {"token_hash": fingerprint(token), "expires_at": now + seconds, **values}
    )
    return token


def _valid(table: sql.Table, token: str) -> sql.Select[Any]:
    return table.select().where(table.c.token_hash == fingerprint(token), table.c.expires_at > time.time())
