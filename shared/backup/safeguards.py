"""What a restore must not undo: hidings, removal requests, new passwords, and access that was withdrawn."""

from dataclasses import dataclass
from typing import Any, Self

import sqlalchemy as sql

from shared.backup import copying
from shared.curation import decisions
from shared.store import merges
from shared.store.accounts import ROLES
from shared.store.database import Database, batches
from shared.store.edits import Change
from shared.store.tables import api_tokens, pages, records, removal_requests, users


@dataclass(frozen=True, slots=True)
class Safeguards:
    """As they stand in the database that is about to be replaced."""

    hidden_ids: set[str]  # with their parts'
    hidden_urls: set[str]  # a page may have had a record of its own before a merge
    requests: list[dict[str, Any]]
    accounts: dict[tuple[int, float], sql.Row[Any]]  # by id and birth, since a restore frees later ids
    token_hashes: set[str]
    # A backup may be the later of the two. What has a higher id was never here, so was not withdrawn.
    last_account_id: int
    last_token_id: int

    @classmethod
    def read(cls, connection: sql.Connection) -> Self:
        is_hidden = records.c.status.in_(["hidden", "deleted"])
        # As it is there, which may be another release's shape.
        stored = sql.Table(removal_requests.name, sql.MetaData(), autoload_with=connection, resolve_fks=False)
        asked = (each for each in stored.c if each.name in removal_requests.c and each.name != "id")
        accounts = sql.select(*users.c["id", "created_at", "password_hash", "role"])
        hidden = set(connection.scalars(sql.select(records.c.id).where(is_hidden)))
        return cls(
            hidden | {stub for stub, heir in _last_heirs(connection).items() if heir in hidden},
            set(connection.scalars(sql.select(pages.c.url).join(records).where(is_hidden))),
            [dict(row) for row in connection.execute(sql.select(*asked).order_by(stored.c.id)).mappings()],
            {(row.id, row.created_at): row for row in connection.execute(accounts)},
            set(connection.scalars(sql.select(api_tokens.c.token_hash))),
            copying.last_id(connection, users.c.id),
            copying.last_id(connection, api_tokens.c.id),
        )

    def apply(self, staged: Database) -> int:
        """Returns how many records it hid again. One stroke in the admin app undoes that."""
        with staged.write() as connection:
            self._withdraw_access(connection)
            self._repeat_requests(connection)
            shown = sql.select(records.c.id, pages.c.url).outerjoin(pages)
            heirs = _last_heirs(connection)
            hidden = {heirs.get(each, each) for each in self.hidden_ids}
            ids = {
                record_id
                for record_id, url in connection.execute(shown.where(records.c.status.in_(["new", "kept"])))
                if record_id in hidden or url in self.hidden_urls
            }
        return decisions.decide(staged, sorted(ids), "hide", Change("Bole", "bulk"))

    def _withdraw_access(self, connection: sql.Connection) -> None:
        for then in connection.execute(users.select().where(users.c.id <= self.last_account_id)).all():
            same = users.c.id == then.id
            if now := self.accounts.get((then.id, then.created_at)):
                role = min(then.role, now.role, key=ROLES.index)
                connection.execute(
                    users.update().where(same).values(password_hash=now.password_hash, role=role)
                )
            else:
                connection.execute(users.delete().where(same))
        issued = sql.select(api_tokens.c.token_hash).where(api_tokens.c.id <= self.last_token_id)
        for revoked in batches(set(connection.scalars(issued)) - self.token_hashes):
            connection.execute(api_tokens.delete().where(api_tokens.c.token_hash.in_(revoked)))

    def _repeat_requests(self, connection: sql.Connection) -> None:
        known = set(connection.scalars(sql.select(removal_requests.c.receipt_hash)))
        for request in self.requests:
            if_there = sql.select(records.c.id).where(records.c.id == request["record_id"])
            values = request | {"record_id": if_there.scalar_subquery()}
            if request["receipt_hash"] not in known:
                connection.execute(removal_requests.insert().values(values))
            elif request["closed_at"]:  # or what was cleared from it would be back
                same = removal_requests.c.receipt_hash == request["receipt_hash"]
                connection.execute(removal_requests.update().where(same).values(values))


def _last_heirs(connection: sql.Connection) -> dict[str, str]:
    """By each stub, the record in which it is shown."""
    heirs, last = merges.heirs(connection), {}
    for stub, heir in heirs.items():
        line = {stub}
        while heir in heirs and heir not in line:  # an imported history may hold a circle
            line.add(heir)
            heir = heirs[heir]
        last[stub] = heir
    return last
