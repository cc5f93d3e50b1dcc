"""A search such as 民法典第1079条 shows that article first."""

import re
from collections.abc import Sequence
from dataclasses import replace

from shared.index.indexer import Index
from shared.index.tree import Node, any_of, each_of
from shared.privacy.contacts import mask_contacts
from shared.search.results import Hit
from shared.search.snippets import Marked
from shared.statutes import titles
from shared.statutes.articles import INSERTED, NUMERAL, Number
from shared.statutes.library import Article, Library
from shared.text.fold import fold

_CITATION = re.compile(rf'"?([^:"]{{2,100}}?) ?第? ?({NUMERAL}) ?条(?:{INSERTED})?"?[\w ()?]{{0,30}}"?')
_LONGEST = 1000  # characters of an article that are shown


def named_by(index: Index, text: str, narrowing: Sequence[Node]) -> Article | None:
    """In its newest version that the filters let through."""
    if not (match := _CITATION.fullmatch(fold(text[:200]).strip())):
        return None
    key, number = titles.key_of(match[1]), Number.of(match[2], match[3])
    if not number or not titles.is_a_law(key):
        return None
    versions = Library(index).law(key, number).articles.get(number, ())
    return next((each for each in versions if not narrowing or is_within(index, each, narrowing)), None)


def is_within(index: Index, article: Article, nodes: Sequence[Node]) -> bool:
    return index.count(each_of([any_of("id", [article.copy.record.id]), *nodes])) > 0


def shown_in(hit: Hit, article: Article, may_see_contacts: bool) -> Hit:
    text = article.text if may_see_contacts else mask_contacts(article.text, hit.record.contacts)
    label, words = article.number.label, " ".join(text[:_LONGEST].split()) + "…" * (len(text) > _LONGEST)
    snippet = Marked(f"{label} {words}", [(0, len(label))])
    return replace(hit, snippet=snippet, has_every_word=True, by_translation=False)
