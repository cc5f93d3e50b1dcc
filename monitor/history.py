"""A subject's past, in a fixed number of buckets however long the monitor runs."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from monitor.findings import Finding

Span = Literal["rounds", "hours", "days"]
BUCKETS: dict[Span, int] = {"rounds": 60, "hours": 48, "days": 90}


class Bucket(BaseModel):
    start: float
    good: int = 0
    bad: int = 0
    timed: int = 0
    seconds: float = 0

    @property
    def milliseconds(self) -> float | None:
        """The mean time of an answer."""
        return 1000 * self.seconds / self.timed if self.timed else None


class Track(BaseModel):
    latest: Finding | None = None  # None if the last round could not check it
    good_at: float | None = None
    buckets: dict[Span, list[Bucket]] = {}

    def add(self, finding: Finding | None, now: float) -> None:
        self.latest = finding
        if finding and not finding.trouble:
            self.good_at = now
        for span, most in BUCKETS.items():
            buckets, start = self.buckets.setdefault(span, []), _start(span, now)
            if not buckets or buckets[-1].start != start:
                buckets.append(Bucket(start=start))
                del buckets[:-most]
            if finding:
                buckets[-1].good += not finding.trouble
                buckets[-1].bad += bool(finding.trouble)
                buckets[-1].timed += finding.seconds is not None
                buckets[-1].seconds = round(buckets[-1].seconds + (finding.seconds or 0), 5)

    def slots(self, span: Span, now: float) -> list[Bucket | None]:
        """Oldest first, with None where the monitor was not running."""
        kept, most = self.buckets.get(span, []), BUCKETS[span]
        if span == "rounds":
            return [*[None] * (most - len(kept)), *kept]
        # From the middle of the present one, so that a day of 23 or 25 hours skips none.
        width = 3600 if span == "hours" else 24 * 3600
        middle, by_start = _start(span, now) + width / 2, {bucket.start: bucket for bucket in kept}
        return [by_start.get(_start(span, middle - back * width)) for back in reversed(range(most))]

    def uptime(self, span: Span, now: float) -> float | None:
        buckets = [bucket for bucket in self.slots(span, now) if bucket]
        probes = sum(bucket.good + bucket.bad for bucket in buckets)
        return sum(bucket.good for bucket in buckets) / probes if probes else None


def _start(span: Span, moment: float) -> float:
    if span == "rounds":
        return moment
    hour = datetime.fromtimestamp(moment).replace(minute=0, second=0, microsecond=0)
    return (hour if span == "hours" else hour.replace(hour=0)).timestamp()
