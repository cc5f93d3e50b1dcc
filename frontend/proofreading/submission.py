"""What the site and the API take for proofreading, and how much of it at once."""

import threading
from dataclasses import replace

from flask import request

from frontend.proofreading import allowed_words
from shared.errors import BoleError
from shared.extract.limits import MEGABYTE
from shared.i18n import _
from shared.proofread import documents, proofreader
from shared.web.site import current_index

MAX_CHARACTERS = 200_000
MAX_MEGABYTES = 10
_PATIENCE = 20  # seconds

_turns = threading.BoundedSemaphore(2)  # proofreading is slow, and searches need the processor too


class Busy(BoleError):
    pass


def make_room() -> None:
    """A file comes back in base64, which is a third longer, and with the decisions."""
    request.max_content_length = request.max_form_memory_size = MAX_MEGABYTES * MEGABYTE * 3 // 2


def read_file(data: bytes) -> documents.Document:
    limits = replace(current_index().database.settings.read_limits(), max_bytes=MAX_MEGABYTES * MEGABYTE)
    return documents.read(data, limits, MAX_CHARACTERS)


def remarks_on(text: str) -> proofreader.Report:
    documents.check_length(text, MAX_CHARACTERS)
    if not _turns.acquire(timeout=_PATIENCE):
        raise Busy(_("Other texts are being proofread. Please try again in a moment."))
    try:
        return proofreader.proofread(current_index(), text, allowed_words.own_words())
    finally:
        _turns.release()
