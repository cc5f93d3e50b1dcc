"""Degrees in English prose and CV lines: "received her Ph.D. in physics from … in 2003"."""

import re
from functools import cache

from shared.extract.people.english.organizations import Mention
from shared.extract.people.facts import Study, around
from shared.extract.people.periods import find_period
from shared.extract.people.vocabulary import any_of, pattern, words

_SUBJECTS = r"<english.subjects>(?:(?: and| &)? <english.subjects>|(?<=operations) research)*\b"
_MAJOR = pattern(rf"\b{_SUBJECTS}", re.IGNORECASE)
_UNLISTED_MAJOR = re.compile(r"\W{0,2}(?:degrees? )?in ((?:[A-Z][a-z]+ ?){1,3})(?=,| from| at)")
_SHARED_MAJOR = pattern(rf"(?:all|both) in ({_SUBJECTS})", re.IGNORECASE)
_EARNED = re.compile(
    r"\b(?:receiv|earn|obtain|complet|got|holds?|did|finish|graduat|award|has an?|have an?|took|pursuing)",
    re.I,
)
_EDUCATION = re.compile(r"\b(?:Education|EDUCATION|Degrees|Background|education)\b")
_NOT_A_DEGREE = re.compile(
    r"\W{0,2}(?:students?|candidates?|thes[ie]s|dissertations?|program|advis|supervis|position|committee|course|project"
    r"|fellowship|scholarship|applica|alumni|graduates|level|defen|Word|Office|Windows|DOS|\d{1,3}\b|\d{5})",
    re.IGNORECASE,
)
_CONJOINED = re.compile(
    r"\W{0,3}(?:degrees?)?\W{0,3}(?:\(?\d{4}\)?\W{0,2})?(?:and|&|/)?\W{0,2}(?:the |an? |his |her |my )?"
)
_BARE_SCHOOL = re.compile(r"\b(?:from|at) ((?:[A-Z][A-Za-z]+)(?: [A-Z][A-Za-z]+){0,2})")
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{3})(?<!Univ|Dept|Prof|Tech)\. (?=[A-Z])|[;•*]")
_REACH = 170


@cache
def _degree() -> re.Pattern[str]:
    short = any_of(words("english.degrees")).replace(r"\.", r"\. ?")
    spelled = any_of(words("english.spelled_degrees"))
    kind = "(?: of (?:applied )?(?:science|arts|engineering|technology|laws|philosophy|business administration))?"
    return re.compile(rf"(?<![\w.])(?:(?P<short>{short})(?:\.|\b)|{spelled}\b{kind})", re.IGNORECASE)


def read_studies(text: str, mentions: list[Mention], listed: bool = False) -> list[Study]:
    """`listed` text is an education section, where every degree is the person's."""
    degrees = [match for match in _degree().finditer(text) if _is_degree(match, text)]
    schools = [mention for mention in mentions if mention.kind == "institution"]
    school_first = listed and bool(degrees and schools) and schools[0].start < degrees[0].start()
    studies: list[Study] = []
    waiting: list[Study] = []
    last_end, cursor = -1000, 0
    for place, degree in enumerate(degrees):
        before = text[max(0, degree.start() - 70) : degree.start()]
        is_earned = _EARNED.search(_SENTENCE_END.split(before)[-1]) or _EDUCATION.search(before)
        if not (listed or is_earned or degree.start() < 300 or degree.start() - last_end < 60):
            continue
        stop = degrees[place + 1].start() if place + 1 < len(degrees) else len(text)
        after = _SENTENCE_END.split(text[degree.end() : min(stop, degree.end() + _REACH)])[0]
        after = "\n".join(after.split("\n")[: 1 + (listed and not school_first) * 2])
        end = degree.end() + len(after)
        while cursor < len(schools) and schools[cursor].start < degree.end():
            cursor += 1
        later = schools[cursor] if cursor < len(schools) and schools[cursor].end <= end else None
        earlier = schools[cursor - 1] if cursor and degree.start() - schools[cursor - 1].end < 120 else None
        graduated_from = earlier and re.search(r"graduated from[^.]*with an? $", before)
        school = earlier if school_first or graduated_from else later
        study = Study(
            degree[0], evidence=around(text, degree.start(), end, margin=60 if school is earlier else 25)
        )
        study.major = _major(after[: later.start - degree.end()] if later else after, after)
        if school:
            study.school = text[school.start : school.end]
        elif (bare := _BARE_SCHOOL.search(after[:80])) and not find_period(
            after[bare.start(1) : bare.end() + 6]
        ):
            study.school = bare[1]
        _add_dates(study, after, before.rpartition("\n")[2] if listed or is_earned else "")
        if study.school:
            for shared in waiting:  # a B.S. and an M.S. from one school
                shared.school, shared.major = study.school, shared.major or study.major
        is_joined = end == stop and (_CONJOINED.fullmatch(after) or re.search(r"\band (?:\w+ )?$", after))
        waiting = [*waiting[-3:], study] if is_joined and not study.school else []
        studies.append(study)
        last_end = school.end if school and school is later else min(end, degree.end() + 50)
    return [study for study in studies if study.school or study.major or study.end]


def _is_degree(match: re.Match[str], text: str) -> bool:
    if _NOT_A_DEGREE.match(text, match.end()):
        return False
    if match["short"]:
        is_initials = re.match(r" ?[A-Z][a-z]+(?:,| and) [A-Z]\.", text[match.end() : match.end() + 30])
        is_cased = match[0][0].isupper() and match[0].rstrip(".") not in ("Ms", "Meng", "Ba")
        return not is_initials and (is_cased or text[:200].islower())
    return match[0].lower() != "master" or text.startswith(
        (" degree", " Degree", " in ", " of "), match.end()
    )


def _major(before_school: str, after: str) -> str:
    major = _MAJOR().search(before_school)
    if major and major.start() < 45:
        return major[0]
    other = _UNLISTED_MAJOR.match(before_school) or _SHARED_MAJOR().search(after)
    return other[1].strip() if other else ""


def _add_dates(study: Study, after: str, before: str) -> None:
    if period := find_period(after) or find_period(before[-40:]):
        study.start, study.end = (
            (period.start, period.end) if period.end or period.ongoing else ("", period.start)
        )
