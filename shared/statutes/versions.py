"""Tells which version of a law a text means, by the folded words just before and after its title."""

import re

from shared.text.numerals import value_of

# 德国《民法典》, 某省《物业管理条例》 and 原《公司法》 are not the laws that are stored under those titles.
_ANOTHER = re.compile(
    "(?:(?<![我中和])国|日本|瑞士|意大利|俄罗斯|台湾|地区|香港|澳门|[省市区县原旧]|[订改正]之?前|废止|失效"
    "|(?:[当彼]|行为|发生|[签订]订?立?)时(?:有效|施行|实施|适用)?)的?$"
)
_SUPERSEDED = re.compile(r"\([^()]*(?:[订改正]前|废止|失效|旧)[^()]*\)")
_CURRENT = re.compile("(?:现行(?:有效)?|新|[订改正]后)的?$")
_YEAR = "(?:19|20)\\d\\d|(?:一九|二[〇零○o])[〇零○o一二三四五六七八九]{2}"
_DAY = re.compile(r"年\d+月\d+日")
_OF_YEAR = re.compile(
    rf"({_YEAR}|(?<!\d)[789]\d(?=年))年?"
    r"(?:[^,。;《》]{0,30}(?:修[正订改]|施行|实施|生效|[颁公发]布|通过)后?的|[\d月日]*(?:修[正订改]|施行|颁布|版)?的?)$"
)


def is_another(before: str, after: str) -> bool:
    return bool(_ANOTHER.search(before) or _SUPERSEDED.search(after))


def is_current(before: str) -> bool:
    return bool(_CURRENT.search(before))


def year_in(before: str, after: str) -> str:
    """Such as 2021, or 2021年1月1日 if the day is given. Empty if neither is."""
    found = re.search(f"({_YEAR})", after) or _OF_YEAR.search(before)
    if not found:
        return ""
    year, day = value_of(re.sub("[○o]", "〇", found[1])) or 0, _DAY.match(found.string, found.end(1))
    return f"{year if year > 100 else 1900 + year}{day[0] if day else ''}"
