"""Finds the sentences that define a term."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from shared.lexicon.keys import key_of
from shared.text.fold import fold_aligned
from shared.text.words import HAN

# The patterns read folded text, whose punctuation is ASCII but for 。、 and the quotation marks.
_OPEN, _CLOSE = "[“\"「‘']?", "[”\"」']?"
_TERM = rf"{_OPEN}([{HAN}a-z0-9]{{2,20}}?){_CLOSE}(?:\([^()]{{1,40}}\))? ?"
_START = r"^(?:第[^ ]{1,9}条 ?|\(?[一二三四五六七八九十\d]{1,3}[).、] ?)?"
_WORDS = r"([a-z][a-z-]+(?: [a-z][a-z-]+){0,4}?)"
_SHORT = r"(?: \(\w{2,8}\))?"  # an abbreviation
# 辩护人是律师的，应当… sets a condition, and 受托人可以是… gives leave. Neither says what something is.
_NO_CONDITION = r"(?![^。;]*的,|[^。;]*,[^,。;]{0,12}(?:应当|不得|可以|必须|有权|适用|视为))"
_NO_TERM = re.compile(
    "(?<![目标])的$|^(?:如果|若(?!干)|凡是?[^士]|只要|无论|不论|即使)|可以|应当|不得|必须|(?:[不也还都只则]|明知|知道|可能)$"
)
_NO_VERB = "[导定挥派示出令使控标]"  # with 指, these make a word that is no "means"
_MEANS = r"(?:means|shall mean|refers? to|(?:is|are) defined as|denotes)\b"

# These make a term of whatever they define.
_EXPLICIT = [
    re.compile(rf"所(?:称|谓)的?{_TERM}[,:]?(?:是指|系指|指的是|就是|(?<=[,:”])指|是|包括)(?=..)"),
    re.compile(
        rf"(?:{_START}|[;:]|[中内的],){_TERM}"
        rf"(?:(?:[,:]|(?!.指{_NO_VERB}[^,。;]{{0,12}}的,))(?:是指|系指|指的是)|[,:]指(?!{_NO_VERB}))(?=..)"
    ),
    re.compile(rf"[“\"‘']{_WORDS},?[”\"'],? {_MEANS}"),
    re.compile(
        rf"(?:\bthe term |^(?:\(\w{{1,3}}\) )?(?:an? |the )?){_WORDS} (?:(?:is|are) defined as|shall mean)\b"
    ),
]
# These also fit much that defines nothing, so they only explain terms that were found otherwise.
_IMPLICIT = [
    re.compile(rf"{_START}{_TERM},?是(?![否由在对从为指]){_NO_CONDITION}[^。;]{{8,}}的[{HAN}]{{2,8}}。"),
    re.compile(rf".{{8}}(?<!名)(?:称为|称作|叫做|叫作){_TERM}。"),
    re.compile(rf"^(?:in [a-z ]{{3,30}}, )?(?:the term |an? |the )?{_WORDS}{_SHORT} {_MEANS}.{{15}}"),
    re.compile(rf"^(?:an? )?{_WORDS}{_SHORT} is an? [a-z -]{{3,50}} (?:that|which|where|whose|for)\b"),
]
_MAY_DEFINE = re.compile("[是指称稱谓謂叫]| (?:means?|refers?|defined|denotes|is an?) ")


@dataclass(frozen=True, slots=True)
class Definition:
    key: str
    sentence: int
    is_explicit: bool


def find(sentences: Sequence[str]) -> Iterator[Definition]:
    for number, sentence in enumerate(sentences):
        # One that ends in a colon only announces a list.
        if _MAY_DEFINE.search(sentence) and not sentence.endswith((":", "：")):
            folded = fold_aligned(sentence)
            for patterns, is_explicit in (_EXPLICIT, True), (_IMPLICIT, False):
                found = (match[1] for pattern in patterns for match in pattern.finditer(folded))
                terms = filterfalse(_NO_TERM.search, dict.fromkeys(found))
                yield from (Definition(key_of(each), number, is_explicit) for each in terms)
