"""Parses what a person typed, once, into the tree that either engine runs. No input is an error."""

import re
from dataclasses import dataclass

from shared.index.documents import PHRASE_FIELDS, contact_term
from shared.index.tree import Bool, Boost, Constant, Node, Phrase, Terms
from shared.text import words
from shared.text.contacts import split_contacts
from shared.text.fold import fold

MAX_CHARACTERS = 1000
MAX_UNITS = 100  # keeps a query under a cluster's limit of 1,024 clauses
TITLE_WEIGHT = 1.0
# Far above any BM25 score, so that records with every word come before the rest.
EVERY_WORD = 1000.0

_QUOTED = re.compile(r'["“「]([^"“”「」]*)["”」]')


@dataclass(frozen=True, slots=True)
class Query:
    tree: Node
    highlights: tuple[str, ...]  # folded words and phrases


def parse(text: str, *, may_see_contacts: bool) -> Query:
    text, contacts = split_contacts(text[:MAX_CHARACTERS])
    folded = _cut(fold(text))
    phrases = [phrase for phrase in _QUOTED.findall(folded) if words.units(phrase)]
    loose = _QUOTED.sub(" ", folded)
    all_words = list(dict.fromkeys(words.words(loose)))
    telling = [word for word in all_words if word not in words.stop_words()] or all_words

    required = [_anywhere(phrase) for phrase in phrases]
    if contacts:
        required.append(Terms("contacts", tuple(map(contact_term, contacts)) if may_see_contacts else ()))
    wanted = tuple(map(_anywhere, telling))
    if not required and not wanted:
        return Query(Bool(), ())
    gate = Bool(must=tuple(required)) if required else Bool(should=wanted)
    ranking = [
        Constant(Bool(must=wanted) if wanted else gate, EVERY_WORD),
        *_ranking(folded, phrases + telling),
    ]
    runs = words.HAN_RUN.findall(loose)
    return Query(
        Bool(must=(Constant(gate, 0),), should=tuple(ranking)), tuple(dict.fromkeys(phrases + runs + telling))
    )


def _cut(folded: str) -> str:
    while len(words.units(folded)) > MAX_UNITS:
        folded = folded[: len(folded) * 9 // 10]
    return folded


def _anywhere(literal: str) -> Node:
    return Bool(should=tuple(Phrase(field, tuple(words.units(literal))) for field in PHRASE_FIELDS))


def _ranking(folded: str, literals: list[str]) -> list[Node]:
    units = tuple(dict.fromkeys(words.units(" ".join(literals))))
    chinese = tuple(dict.fromkeys(word for word in words.chinese_words(" ".join(literals)) if len(word) > 1))
    pairs = tuple(dict.fromkeys(words.pairs(folded)))
    whole = tuple(words.units(folded))
    nodes: list[Node] = []
    for field, weight in ("title", TITLE_WEIGHT), ("body", 1.0):
        parts: list[Node] = [
            Terms(field, units),
            Terms(f"{field}_words", chinese),
            Terms(f"{field}_pairs", pairs),
        ]
        if len(whole) > 1:
            parts.append(Phrase(field, whole))
        nodes.append(Boost(Bool(should=tuple(parts)), weight))
    return nodes
