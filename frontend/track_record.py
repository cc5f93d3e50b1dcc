"""What a person's page says that they have published. Counts of its entries, and no score."""

from collections import Counter
from dataclasses import dataclass
from datetime import date

from shared.store.record import Record

PLOTTED_YEARS, RECENT_YEARS = 12, 5


@dataclass(frozen=True, slots=True)
class TrackRecord:
    papers: int
    undated: int
    recent: int  # since `recent_since`
    recent_since: int
    latest: int | None
    by_year: dict[int, int]  # the last years, oldest first; empty if no paper is from those


def track_record(record: Record) -> TrackRecord:
    profile, this_year = record.profile or {}, date.today().year
    papers = profile.get("papers", [])
    # One that is to appear counts for this year.
    years = Counter(min(paper["year"], this_year) for paper in papers if paper.get("year"))
    plotted = {year: years[year] for year in range(this_year - PLOTTED_YEARS + 1, this_year + 1)}
    since = this_year - RECENT_YEARS
    return TrackRecord(
        papers=len(papers),
        undated=len(papers) - years.total(),
        recent=sum(count for year, count in years.items() if year >= since),
        recent_since=since,
        latest=max(years, default=None),
        by_year=plotted if any(plotted.values()) else {},
    )
