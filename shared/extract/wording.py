"""A profile's fields and entries, as people read them."""

from typing import Any

from shared.i18n import N_

# Exported tables have these as their headings, so `shared/exchange/columns.toml` must know each.
PROFILE_LABELS = {
    "name": N_("Name"),
    "other_names": N_("Other names"),
    "title": N_("Job title"),
    "doctoral_supervisor": N_("Doctoral supervisor"),
    "organization": N_("Organisation"),
    "country": N_("Country or region"),
    "email": N_("E-mail"),
    "phone": N_("Phone"),
    "homepage": N_("Home page"),
    "orcid": N_("ORCID"),
    "google_scholar": N_("Google Scholar"),
    "dblp": N_("DBLP"),
    "research_areas": N_("Research areas"),
    "positions": N_("Positions"),
    "education": N_("Education"),
    "honours": N_("Honours"),
    "achievements": N_("Achievements"),
    "conferences": N_("Conferences"),
    "papers": N_("Papers"),
    "books": N_("Books"),
}


def as_line(entry: Any) -> str:
    """A plain value, a post, a course of study or a paper."""
    if not isinstance(entry, dict):
        return "✓" if entry is True else str(entry)
    names = ("text",) if "text" in entry else ("title", "degree", "major", "organization", "school")
    parts = [entry.get(name) for name in names]
    start, end = entry.get("start"), entry.get("end") or entry.get("year") or ""
    when = f"{start}–{end}" if start else str(end)
    if when not in entry.get("text", ""):
        parts.append(when)
    return " · ".join(filter(None, parts))
