"""Tells the names of people who are only mentioned, such as the parties of a case, from terms."""

import re

from shared.extract.people.vocabulary import words
from shared.lexicon.keys import key_of
from shared.lexicon.mining import grammar
from shared.lexicon.mining.grammar import Role
from shared.lexicon.mining.scoring import Candidate
from shared.lexicon.mining.tokens import Tokens

_WIDELY_USED = 10  # records; the dictionary takes many a plain word for a name, as it does 许可证


def holds_chinese_name(tokens: Tokens, candidate: Candidate, record_count: int) -> bool:
    """A surname that stands apart before one or two characters, or a word that the dictionary calls a name."""
    spelt = [tokens.words[word] for word in candidate.words]
    for at, word in enumerate(candidate.words):
        if spelt[at][0] in words("chinese.surnames") and record_count < _WIDELY_USED:
            is_given_name = (
                1 <= len("".join(spelt[at + 1 : at + 2])) <= 2
                and tokens.roles[candidate.words[-1]] != Role.SUFFIX
            )
            role = tokens.roles[word]
            if (role == Role.PROPER and len(spelt[at]) <= 3) or (role == Role.LONE and is_given_name):
                return True
    return False


def is_english_name(spelling: str) -> bool:
    """Always capitalised, and with no everyday word at its end: John Smith, but not Supreme Court."""
    is_capitalised = re.fullmatch(r"(?:[A-Z][a-z'-]+[A-Z]?[a-z]* ?)+", spelling)
    return bool(is_capitalised) and key_of(spelling.split()[-1]) not in grammar.everyday_english()
