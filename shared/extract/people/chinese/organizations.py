"""Finds the names of institutions and companies in Chinese text, each with the department that follows it."""

import re
from collections.abc import Iterator

from shared.extract.people.facts import Mention
from shared.text.word_lists import pattern

_RUN = re.compile(r"(?:[一-鿿A-Za-z·]|[（(][一-鿿]{2,4}[)）](?=[一-鿿]))+")
_END = re.compile(
    "(?P<institution>大学(?!生|本科|学历|毕业|路|城|科技园)|科学院|工程院|社科院|中科院|医院|保健院|卫生院|事务所"
    "|律所|研究院|政协|诊所|门诊部|博物[馆院])"
    "|(?P<company>(?:股份)?(?:有限)?(?:责任)?公司|集团|银行)|(?P<unit>学院|研究所|实验室"
    "|(?:研究|计算|医学|控制)中心"
    "|学部|中学|学校)"
)
_MORE = re.compile(
    "[一-鿿]{0,14}?(?:学院|学部|研究所|研究院|医院|实验室|研究中心|分校|(?:股份)?有限(?:责任)?公司"
    "|系(?![统列]))(?![长士])"
)
# Words that end what comes before a name.
_BEFORE = pattern(
    r".*(?:<chinese.current_verbs>|<chinese.past_verbs>|<chinese.study_verbs>|<chinese.ranks>|至今"
    r"|版权所有|欢迎访问|欢迎来到|导师|加入|加盟|入职|进入|调入"
    r"|[于在赴到的是年月日兼及了]|(?<![责])任|(?<!华)为|我从|(?<![协共颐仁])和(?![平田])"
    r"|(?<=[学院所司])与|^[从自由与系现我]|博士后?|硕士|学士|先生|女士)"
)
_NOT_DEPARTMENT = pattern(r"<chinese.ranks>|[的任获在于]|博士|硕士|学士|毕业|主页|和.*大学")
_UNNAMED = re.compile("[本该我各贵]|(?:国内外|知名|著名|多[所家]|一流|上市|重点|相关)")


def find_organizations(line: str) -> Iterator[Mention]:
    for run in _RUN.finditer(line):
        floor = run.start()
        while end := _END.search(line, floor, run.end()):
            left = line[max(floor, end.start() - 30) : end.start()]
            before = _BEFORE().match(
                re.sub("(?:律师|会计师|建筑师)(?:[（(].*)?$", "", left) if end[0] == "事务所" else left
            )
            start = max(floor, end.start() - 30) + (before.end() if before else 0)
            stop = floor = end.end()
            if end.start() - start < (0 if end[0] in ("中科院", "社科院") else 2) or _UNNAMED.match(
                line, start
            ):
                continue
            if (more := _MORE.match(line, stop, run.end())) and not _NOT_DEPARTMENT().search(more[0]):
                stop = floor = more.end()
            kind = end.lastgroup
            yield Mention(
                start,
                stop,
                "institution" if kind == "institution" else "company" if kind == "company" else "unit",
            )


def head_of(name: str, abroad: bool = False) -> str:
    """The institution without its department. The country before a foreign one stays only if `abroad`."""
    end = _END.search(name, 2)
    head = name[: end.end()] if end and not (abroad and name.endswith(("研究所", "研究院", "分校"))) else name
    return head if abroad else re.sub("^(?:美国|英国|德国|法国|日本|加拿大|澳大利亚)(?=.{4})", "", head)
