"""A topic: what to look for, where, and how far."""

from dataclasses import dataclass, field, replace
from typing import Literal

from shared.errors import BoleError
from shared.extract.reading import LinkNeeds
from shared.i18n import _

Preset = Literal["talent", "legal"]
Mode = Literal["vertical", "wide", "index"]

MAX_NAME = 80
MAX_KEYWORDS = 2000
MAX_BUDGET, MAX_DELAY, MAX_RECRAWL_DAYS = 10**9, 86400, 36500
THRESHOLD = 0.05
RECRAWL_DAYS = 30.0
WIDE_BUDGET = 5000


@dataclass(frozen=True, slots=True)
class Seed:
    url: str
    source: Literal["admin", "metasearch"] = "admin"
    landing: str | None = None  # where its own redirects led


@dataclass(frozen=True, slots=True, kw_only=True)
class Topic:
    name: str
    id: int = 0
    preset: Preset | None = None
    keywords: dict[str, float] = field(default_factory=dict)
    threshold: float = THRESHOLD
    mode: Mode = "vertical"
    seeds: tuple[Seed, ...] = ()
    include: list[str] = field(default_factory=list)
    exclude: list[str] = field(default_factory=list)
    selector: str | None = None
    budget: int | None = None
    delay: float | None = None
    recrawl_days: float = RECRAWL_DAYS
    hold: bool = False
    active: bool = True
    fetched: int = 0
    version: int = 1

    @property
    def page_budget(self) -> int | None:
        """How many addresses may be visited. A wide crawl always has a limit."""
        return self.budget or (WIDE_BUDGET if self.mode == "wide" else None)

    @property
    def is_spent(self) -> bool:
        return bool(self.page_budget and self.fetched >= self.page_budget)

    def is_redefinition_of(self, old: "Topic") -> bool:
        """Whether other pages belong to it now."""
        defining = "keywords", "threshold", "mode", "include", "exclude", "selector"
        return any(getattr(self, name) != getattr(old, name) for name in defining)

    def with_seeds(self, added: list[Seed]) -> "Topic":
        """An admin's naming a seed outranks metasearch's having found it."""
        seeds = {seed.url: seed for seed in self.seeds}
        for seed in added:
            if seed.url not in seeds or seed.source == "admin":
                seeds[seed.url] = replace(seeds.get(seed.url, seed), source=seed.source)
        return replace(self, seeds=tuple(seeds.values()))


def typed_seeds(text: str) -> list[Seed]:
    from shared.fetch.urls import split_addresses, typed_url  # this module loads with the command

    return [Seed(typed_url(each)) for each in split_addresses(text)]


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= MAX_NAME or not name.isprintable():
        raise BoleError(_("A topic's name needs 1 to {most} printable characters.", most=MAX_NAME))
    return name


def checked_selector(selector: str | None) -> str | None:
    if selector:
        from shared.extract.html import read_html  # heavy, and this module loads with the command

        read_html(b"<p></p>", link_needs=LinkNeeds(selector))
    return selector or None


def checked_keywords(keywords: dict[str, float]) -> dict[str, float]:
    if len(keywords) > MAX_KEYWORDS:
        raise BoleError(_("A topic can have {most} keywords at most.", most=MAX_KEYWORDS))
    return keywords
