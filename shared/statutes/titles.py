"""Tells when two titles name the same law, however a clerk shortens one or a site pads the other."""

import re

from shared.text.fold import fold
from shared.text.numerals import CHINESE_NUMBER

KINDS = "法典|法|通则|总则|条例|规定|办法|解释|细则|规则|规程|决定|意见|章程|纪要|批复"
_CUSTOMARY = {
    "民诉法": "民事诉讼法",
    "刑诉法": "刑事诉讼法",
    "行诉法": "行政诉讼法",
    "消保法": "消费者权益保护法",
    "道交法": "道路交通安全法",
    "道交安全法": "道路交通安全法",
    "未保法": "未成年人保护法",
    "环保法": "环境保护法",
    "社保法": "社会保险法",
    "个税法": "个人所得税法",
    "个保法": "个人信息保护法",
    "税收征管法": "税收征收管理法",
    "招投标法": "招标投标法",
}
_SHORT = re.compile(f"^(?:{'|'.join(_CUSTOMARY)})")
# Which version, or how much of it. (试行), (草案) and (二) are part of the name.
_EDITION = re.compile(
    r"[(\[〔]?(?:19|20)\d\d[-\d年月日.]*(?:最新)?(?:第.次)?(?:修[正订改]案?)?[版本]?(?:[)\]〕]|$)"
    r"|\(?(?:最新版?|全文|修[正订][版本]?|节[选录]|摘[录要]|现行有效|已(?:废止|失效|被修[改订]))(?:\)|$)"
    r"|\((?:主席令|国务院令|法释)[^()]*\)"
)
_NUMERAL = rf"(?:{CHINESE_NUMBER}|\d+)"
_PART = re.compile(
    rf"(?<=.[法典例定释则程)])(?:(?<!^民法)总则|分则|附则|第{_NUMERAL}(?:[编章页].*|条(?:之.)?)|\(\d+\))$"
)
_BOOK = re.compile("(?<=法典).{2,6}编$")
_PADDING = re.compile('中华人民共和国|^(?:最高人民(?:法院|检察院)[、,]?)+(?=关于)|[《》〈〉<>«»‹›“”"、,·]')
_INNER_TITLE = re.compile(r"(?<=关于适用)[(\[〔]([^()]{2,30})[)\]〕]")  # for want of 〈〉
_OF_LAW = re.compile("^(关于适用.{2,12}法若干问题的)规定")  # 公司法解释（三） is such a 规定
_SEQUEL = re.compile("(?<=解释|规定)([一二三四五六])$")
_OF_INTERPRETATION = re.compile("^关于适用|有关|若干问题|(?:的|司法)(?=解释)")
_SITES_PARTS = re.compile(r"[_|｜丨—–【】]|(?<!\d)-|-(?!\d)")
_IS_A_LAW = re.compile(rf"(?:{KINDS})(?:\([^()]{{1,4}}\))?$")


def key_of(title: str) -> str:
    """Equal for 中华人民共和国民事诉讼法（2023修正） and 民诉法, and for a code and each of its books."""
    key = _PADDING.sub("", "".join(fold(title).split()))
    key = _SEQUEL.sub(r"(\1)", _OF_LAW.sub(r"\1解释", _INNER_TITLE.sub(r"\1", key)))
    for _ in range(2):  # in either order
        key = _EDITION.sub("", key) if "修正案" not in key else key
        key = _BOOK.sub("", _PART.sub("", key))
    if "解释" in key:
        key = _OF_INTERPRETATION.sub("", key)
    return _SHORT.sub(lambda short: _CUSTOMARY[short[0]], key)


def is_a_law(key: str) -> bool:
    return bool(_IS_A_LAW.search(key))


def of_page(title: str, opening: str) -> dict[str, str]:
    """By key, the laws that a page says it is: in a part of its title, or else in its first lines."""
    for lines in _SITES_PARTS.split(title), opening.split("\n")[:3]:
        named = {key_of(line): line.strip() for line in lines if len(line) < 150}
        if laws := {key: line for key, line in named.items() if is_a_law(key) and not line.startswith("第")}:
            return laws
    return {}


def name_in(title: str) -> str:
    """As one would cite it: without the version or the part."""
    key = key_of(title)
    name = next(title[:end] for end in range(len(title) + 1) if key_of(title[:end]) == key)
    return name.removeprefix("《").replace("《", "〈").replace("》", "〉")
