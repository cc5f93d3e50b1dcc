"""A shortlist as the columns and rows of a spreadsheet."""

from datetime import date

from shared.extract.wording import PROFILE_LABELS
from shared.i18n import N_, _
from shared.store.shortlists import Entry
from shared.web.record_view import career, visible_profile

_COLUMN_WIDTHS = {
    PROFILE_LABELS["name"]: 20,
    PROFILE_LABELS["title"]: 22,
    PROFILE_LABELS["organization"]: 32,
    PROFILE_LABELS["country"]: 12,
    PROFILE_LABELS["email"]: 30,
    PROFILE_LABELS["phone"]: 18,
    PROFILE_LABELS["research_areas"]: 36,
    PROFILE_LABELS["positions"]: 50,
    PROFILE_LABELS["education"]: 50,
    N_("Note"): 40,
    N_("Added"): 12,
    N_("Sources"): 50,
}


def columns() -> dict[str, int]:
    return {_(heading): width for heading, width in _COLUMN_WIDTHS.items()}


def row(entry: Entry) -> list[str]:
    profile = visible_profile(entry.record, may_see_contacts=True)

    def steps(kind: str) -> str:
        chosen = (step for step in career(profile) if step.kind == kind)
        return "\n".join("  ".join(filter(None, (each.period, each.where, each.what))) for each in chosen)

    return [
        profile.get("name") or entry.record.title,
        *(profile.get(name, "") for name in ("title", "organization", "country", "email", "phone")),
        "; ".join(profile.get("research_areas", [])),
        steps("post"),
        steps("study"),
        entry.note,
        date.fromtimestamp(entry.added_at).isoformat(),
        "\n".join(page.url for page in entry.record.sources),
    ]
