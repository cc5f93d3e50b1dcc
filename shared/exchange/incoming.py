"""A checked row as the record that it would be: without private facts, and with the ids that it may have."""

import contextlib
import hashlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from shared.curation import recutting
from shared.exchange.namesakes import Facts
from shared.exchange.rows import Patch, Row
from shared.exchange.typed import country, guess_country
from shared.extract.profile import Profile
from shared.privacy.sensitive import cut_identity_numbers, cut_sensitive_facts
from shared.store import edits
from shared.store.erasures import bare
from shared.store.pages import named_address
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
    namesakes: list[Facts] = field(default_factory=list)  # of all those rows, if they are few
    aliases: list[str] = field(default_factory=list)  # by which a later row may find its record
    has_own_id: bool = False
    is_whole: bool = False  # it has its pages and edits
    is_patch: bool = False
    touched: dict[str, str] | None = None  # this and the next two: see `Row` and `Patch`
    cells: dict[str, str] = field(default_factory=dict)
    is_text_spare: bool = False
    is_country_guessed: bool = False
    as_typed: Record | None = None  # of a whole row, if a cut would change what somebody imported or typed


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
    made = Incoming(record, content_id, urls, has_own_id=bool(own_id), is_country_guessed=is_guessed)
    made.is_whole, made.touched = bool(row.pages or row.edits), row.touched if own_id else None
    made.as_typed = _as_typed(row, record) if made.is_whole else None
    if isinstance(row, Patch):
        made.is_patch, made.cells, made.is_text_spare = True, row.cells, row.is_text_spare
    if row.profile and not own_id:
        _identify_person(made, row.profile)
    elif row.profile and not urls and record.origin == "import":
        made.aliases = list(filter(None, _aliases(row.profile)))
    if made.is_patch or not urls:
        made.keys.append(record.id)
    return made


def _identify_person(row: Incoming, person: Profile) -> None:
    if not (name := bare(person.get("name", ""))):
        return
    if not row.record.pages:
        row.loose_id, by_mail = _aliases(person)
        row.record.id, row.aliases = by_mail or row.record.id, list(filter(None, [row.loose_id, by_mail]))
    elif row.is_patch and len(row.keys) == 1 and "#" not in row.keys[0]:
        row.loose_id, row.own_address = row.record.id, named_address(row.keys[0], name)
        row.record.id, row.keys = _digest(row.own_address), [row.own_address]


def _aliases(person: Profile) -> tuple[str, str]:
    """The name with the organisation, if any, and with the e-mail address."""
    name, organization = bare(person.get("name", "")), bare(person.get("organization", ""))
    email = person.get("email", "").lower()
    return name and _digest("at", name, organization), name and email and _digest("mail", name, email)


def _digest(*values: Any) -> str:
    return hashlib.blake2b(json.dumps(values, sort_keys=True).encode(), digest_size=8).hexdigest()


def _as_record(row: Row, record_id: str, urls: list[str], author: str) -> Record:
    now = time.time()
    record = Record(record_id, row.status, row.held, row.origin, row.rank, 1, row.created_at or now, now)
    record.topics = row.topics
    if row.pages or row.edits:
        cut = partial(cut_sensitive_facts, of_person=bool(row.profile))
        record.pages = [_scrubbed(page) for page in {page.url: page for page in row.pages or ()}.values()]
        record.edits = [replace(edit, value=_scrubbed_value(edit, cut)) for edit in row.edits]
        return record
    title, text, profile = edits.scrubbed(row.title, row.text, row.profile)
    if urls:
        page = Page(url=urls[0], title=title, text=text, profile=profile, is_profile=bool(profile))
        page.is_imported = row.origin != "crawl"
        page.confidence = float(page.is_profile)
        page.language, page.file_type, page.ocr, page.date = row.language, row.file_type, row.ocr, row.date
        record.pages = [page, *(replace(page, url=url, is_copy=True) for url in urls[1:])]
    else:
        typed = edits.as_fields(title, text, profile)
        record.edits = [Edit(name, value, author, now, "import") for name, value in typed.items() if value]
    return record


def _as_typed(row: Row, cut: Record) -> Record | None:
    """It is held for a curator to decide the cut, as after an upgrade. Identity numbers are never kept."""
    given = {page.url: page for page in row.pages or ()}
    pages = [given[page.url] if page.is_imported else page for page in cut.pages]
    if (pages, row.edits) == (cut.pages, cut.edits):
        return None
    typed = replace(cut, pages=pages, edits=list(row.edits), cut="proposed")
    words = repr([page.fields for page in pages] + [edit.value for edit in typed.edits])
    return typed if cut_identity_numbers(words) == words and recutting.proposal(typed) else None


def _scrubbed(page: Page) -> Page:
    title, text, profile = edits.scrubbed(page.title, page.text, page.profile)
    cut = partial(cut_sensitive_facts, of_person=bool(page.profile))
    evidence = {path: cut(words) for path, words in page.evidence.items()}
    headings = list(map(cut, page.headings))
    return replace(page, title=title, text=text, profile=profile, evidence=evidence, headings=headings)


def _scrubbed_value(edit: Edit, cut: Callable[[str], str]) -> Any:
    if not (edit.is_content and edit.value):
        return edit.value
    if edit.field.startswith(PROFILE_FIELD):
        return edits.scrubbed_value(edit.field, edit.value)
    return cut(edit.value)
