"""What the site and the API take for proofreading, and how much of it at once."""

import threading
from collections.abc import Callable
from dataclasses import replace

from flask import current_app, request
from flask.sansio.app import App

from frontend.proofreading import allowed_words
from shared.errors import BoleError
from shared.extract.limits import MEGABYTE, Limits
from shared.i18n import _
from shared.lexicon import builds
from shared.progress import Progress
from shared.proofread import documents, proofreader
from shared.proofread.documents import Document
from shared.proofread.proofreader import Report
from shared.settings import Settings
from shared.web.site import current_index

MAX_CHARACTERS = 200_000
MAX_MEGABYTES = 20
AT_ONCE = 6  # texts
_LONG_AT_ONCE = 2  # the other long ones wait their turn, so that a short one is still quick
_SHORT = 1000  # characters

Checked = tuple[Document, Report]


class Busy(BoleError):
    pass


def install(app: App) -> None:
    app.extensions["bole_proofreading_turns"] = threading.Semaphore(_LONG_AT_ONCE)
    app.extensions["bole_proofreading_places"] = threading.BoundedSemaphore(AT_ONCE)


def make_room() -> None:
    """A file comes back in base64, which is a third longer, and with the decisions."""
    request.max_content_length = request.max_form_memory_size = MAX_MEGABYTES * MEGABYTE * 3 // 2


def read_file(data: bytes) -> Document:
    """One that has been read before, and needs no OCR."""
    return documents.read(data, _limits(current_index().database.settings), MAX_CHARACTERS)


def has_lexicon() -> bool:
    with current_index().database.read() as connection:
        return bool(builds.current(connection))


def admit(sent: Document | bytes) -> Callable[[Progress], Checked]:
    """Refuses what can be refused at once. What it returns must be called, once, on any thread."""
    index, own_words = current_index(), allowed_words.own_words()
    turns, places = (current_app.extensions[f"bole_proofreading_{name}"] for name in ("turns", "places"))
    if isinstance(sent, Document):
        documents.check_length(sent.text, MAX_CHARACTERS)
    if not has_lexicon():
        raise proofreader.NoLexicon
    if not places.acquire(blocking=False):
        raise Busy(_("Other texts are being proofread. Please try again in a moment."))

    def check(progress: Progress) -> Checked:
        try:
            limits = _limits(index.database.settings)
            document = (
                sent if isinstance(sent, Document) else documents.read(sent, limits, MAX_CHARACTERS, progress)
            )
            if len(document.text) <= _SHORT:
                report = proofreader.proofread(index, document.text, own_words)
            else:
                with progress(_("Proofreading"), len(document.text)) as advance, turns:
                    report = proofreader.proofread(index, document.text, own_words, advance)
            return document, proofreader.with_doubts(report, document)
        finally:
            places.release()

    return check


def _limits(settings: Settings) -> Limits:
    return replace(settings.read_limits(), max_bytes=MAX_MEGABYTES * MEGABYTE)
