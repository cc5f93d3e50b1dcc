"""The ledger that keeps an erased person from coming back, without saying who they were."""

import hmac
import re
import time
from collections.abc import Collection

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.store import tables
from shared.store.database import batches, upsert
from shared.text.fold import fold


def fingerprints(key: bytes, urls: Collection[str], profile: Profile | None) -> list[str]:
    """Keyed hashes of the addresses, the e-mail, and each name with the organisation: never a name alone."""
    person = profile or {}
    facts = [f"url {url.partition('://')[2].rstrip('/')}" for url in urls]
    if email := person.get("email"):
        facts.append(f"email {email.strip().lower()}")
    if organization := person.get("organization"):
        names = filter(None, [person.get("name"), *person.get("other_names", [])])
        facts += (f"person {_bare(name)} {_bare(organization)}" for name in names)
    return [hmac.new(key, fact.encode(), "sha256").hexdigest() for fact in facts]


def _bare(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def erased_among(connection: sql.Connection, prints: Collection[str]) -> set[str]:
    column = tables.erasures.c.fingerprint
    return {
        found
        for batch in batches(prints)
        for found in connection.scalars(sql.select(column).where(column.in_(batch)))
    }


def remember(connection: sql.Connection, prints: Collection[str]) -> None:
    if prints:
        rows = [{"fingerprint": each, "erased_at": time.time()} for each in prints]
        connection.execute(upsert(connection, tables.erasures).on_conflict_do_nothing(), rows)
