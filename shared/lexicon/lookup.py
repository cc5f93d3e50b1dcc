"""What search asks of the lexicon: terms by their start, and the term that a slip was meant to be."""

import re
from collections.abc import Collection

import sqlalchemy as sql

from shared.lexicon import terms
from shared.lexicon.keys import MAX_LENGTH, blurred, key_of, sound_of
from shared.store.tables import lexicon
from shared.text import pinyin

_SHORTEST_PINYIN = 4  # letters; fewer are more likely the start of an English word
_SHORTEST_SLIP = {"english": 5, "chinese": 4}  # one slip in anything shorter gives another good word
_LOOKED_AT = 300  # terms
_ANY_TERM = sql.union_all(sql.select(lexicon.terms.c.key), sql.select(lexicon.term_decisions.c.key)).limit(1)


def starting_with(connection: sql.Connection, prefix: str, limit: int) -> list[str]:
    """Best first. Chinese terms are found by their pinyin too."""
    if not (key := key_of(prefix[:MAX_LENGTH])):
        return []
    sounds = [_escaped(blurred(key)) + "%"] if key.isascii() and len(key) >= _SHORTEST_PINYIN else []
    found = terms.like(connection, [_escaped(key) + "%"], sounds, 2 * limit)
    return list(dict.fromkeys(term.text for term in found))[:limit]


def terms_among(connection: sql.Connection, texts: Collection[str]) -> set[str]:
    if not texts or not connection.execute(_ANY_TERM).first():  # every search asks, and many have no lexicon
        return set()
    keys = {text: key_of(text) for text in texts}
    found = terms.by_keys(connection, set(keys.values()))
    return {text for text, key in keys.items() if key in found and found[key].status != "rejected"}


def meant(connection: sql.Connection, text: str) -> str | None:
    """The term that sounds like `text` or is one slip from it; None if `text` is a term itself."""
    key = key_of(text[:MAX_LENGTH])
    if len(key) < 2 or ((own := terms.named(connection, key)) and own.status != "rejected"):
        return None
    sound = sound_of(key) or blurred(key)
    # One slip leaves the start or the end as it was. The middle character may have been swapped.
    head, tail = _escaped(key[: len(key) // 2]), _escaped(key[len(key) // 2 + 1 :])
    is_long = len(key) >= _SHORTEST_SLIP["english" if key.isascii() else "chinese"]
    lengths = range(len(key) - 1, len(key) + 2) if is_long else ()
    patterns = [head + "_" * (length - len(key) // 2) for length in lengths]
    patterns += ["_" * (length - (len(key) - 1) // 2) + tail for length in lengths]
    found = terms.like(connection, patterns, [_escaped(sound)], _LOOKED_AT)
    alike = [each for each in found if each.sound == sound or _sounds_alike(key, each.key)]
    if alike:
        return max(alike, key=lambda each: len(set(each.key) & set(key))).text
    return next((each.text for each in found if _is_one_slip(key, each.key)), None)


def _escaped(text: str) -> str:
    return re.sub("[%_/]", r"/\g<0>", text)


def _sounds_alike(typed: str, key: str) -> bool:
    """By any reading of each character, where `sound_of` knows only the commonest."""
    return len(typed) == len(key) and all(
        one == other or set(pinyin.readings(one)) & set(pinyin.readings(other))
        for one, other in zip(typed, key, strict=True)
    )


def _is_one_slip(typed: str, key: str) -> bool:
    """A character dropped, added, changed, or swapped with the next."""
    while typed and key and typed[0] == key[0]:
        typed, key = typed[1:], key[1:]
    return key in (typed[1:], typed[1:2] + typed[:1] + typed[2:]) or key[1:] in (typed, typed[1:])
