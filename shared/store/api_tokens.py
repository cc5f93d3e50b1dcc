"""Tokens with which programs act for an account. Only their fingerprints are kept."""

import secrets
import time
from dataclasses import dataclass

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store.accounts import Account
from shared.store.secret_links import fingerprint
from shared.store.tables import api_tokens, users

MAX_TOKENS = 10  # an account; each has a rate limit of its own


@dataclass(frozen=True, slots=True)
class Token:
    id: int
    name: str
    created_at: float


def create(connection: sql.Connection, account: Account, name: str) -> str:
    """Returns the secret, which can't be had again."""
    if len(owned_by(connection, account)) >= MAX_TOKENS:
        raise BoleError(_("An account can have {most} tokens. Revoke one first.", most=MAX_TOKENS))
    secret = f"bole_{secrets.token_urlsafe(32)}"
    values = {"user_id": account.id, "name": name, "token_hash": fingerprint(secret)}
    connection.execute(api_tokens.insert(), values | {"created_at": time.time()})
    return secret


def owned_by(connection: sql.Connection, account: Account) -> list[Token]:
    rows = connection.execute(
        api_tokens.select().where(api_tokens.c.user_id == account.id).order_by(api_tokens.c.id)
    )
    return [Token(row.id, row.name, row.created_at) for row in rows]


def revoke(connection: sql.Connection, account: Account, token_id: int) -> str | None:
    """Returns its name; None if the account has no such token."""
    deletion = api_tokens.delete().where(api_tokens.c.user_id == account.id, api_tokens.c.id == token_id)
    name: str | None = connection.scalar(deletion.returning(api_tokens.c.name))
    return name


def holder(connection: sql.Connection, secret: str) -> Account | None:
    query = users.select().join(api_tokens).where(api_tokens.c.token_hash == fingerprint(secret))
    row = connection.execute(query).first()
    return Account.of_row(row) if row else None
