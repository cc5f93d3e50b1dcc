"""What admins have decided about whole sites: blocked, trusted or slowed."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass

import sqlalchemy as sql

from shared.fetch import urls
from shared.store.database import upsert
from shared.store.tables.sources import site_rules


@dataclass(frozen=True, slots=True)
class Rule:
    site: str
    blocked: bool = False  # no topic fetches from it
    trusted: bool = False  # its records are never held for review
    delay: float | None = None  # the least number of seconds between requests


class Rules:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.by_site = {rule.site: rule for rule in rules}

    def of(self, host: str) -> Rule:
        """The rule that names the host most closely. With none, one that changes nothing."""
        if self.by_site:
            for site in _sites_over(host):
                if site in self.by_site:
                    return self.by_site[site]
        return Rule(host)


def _sites_over(host: str) -> Iterator[str]:
    yield host
    labels = (host.rpartition(":")[0] if ":" in host.rpartition("]")[2] else host).split(".")
    yield from (".".join(labels[start:]) for start in range(len(labels)))


def covers(site: str, host: str) -> bool:
    return site in _sites_over(host)


def typed_site(text: str) -> str:
    """The site that a person named, by its name or by any address on it."""
    return urls.host(urls.typed_url(text.strip().removeprefix("*.")))


def rules(connection: sql.Connection) -> Rules:
    rows = connection.execute(site_rules.select().order_by(site_rules.c.site))
    return Rules(Rule(**row._mapping) for row in rows)


def is_trusted(connection: sql.Connection, url: str) -> bool:
    normal = urls.normalise(url)
    return bool(normal and rules(connection).of(urls.host(normal)).trusted)


def keep(connection: sql.Connection, rule: Rule) -> None:
    replacing = upsert(connection, site_rules).on_conflict_do_update(index_elements=["site"], set_=asdict(rule))
    connection.execute(replacing, asdict(rule))


def drop(connection: sql.Connection, site: str) -> None:
    connection.execute(site_rules.delete().where(site_rules.c.site == site))
