"""A word that some write solid and others in two parts: nodejs and Node.js, GPT-4 and gpt4.

No list knows them all, so the index is asked which of the possible forms its records have.
"""

import re

from shared.index.keeper import Index
from shared.index.tree import Node, Phrase, either
from shared.text import words

_SOLID = re.compile(r"(?=[0-9]*[a-z])[a-z0-9]{4,24}")
_IN_TWO_PARTS = re.compile(r"([a-z][a-z0-9]*)[-._/]([a-z0-9]+)")


def other_form(index: Index, folded: str) -> str | None:
    """`node js` for `nodejs`, and `nodejs` for `node.js`, if some record has that."""
    if parts := _IN_TWO_PARTS.fullmatch(folded):
        forms = [parts[1] + parts[2]]
    else:
        forms = _cuts(folded) if _SOLID.fullmatch(folded) else []
    if len(forms) > 1 and not index.count(either(map(_having, forms))):  # one question settles most words
        return None
    return next((form for form in forms if index.count(_having(form))), None)


def _cuts(word: str) -> list[str]:
    """The most even first."""
    places = sorted(range(1, len(word)), key=lambda at: abs(2 * at - len(word)))
    return [f"{word[:at]} {word[at:]}" for at in places if _may_be_parts(word[:at], word[at:])]


def _may_be_parts(head: str, tail: str) -> bool:
    is_scrap = len(tail) == 1 and tail.isalpha()  # as the s of a plural; a head may be one letter: X-ray
    is_in_a_number = head[-1].isdigit() and tail[0].isdigit()
    return not (is_scrap or is_in_a_number) and words.stop_words().isdisjoint((head, tail))


def _having(form: str) -> Node:
    return Phrase("body", tuple(words.units(form)))
