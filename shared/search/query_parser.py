"""Reads quotes, -word or NOT word, OR, name:, org: and site: out of what was typed. No input is an error."""

import re
import unicodedata
from dataclasses import dataclass, field, replace

from shared.privacy.contacts import MASK, contact_spans, split_contacts
from shared.text import words
from shared.text.fold import fold

MAX_CHARACTERS = 5000  # a vacancy may be pasted

_FIELDS = {"name": "name", "org": "org", "site": "site", "姓名": "name", "单位": "org", "机构": "org"}
_PIECE = re.compile(
    r"(?P<minus>(?<![^\s(])(?:-|(?-i:NOT) +))?"
    rf"(?:(?<![a-z0-9])(?P<field>{'|'.join(_FIELDS)}) ?: ?)?"
    r'(?:["“”「『](?P<quoted>[^"“”「」『』]*)["“”」』]|(?P<bare>[^\s"“”「『]+))',
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Item:
    text: str  # as typed, but for width
    field: str | None = None
    is_quoted: bool = False

    @property
    def is_plain(self) -> bool:
        return not self.field and not self.is_quoted


@dataclass(slots=True)
class Typed:
    """A group is one item, or several joined by OR. Neighbouring plain words make one item."""

    groups: list[list[Item]] = field(default_factory=list)
    excluded: list[Item] = field(default_factory=list)
    contacts: list[str] = field(default_factory=list)


def tidied(text: str) -> str:
    printable = "".join(
        " " if each != "\n" and unicodedata.category(each) in ("Cc", "Cs") else each
        for each in text[:MAX_CHARACTERS]
    )
    return unicodedata.normalize("NFKC", printable)[:MAX_CHARACTERS]


def operator_places(text: str) -> list[tuple[int, int]]:
    """Of a tidied text: what is quoted, excluded or tied to a field, and OR and contact details."""
    pieces = _PIECE.finditer(text)
    found = [
        each.span()
        for each in pieces
        if each["minus"] or each["field"] or each["quoted"] or each[0] in ("OR", "|")
    ]
    return found + contact_spans(text)


def is_deliberate(text: str) -> bool:
    """Whether a long text was written as a query. Prose has quotes and dashes too, but not at its ends."""
    pieces = list(_PIECE.finditer(text))
    return any(each["field"] and each["field"].isascii() and each["field"].islower() for each in pieces) or (
        bool(pieces) and all(each["quoted"] for each in (pieces[0], pieces[-1]))
    )


def parse(text: str) -> Typed:
    text, contacts = split_contacts(tidied(text))
    typed, joins = Typed(contacts=contacts), False
    for piece in _PIECE.finditer(text.replace(MASK, " ")):
        name = _FIELDS.get(fold(piece["field"] or ""))
        item = Item(piece["bare"] or piece["quoted"], name, not piece["bare"])
        if piece[0] in ("OR", "|"):
            joins = bool(typed.groups)
        elif piece[0] != "AND" and words.units(fold(item.text)):
            if piece["minus"] and not item.text.startswith("-"):
                typed.excluded.append(item)
            elif joins:
                typed.groups[-1].append(item)
            else:
                typed.groups.append([item])
            joins = False
    typed.groups = _joined(typed.groups)
    return typed


def loosened(typed: Typed) -> Typed:
    """With its phrases as plain words. What is excluded stays so."""
    groups = [[item if item.field else Item(item.text) for item in group] for group in typed.groups]
    return replace(typed, groups=_joined(groups))


def _joined(groups: list[list[Item]]) -> list[list[Item]]:
    joined: list[list[Item]] = []
    for group in groups:
        if joined and all(len(each) == 1 and each[0].is_plain for each in (joined[-1], group)):
            joined[-1] = [Item(f"{joined[-1][0].text} {group[0].text}")]
        else:
            joined.append(group)
    return joined
