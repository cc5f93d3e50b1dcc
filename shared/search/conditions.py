"""Reads the conditions out of a brief: 副教授以上, "PhD from Stanford after 2018", 在德国任职的杰青."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from shared.search import places
from shared.search.brief_words import Place
from shared.search.filters import NOT
from shared.text import honours, numerals, subjects
from shared.text.fold import fold_aligned

TAKEN = "\0"  # in place of each character that has been read

_AGE = r"(?:\d\d|[二三四五六]十[一二三四五六七八九]?)"
_PEOPLE = (
    r"(?: (?:full |associate |assistant )?(?:prof|research|scien|scholar|expert|candidate|applicant"
    r"|facult|postdoc"
    r"|engineer|lawyer|academic|reviewer|citizen|national|only|prefer)\w*| ?(?:[,;.]|$))"
)
_ZH_PEOPLE = (
    r"(?=[ ,;。、]|$|优先|的?(?:副?教授|[老教导律]师|学者|专家|研究[员者]|科学家|博[士导]|院士"
    r"|工程师|人才|候选人|青年)|的(?:[ ,。]|$))"
)
_NATIONS = (
    "chinese|american|british|german|french|indian|japanese|korean|canadian|russian|european"
    "|african|asian|foreign"
)
# Age, sex, ethnicity and nationality, where they describe who is sought. 女性健康 is a subject.
_PERSONAL = re.compile(
    rf"(?:年龄|年纪)[^,;。 \d]{{0,6}} ?{_AGE}(?:[-~至到]{_AGE})?(?:周?岁)?(?:及?以[下内上]|左右)?"
    rf"|(?:不超过|不满|未满|小于|大于|低于)?(?<!\d){_AGE}(?:[-~至到]{_AGE})?周?岁(?:及?以[下内上]|左右)?"
    r"|(?<!\d)[5-90][05]后|(?:19|20)\d\d年[^,;。 ]{0,8}出生|性别[:为]?(?:[男女]性?|不限)|男女不限|国籍不限"
    rf"|(?:(?:仅?限|只要)?(?<![子妇儿少美])[男女][性士生]?|(?:汉|回|满|藏|壮|苗|蒙古|维吾尔|朝鲜|少数民)族|华[人裔侨]|[亚非]裔|[白黑]人"
    rf"|(?:[中美英德法韩外]国|日本|印度|加拿大)(?:国?籍|人|公民)|[中美英外]籍|年轻){_ZH_PEOPLE}"
    r"|\b(?:aged?|under|over|below|younger than|older than)(?: the age of| under"
    r"| over)? \d\d(?:(?:-| to )\d\d)?"
    r"(?: years old| years of age)?\b(?! years| papers| pub|%)|\b\d\d years (?:old|of age)"
    r"|\bborn (?:in|after|before) \w+"
    r"|\bin (?:his|her|their) \d0s"
    r"|\b(?:[a-z.]+ )(?:citizens?(?:hip)?(?= only| req|[,;.]|$)|nationals|nationality)\b"
    r"|\b(?:female|male|wom[ae]n|m[ae]n|white|black|hispanic|latin[oa]|jewish|young"
    rf"|{_NATIONS})\b(?={_PEOPLE}| (?:fe)?male)"
)
_RANKS = {
    "academician": r"(?:两院)?院士|\bacademicians?\b",
    "postdoc": r"博士?后(?!.{0,2}导师)|\bpost-? ?doc(?:s|toral(?: (?:fellow|researcher)s?)?)?\b",
    "associate": r"副教授|副研究员|副高级?(?:职称)?|\b(?:associate professor|senior lecturer)s?\b",
    "assistant": r"助理教授|助理研究员|讲师|中级职称"
    r"|\b(?:(?:tenure-track )?assistant professor|lecturer)s?\b",
    "professor": r"正?教授级?|正高级?(?:职称)?|研究员(?=[及或]?以上)|\b(?:full|chair) professors?\b",
    "associate..": r"高级(?:专业技术)?职称|\btenured(?: professors?| faculty)?\b",
    # In English a professor may be of any of the three ranks.
    "assistant..": r"\b(?:tenure-track )?(?:professors?|faculty(?: members?)?(?! of))\b",
    "student": r"在读博士生?|博士(?:研究)?生|博士在读|正?在读博"
    r"|\b(?:ph\.?d\.?|doctoral|graduate) (?:student|candidate)s?\b",
}
_OR_ABOVE = re.compile(
    r"(?:职称|级别?)?[及或]?其?以上(?:职称)?|\+"
    r"|(?: level| rank)?,? (?:or|and) (?:above|higher|up|more senior)"
)
_OR_BELOW = re.compile(
    r"(?:职称|级别?)?[及或]?其?以下(?:职称)?|(?: level| rank)?,? (?:or|and) (?:below|lower)"
)
_AT_LEAST = re.compile(r"(?:至少是?|不低于|at least (?:an? )?)$")
_OF_TWO = re.compile(r"\b(assistant|associate)(?:,| or| and|/) ?(?=(?:associate|full)\b)")
_SUPERVISOR = re.compile(
    r"(?:博导|博士(?:研究)?生导师)(?:资格)?|[能可]以?[带招]博士生?"
    r"|\b(?:ph\.?d\.?|doctoral) (?:supervisor|advis[eo]r)s?\b"
)
_DOCTORATE = re.compile(places.DOCTORATE + "(?:学位|学历)?(?:毕业)?")
_YEAR = r"(?<!\d)((?:19|20)\d\d)(?!\d)"
_YEARS = re.compile(
    r"(?:(after|post-|since|from|between|before|prior to|until|by|in|晚于|早于|不早于"
    rf"|不晚于) ?)?{_YEAR}(?: ?年)?"
    rf"(?: ?(?:[-–~至到]|to|and) ?{_YEAR}年?之?间?"
    r"|([及或]?[以之]?[后来]|起| or later| onwards?| or after)|([及或]?[以之]?前| or earlier| or before))?"
)
_RECENT = re.compile(
    rf"(?:最?近|过去|(?:with)?in the (?:last|past) )(\d\d?|{numerals.CHINESE_NUMBER}|[a-z]+) ?(?:年内?|years)"
    rf"|(?:(?<=毕业)|(?<=毕业不超过))(\d\d?|{numerals.CHINESE_NUMBER})年(?:[以之]?内)?(?!以上)"
)
_COUNTS = {
    word: count
    for count, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
_DENIED = re.compile(
    r"(?:不要|不是|不在|不含|不包括|排除|除了|非"
    r"|\b(?:not|non|no|except|excluding|outside(?: of)?)[ -](?:an? )?)$"
)


@dataclass
class Reading:
    """A text, and what has been read out of it."""

    text: str
    left: str = ""  # folded, and as long
    conditions: dict[str, list[str]] = field(default_factory=dict)
    read: list[Place] = field(default_factory=list)  # where the conditions stood
    # For each, the ways in which any text would name it.
    wordings: list[list[str]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left = fold_aligned(self.text)
        self._subjects = list(subjects.find_subjects(self.left))

    @property
    def has_subject(self) -> bool:
        return bool(self._subjects)

    def blank(self, start: int, end: int) -> None:
        self.left = self.left[:start] + TAKEN * (end - start) + self.left[end:]

    def is_free(self, start: int, end: int) -> bool:
        """Neither read already, nor a part of a subject's name, as Meta is of meta-learning."""
        overlapping = (each for each in self._subjects if each.start < end and start < each.end)
        return TAKEN not in self.left[start:end] and all(
            start <= each.start and each.end <= end for each in overlapping
        )

    def find(self, pattern: re.Pattern[str] | str) -> Iterator[re.Match[str]]:
        return (match for match in re.finditer(pattern, self.left) if self.is_free(*match.span()))

    def take(self, facet: str, values: list[str], start: int, end: int, *wordings: str) -> None:
        if denial := _DENIED.search(self.left, 0, start):
            start, values = denial.start(), [each[1:] if each[0] == NOT else NOT + each for each in values]
        elif wordings:
            self.wordings.append(list(wordings))
        self.conditions[facet] = list(dict.fromkeys([*self.conditions.get(facet, []), *values]))
        self.read.append((start, end))
        self.blank(start, end)


def ignore_personal(reading: Reading) -> None:
    for match in reading.find(_PERSONAL):
        reading.ignored.append(reading.text[slice(*match.span())])
        reading.wordings.append([match[0]])
        reading.blank(*match.span())


def read_standing(reading: Reading, *, only_demands: bool = False) -> None:
    """Honours, ranks and the year of the doctorate. A rank with no "or above" is no demand in a vacancy."""
    for name, start, end in honours.find_honours(reading.text):
        if reading.is_free(start, end):
            reading.take(
                "honour", [name], start, end + reading.left.startswith("s", end), *honours.forms()[name][:6]
            )
    for match in reading.find(_SUPERVISOR):
        reading.take("supervisor", ["yes"], *match.span(), "博导", "博士生导师", match[0])
    for match in () if only_demands else reading.find(_OF_TWO):
        reading.take("rank", [match[1]], *match.span())
    for rank, pattern in _RANKS.items():
        for match in reading.find(pattern):
            (start, end), value = match.span(), rank
            if after := _OR_ABOVE.match(reading.left, end):
                end, value = after.end(), "professor.." if rank == "assistant.." else f"{rank.strip('.')}.."
            elif after := _OR_BELOW.match(reading.left, end):
                end, value = after.end(), f"..{rank.strip('.')}"
            elif before := _AT_LEAST.search(reading.left, 0, start):
                start, value = before.start(), f"{rank.strip('.')}.."
            if not only_demands or end > match.end() or start < match.start() or "职称" in match[0]:
                reading.take("rank", [value], start, end, match[0])
    _read_years(reading)


def _read_years(reading: Reading) -> None:
    def is_of_doctorate(match: re.Match[str]) -> bool:
        near = reading.left[max(0, match.start() - 60) : match.end() + 20]
        return bool(_DOCTORATE.search(near) or re.search("毕业|graduated", near))

    for match in filter(is_of_doctorate, reading.find(_YEARS)):
        cue, year, last, onwards, backwards = match.groups()
        if last:
            years = "..".join(sorted([year, last]))
        elif onwards or cue in ("after", "post-", "晚于", "since", "不早于"):
            years = f"{int(year) + (cue in ('after', 'post-', '晚于'))}.."
        elif backwards or cue in ("before", "prior to", "早于", "until", "by", "不晚于"):
            years = f"..{int(year) - (cue in ('before', 'prior to', '早于'))}"
        else:
            years = year
        reading.take("doctorate_year", [years], *match.span())
    for match in filter(is_of_doctorate, reading.find(_RECENT)):
        said = match[1] or match[2]
        if count := _COUNTS.get(said) or numerals.value_of(said):
            reading.take("doctorate_year", [f"{datetime.now(UTC).year - min(count, 99)}.."], *match.span())


def read_degree(reading: Reading) -> None:
    """Last, since the year and the school look for these words."""
    for match in reading.find(_DOCTORATE):
        if any(name.startswith("doctorate") for name in reading.conditions):
            reading.read.append(match.span())
            reading.blank(*match.span())
        else:
            reading.take("degree", ["doctor"], *match.span(), match[0])
