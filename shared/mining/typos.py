"""Finds misspellings that one site repeats often enough to pass for terms."""

from collections import defaultdict
from collections.abc import Iterator

import rjieba

from shared.lexicon.characters import commonest_characters
from shared.mining import grammar
from shared.mining.grammar import Role
from shared.mining.scoring import Candidate
from shared.mining.tokens import Tokens
from shared.text import pinyin

_LONG_WORD = 6  # letters; shorter English words are one slip apart by chance
_OUTWEIGHS = 10  # times the uses, where there is no second site to ask


def without_typos(tokens: Tokens, candidates: list[Candidate]) -> list[Candidate]:
    """A spelling that only one site has goes, with all that contains it, if a sounder one is a slip away."""
    near: defaultdict[str, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        for shortened in _shortened(candidate.key):
            near[shortened].append(candidate)
    has_other_sites = bool(tokens.site_of.any())
    typos = {
        tuple(candidate.words)
        for candidate in candidates
        if candidate.sites == 1 and _is_typo(tokens, candidate, near, has_other_sites)
    }
    return [each for each in candidates if each.sites > 1 or typos.isdisjoint(_runs(each.words))]


def _shortened(key: str) -> set[str]:
    """Two keys are one slip apart if they have one of these in common."""
    return {key[:at] + key[at + 1 :] for at in range(len(key) + 1)}


def _runs(words: list[int]) -> Iterator[tuple[int, ...]]:
    return (
        tuple(words[start:end]) for start in range(len(words)) for end in range(start + 1, len(words) + 1)
    )


def _is_typo(
    tokens: Tokens, doubted: Candidate, near: dict[str, list[Candidate]], has_other_sites: bool
) -> bool:
    rivals = (each for key in _shortened(doubted.key) for each in near[key] if each.key != doubted.key)
    if doubted.key.isascii():
        return any(_is_english_slip(doubted, rival) for rival in rivals)
    if len(doubted.words) == 1 or " " in doubted.key:  # the dictionary has it, or it is mostly English
        return False
    # A wrong character breaks its word up, and is left standing alone.
    is_stray = [tokens.roles[word] == Role.LONE for word in doubted.words for _ in tokens.words[word]]
    return _hides_a_word(doubted.key, is_stray) or any(
        _is_chinese_slip(doubted, rival, is_stray, has_other_sites) for rival in rivals
    )


def _hides_a_word(key: str, is_stray: list[bool]) -> bool:
    """Another character of the same sound would make it one of the dictionary's longer words."""
    return len(key) > 2 and any(
        rjieba.has_word(key[:at] + other + key[at + 1 :])
        for at, character in enumerate(key)
        if is_stray[at]
        for other in pinyin.homophones(character)[1:]
    )


def _is_chinese_slip(
    doubted: Candidate, rival: Candidate, is_stray: list[bool], has_other_sites: bool
) -> bool:
    key = doubted.key
    if len(rival.key) == len(key) + 1 and len(rival.words) <= len(doubted.words):
        # 善意取, which is what 善意取的 leaves of 善意取得.
        return has_other_sites and len(key) > 2 and is_stray[-1 if rival.key.startswith(key) else 0]
    if len(rival.key) != len(key):
        return False
    at, *others = (at for at in range(len(key)) if key[at] != rival.key[at])
    if others:
        return False
    sounds_alike = key[at] in pinyin.homophones(rival.key[at])
    breaks_a_word = is_stray[at] and len(rival.words) < len(doubted.words)
    is_rare = key[at] not in commonest_characters()
    if len(key) == 2:  # most such words are a slip from another, as 质权 is from 职权
        return (sounds_alike and rival.sites > 1) or (is_rare and _outweighs(rival, doubted))
    if breaks_a_word:
        return sounds_alike or is_rare or rival.sites > 1 or (has_other_sites and len(key) > 3)
    return sounds_alike and _outweighs(rival, doubted)


def _is_english_slip(doubted: Candidate, rival: Candidate) -> bool:
    own, others = set(doubted.key.split()), set(rival.key.split())
    odd, usual = own - others, others - own
    if len(odd) != 1 or len(usual) != 1:
        return False
    word, other = odd.pop(), usual.pop()
    is_slip = len(other) >= _LONG_WORD and word[0] == other[0] and word not in grammar.everyday_english()
    return is_slip and _outweighs(rival, doubted)


def _outweighs(rival: Candidate, doubted: Candidate) -> bool:
    return rival.sites > doubted.sites or rival.uses >= _OUTWEIGHS * doubted.uses
