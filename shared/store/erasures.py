"""The ledger that keeps an erased person, or a deleted page, from coming back without saying what it was."""

import hmac
import re
import time
from collections.abc import Collection
from typing import Literal

import sqlalchemy as sql

from shared.extract.profile import Profile
from shared.store.database import batches, upsert
from shared.store.tables import erasures
from shared.text.fold import fold

Bar = Literal["erased", "deleted"]
_TELLING_TEXT = 200  # characters, from which the same text is the same page
_AMONG = sql.select(erasures.c.fingerprint).where(
    erasures.c.fingerprint.in_(sql.bindparam("prints", expanding=True))
)


def fingerprint(key: bytes, fact: str) -> str:
    return hmac.digest(key, fact.encode(errors="replace"), "sha256").hex()


def fingerprints(key: bytes, urls: Collection[str], profile: Profile | None) -> list[str]:
    """Keyed hashes of the addresses, the e-mail, and each name with the organisation: never a name alone."""
    person = profile or {}
    facts = [f"url {bare_url(url)}" for url in urls]
    if email := person.get("email"):
        facts.append(f"email {email.strip().lower()}")
    if organization := person.get("organization"):
        names = filter(None, [person.get("name"), *person.get("other_names", [])])
        facts += (f"person {bare(name)} {bare(organization)}" for name in names)
    return [fingerprint(key, fact) for fact in facts]


def deletion_prints(key: bytes, urls: Collection[str], text: str, record_id: str = "") -> list[str]:
    """Deleting bars these addresses and this very text. It says nothing against the person."""
    facts = [f"deleted url {bare_url(url)}" for url in urls]
    if len(text) >= _TELLING_TEXT:
        facts.append(f"deleted text {text}")
    if record_id:
        facts.append(f"deleted record {record_id}")
    return [fingerprint(key, fact) for fact in facts]


def bare(text: str) -> str:
    return re.sub(r"\W", "", fold(text))


def bare_url(url: str) -> str:
    return url.partition("://")[2].removeprefix("www.").rstrip("/")


def erased_among(connection: sql.Connection, prints: Collection[str]) -> set[str]:
    return {found for batch in batches(prints) for found in connection.scalars(_AMONG, {"prints": batch})}


def barred(connection: sql.Connection, key: bytes, urls: Collection[str]) -> dict[str, Bar]:
    """Those of the addresses that the ledger keeps out, and why."""
    prints = {url: (*fingerprints(key, [url], None), *deletion_prints(key, [url], "")) for url in urls}
    found = erased_among(connection, [each for pair in prints.values() for each in pair])
    return {
        url: "erased" if erased in found else "deleted"
        for url, (erased, deleted) in prints.items()
        if erased in found or deleted in found
    }


def remember(connection: sql.Connection, prints: Collection[str]) -> None:
    """Also notes that the database's files are owed a purge."""
    if prints:
        add = upsert(connection, erasures).on_conflict_do_update(
            index_elements=["fingerprint"], set_={"is_purged": False}
        )
        connection.execute(add, [{"fingerprint": each, "erased_at": time.time()} for each in set(prints)])
