"""How complete a profile is, and how far its source can be trusted."""

import re
from dataclasses import dataclass
from typing import Literal

from shared.fetch import urls
from shared.fetch.site_rules import Rules
from shared.i18n import N_, _
from shared.store import sites
from shared.store.record import Page, Record
from shared.web.site import current_index

Level = Literal["high", "medium", "low"]

# What a recruiter looks for. Any one field satisfies its line; the first is where the form takes it.
_WANTED = {
    N_("Name"): ("name",),
    N_("Job title"): ("title",),
    N_("Organisation"): ("organization",),
    N_("E-mail or phone"): ("email", "phone"),
    N_("Research areas"): ("research_areas",),
    N_("Positions"): ("positions",),
    N_("Education"): ("education",),
    N_("Works or awards"): ("papers", "books", "achievements", "conferences"),
}
_INSTITUTION = re.compile(r"\.(?:edu|ac|gov)(?:\.[a-z]{2})?$|\.cas\.cn$")
_RANKING: tuple[Level, ...] = ("high", "medium", "low")


@dataclass(frozen=True, slots=True)
class Completeness:
    missing: dict[str, str]  # each label, with its profile field
    total: int = len(_WANTED)

    @property
    def present(self) -> int:
        return self.total - len(self.missing)


@dataclass(frozen=True, slots=True)
class Trust:
    level: Level
    reason: str


def completeness_of(record: Record) -> Completeness | None:
    if not (profile := record.profile):
        return None
    return Completeness(
        {_(label): names[0] for label, names in _WANTED.items() if profile.keys().isdisjoint(names)}
    )


def trust_in(record: Record) -> Trust:
    with current_index().database.read() as connection:
        return trust(record, sites.rules(connection))


def trust(record: Record, rules: Rules) -> Trust:
    """That of its best source."""
    found = [_of_page(page, record, rules) for page in record.sources]
    origins = {part.origin for part in record.parts if not part.pages and part.fields} or {record.origin}
    if "hand" in origins:
        found.append(Trust("high", _("entered by a curator")))
    elif not record.pages or any(not part.pages and part.imported for part in record.parts):
        found.append(Trust("medium", _("imported from a file")))
    return min(
        found, key=lambda each: _RANKING.index(each.level), default=Trust("low", _("its page is gone"))
    )


def _of_page(page: Page, record: Record, rules: Rules) -> Trust:
    site = urls.host(page.url)
    rule, domain = rules.of(site), urls.registrable_domain(site)
    if rule.blocked:
        return Trust("low", _("an admin has blocked {site}", site=site))
    if page.gone_at:
        return Trust("low", _("its page is gone"))
    if rule.trusted:
        return Trust("high", _("an admin trusts {site}", site=site))
    if page.is_imported:  # the address is only what the file claimed
        return Trust("medium", _("imported from a file"))
    if _INSTITUTION.search(f".{domain}"):
        return Trust("high", _("{site} is an academic or government site", site=site))
    if (record.profile or {}).get("email", "").lower().endswith((f"@{domain}", f".{domain}")):
        return Trust("medium", _("{site} shares its domain with the person's e-mail", site=site))
    return Trust("low", _("nobody has vouched for {site}", site=site))
