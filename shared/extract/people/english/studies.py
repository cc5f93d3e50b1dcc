"""Degrees in English prose and CV lines: "received her Ph.D. in physics from … in 2003"."""

import re
from bisect import bisect_left
from functools import cache
from itertools import islice

from shared.extract.people.english.posts import POST
from shared.extract.people.facts import Mention, Study, around
from shared.extract.people.periods import YEAR, find_period, is_month
from shared.extract.people.weights import common_words
from shared.text.word_lists import any_of, pattern, words

_SUBJECTS = r"<english.subjects>(?:(?: and| &)? <english.subjects>|(?<=operations) research)*\b"
_MAJOR = pattern(rf"\b{_SUBJECTS}", re.IGNORECASE)
_UNLISTED_MAJOR = re.compile(
    r"\W{0,2}(?:degrees? )?in ((?:[A-Z][a-z]+(?: and | |-|\b)){1,4}|[a-z]+)(?=[,(]| from| at)"
)
_SHARED_MAJOR = pattern(rf"(?:all|both|,|major(?:ing|ed)?) in ({_SUBJECTS})", re.IGNORECASE)
_EARNED = re.compile(
    r"\d{4}\W{1,3}$|\b(?:receiv|earn|obtain|complet|got|holds?|did|finish|graduat|award|has an?|have an?|took"
    r"|pursuing|education|degrees|background|(?:my|his|her) $)",
    re.IGNORECASE,
)
_NOT_A_DEGREE = re.compile(
    r"['’]|com\b|\W{0,2}(?:students?|candidates?|thes[ie]s|dissertations?|program|advis|supervis"
    r"|position|committee"
    r"|course|project|fellowship|scholarship|applica|alumni|graduates|level|defen|Word|Office|Windows|DOS"
    r"|\d{1,3}\b|\d{5})",
    re.IGNORECASE,
)
_ENROLLED = re.compile(
    r"\b(?:am|m|is|was)(?: \w+ly)? an? (?:\w+[ -]year )?(?:Ph\.? ?D\.?|doctoral|master'?s|grad(?:uate)?)"
    r" ?(?:student|candidate)"
    r"|\b(?:I|[Hh]e|[Ss]he) (?:graduated(?: \w+ \w+ laude)?(?= from)|studied|attended"
    r"|is an? (?:\w+ )?graduate of)(?![^.]{0,90} with an? )"
)
_JOINS = pattern(
    rf"\W{{0,3}}(?:degrees? ?)?(?:in {_SUBJECTS} ?)?(?:(?:in |\()?\d{{4}}\)?)?\W{{0,3}}"
    r"(?:and |& )?(?:the |an? |his |her |my )?",
    re.IGNORECASE,
)
_BARE_SCHOOL = pattern(
    rf"(?i:\W{{0,3}}(?:degrees? ?)?(?:in )?(?:{_SUBJECTS})?[ ,(]{{0,3}}(?:(?:in )?\d{{4}}\W{{1,3}})?)"
    r"(?:(?:from|at) (?:the )?([A-Z][A-Za-z]+(?: [A-Z][A-Za-z]+){0,2})"
    r"|(?<=[,(] )([A-Z]{2,5}\b(?: [A-Z][a-z]+){0,2}))"
)
_TOWN = re.compile(
    r"(?: ?\(Hons\.?\))? ?\((?!Hon|Res|Eng|Econ|Med\b)([A-Z][a-z]+(?: [A-Z][a-z]+)?)"
    r"(?<!ogy|ics|ion|ing|try|ies)\)"
)
_NAME_BEFORE = re.compile(r"([A-Z][\w-]+) ([A-Z][\w-]+) ?[,(:–-] ?$")
_SENTENCE_END = re.compile(
    r"(?<=[a-z\d)]{3})(?<!Univ|Dept|Prof|Tech)\. (?=[A-Z])|[•*]|\b[Nn]ow (?:at|with)\b"
)
_YEARS = re.compile(rf"(?:{YEAR.pattern}(?:,? and |, | & )(?:[A-Z][a-z]+\.? )?)+{YEAR.pattern}")
# Where a sentence turns from a degree to a visit or a job.
_MOVES_ON = re.compile(
    r"\b(?:post-? ?doc|visit|spent|joined|before|worked|and (?:was|is|am)|followed by)", re.IGNORECASE
)
_LAW = re.compile(r"(?i)\b(?:laws?|legal|LL\.?B|J\.?D)\b")  # elsewhere an LLM is a language model
_TOP = 300  # characters in which a degree needs no verb
_REACH = 220


@cache
def _degree() -> re.Pattern[str]:
    short = any_of(words("english.degrees")).replace(r"\.", r"\. ?")
    spelled = any_of(words("english.spelled_degrees"))
    faculties = "science|arts|engineering|technology|laws|philosophy|business administration"
    kind = f"(?: of (?:applied )?(?:{faculties}))?"
    return re.compile(rf"(?<![\w.])(?:(?P<short>{short})(?:\.|\b)|{spelled}\b{kind})", re.IGNORECASE)


class _Schools:
    """The institutions of a text, by their place in it."""

    def __init__(self, mentions: list[Mention]) -> None:
        self.mentions = [mention for mention in mentions if mention.kind == "institution"]
        self.taken: set[Mention] = set()

    def within(self, start: int, end: int) -> list[Mention]:
        first = bisect_left(self.mentions, (start,))
        return [mention for mention in self.mentions[first : first + 4] if mention.end <= end]


def find_degrees(text: str) -> list[re.Match[str]]:
    return [match for match in _degree().finditer(text) if _is_degree(match, text)]


def major_in(after_degree: str, school: str) -> str:
    return _major(after_degree.partition(school)[0] if school else after_degree, after_degree)


def read_studies(text: str, mentions: list[Mention], listed: bool = False) -> list[Study]:
    """`listed` text is an education section, where every degree is the person's."""
    degrees = find_degrees(text)
    schools = _Schools(mentions)
    school_first = listed and bool(degrees and schools.within(0, degrees[0].start()))
    studies: list[Study] = []
    waiting: list[Study] = []
    starts: list[int] = []
    last_end = -_TOP
    for place, degree in enumerate(degrees, 1):
        stop = degrees[place].start() if place < len(degrees) else len(text)
        before = _SENTENCE_END.split(text[max(0, degree.start() - 120) : degree.start()])[-1]
        after = _SENTENCE_END.split(text[degree.end() : min(stop, degree.end() + _REACH)])[0]
        after = _MOVES_ON.split(after, maxsplit=1)[0]
        after = "\n".join(after.split("\n")[: 3 if listed and not school_first else 1])
        if not listed and degree.start() >= _TOP and _follows_a_name(before, studies):
            continue
        if not (listed or degree.start() - last_end < 60 or _is_own(degree, before, after)):
            continue
        is_joined = place < len(degrees) and degree.end() + len(after) == stop and _JOINS().fullmatch(after)
        is_first = not studies or degrees[place - 2].end() < degree.start() - len(before) or "\n" in before
        study = _read_one(text, degree, before if is_first else "", after, schools, school_first)
        if waiting and not is_joined:
            _share(study, waiting, after)
        waiting = [*waiting[-3:], study] if is_joined else []
        studies.append(study)
        last_end = degree.end() + min(len(after), 110 if study.school else 50)
        starts.append(degree.start())
    _align(text, studies, starts, schools)
    studies += _without_degree(text, schools)
    return [study for study in studies if study.school or study.major or study.end]


def _align(text: str, studies: list[Study], starts: list[int], schools: _Schools) -> None:
    """Before "respectively", years and schools run in step with the sentence's degrees."""
    for word in islice(re.finditer(r"\brespectively\b", text), 10):
        window = text[max(0, word.start() - 400) : word.start()]
        begin = word.start() - len(re.split(r"respectively|\n", _SENTENCE_END.split(window)[-1])[-1])
        told = [(study, at) for study, at in zip(studies, starts, strict=True) if begin <= at < word.start()]
        years = _YEARS.findall(text, begin, word.end() + 40)
        in_a_row = YEAR.findall(years[-1]) if years else []
        if 1 < len(in_a_row) <= len(told):
            for (study, _), year in zip(told[-len(in_a_row) :], in_a_row, strict=True):
                study.start, study.end = "", year
        named = schools.within(told[-1][1], word.start()) if told else []
        if len(named) == len(told) > 1:
            for (study, _), school in zip(told, named, strict=True):
                study.school = text[school.start : school.end]


def _share(last: Study, earlier: list[Study], after: str) -> None:
    """In "a B.S. and an M.S. from X in 1999 and 2001", both share the school and each has its year."""
    for study in earlier:
        study.school, study.major = last.school or study.school, study.major or last.major
        study.evidence = f"{study.degree} … {last.evidence}"
    years = YEAR.findall(after)
    if len(years) == len(earlier) + 1 and not last.start and not any(study.end for study in earlier):
        for study, year in zip([*earlier, last], years, strict=True):
            study.end = year


def _is_degree(match: re.Match[str], text: str) -> bool:
    if _NOT_A_DEGREE.match(text, match.end()):
        return False
    if match[0].rstrip(".") == "LLM" and not _LAW.search(
        text, max(0, match.start() - 150), match.end() + 150
    ):
        return text.startswith((" degree", " from "), match.end()) or bool(
            re.match(r",? \(?\d{4}", text[match.end() :])
        )
    if match["short"]:
        is_initials = re.match(r" ?[A-Z][a-z]+(?:,| and) [A-Z]\.", text[match.end() : match.end() + 30])
        is_cased = match[0][0].isupper() and match[0].rstrip(".") not in ("Ms", "Meng", "Ba")
        return not is_initials and (is_cased or text[:200].islower())
    return match[0].lower() != "master" or text.startswith(
        (" degree", " Degree", " in ", " of "), match.end()
    )


def _is_own(degree: re.Match[str], before: str, after: str) -> bool:
    if _EARNED.search(before[-70:]):
        return True
    if degree.start() < _TOP:  # what follows "Ann Lee, Ph.D." is her post, not her school
        return not before.endswith(", ") or after.startswith((",", " (", " in ", " from "))
    return bool(_MAJOR().search(after[:25]) and YEAR.search(after))


def _follows_a_name(before: str, studies: list[Study]) -> bool:
    """As in a list of former students. The town after the last school is no such name."""
    name = _NAME_BEFORE.search(before[-40:])
    if not name or name[2].lower() in common_words() or name[1].lower() in common_words():
        return False
    return not studies or not studies[-1].school or studies[-1].school not in before[-80:]


def _read_one(
    text: str, degree: re.Match[str], before: str, after: str, schools: _Schools, school_first: bool
) -> Study:
    start, end = degree.start(), degree.end() + len(after)
    later = schools.within(degree.end(), end)[:1]
    earlier = schools.within(start - (120 if school_first else len(before)), start)[-1:]
    study = Study(degree[0], major=_major(after[: later[0].start - degree.end()] if later else after, after))
    if re.search(r"receiv|earn|obtain", before[-40:]) and not school_first:
        earlier = []  # the verb began a new statement
    if earlier and (school_first or "graduated from" in before):
        school = earlier
    elif later or (bare := _bare_school(after)) == "":
        school = later or [mention for mention in earlier if mention not in schools.taken]
    else:
        school, study.school = [], bare
    for mention in school:
        larger = schools.within(mention.end, mention.end + 70)[:1]  # the Law School, Northfield University
        if (
            larger
            and larger[0].start - mention.end < 9
            and "Univ" in text[slice(*larger[0][:2])]
            and "Univ" not in text[slice(*mention[:2])]
        ):
            mention = larger[0]
        study.school, start = text[mention.start : mention.end], min(start, mention.start)
        schools.taken.add(mention)
    # Dates on the degree's own line come first, then those beside its school.
    nearby = [after.partition("\n")[0], before.rpartition("\n")[2][-40:], text[start : degree.start()], after]
    nearby.append(before * ("graduated from" in before))
    if period := next(filter(None, map(find_period, nearby)), None):
        study.start, study.end = period.of_study()
    if re.search(r"\b(?:start|beg[ai]n|pursuing|expect)", before[-40:] + after[:80]) and not study.start:
        study.start, study.end = study.end * ("expect" not in after), ""
    study.evidence = around(text, start, end, margin=25)
    return study


def _bare_school(after: str) -> str:
    """A school known by one word or by its initials: "from Yale", ", UC Irvine", "(Warwick)"."""
    if bare := _BARE_SCHOOL().match(after):
        name = bare[1] or bare[2]
    elif (town := _TOWN.match(after)) and town[1].split()[-1].lower() not in common_words():
        name = town[1]
    else:
        return ""
    other = words("english.subjects", "english.units", "english.not_names", "english.degrees")
    other |= words("english.letters_after_names")
    return "" if name.split()[0].lower() in other or is_month(name) or POST().search(name) else name


def _major(before_school: str, after: str) -> str:
    major, unlisted = _MAJOR().search(before_school), _UNLISTED_MAJOR.match(before_school)
    if unlisted and not (major and major.end() > unlisted.end()) and not is_month(unlisted[1]):
        return unlisted[1].strip()
    if major and major.start() < 45 and (" " in major[0] or _stands_alone(major, before_school)):
        return major[0]
    shared = _SHARED_MAJOR().search(after)
    return shared[1] if shared else ""


def _stands_alone(word: re.Match[str], text: str) -> bool:
    """One word of a longer phrase, such as a thesis's title, is no major."""
    if word[0].lower() == "studies":
        return False
    is_opened = re.search(r"(?:^|\bin|\bof|[^\w\s]|\d)\s*$", text[: word.start()])
    return bool(
        is_opened and re.match(r"\s*(?:$|[^\w\s-]|\d|- |(?:from|at|in|with|and)\b)", text[word.end() :])
    )


def _without_degree(text: str, schools: _Schools) -> list[Study]:
    """Studies told as "I am a graduate student at …" or "she graduated from …"."""
    studies = []
    for match in _ENROLLED.finditer(text):
        after = _SENTENCE_END.split(text[match.end() : match.end() + _REACH])[0].partition("\n")[0]
        named = schools.within(match.end(), match.end() + len(after))[:2]
        is_pair = len(named) == 2 and text[named[0].end : named[1].start] in (" and ", " and the ")
        for school in named[: 1 + is_pair]:
            major = _major(text[match.end() : named[0].start], "")
            evidence = around(text, match.start(), school.end)
            studies.append(Study("", major, text[school.start : school.end], evidence=evidence))
    return studies
