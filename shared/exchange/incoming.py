"""A checked row as the record that it would be: without private facts, and with the ids that it may have."""

import contextlib
import hashlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from shared.exchange.rows import Patch, Row
from shared.exchange.typed import country, guess_country
from shared.extract.profile import Profile
from shared.privacy.sensitive import cut_identity_numbers, cut_sensitive_facts
from shared.store import edits
from shared.store.erasures import bare
from shared.store.record import PROFILE_FIELD, Edit, Page, Record


@dataclass(slots=True)
class Incoming:
    record: Record
    content_id: str  # the same for rows that say the same
    keys: list[str]  # no other row of the file may have one of these and say something else
    # What usually means one person, though two may share it: a name at an organisation, or a source address.
    loose_id: str = ""
    is_shared: bool = False  # another row of the file has that id
    own_address: str = ""  # the source address with the name as its fragment, for when it is a staff list's
    is_patch: bool = False
    touched: dict[str, str] | None = None  # see `Patch`
    is_country_guessed: bool = False


def incoming(row: Row, author: str) -> Incoming:
    listed = [row.url, *row.urls] if row.pages is None else [page.url for page in row.pages]
    urls = list(dict.fromkeys(filter(None, listed)))
    own_id = row.id if row.id and re.fullmatch("[0-9a-f]{16}", row.id) else None
    # Another system's ids are often 1, 2, 3 in each of its files, so they count only with the content.
    content_id = _digest(row.id, row.title, row.text, row.profile)
    if row.profile and "country" in row.profile:
        with contextlib.suppress(ValueError):  # an export may hold any
            row.profile["country"] = country(row.profile["country"])
    is_guessed = isinstance(row, Patch) and not own_id and guess_country(row.profile)
    record = _as_record(row, own_id or (_digest(urls) if urls else content_id), urls, author)
    made = Incoming(record, content_id, urls, is_country_guessed=is_guessed)
    if isinstance(row, Patch):
        made.is_patch, made.touched = True, row.touched
    if row.profile and not own_id:
        _identify_person(made, row.profile)
    if made.is_patch or not urls:
        made.keys.append(record.id)
    return made


def _identify_person(row: Incoming, person: Profile) -> None:
    if not (name := bare(person.get("name", ""))):
        return
    if not row.record.pages:
        if organization := bare(person.get("organization", "")):
            row.loose_id = _digest("at", name, organization)
        if email := person.get("email"):
            row.record.id = _digest("mail", name, email.lower())
    elif row.is_patch and len(row.keys) == 1 and "#" not in row.keys[0]:
        row.loose_id, row.own_address = row.record.id, f"{row.keys[0]}#{name[:100]}"
        row.record.id, row.keys = _digest(row.own_address), [row.own_address]


def _digest(*values: Any) -> str:
    return hashlib.blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=8).hexdigest()


def _as_record(row: Row, record_id: str, urls: list[str], author: str) -> Record:
    now = time.time()
    record = Record(record_id, row.status, row.held, row.origin, row.rank, 1, row.created_at or now, now)
    record.topics = row.topics
    if row.pages or row.edits:
        cut = cut_sensitive_facts if row.profile else cut_identity_numbers
        record.pages = [_scrubbed(page) for page in {page.url: page for page in row.pages or ()}.values()]
        record.edits = [replace(edit, value=_scrubbed_value(edit, cut)) for edit in row.edits]
        return record
    title, text, profile = edits.scrubbed(row.title, row.text, row.profile)
    if urls:
        page = Page(url=urls[0], title=title, text=text, profile=profile, is_profile=bool(profile))
        page.confidence = float(page.is_profile)
        page.language, page.file_type, page.date = row.language, row.file_type, row.date
        record.pages = [page, *(replace(page, url=url, is_copy=True) for url in urls[1:])]
    else:
        typed = edits.as_fields(title, text, profile)
        record.edits = [Edit(name, value, author, now) for name, value in typed.items() if value]
    return record


def _scrubbed(page: Page) -> Page:
    title, text, profile = edits.scrubbed(page.title, page.text, page.profile)
    cut = cut_sensitive_facts if page.profile else cut_identity_numbers
    evidence = {path: cut(words) for path, words in page.evidence.items()}
    headings = list(map(cut, page.headings))
    return replace(page, title=title, text=text, profile=profile, evidence=evidence, headings=headings)


def _scrubbed_value(edit: Edit, cut: Callable[[str], str]) -> Any:
    if not (edit.is_content and edit.value):
        return edit.value
    if edit.field.startswith(PROFILE_FIELD):
        name = edit.field.removeprefix(PROFILE_FIELD)
        return (edits.scrubbed("", "", cast(Profile, {name: edit.value}))[2] or {}).get(name)
    return cut(edit.value)
