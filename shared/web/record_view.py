"""A record as a page may show it to this reader."""

import re
from dataclasses import dataclass
from typing import Any

from shared.store.records import Record
from shared.text.blocks import Block, blocks
from shared.text.contacts import MASK, mask_contacts


@dataclass(frozen=True, slots=True)
class RecordView:
    record: Record
    title: str
    blocks: list[Block]
    profile: dict[str, Any]
    is_masked: bool


def visible_profile(record: Record, *, may_see_contacts: bool) -> dict[str, Any]:
    profile: dict[str, Any] = dict(record.profile or {})
    if not re.match("https?://", profile.get("homepage", ""), re.IGNORECASE):
        profile.pop("homepage", None)  # it becomes a link, so it can't be a script
    if may_see_contacts:
        return profile
    return {name: MASK if name in ("email", "phone") else _masked(value) for name, value in profile.items()}


def view(record: Record, *, may_see_contacts: bool) -> RecordView:
    title, text = record.title, record.text
    if not may_see_contacts:
        title, text = (mask_contacts(each, known=record.contacts) for each in (title, text))
    first_line, _, rest = text.partition("\n")
    profile = visible_profile(record, may_see_contacts=may_see_contacts)
    headings = record.main_page.headings if record.main_page else []
    is_masked = not may_see_contacts and (text != record.text or bool(record.contacts))
    return RecordView(
        record, title, blocks(rest if first_line == title else text, headings), profile, is_masked
    )


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _masked(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_masked, value))
    return mask_contacts(value) if isinstance(value, str) else value
