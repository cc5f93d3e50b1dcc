"""What curators decide and type. Each change is a row with its author, laid over the pages on reading."""

import re
import time
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sql

from shared.errors import BoleError
from shared.extract.profile import Profile
from shared.extract.scrub import scrub_profile
from shared.i18n import _
from shared.store import erasures, records, tables
from shared.store.database import batches
from shared.store.records import PROFILE_FIELD, Status
from shared.text.sensitive import cut_identity_numbers, cut_sensitive_facts

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Any) -> Any:
    """Typed or imported data without the characters that a database refuses, and with plain line ends."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("", value).replace("\r\n", "\n")
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value


def scrubbed(title: str, text: str, profile: Profile | None) -> tuple[str, str, Profile | None]:
    """Typed or imported fields without what Bole never keeps of a person."""
    cut = cut_sensitive_facts if profile else cut_identity_numbers
    return cut(title), cut(text), scrub_profile(profile) or None if profile else None


def as_fields(title: str, text: str, profile: Profile | None) -> dict[str, Any]:
    return {"title": title, "text": text} | {
        PROFILE_FIELD + name: value for name, value in (profile or {}).items()
    }


def append(connection: sql.Connection, record_id: str, fields: Mapping[str, Any], author: str) -> None:
    stamp = {"record_id": record_id, "author": author, "made_at": time.time()}
    connection.execute(
        tables.edits.insert(), [stamp | {"field": name, "value": value} for name, value in fields.items()]
    )


def enter(
    connection: sql.Connection,
    erasure_key: bytes,
    title: str,
    text: str,
    profile: Profile | None,
    author: str,
) -> str:
    """Make a record that has no page, and return its id."""
    title, text, profile = scrubbed(storable(title), storable(text), storable(profile))
    homepage = (profile or {}).get("homepage")
    if erasures.erased_among(
        connection, erasures.fingerprints(erasure_key, [homepage] if homepage else [], profile)
    ):
        raise BoleError(_("This person asked to be removed, and can't be entered again."))
    record_id = records.create(connection, "hand", status="kept")
    append(connection, record_id, as_fields(title, text, profile), author)
    records.enqueue(connection, [record_id])
    return record_id


def set_status(connection: sql.Connection, ids: Collection[str], status: Status, author: str) -> int:
    """Returns how many records changed."""
    table, count = tables.records, 0
    for batch in batches(ids):
        change = table.update().where(table.c.id.in_(batch), table.c.status != status).values(status=status)
        changed = connection.scalars(change.returning(table.c.id)).all()
        for record_id in changed:
            append(connection, record_id, {"status": status}, author)
        records.mark_changed(connection, changed)
        count += len(changed)
    return count
