"""What is known of institutions beyond their names: curators' merges and an imported register."""

from collections.abc import Collection, Iterable
from functools import cached_property

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store.database import Database, batches
from shared.store.tables.indexing import institution_merges, institution_names
from shared.text import institutions
from shared.text.institutions import Affiliation, Institution, key_of

_MERGES = institution_merges.select()
_ANY_NAME = institution_names.select().limit(1)
_NAMES = institution_names.select().where(institution_names.c.key.in_(sql.bindparam("keys", expanding=True)))


class Register:
    """It reads the store when first asked and remembers, so make one for each piece of work."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, Affiliation] = {}

    def affiliation(self, organization: str) -> Affiliation:
        if organization not in self._known:
            if len(self._known) > 50_000:
                self._known.clear()
            named, department = institutions.affiliation(organization)
            whole, own = key_of(organization), key_of(named.name) if named else ""
            found = self.imported([whole, own]) if named and not institutions.listed(organization) else {}
            if whole in found and not (named and named.country):
                named, department = found[whole], ""
            elif named and not named.country:
                named = found.get(own, named)
            self._known[organization] = Affiliation(named and self.heir(named), department)
        return self._known[organization]

    def of_host(self, host: str) -> Institution | None:
        named = institutions.of_host(host)
        if not named:
            labels = host.lower().split(".")
            keys = ["@" + ".".join(labels[at:]) for at in range(len(labels) - 1)]
            found = self.imported(keys)
            named = next((found[key] for key in keys if key in found), None)
        return named and self.heir(named)

    def imported(self, keys: Collection[str]) -> dict[str, Institution]:
        if not keys or not self._state[1]:
            return {}
        with self._database.read() as connection:
            rows = connection.execute(_NAMES, {"keys": list(keys)}).all()
        return {
            row.key: institutions.listed(row.name) or Institution(row.name, (), row.country) for row in rows
        }

    def heir(self, institution: Institution) -> Institution:
        """What curators merged it into, if anything."""
        name = _last_heir(self._state[0], institution.name)
        if name == institution.name:
            return institution
        known = institutions.listed(name) or self.imported([key_of(name)]).get(key_of(name))
        return known if known and known.name == name else Institution(name, (), institution.country)

    def merged_into(self, name: str) -> list[str]:
        return [each for each in self._state[0] if _last_heir(self._state[0], each) == name]

    @cached_property
    def _state(self) -> tuple[dict[str, str], bool]:
        """The merges, and whether a register was imported."""
        with self._database.read() as connection:
            return merges(connection), connection.execute(_ANY_NAME).first() is not None


def _last_heir(merged: dict[str, str], name: str) -> str:
    while name in merged:
        name = merged[name]
    return name


def merges(connection: sql.Connection) -> dict[str, str]:
    """Each name's heir."""
    return {row.name: row.heir for row in connection.execute(_MERGES)}


def merge(connection: sql.Connection, name: str, heir: str) -> None:
    merged = merges(connection)
    name, heir = _last_heir(merged, name), _last_heir(merged, heir)
    if name == heir:
        raise BoleError(_("These are one institution already."))
    connection.execute(institution_merges.insert(), {"name": name, "heir": heir})


def unmerge(connection: sql.Connection, name: str) -> None:
    connection.execute(institution_merges.delete().where(institution_merges.c.name == name))


def replace_imported(connection: sql.Connection, named: Iterable[tuple[str, Institution]]) -> None:
    connection.execute(institution_names.delete())
    for batch in batches(named):
        rows = [{"key": key, "name": each.name, "country": each.country} for key, each in batch]
        connection.execute(institution_names.insert(), rows)
