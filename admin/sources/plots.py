"""Turns a topic's history into the dashboard's plots. The template draws them as SVG."""

import math
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

import sqlalchemy as sql
from babel.dates import format_skeleton

from shared.i18n import N_, _, current_language
from shared.store import crawl_history
from shared.store.crawl_history import DAY, HOUR, MINUTE, Kind
from shared.store.frontier import State
from shared.topic import reasons

NAMED_FAILURES = 4  # the rarer ones are drawn together
_QUEUES: tuple[tuple[State, str], ...] = (
    ("waiting", "blue"),
    ("set_aside", "grey"),
    ("done", "green"),
    ("failed", "red"),
)


@dataclass(frozen=True, slots=True)
class Period:
    name: str
    slots: int
    seconds: int  # of a slot
    unit: str

    @property
    def span(self) -> int:
        return MINUTE if self.seconds < HOUR else HOUR

    def starts(self) -> range:
        """Of its slots, which begin on the local clock's minutes, hours or days. The last is under way."""
        now = int(time.time())
        last = now - (now + time.localtime().tm_gmtoff) % self.seconds
        return range(last - (self.slots - 1) * self.seconds, last + 1, self.seconds)

    def label(self, start: int) -> str:
        moment = datetime.fromtimestamp(start)
        if self.seconds == DAY:
            return format_skeleton("MMMd", moment, locale=current_language())
        return f"{moment:%H:%M}"


PERIODS = {
    "hour": Period(N_("Last hour"), 60, MINUTE, N_("each minute")),
    "day": Period(N_("Last 24 hours"), 48, 30 * MINUTE, N_("each half hour")),
    "month": Period(N_("Last 30 days"), 30, DAY, N_("each day")),
}


@dataclass(frozen=True, slots=True)
class Series:
    name: str
    colour: str  # a class of the style sheet
    values: list[int | None]  # by slot; None where nothing is known
    summary: str


@dataclass(frozen=True, slots=True)
class Plot:
    title: str
    shape: Literal["bars", "lines"]  # bars are stacked
    labels: list[str]
    series: list[Series]
    is_share: bool = False

    @property
    def top(self) -> int:
        """A round number above every value, whose half is whole."""
        columns = zip(*([value or 0 for value in each.values] for each in self.series), strict=True)
        highest = max((sum(column) if self.shape == "bars" else max(column) for column in columns), default=0)
        power = 10 ** int(math.log10(max(highest, 1)))
        rounds = (int(step * power) for step in (1, 2, 4, 6, 8, 10))
        return 100 if self.is_share else next(top for top in rounds if top >= max(highest, 2))

    @property
    def is_empty(self) -> bool:
        return all(value is None for each in self.series for value in each.values)

    def bars(self, slot: int) -> list[tuple[Series, float, float]]:
        """Each series that has a value there, with its bar's top and height in hundredths of the plot."""
        bars, level, top = [], 100.0, self.top
        for each in self.series:
            if value := each.values[slot]:
                height = max(100 * value / top, 1)
                level -= height
                bars.append((each, round(level, 2), round(height, 2)))
        return bars

    def line(self, series: Series) -> str:
        """The points of a line that steps from slot to slot."""
        top = self.top
        levels = (
            (slot, 100 - 100 * value / top) for slot, value in enumerate(series.values) if value is not None
        )
        return " ".join(f"{slot},{level:.2f} {slot + 1},{level:.2f}" for slot, level in levels)


def chosen_period(connection: sql.Connection, topic_id: int, asked: str | None) -> Period:
    """Unless one is asked for, the shortest in which something happened."""
    if asked in PERIODS:
        return PERIODS[asked]
    latest = crawl_history.latest(connection, topic_id) or time.time()
    return next((each for each in PERIODS.values() if latest >= each.starts()[0]), PERIODS["month"])


def of_topic(
    connection: sql.Connection, topic_id: int, period: Period, states: Mapping[State, int]
) -> list[Plot]:
    starts = period.starts()
    labels = list(map(period.label, starts))

    def by_slot(kind: Kind) -> list[Counter[str]]:
        slots: list[Counter[str]] = [Counter() for _start in starts]
        for start, counts in crawl_history.series(connection, kind, period.span, starts[0], topic_id).items():
            slot = min(max(0, (start - starts[0]) // period.seconds), period.slots - 1)
            slots[slot] = counts if kind == "queue" else slots[slot] + counts
        return slots

    fetched = by_slot("fetched")
    return [
        Plot(_("Pages fetched"), "bars", labels, _pages(fetched)),
        Plot(_("Share on topic"), "bars", labels, [_share(fetched)], is_share=True),
        Plot(_("Queue sizes"), "lines", labels, _queues(by_slot("queue"), states)),
        Plot(_("Failures by reason"), "bars", labels, _failures(by_slot("failed"))),
    ]


def _kept(counts: Counter[str]) -> int:
    return sum(counts[reason] for reason in reasons.KEPT)


def _counted(name: str, colour: str, values: list[int]) -> Series:
    return Series(name, colour, [value or None for value in values], f"{sum(values):,}")


def _pages(slots: list[Counter[str]]) -> list[Series]:
    return [
        _counted(_("On topic"), "green", list(map(_kept, slots))),
        _counted(_("Other pages"), "grey", [counts.total() - _kept(counts) for counts in slots]),
    ]


def _share(slots: list[Counter[str]]) -> Series:
    def percent(counts: Counter[str]) -> int | None:
        return round(100 * _kept(counts) / counts.total()) if counts else None

    return Series(
        _("On topic"), "green", list(map(percent, slots)), f"{percent(sum(slots, Counter())) or 0}%"
    )


def _queues(slots: list[Counter[str]], now: Mapping[State, int]) -> list[Series]:
    """A size holds until the next is noted."""
    sizes = slots[:1]
    for counts in slots[1:-1]:
        sizes.append(counts or sizes[-1])
    return [
        Series(
            _(reasons.STATE_NAMES[state]),
            colour,
            [
                *(counts[state] if counts else None for counts in sizes),
                now[state] if any(now.values()) else None,
            ],
            f"{now[state]:,}",
        )
        for state, colour in _QUEUES
    ]


def _failures(slots: list[Counter[str]]) -> list[Series]:
    named: list[Counter[str]] = [Counter() for _counts in slots]
    for counts, by_name in zip(slots, named, strict=True):
        for reason, count in counts.items():
            by_name[reasons.failure_name(reason)] += count
    commonest = [name for name, _count in sum(named, Counter()).most_common()]
    series = [
        _counted(name, colour, [counts[name] for counts in named])
        for name, colour in zip(commonest[:NAMED_FAILURES], ("red", "amber", "blue", "violet"), strict=False)
    ]
    if rest := commonest[NAMED_FAILURES:]:
        series.append(
            _counted(_("Other reasons"), "grey", [sum(counts[name] for name in rest) for counts in named])
        )
    return series
