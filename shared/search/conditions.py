"""Reads the conditions out of a brief: 副教授以上, "PhD from Stanford after 2018", 在德国任职的杰青."""

import re
from datetime import UTC, datetime
from string import ascii_lowercase

from shared.search import places
from shared.search.reading import Reading
from shared.text import honours, numerals, word_lists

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
    rf"|(?<!\d){_AGE}(?:[多来几]岁|出头)"
    r"|(?<!\d)[5-90][05]后|(?:19|20)\d\d年[^,;。 ]{0,8}出生|性别[:为]?(?:[男女]性?|不限)|男女不限|国籍不限"
    r"|(?:年龄|民族)不限|男女(?:均可|皆可|都行)"
    r"|\b(?:any|either) (?:age|gender|sex|nationality)\b(?![ -](?!or |and )[a-z])"
    r"|\b(?:m[ae]n|male) or (?:wom[ae]n|female)\b"
    rf"|(?:(?:仅?限|只要)?(?<![子妇儿少美])[男女][性士生]?|(?:汉|回|满|藏|壮|苗|蒙古|维吾尔|朝鲜|少数民)族|华[人裔侨]|[亚非]裔|[白黑]人"
    rf"|(?:[中美英德法韩外]国|日本|印度|加拿大)(?:国?籍|人|公民)|[中美英外]籍|年轻){_ZH_PEOPLE}"
    r"|\b(?:aged?|under|over|below|younger than|older than)(?: the age of| under"
    r"| over)? \d\d(?:(?:-| to )\d\d)?"
    r"(?: years old| years of age)?\b(?! years| papers| pub|%)|\b\d\d years (?:old|of age)"
    r"|\bborn (?:in|after|before) \w+"
    r"|\bin (?:his|her|their) (?:early |mid-? ?|late )?(?:\d0s|(?:twen|thir|for|fif|six)ties)"
    r"|\b(?:under|over)-\d\ds?\b"
    r"|\b(?:[a-z.]+ )(?:citizens?(?:hip)?(?= only| req|[,;.]|$)|nationals|nationality)\b"
    r"|\b(?:female|male|wom[ae]n|m[ae]n|white|black|hispanic|latin[oa]|jewish|young"
    rf"|{_NATIONS})\b(?={_PEOPLE}| (?:fe)?male)"
)
_PROFESSOR = "prof(?:essor)?s?"
_RANKS = {
    "academician": r"(?:两院)?院士|\bacademicians?\b",
    "postdoc": r"(?<!做过)博士?后(?!.{0,2}(?:导师|经[历验])|出站)"
    r"|(?<!did a )(?<!former )\bpost-? ?doc(?:s|toral(?: (?:fellow|researcher)s?)?)?\b"
    r"(?! (?:experience|training))",
    "associate": rf"副教授|副研究员|副研(?!究)|副高级?(?:职称)?|\b(?:assoc(?:iate|\.)? ?{_PROFESSOR}"
    r"|senior lecturers?|(?<=or )readers?|readers?(?= (?:or|in) ))\b",
    "assistant": r"助理教授|助理研究员|讲师|中级职称"
    rf"|\b(?:(?:tenure-track )?ass(?:istant|t\.?) ?{_PROFESSOR}|lecturers?|junior faculty)\b",
    "professor": r"正?教授级?|正高级?(?:职称)?|正研究员|研究员(?=[及或]?以上)|(?<=[\0授][或、/])研究员"
    rf"|\b(?:full|chair(?:ed)?) {_PROFESSOR}\b",
    "associate..": rf"高级(?:专业技术)?职称|\btenured(?: {_PROFESSOR}| faculty)?\b|\bsenior faculty\b",
    # In English a professor may be of any of the three ranks.
    "assistant..": r"\b(?:tenure-track )?(?:professors?|profs|prof(?!\.)|faculty(?: members?)?(?! of))\b",
    "student": r"在读博士生?|博士(?:研究)?生|博士在读|正?在读博"
    r"|\b(?:ph\.?d\.?|doctoral|grad(?:uate)?) (?:student|candidate)s?\b",
}
_STUDENTS = re.compile(r"(?:在读|在校)?(?:学生|研究生)|\bstudents?\b")  # a subject, unless ruled out
_OR_ABOVE = re.compile(
    r"(?:职称|级别?)?[及或]?其?以上(?:职称)?|起步?(?![源飞])|\+"
    r"|(?: level| rank)?,? (?:or|and) (?:above|higher|up|more senior)"
)
_OR_BELOW = re.compile(
    r"(?:职称|级别?)?[及或]?其?以下(?:职称)?|(?: level| rank)?,? (?:or|and) (?:below|lower)"
)
_AT_LEAST = re.compile(
    r"(?:(?:至少|起码|最低)[得要]?是?|不低于"
    r"|(?:at least|minimum(?: of)?|no lower than) (?:an? )?)$"
)
_OF_TWO = re.compile(r"\b(assistant|associate)(?:,| or| and|/) ?(?=(?:associate|full)\b)")
_SUPERVISOR = re.compile(
    r"(?:博导|博士(?:研究)?生导师)(?:资格)?|[能可]以?[带招]博士生?"
    r"|\b(?:ph\.?d\.?|doctoral) (?:supervisor|advis[eo]r)s?\b"
    r"|\b(?:(?:can|able to|eligible to) )?(?:supervis|advis|tak)(?:es?|ing) (?:ph\.?d\.?|doctoral)"
    r" (?:student|candidate)s\b"
)
_DOCTORATE = re.compile(places.DOCTORATE + "(?:学位|学历)?(?:毕业)?")
_YEAR = r"(?<!\d)((?:19|20)\d\d|[0-2]\d(?=年[以之]?后))(?!\d)"
# With the years to add to the one that is named.
_FROM = {"after": 1, "post-": 1, "later than": 1, "晚于": 1, "since": 0, "不早于": 0}
_FROM |= dict.fromkeys(("no earlier than", "not earlier than", "not before", "in or after"), 0)
_UNTIL = {"before": -1, "pre-": -1, "prior to": -1, "earlier than": -1, "早于": -1, "until": 0, "by": 0}
_UNTIL |= dict.fromkeys(("no later than", "not later than", "not after", "in or before", "不晚于"), 0)
_YEARS = re.compile(
    rf"(?:(?<![a-z])({word_lists.any_of([*_FROM, *_UNTIL, 'from', 'between', 'in'])}) ?)?{_YEAR}(?: ?年)?"
    rf"(?: ?(?:[-–~至到]|to|and) ?{_YEAR}年?之?间?"
    r"|([及或]?[以之]?[后来]|起|至今|\+| onwards?| (?:or|and) (?:later|after))"
    r"|([及或]?[以之]?前| or earlier| or before))?"
)
_COUNT = rf"(?<![\da-z])(?P<count>\d\d?|{numerals.CHINESE_NUMBER}|[a-z]+)"
_SINCE = r"(?: ago| (?:post|since|after|of|from|out of|past)\b-?)"
# Years since the doctorate: at most so many, and at least.
_SPANS = {
    rf"(?:最?近|过去|(?:with)?in the (?:last|past) ){_COUNT} ?(?:年内?|years)": "{}..",
    rf"(?:(?<=毕业)|(?<=学位))(?:(?:已?满|超过|至少)|(?=.{{1,3}}年及?以上)){_COUNT}年(?:及?以上)?": "..{}",
    rf"(?:(?<=毕业)|(?<=学位))(?:不超过|不到|[不未]满)?{_COUNT}年(?:[以之]?内)?": "{}..",
    rf"{_COUNT}年[以之]?内(?=.{{0,4}}(?:毕业|博士))": "{}..",
    rf"(?:within|(?:less|fewer|no more) than|at most|up to|under) {_COUNT} years{_SINCE}": "{}..",
    rf"(?:(?:at least|more than|over) |(?=\d+\+)){_COUNT}\+? years{_SINCE}": "..{}",
}
_COUNTS = {
    word: count
    for count, word in enumerate(
        ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"], 1
    )
}
# What recruiters call honours, and pages don't.
_YOUNG_TALENTS = [
    "国家优秀青年科学基金", "国家优秀青年科学基金（海外）", "青年长江学者", "青年千人计划",
    "万人计划青年拔尖人才", "国家级青年人才",
]  # fmt: skip
_TALENTS = ["国家杰出青年科学基金", "长江学者", "万人计划", "千人计划", "国家级领军人才", *_YOUNG_TALENTS]
_SHORT_HONOURS = {
    "四青(?:人才)?": _YOUNG_TALENTS,
    "国家级人才(?:称号|计划)?|(?:人才)?帽子(?:人才)?": _TALENTS,
    r"长江(?=(?:[或和、/]者?)?\0)|(?:(?<=\0)|(?<=\0[或和、/])|(?<=\0或者))长江": ["长江学者"],
}
_SOCIETY = re.compile(r"\b([a-z]{3,4})(?: ?/ ?|, | or | and )$")


def ignore_personal(reading: Reading) -> None:
    for match in reading.find(_PERSONAL):
        reading.ignored.append(reading.text[slice(*match.span())])
        reading.wordings.append([match[0]])
        reading.blank(*match.span())


def read_standing(reading: Reading, *, only_demands: bool = False) -> None:
    """Honours, ranks and the year of the doctorate. A rank with no "or above" is no demand in a vacancy."""
    _read_honours(reading)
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
    for match in reading.find(_STUDENTS):
        if reading.is_denied(match.start()):
            reading.take("rank", ["student"], *match.span())
    _read_years(reading)


def _read_honours(reading: Reading) -> None:
    def take(name: str, start: int, end: int) -> None:
        reading.take("honour", [name], start, end, *honours.forms()[name][:6])

    for name, start, end in honours.find_honours(reading.text):
        if reading.is_free(start, end):
            take(name, start, len(reading.left) - len(reading.left[end:].lstrip(ascii_lowercase)))
            # "ACM or IEEE Fellow"
            while (society := _SOCIETY.search(reading.left, 0, start)) and (
                other := honours.full_name(f"{society[1]} {name.split()[-1]}")
            ):
                take(other, start := society.start(), society.end(1))
    for pattern, names in _SHORT_HONOURS.items():
        for match in reading.find(pattern):
            reading.take("honour", names, *match.span(), match[0])


def _read_years(reading: Reading) -> None:
    def is_of_doctorate(match: re.Match[str]) -> bool:
        near = reading.left[max(0, match.start() - 60) : match.end() + 20]
        return bool(_DOCTORATE.search(near) or re.search("毕业|graduated", near))

    for match in filter(is_of_doctorate, reading.find(_YEARS)):
        cue, year, last, onwards, backwards = match.groups()
        year = year.rjust(3, "0").rjust(4, "2")  # 15年以后
        if last:
            years = "..".join(sorted([year, last]))
        elif onwards or cue in _FROM:
            years = f"{int(year) + _FROM.get(cue, 0)}.."
        elif backwards or cue in _UNTIL:
            years = f"..{int(year) + _UNTIL.get(cue, 0)}"
        else:
            years = year
        reading.take("doctorate_year", [years], *match.span())
    for pattern, years in _SPANS.items():
        for match in filter(is_of_doctorate, reading.find(pattern)):
            if count := _COUNTS.get(match["count"]) or numerals.value_of(match["count"]):
                year = datetime.now(UTC).year - min(count, 99)
                reading.take("doctorate_year", [years.format(year)], *match.span())


def read_degree(reading: Reading) -> None:
    """Last, since the year and the school look for these words."""
    for match in reading.find(_DOCTORATE):
        if any(each.facet.startswith("doctorate") for each in reading.taken):
            reading.drop(*match.span())
        else:
            reading.take("degree", ["doctor"], *match.span(), match[0])
