"""Reads a CV or a web page into a draft of the entry form. Neither is kept."""

from collections.abc import Callable
from dataclasses import replace

from flask import flash
from werkzeug.datastructures import FileStorage

from admin.entry_draft import Draft
from shared.errors import BoleError
from shared.extract.limits import Limits
from shared.extract.reader import Reader
from shared.extract.unreadable import Unreadable
from shared.fetch import urls
from shared.fetch.named import fetch_named
from shared.fetch.site_rules import Rules
from shared.i18n import _
from shared.store import sites
from shared.web.site import current_index

MOST_SCANNED_PAGES = 10  # the curator waits for them


def limits() -> Limits:
    return current_index().database.settings.read_limits()


def fill(draft: Draft, cv: FileStorage | None, *, by_admin: bool) -> None:
    """From the file, then from the draft's address. What can't be read becomes an error of its input."""
    address = draft.values["address"]
    if cv:
        _take(draft, "cv", lambda: _read(cv.read(limits().max_bytes + 1)))
    if address and _take(draft, "address", lambda: _fetch(address, by_admin)):
        draft.values["address"] = ""
    if not (cv or address):
        draft.errors["cv"] = _("Choose a file, or give an address.")


def _take(draft: Draft, name: str, read: Callable[[], Draft]) -> bool:
    try:
        found = read()
    except BoleError as error:
        draft.errors[name] = str(error)
        return False
    count = draft.fill(found)
    if found.values["name"]:
        flash(_("Fields and rows filled in: {count}. Check them, and save.", count=count), "done")
    else:
        flash(_("No person's name was found in it. Its text is in the form: check it, and save."))
    return True


def _fetch(address: str, by_admin: bool) -> Draft:
    """Only an admin's naming opens a private address."""
    url, database = urls.typed_url(address), current_index().database
    with database.read() as connection:
        rules = sites.rules(connection)
    _refuse_blocked(rules, url)
    reply = fetch_named(url, database.settings, trusted=by_admin)
    _refuse_blocked(rules, reply.url)
    draft = _read(reply.body, reply.url, reply.content_type)
    if draft.values["name"]:
        draft.values["homepage"] = draft.values["homepage"] or reply.url
    return draft


def _refuse_blocked(rules: Rules, url: str) -> None:
    if rules.of(urls.host(url)).blocked:
        raise BoleError(_("An admin has blocked {site}.", site=urls.host(url)))


def _read(data: bytes, url: str = "", content_type: str | None = None) -> Draft:
    most = min(MOST_SCANNED_PAGES, limits().max_scanned_pages)
    try:
        with Reader(1, replace(limits(), max_scanned_pages=most)) as reader:
            reading = reader.read(data, url=url, content_type=content_type)
    except Unreadable as error:
        if error.reason == "too_many_scans":
            raise BoleError(_("A scanned CV may have at most {most} pages.", most=most)) from None
        raise
    if reading.content.ocr:
        flash(_("This was read from a scan by OCR. Compare names and numbers with the original."))
    person = reading.person.profile if reading.person else None
    title = "" if person and person.get("name") else reading.content.title
    return Draft.of_content(title, reading.content.text, person)
