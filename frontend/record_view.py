"""A record as a page or the API may show it to this reader."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from typing import Any, Literal

from shared.exchange.columns import ADDRESSES
from shared.extract.reading import BULLET, CELL
from shared.index.career import Career, Move
from shared.privacy.contacts import MASK, mask_contacts
from shared.store.institutions import Register
from shared.store.job_changes import Job
from shared.store.record import Record

_WEB_ADDRESS = re.compile("https?://", re.IGNORECASE)  # it becomes a link, so it can't be a script
_YEAR_AND_MONTH = re.compile(r"((?:19|20)\d\d)(?:[./年-] ?([01]?\d)(?!\d))?")
Kind = Literal["heading", "paragraph", "list", "table"]


@dataclass(frozen=True, slots=True)
class Block:
    kind: Kind
    rows: list[list[str]]  # the cells of each line; only a table has more than one


def blocks(text: str, headings: Collection[str]) -> list[Block]:
    known = set(headings)

    def kind_of(line: str) -> Kind:
        if line in known:
            return "heading"
        if line.startswith(BULLET):
            return "list"
        return "table" if CELL in line.strip() else "paragraph"

    return [
        Block(kind, [line.split(CELL) if kind == "table" else [line.removeprefix(BULLET)] for line in lines])
        for kind, lines in groupby(filter(str.strip, text.split("\n")), kind_of)
    ]


@dataclass(frozen=True, slots=True)
class Source:
    url: str
    is_link: bool
    last_seen: float
    is_gone: bool
    ocr: bool


@dataclass(frozen=True, slots=True)
class Step:
    """A post or a course of study."""

    kind: Literal["post", "study"]
    what: str
    where: str
    start: str
    end: str
    is_present: bool  # the post that heads the profile
    seen: tuple[float, float] | None = None  # from when until when it headed it

    @property
    def period(self) -> str:
        return f"{self.start} – {self.end}".strip() if self.start else self.end


@dataclass(frozen=True, slots=True)
class RecordView:
    record: Record
    title: str
    text: str
    blocks: list[Block]
    profile: dict[str, Any]
    also: dict[str, list[str]]  # the values that a merge has outranked
    career: list[Step]
    moves: list[Move]
    sources: list[Source]
    is_masked: bool


def visible(value: Any, record: Record, *, may_see_contacts: bool) -> Any:
    """A text of the record, or any nesting of them."""
    return value if may_see_contacts else _masked(value, record.contacts)


def visible_profile(record: Record, *, may_see_contacts: bool, only: Collection[str] = ()) -> dict[str, Any]:
    """`only` some fields spares the masking of hundreds of papers."""
    wanted = {name: value for name, value in (record.profile or {}).items() if name in only or not only}
    profile: dict[str, Any] = visible(wanted, record, may_see_contacts=may_see_contacts)
    for name in ADDRESSES:
        if not _is_link(profile.get(name, "")):
            profile.pop(name, None)
    if not may_see_contacts:
        profile |= {name: MASK for name in ("email", "phone") if name in profile}
    return profile


def visible_moves(record: Record, moves: Sequence[Move], *, may_see_contacts: bool) -> list[Move]:
    def shown(job: Job) -> Any:
        return visible(job, record, may_see_contacts=may_see_contacts)

    return [replace(each, before=shown(each.before), after=shown(each.after)) for each in moves]


def view(record: Record, register: Register, *, may_see_contacts: bool) -> RecordView:
    moves = visible_moves(record, Career(record, register).moves, may_see_contacts=may_see_contacts)
    urls = [page.url for page in record.sources]
    title, text, urls = visible([record.title, record.text, urls], record, may_see_contacts=may_see_contacts)
    first_line, _, rest = text.partition("\n")
    profile = visible_profile(record, may_see_contacts=may_see_contacts)
    headings = [heading for page in record.sources for heading in page.headings]
    return RecordView(
        record=record,
        title=title,
        text=text,
        blocks=blocks(rest if first_line == title else text, headings),
        profile=profile,
        also=_also(record, may_see_contacts),
        career=career(profile, moves),
        moves=moves,
        sources=[
            Source(url, _is_link(url), page.last_seen, page.gone_at is not None, page.ocr)
            for url, page in zip(urls, record.sources, strict=True)
        ],
        is_masked=not may_see_contacts and (text != record.text or bool(record.contacts)),
    )


def _also(record: Record, may_see_contacts: bool) -> dict[str, list[str]]:
    also = visible(record.also, record, may_see_contacts=may_see_contacts)
    also = also | {"homepage": list(filter(_is_link, also.get("homepage", ())))}
    hidden = () if may_see_contacts else ("email", "phone")
    return {name: said for name, said in also.items() if said and name not in hidden}


def career(profile: dict[str, Any], moves: Sequence[Move] = ()) -> list[Step]:
    """Posts and studies together, the latest first.

    Without a date, the present post leads, and the others follow in the page's order.
    """
    present = profile.get("title"), profile.get("organization", "")

    def step(kind: Literal["post", "study"], entry: dict[str, Any], what: list[str], where: str) -> Step:
        described = " · ".join(filter(None, map(entry.get, what)))
        place, start, end = (entry.get(name, "") for name in (where, "start", "end"))
        return Step(kind, described, place, start, end, is_present=(described, place) == present and not end)

    def when(step: Step) -> tuple[int, int]:
        if stated := _YEAR_AND_MONTH.search(step.start or step.end):
            return int(stated[1]), int(stated[2] or 0)
        if step.seen and not step.is_present:
            return date.fromtimestamp(step.seen[0]).timetuple()[:2]
        return 9999 * step.is_present, 0

    steps = [step("post", each, ["title"], "organization") for each in profile.get("positions", [])]
    steps += [step("study", each, ["degree", "major"], "school") for each in profile.get("education", [])]
    if any(
        step.start and not step.end and step.what == present[0] and step.where in present[1] for step in steps
    ):
        steps = [step for step in steps if step.period or not step.is_present]  # it is there with its date
    for move in reversed(moves):
        former = replace(step("post", dict(move.before), ["title"], "organization"), is_present=False)
        twins = (each for each in steps if (each.what, each.where) == (former.what, former.where))
        if listed := next((each for each in twins if not each.is_present and not each.seen), None):
            steps.remove(listed)  # the page still has it among the past posts
        steps.append(replace(listed or former, seen=(move.first_seen, move.last_seen)))
    steps.sort(key=when, reverse=True)
    return sorted(steps, key=lambda each: not each.is_present) if moves else steps


def _is_link(url: str) -> bool:
    return bool(_WEB_ADDRESS.match(url)) and MASK not in url


def _masked(value: Any, known: Collection[str]) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item, known) for name, item in value.items()}
    if isinstance(value, list):
        return [_masked(item, known) for item in value]
    return mask_contacts(value, known) if isinstance(value, str) else value
