"""Tells the names of people who are only mentioned, such as the parties of a case, from terms."""

import re

from shared.lexicon.keys import key_of
from shared.lexicon.mining import grammar
from shared.lexicon.mining.grammar import Role
from shared.lexicon.mining.scoring import Candidate
from shared.lexicon.mining.tokens import Tokens
from shared.text.word_lists import words

_WIDELY_USED = 10  # records; the dictionary takes many a plain word for a name, as it does 许可证
_CAPITALISED = re.compile(r"[A-Z][a-z'-][A-Za-z'-]*[a-z]")


def holds_chinese_name(tokens: Tokens, candidate: Candidate, record_count: int) -> bool:
    """A lone surname before one or two characters, or a word that the dictionary calls a name."""
    if record_count >= _WIDELY_USED:
        return False
    spelt = [tokens.words[word] for word in candidate.words]
    roles = tokens.roles[candidate.words].tolist()
    for word, role, following in zip(spelt, roles, [*spelt[1:], ""], strict=True):
        is_surname = role == Role.LONE and 1 <= len(following) <= 2 and roles[-1] != Role.SUFFIX
        is_full_name = role == Role.PROPER and len(word) <= 3
        if (is_surname or is_full_name) and word[0] in words("chinese.surnames"):
            return True
    return False


def is_english_name(spelling: str) -> bool:
    """Always capitalised, and with no everyday word at its end: John Smith, but not Supreme Court."""
    parts = spelling.split()
    return all(map(_CAPITALISED.fullmatch, parts)) and key_of(parts[-1]) not in grammar.everyday_english()
