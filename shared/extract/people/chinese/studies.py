"""Degrees in Chinese prose and CV lines: 2003年毕业于某大学物理专业，获博士学位."""

import re
from itertools import pairwise

from shared.extract.people.chinese.organizations import find_organizations, head_of
from shared.extract.people.facts import Study, in_step
from shared.extract.people.periods import YEAR, dates_first, find_period
from shared.text.word_lists import pattern

_DEGREE = pattern(
    r"(?:在职|在读)?(?:<chinese.degrees>(?![生后点导]|研究生导|研究生\d|学位论文|论文|课程|教学|院|部)"
    r"|大学(?=学历|文化))(?:学位|学历|文化程度|文化)?"
)
_SCHOOL = pattern(
    r"[一-鿿A-Za-z·]{2,24}<chinese.school_ends>"
    r"|[A-Z][A-Za-z .&]{0,40}(?:University|College)(?: of [A-Z][a-z]+)?"
)
_CUE = pattern("<chinese.degrees>|<chinese.school_ends>|大学|University|College|专业|主修")
_STUDY_VERB = pattern("<chinese.study_verbs>")
_BEFORE_SCHOOL = pattern(
    r"^.*?(?:毕业于|就读于|考入)|^(?:<chinese.fillers>|<chinese.study_verbs>|\s|赴|由|被)+"
)
_BEFORE_MAJOR = pattern(
    r"^.*(?:<chinese.study_verbs>了?|[\s（(])|^.{2,12}系(?=[^统]{2})|^(?:<chinese.fillers>|的|和)+"
)
_MAJOR = re.compile(r"[^\d]{2,30}?专业(?!委员|技术|学位|人)")
_SOMEBODY_ELSE = re.compile(
    "培养|指导|招收|招生|欢迎|讲授|主讲|授课|课程|[余多]?名(?!誉)|优秀|奖|基金|项目|论文"
)
_POST = pattern(r"(?:<chinese.ranks>|<chinese.posts>|工作|任教)$|[现曾历担兼]任")
_CLAUSE_BREAK = re.compile(r"[，,、：:|｜\t]|(?<=学位)[和及]|(?<=[学硕博]士)[和及]")
_PROSE = re.compile("[我的这了]|通过|在学校|^(?:专业|全日制|在职|学术型|专业型|至今|导师)$")
_LEVEL = re.compile("(?:[博硕学]士(?![生后点导])|本科(?!生))(?:学位)?")
_STATEMENT = re.compile(".*?(?:[博硕学]士|本科)[^，,]*[，,]?|.+")  # up to the end of a clause with a degree
_AND_A_GRANT = re.compile("获[^，]{0,12}奖学金[和及]")
_SAME_SCHOOL = re.compile("[该同本母]校")
_STAY = re.compile("访问|访学|博士后|进修|交流|联合培养")
_LONGEST_CLAUSE = 130


def read_studies(line: str, listed: bool = False) -> list[Study]:
    studies: list[Study] = []
    for sentence in filter(_CUE().search, re.split("[。；;]", line)):
        tabular = listed or _is_row(sentence)
        found = [Study()]
        for statement in [dates_first(sentence)] if tabular else _STATEMENT.findall(sentence):
            if joint := _won_together(statement):
                found += [*joint, Study()]
                continue
            for clause in _CLAUSE_BREAK.split(statement):
                if len(clause) <= _LONGEST_CLAUSE and not _SOMEBODY_ELSE.search(
                    _AND_A_GRANT.sub("获", clause)
                ):
                    _read_clause(found, clause.strip(), tabular)
        studies += [study for study in found if study.degree or study.school or (study.major and study.end)]
    for earlier, study in pairwise(studies):
        if _SAME_SCHOOL.search(study.evidence):
            study.school = earlier.school
    return [study for study in studies if study.degree or not _STAY.search(study.evidence)]


def _won_together(statement: str) -> list[Study]:
    """于2011年和2014年分别在甲大学和乙大学获学士、硕士学位: each list runs in step with the degrees."""
    last = statement.rstrip("，,").rpartition("，")[2]
    degrees = list(_LEVEL.finditer(last))
    if (
        len({degree[0][:2].replace("本科", "学士") for degree in degrees}) < 2
        or _SOMEBODY_ELSE.search(last)
        or not re.search("获|毕业|取得", statement)
    ):
        return []
    if "分别" not in statement and any(
        find_period(last[a.end() : b.start()]) or "大学" in last[a.end() : b.start()]
        for a, b in pairwise(degrees)
    ):
        return []
    told = (
        last
        if find_period(last) or _SCHOOL().search(last)
        else "，".join(statement.rstrip("，,").split("，")[-3:])
    )
    schools = [head_of(told[start:end], abroad=True) for start, end, _ in find_organizations(told)]
    period = find_period(told)
    is_span = period and period.end and "分别" not in told
    years = (
        [period.end]
        if period and is_span
        else re.findall(rf"{YEAR.pattern}(?: ?年)?", re.sub(r"\d+ ?年[\d月]*出?生", "", told))
    )
    major = (
        _find_major(told.partition(schools[0])[2], Study(degrees[0][0], school=schools[0]), True, False)
        if len(schools) == 1
        else ""
    )
    return [
        Study(degree[0], major, school, end=year, evidence=told.strip("，,"))
        for degree, school, year in zip(
            degrees, in_step(schools, len(degrees), shared=True), in_step(years, len(degrees)), strict=True
        )
    ]


def _level(study: Study) -> str:
    found = re.search("[博硕学]士|本科", study.degree)
    return found[0].replace("本科", "学士") if found else ""


def _is_row(sentence: str) -> bool:
    """2001-2005，某大学，物理学，学士: each fact has a clause of its own."""
    return (
        len(sentence) < 70
        and not re.search("[在于].*获", sentence)
        and sentence[:4].isdigit()
        and bool(_DEGREE().search(sentence[-8:]))
    )


def _read_clause(found: list[Study], clause: str, tabular: bool) -> None:
    part = Study(evidence=clause)
    if period := find_period(clause):
        before, after = clause[: period.span[0]], clause[period.span[1] :]
        if after.startswith(("生", "出生")) or before.endswith("生于"):
            return
        part.start, part.end = period.of_study()
        clause = (after if len(after) >= len(before) else before).strip(" \t()（）")
    degree = _DEGREE().search(clause)
    if _POST().search(clause) and not (degree and _STUDY_VERB().search(clause)):
        found.append(Study())
        return
    is_study = bool(degree or tabular or "专业" in clause or _STUDY_VERB().search(clause))
    rest = clause
    if is_study and (school := _find_school(clause, degree)):
        rest = clause.partition(school)[2]
        is_department = tabular and school.endswith("学院") and found[-1].school and not found[-1].degree
        part.school = "" if is_department else school
    part.degree = degree[0] if degree else ""
    if is_study:
        part.major = _find_major(rest, part, follows_school=bool(found[-1].school), tabular=tabular)
    if tabular and part.degree and found[-1].major and not (found[-1].degree or part.school):
        part.major = ""  # in 物理学，理学学士 the second names the degree, not the subject
    if tabular and part.degree and not (part.school or part.end) and _level(part) == _level(found[-1]) != "":
        return  # 博士研究生毕业 | 工学博士学位
    _merge(found, part)


def _find_school(clause: str, degree: re.Match[str] | None) -> str:
    if degree and degree.start() < 3 and not _STUDY_VERB().search(clause):
        clause = clause[degree.end() :]
    clause = clause.removeprefix("大学毕业").removeprefix("研究生")
    school = _SCHOOL().search(_BEFORE_SCHOOL().sub("", clause))
    if not school:
        return ""
    name = re.split("毕业于|就读于|先生|女士|获得|获|(?<![现所])在|[赴于]", school[0])[-1].lstrip("于在")
    name = re.sub(
        "(?<=大学)(?!.*(?:分校|大学|医院))(?=.*(?:学院|研究所)$).*", "", name
    )  # without the department
    return "" if _PROSE.search(name) or _SAME_SCHOOL.match(name) else name


def _find_major(rest: str, part: Study, follows_school: bool, tabular: bool) -> str:
    if major := _MAJOR.search(rest):
        is_studied = part.school or part.degree or follows_school or _STUDY_VERB().search(rest)
        words = major[0] if is_studied else ""
    elif part.degree:
        words = rest.partition(part.degree)[0]
    else:
        words = rest if "主修" in rest or (tabular and (part.school or follows_school)) else ""
    words = _BEFORE_MAJOR().sub("", _BEFORE_MAJOR().sub("", words.strip(" (（")))
    is_subject = re.fullmatch(r"[一-鿿]{2,16}", words) and not words.endswith(
        ("系", "院", "大学", "班", "所")
    )
    return words if is_subject and not _PROSE.search(words) else ""


def _merge(found: list[Study], part: Study) -> None:
    """Clauses describe one degree until a fact comes a second time."""
    last = found[-1]
    facts = [name for name in ("degree", "major", "school", "start", "end") if getattr(part, name)]
    if not facts:
        return
    if any(getattr(last, name) for name in facts) or (part.end and (last.degree or last.school)):
        found.append(part)
        return
    for name in facts:
        setattr(last, name, getattr(part, name))
    last.evidence = "，".join(filter(None, (last.evidence, part.evidence)))
