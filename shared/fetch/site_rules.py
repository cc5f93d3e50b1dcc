"""What admins have decided about whole sites: blocked, trusted, slowed or rendered."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shared.settings import Settings


@dataclass(frozen=True, slots=True)
class Rule:
    site: str
    blocked: bool = False  # no topic fetches from it
    trusted: bool = False  # its records are never held for review
    delay: float | None = None  # the least number of seconds between requests
    render: bool | None = None  # every page with scripts, or none, whatever the setting

    def allows_rendering(self, settings: Settings) -> bool:
        return settings.render == "auto" if self.render is None else self.render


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
