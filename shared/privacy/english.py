"""Finds private facts in English prose: phrases, births, and whole sentences."""

import re
from collections.abc import Iterator
from functools import cache

from shared.privacy.vocabulary import Rules, Span, entries, expanded, pattern

SENTENCE_LENGTH = 300  # more is a list that lost its line breaks, and only the fact's own words go
WORD_START = r"\b(?=\w)"  # spares trying a rule at every letter
# Lower case, and a space for all else: several times faster than finding words by a pattern.
WORDS_ONLY = bytes(byte | 0x20 if bytes([byte]).isalpha() else 0x20 for byte in range(256))
SENTENCE_END = re.compile(
    r"(?=[.!?])(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|Jr|Ph|No|Mt))(?<!\b(?:Mrs|Jan|Feb|Aug|Sep|Oct|Nov|Dec))(?<!Prof)"
    r"[.!?]{1,3}[\")]?(?: +(?=[^a-z ])|$)|。"
)
SECOND_HALF = re.compile(r",? (?:and|where|but|while|along with|together with|with) |[;,] | \(")
FEW_WORDS = re.compile(r"[\w'-]{0,12}(?:[ ,:]{1,3}[^ ,;:]{1,30}){0,4}")
BIRTH_VERB = re.compile(r"\b(?:was|is|am) $")
NOT_A_PERSON = re.compile(r"\b(?:idea|project|lab|group|field|company|[Ii]t|that|which) \w+ $")
AFTER_BIRTH = re.compile(r",? and (?=[a-z])|, (?=[a-z]+ed\b)")
# Ada Quill, 47, leads…; not a journal's volume. It begins with the digits, which are quick to find.
BARE_AGE = re.compile(r"[2-9]\d[,)] (?<=[ (].{4})(?!pp|no\b|pages)[a-zI](?!\.)")
OWN_CLAUSE = re.compile(r",? and (?=(?:I|he|she) |works |teaches |leads |directs |holds )")
OPENING_ASIDE = re.compile(r"(?:As|An?|The|Born|Married|Hailing) ")
SUBJECT_AFTER_ASIDE = re.compile(r", (?=(?:he|she|I|(?:Dr\. |Prof\. )?[A-Z][a-z]+(?: [A-Z][a-z]+)?) [a-z])")


def _words(text: str) -> list[str]:
    return text.encode(errors="ignore").translate(WORDS_ONLY).decode().split()


@cache
def _rules(kind: str) -> Rules:
    return Rules(entries("english")[kind], lambda cues: _words(expanded(cues)), WORD_START)


@cache
def _every_cue() -> frozenset[str]:
    return _rules("phrases").cues | _rules("births").cues | _rules("sentences").cues


def cues_in(line: str) -> frozenset[str]:
    """Without any, the line has no facts."""
    cues = _every_cue().intersection(_words(line))
    return cues | {"bareage"} if BARE_AGE.search(line) else cues


def facts(cell: str, cues: frozenset[str]) -> Iterator[Span]:
    for rule in _rules("phrases").worth_trying(cell, cues):
        yield from rule.spans(cell)
    if not (_rules("births").worth_trying(cell, cues) or _rules("sentences").worth_trying(cell, cues)):
        return
    for start, end in _sentences(cell):
        yield from ((start + first, start + last) for first, last in _in_sentence(cell[start:end]))


def _sentences(cell: str) -> Iterator[Span]:
    start = 2 if cell.startswith("• ") else 0
    for stop in SENTENCE_END.finditer(cell):
        yield start, stop.start() + len(stop[0].rstrip())
        start = stop.end()
    if start < len(cell):
        yield start, len(cell)


def _in_sentence(sentence: str) -> Iterator[Span]:
    if not (cues := cues_in(sentence)):
        return
    births = [each for each in _matches("births", sentence, cues) if _is_a_birth(sentence, each)]
    others = _matches("sentences", sentence, cues)
    if len(sentence) > SENTENCE_LENGTH:
        yield from (birth.span() for birth in births)
        for fact in others:
            rest = FEW_WORDS.match(sentence, fact.end())
            yield fact.start(), rest.end() if rest else fact.end()
    elif births:
        yield _birth_span(sentence, births[0])
    elif others and not pattern("english", "research_questions").search(sentence, 0, others[0].start()):
        yield _private_half(sentence, others[0])


def _matches(kind: str, sentence: str, cues: frozenset[str]) -> list[re.Match[str]]:
    rules = _rules(kind).worth_trying(sentence, cues)
    return sorted((match for rule in rules for match in rule.pattern.finditer(sentence)), key=re.Match.start)


def _is_a_birth(sentence: str, birth: re.Match[str]) -> bool:
    """Not "children born in 1990", a subject of study, nor "Born in Flames", a title."""
    before = sentence[max(0, birth.start() - 24) : birth.start()]
    if BIRTH_VERB.search(before):
        return not NOT_A_PERSON.search(before)
    if not before:
        return bool(re.search(r"\d|,| [a-z]{2,} [a-z]", sentence[len("born in") : birth.end() + 12]))
    return before.rstrip()[-1:] in ",(;:"


def _birth_span(sentence: str, birth: re.Match[str]) -> Span:
    start, end = birth.span()
    verb = BIRTH_VERB.search(sentence, 0, start)
    if verb is None:
        return start, end
    if rest := AFTER_BIRTH.match(sentence, end):
        return verb.start(), rest.end()  # He [was born in 1972 and ]studied law.
    if pattern("english", "professional").search(sentence, end):
        return start + len("born"), end
    return _private_half(sentence, birth)


def _private_half(sentence: str, fact: re.Match[str]) -> Span:
    """The whole sentence, unless it begins or ends with something professional that can stand alone."""
    professional = pattern("english", "professional")
    if opening := professional.search(sentence, 0, fact.start()):
        joints = list(SECOND_HALF.finditer(sentence, opening.end(), fact.start() + len("and ")))
        strong = [joint for joint in joints if re.search("and|where|but|while|;", joint[0])]
        if joints:
            return (strong or joints)[-1].start(), len(sentence.rstrip(".!"))
    joint = OWN_CLAUSE.match(sentence, fact.end())  # [I am from Greece and ]I have a degree in law.
    if not joint and OPENING_ASIDE.match(sentence):  # [A mother of three, ]she directs the centre.
        joint = SUBJECT_AFTER_ASIDE.search(sentence, fact.end())
    return 0, joint.end() if joint and professional.search(sentence, joint.end()) else len(sentence)
