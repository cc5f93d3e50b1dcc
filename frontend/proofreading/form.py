"""What the page of findings sends back: the document, and a decision on each finding."""

import base64
import re
from itertools import pairwise

from flask import abort, request

from frontend.proofreading.submission import read_file
from shared.errors import BoleError
from shared.i18n import _
from shared.proofread.documents import Change, Document

_DECISION = re.compile(r"decision-([0-9]{1,7})-([0-9]{1,7})")
MAX_CORRECTION = 1000  # a misquoted law may be a whole clause


def carry(document: Document) -> str:
    """Bytes, since a form would rewrite the line ends of a text."""
    return base64.urlsafe_b64encode(document.data).decode()


def carried() -> tuple[Document, str]:
    """The document, and the name of its file."""
    try:
        data = base64.urlsafe_b64decode(request.form["document"])
        typed = data.decode() if request.form.get("form") in ("pasted", "extracted") else None
    except ValueError:
        abort(400)
    name = "".join(filter(str.isprintable, request.form.get("name", "")))[-150:] or _("text")
    if typed is None:
        return read_file(data), name
    return Document.of_text(typed, "pasted" if request.form["form"] == "pasted" else "extracted"), name


def accepted(document: Document) -> list[Change]:
    """In order. A finding that is rejected or undecided changes nothing."""
    changes = []
    for field, decision in request.form.items():
        if (span := _DECISION.fullmatch(field)) and decision == "accept":
            start, end = int(span[1]), int(span[2])
            text = request.form[f"text-{start}-{end}"]
            if not start < end <= len(document.text):
                abort(400)
            if text != re.sub("[\r\n]", "", document.text[start:end]):  # an input drops line ends
                _check_correction(text)
                changes.append(Change(start, end, text))
    changes.sort(key=lambda change: change.start)
    if any(one.end > other.start for one, other in pairwise(changes)):
        abort(400)
    return changes


def _check_correction(text: str) -> None:
    if len(text) > MAX_CORRECTION or not re.sub("[\t\xa0\u3000]", " ", text).isprintable():
        raise BoleError(_("A correction is one line of at most {most} characters.", most=MAX_CORRECTION))
