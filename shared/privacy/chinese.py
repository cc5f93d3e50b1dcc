"""Finds private facts in Chinese prose: clauses (男，汉族，1972年3月生), and phrases inside others."""

import re
from collections.abc import Iterator
from functools import cache

from shared.privacy.vocabulary import Rules, Span, entries, pattern

CLAUSE_LENGTH = 80
# A space ends a clause, except beside a digit, where typesetting puts one: 1972 年 3 月生.
CLAUSE = re.compile(
    r"(?:[^ ,;。、:()|/丨·•!?]|(?<=\d)/(?=\d)|(?<=\d) (?=[年月日岁周生出])"
    r"|(?<=[年月于龄高重]) (?=\d)|(?<=[年月日]) (?=出?生))+"
)
SUBJECTS_FOLLOW = re.compile("。|研究|从事|方向|领域|擅长|专长|$")
NAME = re.compile(r"[\u4e00-\u9fff]{2,4}(?:先生|女士|教授|博士)?")


@cache
def _rules(kind: str) -> Rules:
    return Rules(entries("chinese")[kind], list)


def facts(cell: str) -> Iterator[Span]:
    yield from _clauses(cell)
    for rule in _rules("phrases").worth_trying(cell, cell):
        yield from rule.spans(cell)


def _is_sure(clause: str) -> bool:
    rules = _rules("sure").worth_trying(clause, clause)
    return bool(rules) and any(rule.pattern.fullmatch(clause) for rule in rules)


def _clauses(cell: str) -> Iterator[Span]:
    clauses = list(CLAUSE.finditer(cell))
    texts = [clause[0].rstrip(".") if len(clause[0]) <= CLAUSE_LENGTH else "" for clause in clauses]
    private = list(map(_is_sure, texts))
    if sum(private) == 1 and re.search("汉族、|、汉族", cell) and "汉族" in texts:
        return  # one of several peoples that somebody studies
    introduction = _introduction_length(cell, clauses[0]) if clauses else 0
    if not (introduction or any(private)):
        return
    for index, text in enumerate(texts):
        start, end = clauses[index].span()
        if private[index]:
            # 男、女运动员 and 男/女 name both sexes, and so nobody's.
            if not (text in ("男", "女") and re.search("男[、/]女", cell[max(0, start - 2) : end + 2])):
                yield start, start + len(text)
            continue
        nearby = any(private[max(0, index - 3) : index + 4])
        after_name = 0 < start < introduction and cell[start - 1] in ",(;"
        in_a_list = "、" in (cell[start - 1 : start], cell[end : end + 1])
        if (nearby or (after_name and not in_a_list)) and pattern("chinese", "doubtful").fullmatch(text):
            private[index] = True
            yield start, start + len(text)
        elif index and private[index - 1] and _is_bare_date(cell, text, end):
            yield start, end


def _is_bare_date(cell: str, text: str, end: int) -> bool:
    """男，1972年3月，教授: a date after a private fact, with no event of its own, is the birth."""
    if not pattern("chinese", "dates").fullmatch(text):
        return False
    return cell[end : end + 1] == "。" or not pattern("chinese", "events").match(cell, end + 1)


def _introduction_length(cell: str, first: re.Match[str]) -> int:
    """王明，教授，苗族: how far the clauses after an opening name describe the person, and not their work."""
    if not NAME.fullmatch(first[0]) or cell[first.end() : first.end() + 1] == ":":
        return 0
    end = SUBJECTS_FOLLOW.search(cell, 0, CLAUSE_LENGTH)
    return end.start() if end else 0
