"""The same thing spelt otherwise: tumour and tumor, 第1079条 and 第一千零七十九条."""

import re
from functools import lru_cache

from shared.text import numerals

ORDINAL = re.compile(rf"第 ?(\d{{1,5}}|{numerals.CHINESE_NUMBER}) ?([条章节款项编])")

_OR = "arm|behavi|col|endeav|fav|flav|harb|hon|hum|lab|neighb|od|rig|rum|tum|vap|vig"
_TER = "cent|fib|lit|met|theat|calib"
_ENDING = "(?:e|es|ed|er|ers|ing|able|ation|ations|ational)$"
# What stands before, the British letters, the American ones, and what follows.
_DIFFERENCES = (
    (f"(?:{_OR})", "our", "or", "(?:s|ed|ing|al|ally|able|ite|ful|hoods?|ism)?$"),
    ("[a-z]{2}[b-df-hj-np-tx-z]", "is", "iz", _ENDING),
    ("l", "ys", "yz", _ENDING),
    (f"(?:{_TER})", "re", "er", "s?$"),
    ("(?:defen|offen|licen)", "c", "s", "es?$"),
    ("(?:anal|dial|catal)", "ogue", "og", "s?$"),
    ("(?:model|label|signal|travel|tunnel|counsel|fuel|channel)", "l", "", "(?:ed|ing|er|or)s?$"),
    ("^h", "ae", "e", "m(?:at|o)"),
    ("(?:leuk|an|isch|glyc)", "ae", "e", "mi[ac]"),
    ("(?:^|ortho)p", "ae", "e", "di[ac]"),
    ("^(?:an|gyn|pal|arch)", "ae", "e", "(?:sth|col|o)"),
    ("^f?", "oe", "e", "(?:sophag|strog|dema|tal$|tus$)"),
    ("^program", "me", "", "s?$"),
    ("^alumin", "i", "", "um$"),
    ("^sul", "ph", "f", ""),
    ("^ag", "e", "", "ing$"),
    ("^gr", "e", "a", "y$"),
    ("^judg", "e", "", "ments?$"),
)
_TO_AMERICAN = [(re.compile(f"({a}){british}(?={z})"), rf"\1{us}") for a, british, us, z in _DIFFERENCES]
_TO_BRITISH = [(re.compile(f"({a}){us}(?={z})"), rf"\1{british}") for a, british, us, z in _DIFFERENCES]
_MAY_BE_BRITISH = re.compile("our|[iy]s[eia]|res?$|nces?$|ogue|ll[eio]|ae|oe|mmes?$|nium|lph|gei|gem|grey")


def _respelt(word: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for pattern, replacement in rules:
        word = pattern.sub(replacement, word)
    return word


def american(word: str) -> str:
    """Of a folded word. It may be no real word, as `surprize`; it is only for comparing."""
    return _respelt(word, _TO_AMERICAN) if _MAY_BE_BRITISH.search(word) else word


@lru_cache(maxsize=5000)
def other_spellings(folded: str) -> tuple[str, ...]:
    """Of a word or phrase. They are guesses, which only a text that has them bears out."""
    british = re.sub("[a-z]{4,}", lambda word: _respelt(american(word[0]), _TO_BRITISH), folded)
    forms = re.sub("[a-z]{4,}", lambda word: american(word[0]), folded), british, renumbered(folded)
    return tuple(form for form in dict.fromkeys(forms) if form != folded)


def renumbered(folded: str) -> str:
    """With the numbers of articles and chapters written the other way."""

    def other(ordinal: re.Match[str]) -> str:
        if (value := numerals.value_of(ordinal[1])) is None:
            return ordinal[0]
        return f"第{numerals.in_chinese(value) if ordinal[1].isdecimal() else value}{ordinal[2]}"

    return ORDINAL.sub(other, folded)
