"""Cuts facts that have no label: Chinese clauses (男，汉族，1972年3月生) and English sentences."""

import re
from collections.abc import Iterator

from shared.text.private_facts.erasing import erase
from shared.text.private_facts.vocabulary import Span, vocabulary
from shared.text.simplified import fold_with_punctuation

CELL = "\t"
CLAUSE_LENGTH = 80
SENTENCE_LENGTH = 300  # more is a list that lost its line breaks, and only the fact's own words go
HAN = re.compile(r"[\u4e00-\u9fff]")
# A space ends a clause, except beside a digit, where typesetting puts one: 1972 年 3 月生.
CLAUSE = re.compile(
    r"(?:[^ ,;。、:()|/丨·•!?]|(?<=\d)/(?=\d)|(?<=\d) (?=[年月日岁周生出])"
    r"|(?<=[年月于龄高重]) (?=\d)|(?<=[年月日]) (?=出?生))+"
)
CHINESE_CUE = re.compile(r"生|国籍|[男女]|\(19|人[,。]")
SUBJECTS_FOLLOW = re.compile("。|研究|从事|方向|领域|擅长|专长|$")
NAME = re.compile(r"[\u4e00-\u9fff]{2,4}(?:先生|女士|教授|博士)?")
QUOTED = re.compile(r'《[^《》]{1,200}》|“[^“”]{1,300}”|"[^"]{1,300}"')
# Lower case, and a space for all else: several times faster than finding words by a pattern.
LETTERS_ONLY = bytes(byte | 0x20 if bytes([byte]).isalpha() else 0x20 for byte in range(256))
SENTENCE_END = re.compile(
    r"(?=[.!?])(?<!\b[A-Z])(?<!\b(?:Dr|Mr|Ms|St|Jr|Ph|No|Mt))(?<!\b(?:Mrs|Jan|Feb|Aug|Sep|Oct|Nov|Dec))(?<!Prof)"
    r"[.!?]{1,3}[\")]?(?: +(?=[^a-z ])|$)|。"
)
SECOND_HALF = re.compile(r",? (?:and|where|but|while|along with|together with|with) |[;,] | \(")
FEW_WORDS = re.compile(r"[\w'-]{0,12}(?:[ ,:]{1,3}[^ ,;:]{1,30}){0,4}")
BIRTH_VERB = re.compile(r"\b(?:was|is|am) $")
NOT_A_PERSON = re.compile(r"\b(?:idea|project|lab|group|field|company|[Ii]t|that|which) \w+ $")
AFTER_BIRTH = re.compile(r",? and (?=[a-z])|, (?=[a-z]+ed\b)")


def cut_prose(text: str) -> str:
    kept_lines = []
    for line, folded in zip(text.split("\n"), fold_with_punctuation(text).split("\n"), strict=True):
        worth_a_look = HAN.search(folded) or _has_cue(folded)
        spans = [list(_facts(cell)) for cell in folded.split(CELL)] if worth_a_look else []
        if not any(spans):
            kept_lines.append(line)
            continue
        cells = zip(line.split(CELL), spans, strict=True)
        kept = [rest for cell, facts in cells if (rest := erase(cell, facts)) or not facts]
        if any(kept):
            kept_lines.append(CELL.join(kept))
    return "\n".join(kept_lines)


def _has_cue(words: str) -> bool:
    return not vocabulary().cues.isdisjoint(words.encode(errors="ignore").translate(LETTERS_ONLY).split())


def _facts(cell: str) -> Iterator[Span]:
    has_chinese = HAN.search(cell)
    has_cue = _has_cue(cell)
    if not has_chinese and not has_cue:
        return
    # Titles of works are blanked out, so that nothing in them is taken for a fact.
    cell = QUOTED.sub(lambda title: "_" * len(title[0]), cell)
    if has_chinese:
        yield from _clauses(cell)
    if CHINESE_CUE.search(cell):
        yield from (phrase.span() for phrase in vocabulary().chinese_phrase.finditer(cell))
    if has_cue:
        yield from (phrase.span() for phrase in vocabulary().english_phrase.finditer(cell))
        for start, end in _sentences(cell):
            yield from ((start + first, start + last) for first, last in _in_sentence(cell[start:end]))


def _clauses(cell: str) -> Iterator[Span]:
    words = vocabulary()
    clauses = list(CLAUSE.finditer(cell))
    texts = [clause[0].rstrip(".") if len(clause[0]) <= CLAUSE_LENGTH else "" for clause in clauses]
    private = [bool(words.sure_clause.fullmatch(text)) for text in texts]
    if sum(private) == 1 and re.search("汉族、|、汉族", cell) and "汉族" in texts:
        return  # one of several peoples that somebody studies
    about_a_person = any(private)
    introduction = _introduction_length(cell, clauses[0]) if clauses else 0
    for index, text in enumerate(texts):
        start, end = clauses[index].span()
        if private[index]:
            # 男、女运动员 and 男/女 name both sexes, and so nobody's.
            if not (text in ("男", "女") and re.search("男[、/]女", cell[max(0, start - 2) : end + 2])):
                yield start, start + len(text)
            continue
        nearby = about_a_person and any(private[max(0, index - 3) : index + 4])
        after_name = 0 < start < introduction and cell[start - 1] in ",("
        in_a_list = "、" in (cell[start - 1 : start], cell[end : end + 1])
        if (nearby or (after_name and not in_a_list)) and words.doubtful_clause.fullmatch(text):
            private[index] = about_a_person = True
            yield start, start + len(text)
        elif index and private[index - 1] and words.date.fullmatch(text):
            # 男，1972年3月，教授: a date after a private fact, with no event of its own, is the birth.
            has_event = cell[end : end + 1] != "。" and words.event.match(cell, end + 1)
            yield from [] if has_event else [(start, end)]


def _introduction_length(cell: str, first: re.Match[str]) -> int:
    """王明，教授，苗族: how far the clauses after an opening name describe the person, and not their work."""
    if not NAME.fullmatch(first[0]) or cell[first.end() : first.end() + 1] == ":":
        return 0
    end = SUBJECTS_FOLLOW.search(cell, 0, CLAUSE_LENGTH)
    return end.start() if end else 0


def _sentences(cell: str) -> Iterator[Span]:
    start = 2 if cell.startswith("• ") else 0
    for stop in SENTENCE_END.finditer(cell):
        yield start, stop.start() + len(stop[0].rstrip())
        start = stop.end()
    if start < len(cell):
        yield start, len(cell)


def _in_sentence(sentence: str) -> Iterator[Span]:
    words = vocabulary()
    if not _has_cue(sentence):
        return
    if len(sentence) > SENTENCE_LENGTH:
        yield from (birth.span() for birth in words.birth.finditer(sentence) if _is_a_birth(sentence, birth))
        for fact in words.sentence.finditer(sentence):
            rest = FEW_WORDS.match(sentence, fact.end())
            yield fact.start(), rest.end() if rest else fact.end()
    elif (birth := words.birth.search(sentence)) and _is_a_birth(sentence, birth):
        yield _birth_span(sentence, birth)
    elif (found := words.sentence.search(sentence)) and not words.research_question.search(
        sentence, 0, found.start()
    ):
        yield _private_half(sentence, found)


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
    if vocabulary().professional.search(sentence, end):
        return start + len("born"), end
    return _private_half(sentence, birth)


def _private_half(sentence: str, fact: re.Match[str]) -> Span:
    """The whole sentence, unless it begins with something professional that can stand alone."""
    professional = vocabulary().professional.search(sentence, 0, fact.start())
    if professional:
        joints = list(SECOND_HALF.finditer(sentence, professional.end(), fact.start() + len("and ")))
        strong = [joint for joint in joints if re.search("and|where|but|while|;", joint[0])]
        if joints:
            return (strong or joints)[-1].start(), len(sentence.rstrip(".!"))
    return 0, len(sentence)
