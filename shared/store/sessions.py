"""Who is signed in on which device. It is all in the database, so any frontend can take any request."""

import secrets
import time

import sqlalchemy as sql

from shared.store.accounts import Account
from shared.store.database import Database, upsert
from shared.store.secret_links import fingerprint
from shared.store.tables.accounts import cookie_key, sessions, users

SESSION_SECONDS = 30 * 24 * 3600


def start(connection: sql.Connection, account: Account) -> str:
    """Returns the secret for the cookie. Only its fingerprint is kept."""
    secret, now = secrets.token_urlsafe(24), time.time()
    connection.execute(sessions.delete().where(sessions.c.expires_at <= now))
    # Selected from the accounts, since this one may have been deleted a moment ago.
    row = sql.select(sql.literal(fingerprint(secret)), users.c.id, sql.literal(now + SESSION_SECONDS))
    connection.execute(sessions.insert().from_select(list(sessions.c), row.where(users.c.id == account.id)))
    return secret


def end(connection: sql.Connection, secret: str) -> None:
    connection.execute(sessions.delete().where(sessions.c.token_hash == fingerprint(secret)))


def holder(connection: sql.Connection, secret: str) -> Account | None:
    is_live = (sessions.c.token_hash == fingerprint(secret)) & (sessions.c.expires_at > time.time())
    row = connection.execute(users.select().join(sessions).where(is_live)).first()
    return Account.of_row(row) if row else None


def signing_key(database: Database) -> str:
    """Made once. It signs form tokens and notices; knowing it signs no one in."""
    with database.read() as connection:
        if key := connection.scalar(sql.select(cookie_key.c.key)):
            return str(key)
    with database.write() as connection:
        insert = upsert(connection, cookie_key).on_conflict_do_nothing()
        connection.execute(insert, {"id": 1, "key": secrets.token_hex(32)})
        return str(connection.execute(sql.select(cookie_key.c.key)).scalar_one())
