"""Turns a record into index terms. Bole analyses text itself, so both engines only split at spaces."""

import hashlib
import re
from collections.abc import Iterator
from typing import Any

from shared.store.records import Record
from shared.text import words
from shared.text.contacts import split_contacts
from shared.text.fold import fold

# Raise this with any change to the fields or their analysis: an index of another format is rebuilt.
FORMAT = 1

Document = dict[str, str]  # each field's terms, separated by spaces

# `title` and `body` hold characters and stems in order, for phrases. Their `_words` and `_pairs`
# hold Chinese words and character pairs, for ranking.
PHRASE_FIELDS = ("title", "body")
BAG_FIELDS = ("title_words", "title_pairs", "body_words", "body_pairs", "contacts")

MAX_CHARACTERS = 1_000_000


def contact_term(contact: str) -> str:
    """One term for an e-mail address or phone number, however it is spaced."""
    return hashlib.blake2b(re.sub(r"\W", "", fold(contact)).encode(), digest_size=8).hexdigest()


def profile_lines(record: Record) -> list[str]:
    """What the profile says and the text doesn't, such as a curator typed."""
    said = {
        name: value
        for name, value in (record.profile or {}).items()
        if name not in ("email", "phone", "country")
    }
    text = record.text
    return [value for value in dict.fromkeys(_strings(said)) if value not in text and value != record.title]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def searchable_text(record: Record) -> str:
    return "\n".join([record.full_text[:MAX_CHARACTERS], *profile_lines(record)]).strip()


def document(record: Record) -> Document:
    profile = record.profile or {}
    names = [name for name in (profile.get("name"), *profile.get("other_names", [])) if name]
    heading = "\n".join([record.title, *(name for name in names if name not in record.title)])
    contacts = record.contacts
    fields: Document = {}
    for name, text in ("title", heading), ("body", searchable_text(record)):
        # Contact details get a field of their own, which visitors' queries never touch.
        masked, found = split_contacts(text, record.contacts)
        contacts += found
        folded = fold(masked)
        fields[name] = " ".join(words.units(folded))
        fields[f"{name}_words"] = " ".join(word for word in words.chinese_words(folded) if len(word) > 1)
        fields[f"{name}_pairs"] = " ".join(words.pairs(folded))
    fields["contacts"] = " ".join(map(contact_term, contacts))
    return fields
