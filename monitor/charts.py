"""The geometry and labels of the status page's drawings."""

import math
from dataclasses import dataclass
from datetime import datetime

from monitor.history import Bucket, Span
from shared.i18n import _

STEP, HEIGHT = 10, 40  # of a slot, and of a plot, in the drawing's own units
_STARTS: dict[Span, str] = {"rounds": "%m-%d %H:%M:%S", "hours": "%m-%d %H:00", "days": "%Y-%m-%d"}


@dataclass(frozen=True, slots=True)
class Bar:
    x: int
    level: str
    label: str


@dataclass(frozen=True, slots=True)
class Plot:
    line: str  # SVG paths
    area: str
    top: int  # the milliseconds at its upper edge
    mean: int


def bars(slots: list[Bucket | None], span: Span) -> list[Bar]:
    return [Bar(number * STEP, *_describe(bucket, span)) for number, bucket in enumerate(slots)]


def _describe(bucket: Bucket | None, span: Span) -> tuple[str, str]:
    if not bucket or not bucket.good + bucket.bad:
        return "unknown", ""
    when = datetime.fromtimestamp(bucket.start).strftime(_STARTS[span])
    label = _(
        "{time}: {bad} of {count} probes failed", time=when, bad=bucket.bad, count=bucket.good + bucket.bad
    )
    if bucket.milliseconds is not None:
        label += f" · {bucket.milliseconds:,.0f} ms"
    return "up" if not bucket.bad else "warning" if bucket.good > bucket.bad else "down", label


def plot(slots: list[Bucket | None]) -> Plot | None:
    """The line breaks where there was no answer."""
    timed = {number: bucket for number, bucket in enumerate(slots) if bucket and bucket.timed}
    if not timed:
        return None
    times = {number: bucket.milliseconds or 0 for number, bucket in timed.items()}
    top, runs = _round_up(max(times.values())), list[list[tuple[float, float]]]()
    for number, milliseconds in times.items():
        if number - 1 not in times:
            runs.append([])
        runs[-1].append(((number + 0.5) * STEP, HEIGHT - (HEIGHT - 2) * milliseconds / top))
    line = area = ""
    for run in runs:
        left, right = run[0][0] - STEP * 0.4, run[-1][0] + STEP * 0.4
        path = "M" + "L".join(f"{x:g} {y:.1f}" for x, y in [(left, run[0][1]), *run, (right, run[-1][1])])
        line, area = line + path, f"{area}{path}V{HEIGHT}H{left:g}Z"
    mean = 1000 * sum(each.seconds for each in timed.values()) / sum(each.timed for each in timed.values())
    return Plot(line, area, top, math.ceil(mean))


def _round_up(milliseconds: float) -> int:
    power = 10 ** int(math.log10(max(milliseconds, 10)))
    return int(next(step * power for step in (1, 2, 5, 10) if step * power >= milliseconds))
