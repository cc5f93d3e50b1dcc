"""Accounts, which serve the admin app and the search site alike.

An address has at most one approved account, and a few that wait. So applying works the same for every
address, and neither it nor signing in afterwards tells who has an account.
"""

import secrets
import time
import unicodedata
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

import sqlalchemy as sql
from werkzeug.security import check_password_hash, generate_password_hash

from shared.errors import BoleError
from shared.i18n import _, current_language
from shared.store import secret_links
from shared.store.database import Database, upsert
from shared.store.tables.accounts import api_tokens, reset_links, sessions, setup_links, users
from shared.text.mailboxes import is_mailbox

Role = Literal["member", "curator", "admin"]
ROLES: tuple[Role, ...] = ("member", "curator", "admin")  # each may do all that the one before may
MIN_PASSWORD, MAX_PASSWORD = 10, 200
MAX_APPLICATIONS = 5  # that wait for one address; signing in tries the password of each


class AccountConflict(BoleError):
    """The change would leave two accounts with one address, or none that is an admin."""


@dataclass(frozen=True, slots=True)
class Account:
    id: int
    email: str
    role: Role
    is_approved: bool
    introduction: str
    language: str
    created_at: float

    @classmethod
    def of_row(cls, row: sql.Row[Any]) -> "Account":
        return cls(**{name: row._mapping[name] for name in cls.__slots__})

    def may_act_as(self, role: Role) -> bool:
        return self.is_approved and ROLES.index(self.role) >= ROLES.index(role)


def clean_email(email: str) -> str | None:
    email = unicodedata.normalize("NFKC", email).strip().lower()  # an input method may type it full-width
    return email if is_mailbox(email) else None


def add(connection: sql.Connection, email: str, password: str, role: Role) -> Account:
    """An account that needs no approval."""
    values = _new_row(email, password) | {"role": role, "is_approved": True}
    row = connection.execute(
        upsert(connection, users).on_conflict_do_nothing().returning(users), values
    ).first()
    if row is None:
        raise AccountConflict(_("There is already an account for {email}.", email=values["email"]))
    if role == "admin":
        connection.execute(setup_links.delete())
    return Account.of_row(row)


def register(database: Database, email: str, password: str, introduction: str) -> Account:
    """An account that waits for approval. Anyone can type any address, so earlier applications stay."""
    values = _new_row(email, password) | {
        "role": "member",
        "is_approved": False,
        "introduction": introduction,
    }
    with database.lock("register"), database.write() as connection:
        waiting = sql.select(sql.func.count()).where(users.c.email == values["email"], ~users.c.is_approved)
        if connection.execute(waiting).scalar_one() >= MAX_APPLICATIONS:
            raise BoleError(
                _("Several applications wait for this address already. Please ask an admin to look at them.")
            )
        return Account.of_row(connection.execute(users.insert().returning(users), values).one())


def approve(connection: sql.Connection, account: Account) -> None:
    if (holder := by_email(connection, account.email)) and holder.is_approved and holder.id != account.id:
        raise AccountConflict(_("There is already an account for {email}.", email=account.email))
    _update(connection, account, is_approved=True)


def set_role(connection: sql.Connection, account: Account, role: Role) -> None:
    if role != "admin":
        _spare_the_last_admin(connection, account)
    _update(connection, account, role=role)


def delete(connection: sql.Connection, account: Account) -> None:
    """Its shortlists, notes, saved searches, tokens and links go with it."""
    _spare_the_last_admin(connection, account)
    connection.execute(users.delete().where(users.c.id == account.id))


def set_password(connection: sql.Connection, account: Account, password: str) -> None:
    """Also signs the account out everywhere, and voids its reset links and API tokens."""
    _update(connection, account, password_hash=_hashed(password))
    for table in sessions, reset_links, api_tokens:
        connection.execute(table.delete().where(table.c.user_id == account.id))


def set_language(connection: sql.Connection, account: Account, language: str) -> None:
    _update(connection, account, language=language)


def authenticate(database: Database, email: str, password: str) -> Account | None:
    with database.read() as connection:
        found = connection.execute(users.select().where(users.c.email == clean_email(email)))
        rows = sorted(found, key=lambda row: (not row.is_approved, row.id))
    approved = rows.pop(0) if rows and rows[0].is_approved else None
    for row in [approved, *rows] if rows else [approved, None]:
        # A missing account takes as long as a wrong password, so that timing tells nothing either.
        if check_password_hash(row.password_hash if row else _decoy_hash(), password) and row:
            return Account.of_row(row)
    return None


def has_password(connection: sql.Connection, account: Account, password: str) -> bool:
    stored = connection.scalar(sql.select(users.c.password_hash).where(users.c.id == account.id))
    return bool(stored and check_password_hash(stored, password))


def by_id(connection: sql.Connection, account_id: int) -> Account | None:
    return _first(connection, users.c.id == account_id)


def by_email(connection: sql.Connection, email: str) -> Account | None:
    """The approved one, or else the first that applied."""
    return _first(connection, users.c.email == clean_email(email))


def every(connection: sql.Connection) -> list[Account]:
    return [Account.of_row(row) for row in connection.execute(users.select().order_by(users.c.email))]


def count_waiting(connection: sql.Connection) -> int:
    return connection.execute(sql.select(sql.func.count()).where(~users.c.is_approved)).scalar_one()


def new_setup_token(database: Database) -> str | None:
    """The secret of a one-time link that makes the first admin; None once there is one."""
    with database.write() as connection:
        return None if _admin_ids(connection) else secret_links.new_setup_token(connection)


def _first(connection: sql.Connection, condition: sql.ColumnElement[bool]) -> Account | None:
    query = users.select().where(condition).order_by(users.c.is_approved.desc(), users.c.id)
    row = connection.execute(query).first()
    return Account.of_row(row) if row else None


def _update(connection: sql.Connection, account: Account, **values: object) -> None:
    connection.execute(users.update().where(users.c.id == account.id).values(values))


def _admin_ids(connection: sql.Connection) -> list[int]:
    """Locks them, so that two admins can't remove each other at once."""
    admins = sql.select(users.c.id).where(users.c.role == "admin", users.c.is_approved)
    return list(connection.scalars(admins.order_by(users.c.id).with_for_update()))


def _spare_the_last_admin(connection: sql.Connection, account: Account) -> None:
    if _admin_ids(connection) == [account.id]:
        raise AccountConflict(_("This is the only admin. Make another account an admin first."))


def _new_row(email: str, password: str) -> dict[str, Any]:
    if not (clean := clean_email(email)):
        raise BoleError(_("{text} is not an e-mail address.", text=email[:100]))
    return {
        "email": clean,
        "password_hash": _hashed(password),
        "language": current_language(),
        "created_at": time.time(),
    }


def check_new_password(password: str) -> None:
    if not MIN_PASSWORD <= len(password) <= MAX_PASSWORD:
        raise BoleError(
            _("A password needs {least} to {most} characters.", least=MIN_PASSWORD, most=MAX_PASSWORD)
        )


def _hashed(password: str) -> str:
    check_new_password(password)
    return generate_password_hash(password)


@cache
def _decoy_hash() -> str:
    return generate_password_hash(secrets.token_hex())
