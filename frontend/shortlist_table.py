"""A shortlist as the columns and rows of a spreadsheet."""

from datetime import date

from shared.i18n import N_, _
from shared.store.shortlists import Entry
from shared.web.record_view import career, visible_profile

_COLUMN_WIDTHS = {
    N_("Name"): 20,
    N_("Job title"): 22,
    N_("Organisation"): 32,
    N_("Country or region"): 12,
    N_("E-mail"): 30,
    N_("Phone"): 18,
    N_("Research areas"): 36,
    N_("Positions"): 50,
    N_("Education"): 50,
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
