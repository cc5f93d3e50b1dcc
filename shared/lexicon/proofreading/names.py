"""Finds the names of people and firms in folded text. No corpus can say how a name is spelt."""

import re
from collections.abc import Iterator
from functools import cache

from shared.extract.people.vocabulary import any_of, pattern, words
from shared.lexicon.proofreading.alphabet import Symbols, encode_folded

Span = tuple[int, int]

# Surnames that seldom stand alone in a sentence for any other reason.
TELLING_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚卢姜崔钟谭"
    "陆汪范廖贾夏韦邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤康倪殷葛伍庞聂岳俞翟焦柳祁涂鲍"
)
_ALSO_WORDS = frozenset(
    "于应向和时曾由都但过来相连全付原那仍位支干计满查管解方任名"
)  # what follows a role as often as a name
_ROLES = (
    "原告人?|被告人?|上诉人|申请人|申诉人|被?执行人|第三人|被害人|受害人|嫌疑人|罪犯|证人|辩护人|代理人|代表人|负责人"
    "|经营者|案外人|当事人|鉴定人|联系人|担保人|借款人|监护人|律师|法官|助理|检察[员官长]|审 *判 *[长员]|陪 *审 *员"
    "|书 *记 *员|执 *行 *员|[甲乙丙]方|姓名|[曾又化]用?名|[之其][父母子女妻夫兄弟姐妹]|[父母]亲|[妻儿]子|女儿|丈夫"
)
_HAN = "[一-鿿]"
_ASIDE = r"(?:\([^()\n]{1,24}\))?"
# Before a sign or at the end of a line, as in a list of parties or judges, any surname will do.
_LISTED = pattern(
    rf"(?:{_ROLES}){_ASIDE}(?:[: \t]+({_HAN}(?: *{_HAN}){{1,3}})|(<chinese.surnames>{_HAN}{{1,2}}))(?=[,、;。(\s]|$)"
    rf"|(?<!{_HAN})({_HAN}{{2,4}})(?=[,(][男女][,)])"
)
_ROLE = re.compile(rf"(?:{_ROLES}){_ASIDE}")
_DISGUISED = re.compile(rf"{_HAN}[某x×*]+[甲乙丙丁]?|{_HAN}{{0,5}}(?:[·•]{_HAN}{{1,5}})+")
_FIRM = re.compile(
    rf"(?<=[市省县区:\s、,。(与和向告人]){_HAN}{{2,10}}?(?=(?:股份)?有限(?:责任)?公司|律师事务所)"
)
_SHORT_FORM = re.compile(rf"(?:简称|下称)[:“]*({_HAN}{{2,6}}?)(?:公司)?”?\)")
_LONGEST_LIST = 2000  # names that are looked for all through a text


@cache
def surname_symbols() -> Symbols:
    return encode_folded("".join(name for name in words("chinese.surnames") if len(name) == 1))


def introduced(folded: str) -> re.Pattern[str]:
    """Matches each name that the text itself introduces as one."""
    listed = [match[match.lastindex or 0] for match in _LISTED().finditer(folded)]
    names = list(dict.fromkeys(listed + _SHORT_FORM.findall(folded)))[:_LONGEST_LIST]
    return re.compile(any_of({*names, *(name.replace(" ", "") for name in names)}) if names else "(?!)")


def name_spans(folded: str, known: re.Pattern[str]) -> Iterator[Span]:
    import rjieba

    certain = [match.span() for each in (known, _DISGUISED, _FIRM) for match in each.finditer(folded)]
    yield from certain
    starts = {start for start, _end in certain}
    after_role = {match.end() for match in _ROLE.finditer(folded)}
    end = 0
    for word in rjieba.cut(folded, False):
        start, end = end, end + len(word)
        is_surname = word in words("chinese.surnames") and word not in _ALSO_WORDS
        if start in starts:
            continue
        if start in after_role and (is_surname or word[0] in TELLING_SURNAMES):
            yield start, (end if is_surname else start + 1) + 2
        elif is_surname and (word in TELLING_SURNAMES or len(word) > 1):
            yield end, end + 2  # the surname itself may be a slip, as in 陈担 for 承担
