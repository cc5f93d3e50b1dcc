"""Fields, values and their differences, in a curator's words."""

import difflib
import re
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from shared.extract.wording import PROFILE_LABELS, as_line
from shared.i18n import N_, _
from shared.store.record import PROFILE_FIELD

STATUS_NAMES = {
    "new": N_("New"),
    "kept": N_("Kept"),
    "hidden": N_("Hidden"),
    "deleted": N_("In the bin"),
    "merged": N_("Merged"),
}
EVIDENCE_NAMES = {
    "email": N_("The same e-mail address"),
    "identifier": N_("The same ORCID, Google Scholar or DBLP page"),
    "link": N_("One names the other as its home page"),
    "homepage": N_("The same home page"),
    "paper": N_("The same paper"),
    "phone": N_("The same phone number"),
    "organization": N_("The same organisation"),
    "language": N_("On one site, in two languages"),
    "document": N_("A page and a file on one site"),
}
ORIGIN_NAMES = {
    "crawl": N_("Found by the spider"),
    "import": N_("Imported"),
    "hand": N_("Entered by hand"),
    "edit": N_("Edited"),
}
_MOST_LINES, _MOST_SHOWN = 3000, 40  # of a difference

_WORD = re.compile(r"[A-Za-z\d]+|.", re.DOTALL)

Line = tuple[Literal["del", "ins", "more"], str]


def field_name(field: str) -> str:
    if field.startswith(PROFILE_FIELD):
        return _(PROFILE_LABELS.get(field.removeprefix(PROFILE_FIELD), field))
    return _("Title") if field == "title" else _("Text")


def field_names(fields: Iterable[str]) -> str:
    return ", ".join(map(field_name, fields))


def as_lines(value: Any) -> list[str]:
    if isinstance(value, list):
        return [as_line(each) for each in value]
    return [line for line in as_line(value or "").split("\n") if line.strip()]


def changed_lines(before: Any, now: Any) -> list[Line]:
    old, new = as_lines(before)[:_MOST_LINES], as_lines(now)[:_MOST_LINES]
    lines: list[Line] = []
    for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            lines += [("del", line) for line in old[old_start:old_end]]
            lines += [("ins", line) for line in new[new_start:new_end]]
    if len(lines) > _MOST_SHOWN:
        lines[_MOST_SHOWN:] = [("more", _("and {count} more lines", count=len(lines) - _MOST_SHOWN))]
    return lines


def cut_lines(before: Any, after: Any) -> Iterator[list[tuple[str, str]]]:
    """The lines that a cut changes, each in pieces that go (`del`), come (`ins`) or stay."""
    old, new = as_lines(before), as_lines(after) if after else []
    for kind, first, last, start, end in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if kind == "equal":
            continue
        if last - first == end - start:
            pairs = list(zip(old[first:last], new[start:end], strict=True))
        else:
            pairs = [("\n".join(old[first:last]), "\n".join(new[start:end]))]
        yield from (list(_cut_pieces(_WORD.findall(one), _WORD.findall(two))) for one, two in pairs)


def _cut_pieces(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    for kind, first, last, start, end in difflib.SequenceMatcher(None, old, new).get_opcodes():
        yield "same" if kind == "equal" else "del", "".join(old[first:last])
        if kind != "equal" and end > start:
            yield "ins", "".join(new[start:end])
