"""Named honours that the person holds, and whether they supervise doctoral students."""

import re
from collections.abc import Iterator

from shared.extract.people.citations import year_of
from shared.extract.people.facts import Found
from shared.extract.people.page import PersonPage
from shared.extract.profile import Entry
from shared.text.honours import find_honours

_CLAUSE_END = re.compile(r"[。；;！!]|(?<=[a-z)\d]{2})\. ")
_PART_END = re.compile(r"[，,、]")
# After the honour's name, or before it in the same part of the sentence.
_JUDGES = re.compile(
    r"评审|评委|评议|会评|函评|终审|专家组|提名|候选|申请|申报|推荐|答辩|骨干|参与|参加|合作者"
    r"|合作导师|团队|博士生专项"
    r"|(?i:\b(?:jury|committee|panel\w*|review\w*|nominat\w+|nominee|evaluat\w+|selection|applica\w+"
    r"|apply|finalist|shortlist\w*|host\w*|mentor\w*|sponsor))"
)
_OTHERS = re.compile(
    r"师从|(?<![生士])导师|合作|指导(?!教师)|培养|学生|团队|课题组|实验室[有现拥]|邀请|招收|招聘|协助|支持申"
    r"|(?i:\b(?:advis(?:ed|[eo]r)|supervised by|my (?:\w+ )?supervisor|students?(?! at| in| of)"
    r"|(?:work\w*|collaborat\w+|along) with|under|congrat\w+|hosted|led by))\b"
)
_COUNTED = re.compile(r"[^，,、]{0,6}\d+ ?[余多]?[人名位]")
_NAMES_ANOTHER = re.compile(
    r"(?:获得者)?[”\"]?(?!特聘|讲座|讲席|青年|二级|获得|入选)[一-鿿]{2,3}(?:教授|研究员|院士)"
)
_SUPERVISOR = re.compile(
    r"博士(?:研究)?生?(?:[/、和及]硕士(?:研究)?生?)?导师|博导|博[/、]?硕士?生?导|硕[/、]?博士?生?导"
    r"|(?i:\b(?:doctoral|ph\.? ?d\.?)(?: students?'?)? (?:supervisor|advis[eo]r|tutor)\b"
    r"|supervisor of (?:doctoral|ph\.? ?d))"
)
_NOT_THEIR_ROLE = re.compile(
    r"(?:师从|导师[为是:：]|合作|同专业|(?i:\b(?:my|his|her|their|with|under)\b))[^，,。]{0,16}$"
)
_NAMED_AFTER = re.compile(r"[为是:：]|资格申请|\s?(?:is|was|[:：(]|Prof|Dr\b)")


def _statements(page: PersonPage, *kinds: str) -> Iterator[tuple[str, str]]:
    yield from (("", block.text) for block in page.card)
    for section in page.sections:
        if section.kind in ("", "biography", "career", "contact", "service", *kinds):
            for line in section.lines[:300]:
                yield from ((section.kind, clause) for clause in _CLAUSE_END.split(line[:6000]))


def find_held_honours(page: PersonPage) -> list[tuple[Entry, str]]:
    held: dict[str, tuple[Entry, str]] = {}
    for kind, clause in _statements(page, "achievements", "projects", "overview"):
        for name, start, end in find_honours(clause):
            before, after = _PART_END.split(clause[:start])[-1], _PART_END.split(clause[end:])[0]
            # A project's line, or a list of juries, says the person's part in it at its far end.
            is_judged: object = _JUDGES.search(clause if kind == "projects" else f"{before} {after}")
            is_judged = is_judged or (
                re.match(r"[^，,]{0,60}(?:评审|评委|评议|会评|函评)", clause[end:])
                and not re.match('[”"]?(?:获得者|入选者|特聘)', after)
            )
            is_others = _OTHERS.search(
                clause[max(0, start - 60) : start].rpartition("，" if kind else "\0")[2][-60:]
            ) and not re.search(r"本人|^[\d年月并曾荣于 ]*(?:获|入选|当选)", before)
            if (
                is_judged
                or is_others
                or _COUNTED.match(clause, end)
                or (_NAMES_ANOTHER.match(after) and page.name not in after)
            ):
                continue
            part = before + clause[start:end] + after
            year = year_of(clause if kind == "achievements" and len(clause) < 100 else part)
            if name not in held or (year and "year" not in held[name][0]):
                evidence = clause.strip() if len(clause) < 160 else part.strip()[:300]
                held[name] = Entry(text=name, year=year) if year else Entry(text=name), evidence
    return list(held.values())


def find_doctoral_supervisor(page: PersonPage) -> Found | None:
    labelled = [pair.evidence for pair in page.labelled("title")]
    for clause in (*labelled, *(clause for _, clause in _statements(page))):
        for role in _SUPERVISOR.finditer(clause):
            is_denied = re.match(r"\W{0,2}否", clause[role.end() :])
            is_named = _NAMED_AFTER.match(clause, role.end()) and not re.match(
                "[:：] ?是", clause[role.end() :]
            )
            if not (
                is_denied
                or is_named
                or _NOT_THEIR_ROLE.search(clause, max(0, role.start() - 30), role.start())
            ):
                return Found(role[0], clause[max(0, role.start() - 30) : role.end() + 10].strip())
    return None
