"""Reorders the partial matches of a sentence by their likeness to the best few (pseudo-relevance feedback).

A sentence's own words often miss the terms of the field; the best matches supply them.
"""

import math
from collections import Counter, defaultdict

from shared.index.indexer import Index
from shared.index.tree import Boost, Terms, any_of, scored
from shared.privacy.contacts import mask_contacts
from shared.search import scoring
from shared.search.query_analysis import is_chinese
from shared.search.stored import searchable
from shared.text import words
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
    terms = _telling_terms(index, shares)
    likeness = index.search(scored(any_of("id", scores), terms), len(scores)).scores
    scale = WEIGHT * best / (max(likeness.values(), default=0) or 1)
    return {record_id: score + scale * likeness.get(record_id, 0) for record_id, score in scores.items()}


def _telling_terms(index: Index, shares: dict[str, float]) -> list[Boost]:
    """The terms that are frequent in the sources and rare elsewhere, weighted."""
    candidates = _frequent_terms(index, shares)
    by_field = {
        "pairs": [term for term in candidates if is_chinese(term)],
        "body": [term for term in candidates if not is_chinese(term)],
    }
    telling = []
    for field, terms in by_field.items():
        if terms:
            seen = index.frequencies(field, terms)
            for term in terms:
                rarity = math.log(1 + seen.records / (seen.holding[term] + 0.5))
                telling.append((-candidates[term] * rarity, field, term))
    return [Boost(Terms(field, (term,)), -weight) for weight, field, term in sorted(telling)[:TERMS]]


def _frequent_terms(index: Index, shares: dict[str, float]) -> dict[str, float]:
    weights: defaultdict[str, float] = defaultdict(float)
    for record in searchable(index.database, shares):
        folded = fold(mask_contacts(f"{record.title}\n{record.text[:READ]}", record.contacts))
        said = [*map(words.stem, words.content_words(words.HAN_RUN.sub(" ", folded))), *words.pairs(folded)]
        worth = shares[record.id] ** SHARPNESS / max(1, len(said))
        for term, count in Counter(said).items():
            weights[term] += worth * count
    return dict(Counter(weights).most_common(CANDIDATES))
