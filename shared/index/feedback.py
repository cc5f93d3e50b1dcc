"""Reorders the partial matches of a sentence by their likeness to the best few (pseudo-relevance feedback).

A sentence's own words often miss the terms of the field; the best matches supply them.
"""

import math
from collections import Counter

from shared.index import scoring
from shared.index.keeper import Index
from shared.index.tree import Boost, Terms, any_of, scored
from shared.store import records
from shared.text import words
from shared.text.contacts import mask_contacts
from shared.text.fold import fold

SOURCES = 5  # records
READ = 2000  # characters of each
CANDIDATES = 60
TERMS = 20
SHARPNESS = 4  # how much more the very best sources count
WEIGHT = 0.2  # of the likeness, beside the text score


def with_feedback(index: Index, scores: dict[str, float]) -> dict[str, float]:
    """The scores, raised within their tiers."""
    text_scores = {record_id: scoring.split(score)[1] for record_id, score in scores.items()}
    best = max(text_scores.values(), default=0)
    if len(scores) <= SOURCES or not best:
        return scores
    shares = {record_id: score / best for record_id, score in list(text_scores.items())[:SOURCES]}
    terms = [Boost(Terms(field, (term,)), weight) for (field, term), weight in _terms(index, shares)]
    likeness = index.search(scored(any_of("id", scores), terms), len(scores)).scores
    scale = WEIGHT * best / (max(likeness.values(), default=0) or 1)
    return {record_id: score + scale * likeness.get(record_id, 0) for record_id, score in scores.items()}


def _terms(index: Index, shares: dict[str, float]) -> list[tuple[tuple[str, str], float]]:
    """The fields and terms that mark the sources out, with their weights."""
    with index.database.read() as connection:
        sources = records.load(connection, shares)
    weights: dict[tuple[str, str], float] = {}
    for record in (record for record in sources.values() if record.is_searchable):
        text = mask_contacts(f"{record.title}\n{record.text[:READ]}", record.contacts)
        folded = fold(text)
        said = words.content_words(words.HAN_RUN.sub(" ", folded)) + words.pairs(folded)
        for word, count in Counter(said).items():
            term = ("pairs", word) if words.HAN_RUN.match(word) else ("body", words.stem(word))
            weights[term] = weights.get(term, 0) + shares[record.id] ** SHARPNESS * count / len(said)
    candidates = Counter(weights).most_common(CANDIDATES)
    telling = {}
    for field in {field for (field, _), _ in candidates}:
        own = {term: weight for (its_field, term), weight in candidates if its_field == field}
        seen = index.frequencies(field, list(own))
        for word, weight in own.items():
            telling[field, word] = weight * math.log(1 + seen.records / (seen.holding[word] + 0.5))
    return sorted(telling.items(), key=lambda each: (-each[1], each[0]))[:TERMS]
