"""The key of the erasure ledger. Under any other the ledger matches nobody, so it is never replaced unasked.

The ledger's table and its file each come with a check value, by which the right key is told.
"""

import hmac
from typing import NamedTuple

import sqlalchemy as sql

from shared.settings import Settings
from shared.store import ledger_file
from shared.store.tables import erasures, installation

NAME = "erasure.key"


class Ledger(NamedTuple):
    has_entries: bool
    check: str | None  # None if an earlier release wrote all of it

    def takes(self, key: bytes) -> bool:
        return not self.has_entries or (bool(key) and self.check in (None, check_of(key)))


def check_of(key: bytes) -> str:
    return hmac.digest(key, b"the key's check value", "sha256").hex()


def in_file(settings: Settings) -> bytes:
    """Empty if there is none that can be read."""
    try:
        return (settings.home / NAME).read_bytes().strip()
    except OSError:
        return b""


def ledger(connection: sql.Connection, settings: Settings) -> Ledger:
    if connection.scalar(sql.select(erasures.c.fingerprint).limit(1)):
        return Ledger(True, connection.scalar(sql.select(installation.c.erasure_key_check)))
    return ledger_in_file(settings)


def ledger_in_file(settings: Settings) -> Ledger:
    return Ledger(bool(ledger_file.read(settings)), ledger_file.key_check(settings))


def bind(connection: sql.Connection, key: bytes) -> None:
    """From now on the ledger takes this key alone."""
    connection.execute(installation.update().values(erasure_key_check=check_of(key)))
