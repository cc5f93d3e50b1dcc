"""Hands terms to a topic as keywords, so that the next crawl knows the field's own words."""

from collections.abc import Iterable

import sqlalchemy as sql

from shared.i18n import N_, _
from shared.lexicon.keys import key_of
from shared.store import audit, topics
from shared.topic.topic import Topic

_ADDED = N_("Keywords added to {name}: {count}.")


def add_to_topic(connection: sql.Connection, topic: Topic, terms: Iterable[str], author: str) -> str:
    """Keywords that it has keep their weights. Returns what to tell the user."""
    known = set(map(key_of, topic.keywords))
    weights = {term: 1.0 for term in terms if key_of(term) not in known}
    added = topics.add_keywords(connection, topic.id, weights)
    audit.log(connection, "sources", author, _ADDED, name=topic.name, count=len(added))
    said = _(_ADDED, name=topic.name, count=len(added))
    if added and not topic.keywords:
        said += " " + _("It had none, so from now on it keeps only pages that use them.")
    return said
