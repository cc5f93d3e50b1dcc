"""Which phrases may be terms, and how good each is."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from shared.mining import grammar, phrases
from shared.mining.grammar import Role
from shared.mining.phrases import Measures, Phrases
from shared.mining.tokens import Numbers, Tokens

MAX_CHINESE, MAX_ENGLISH_WORDS = 16, 4
_MOST_BOUND = 0.9  # with one neighbour more often than this, a phrase is a piece of a longer one
_FREE = 1.0  # entropy on both sides, for a phrase that never stands alone: about three neighbours
_JOINED = 0.15  # the cohesion that tells "angle of attack" from "number of cases"
_LEAST_CONTRAST = np.log(3)  # a single word must be this much commoner here than in general text
_SELDOM = 1e-5  # as a share of general text

# What a word adds to the score by its role. A term is mostly a noun phrase, whose head comes last.
_AS_FIRST = {Role.PREFIX: -0.4, Role.LONE: -0.9, Role.VERB: -0.6, Role.PROPER: -0.8}
_AS_INNER = {Role.JOINER: -1.2, Role.SUFFIX: -0.6, Role.LONE: -0.4, Role.VERB: -0.2}
_AS_LAST = {
    Role.SUFFIX: 1.5,
    Role.LONE: -1.0,
    Role.MODIFIER: -1.0,
    Role.VERB: -0.3,
    Role.ACTION: -0.1,
    Role.PROPER: -0.3,
}


@dataclass(slots=True)
class Candidate:
    key: str
    words: list[int]
    score: float
    uses: int
    sites: int


def candidates(tokens: Tokens, most: int) -> list[Candidate]:
    """The best first."""
    share = (np.bincount(tokens.stream, minlength=len(tokens.words)) - 1).clip(min=1) / len(tokens.stream)
    contrast = np.log(share / tokens.general)
    plainness = _plainness(tokens)
    letters = np.array([len(word) for word in tokens.words])
    is_english = np.array([word.isascii() for word in tokens.words])
    is_everyday = np.array([word in grammar.everyday_english() for word in tokens.words])
    found: list[Candidate] = []
    for counted in phrases.count(tokens):
        words = tokens.stream[counted.start[:, None] + np.arange(counted.length)]
        roles, length, english = tokens.roles[words], letters[words].sum(1), is_english[words].all(1)
        fits = _is_whole(counted, english) & _is_well_formed(roles, length, english)
        fits &= (roles != Role.JOINER).all(1) | (counted.cohesion > _JOINED)
        fits &= counted.uses >= _uses_needed(roles, length)
        scores = (
            _by_use(counted) + _by_form(roles, length, english) + 0.3 * contrast[words].mean(1).clip(max=6)
        )
        scores -= 0.2 * plainness[words].min(1)
        if counted.length == 1:
            fits &= contrast[words[:, 0]] > _LEAST_CONTRAST
            scores -= 1.5 * is_everyday[words[:, 0]]
        best = np.flatnonzero(fits)[np.argsort(-scores[fits], kind="stable")[:most]]
        found += (
            Candidate(
                tokens.key(counted.start[each], counted.length),
                words[each].tolist(),
                float(scores[each]),
                int(counted.uses[each]),
                int(counted.sites[each]),
            )
            for each in best
        )
    return sorted(found, key=lambda each: (-each.score, each.key))[:most]


def _plainness(tokens: Tokens) -> Measures:
    """By word, from 0 to 3: how common it is in general text. A compound is as plain as its rarer half.

    Most terms have one word that is seldom heard elsewhere, as 善意 is; 管理制度 has none.
    """
    general = dict(zip(tokens.words, tokens.general.tolist(), strict=True))
    shares = [
        max(own, min(general.get(word[:2], 0), general.get(word[2:], 0))) if len(word) == 4 else own
        for word, own in general.items()
    ]
    plainness: Measures = np.log(np.array(shares) / _SELDOM).clip(0, 3)
    return plainness


def _is_whole(counted: Phrases, english: NDArray[np.bool_]) -> NDArray[np.bool_]:
    is_free = np.minimum(counted.left.entropy, counted.right.entropy) >= _FREE
    is_in_dictionary = ~english & (counted.length == 1)
    is_bound = np.maximum(counted.left.bound, counted.right.bound) > _MOST_BOUND
    return ~is_bound & ((counted.whole > 0) | is_free | is_in_dictionary)


def _is_well_formed(
    roles: NDArray[np.int8], length: Numbers, english: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    first, last = roles[:, 0], roles[:, -1]
    chinese_form = (length >= 2) & (length <= MAX_CHINESE)
    english_form = (length >= 3) & (last == Role.NOUN) & (roles.shape[1] <= MAX_ENGLISH_WORDS)
    has_edges = ~np.isin(first, [Role.JOINER, Role.SUFFIX]) & ~np.isin(last, [Role.JOINER, Role.PREFIX])
    return has_edges & np.where(english, english_form, chinese_form)


def _uses_needed(roles: NDArray[np.int8], length: Numbers) -> Numbers:
    """The less a phrase looks like a term, the more often it must be said."""
    if roles.shape[1] == 1:
        return np.where((roles[:, 0] < Role.NOUN) & (length == 2), 5, phrases.MIN_USES)
    is_loose = (roles[:, [0, -1]] == Role.LONE).any(1) | (roles[:, -1] == Role.MODIFIER)
    is_doubtful = (is_loose | (roles.shape[1] > 3)) & (roles[:, -1] != Role.SUFFIX)
    return np.where(is_doubtful, 3, phrases.MIN_USES)


def _by_use(counted: Phrases) -> Measures:
    freedom = np.minimum(counted.left.entropy, counted.right.entropy).clip(max=3)
    # A text that is about a term repeats it. A stock phrase turns up once in each of many texts.
    repetition = np.log(counted.uses / counted.records).clip(max=1)
    cohesion = (
        0.2 * np.log(counted.cohesion) + 0.17 * counted.surprise.clip(max=8) if counted.length > 1 else 0
    )
    scores: Measures = (
        0.35 * np.log1p(counted.whole).clip(max=5.5)
        - 0.8 * ((counted.whole == 0) & (freedom < 2 * _FREE))
        + 0.25 * np.log(counted.records).clip(max=4.5)
        + 0.5 * repetition
        + 0.5 * freedom
        + 0.6 * np.log1p(counted.headings).clip(max=1.1)
        + cohesion
    )
    return scores


def _by_form(roles: NDArray[np.int8], length: Numbers, english: NDArray[np.bool_]) -> Measures:
    def worth(by_role: dict[Role, float]) -> Measures:
        return np.array([by_role.get(role, 0.0) for role in Role])

    words = roles.shape[1]
    # The shorter a word, the likelier that it is an everyday one.
    is_short = np.where(english, words == 1, length == 2)
    # After a noun, a verb makes a clause (部门批准); after anything else, it names an act (紧急避险).
    is_subject = np.isin(roles[:, :-1], [Role.NOUN, Role.PROPER, Role.SUFFIX])
    is_clause = (is_subject & (roles[:, 1:] == Role.VERB)).any(1) & (roles[:, -1] != Role.SUFFIX)
    is_act = (
        (words == 2)
        & np.isin(roles[:, 0], [Role.MODIFIER, Role.ACTION])
        & np.isin(roles[:, -1], [Role.VERB, Role.ACTION])
    )
    scores: Measures = (
        0.9 * is_act
        - 0.7 * is_clause
        + worth(_AS_FIRST)[roles[:, 0]]
        + worth(_AS_INNER)[roles[:, 1:-1]].sum(1)
        + worth(_AS_LAST)[roles[:, -1]]
        + (np.where(is_short, -0.3, 0.9) if words == 1 else -0.25 * (words - 2))
    )
    return scores
