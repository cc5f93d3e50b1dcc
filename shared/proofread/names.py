"""Finds the names of people and firms in folded text. No corpus can say how a name is spelt."""

import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from shared.proofread.alphabet import SYMBOL_COUNT, Floats, encode_folded
from shared.text import general_chinese
from shared.text.word_lists import any_of, pattern, words

Span = tuple[int, int]

# Surnames that are also what follows a role in an ordinary sentence.
_ALSO_WORDS = frozenset("于应向和时曾由都但过来相连全付原那仍位支干计满查管解方任名")
# Common surnames that seldom stand alone for any other reason.
_TELLING = frozenset(
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜叶程苏魏吕丁沈姚"
    "卢姜崔钟谭陆汪范廖贾夏韦邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤康倪殷葛"
)
_LITIGANT = "[原被][告吿]"  # a scan's commonest slip must not cost a party its name
_PARTY = re.compile("[甲乙丙丁]方")  # these stand for names: 乙方 is not 一方
_ROLES = (
    f"{_LITIGANT}人?|上诉人|申请人|申诉人|被?执行人|第三人|被害人|受害人|嫌疑人|罪犯|证人|辩护人|代理人"
    "|代表人|负责人|经营者|案外人|当事人|鉴定人|联系人|担保人|借款人|监护人|律师|法官|助理|检察[员官长]"
    "|审 *判 *[长员]|陪 *审 *员|书 *记 *员|执 *行 *员|[甲乙丙丁]方|姓名|[曾又化]用?名"
    "|[之其][父母子女妻夫兄弟姐妹]|[父母]亲|[妻儿]子|女儿|丈夫"
)
_HAN = "[一-鿿]"
_ROLE = re.compile(rf"(?:{_ROLES})(?:\([^()\n]{{1,24}}\))?")
# As in a list of parties or judges: before a sign, at the end of a line, or before the person's sex.
_LISTED = pattern(
    rf"{_ROLE.pattern}(?:[: \t]*(<chinese.surnames>(?: *{_HAN}){{1,2}})(?=[,、;。(\s]|$)"
    rf"|[: \t]+({_HAN}(?: *{_HAN}){{1,3}})(?= *(?:[\r\n]|$)))"
    rf"|(?<!{_HAN})({_HAN}{{2,4}})(?=[,(][男女][,)。])"
)
_DISGUISED = re.compile(rf"{_HAN}[某x×*]+[甲乙丙丁]?|{_HAN}{{0,4}}(?:[·•]{_HAN}{{1,5}})+")
_FIRM = re.compile(
    rf"(?<![^市省县区:\s、,。(与和向告吿人])(?:(?!{_LITIGANT}){_HAN}){{2,10}}?"
    r"(?=(?:股份)?有限(?:责任)?公司|律师事务所)"
)
_PLACE = re.compile(rf"(?<=[省市区县镇乡道]){_HAN}{{2,3}}?(?=[市区县镇乡村路街巷])")
_SHORT_FORM = re.compile(rf"(?:简称|下称)[:“]*({_HAN}{{2,6}}?)(?:公司)?”?\)")
_LONGEST_LIST = 2000  # names that are looked for all through a text


@cache
def name_characters() -> Floats:
    """By symbol, the log count of the names in jieba's dictionary that have it as surname, and after one."""
    tagged = (word for word, tag in general_chinese.parts_of_speech().items() if tag.startswith("nr"))
    entries = filter(re.compile(f"{_HAN}{{3}}").fullmatch, tagged)
    named = "".join(entry for entry in entries if entry[0] in words("chinese.surnames"))
    letters = encode_folded(named).reshape(-1, 3)
    counts = [np.bincount(part.ravel(), minlength=SYMBOL_COUNT) for part in (letters[:, 0], letters[:, 1:])]
    return np.log1p(counts, dtype=np.float32)


def introduced(folded: str) -> re.Pattern[str]:
    """Matches each name that the text itself introduces as one."""
    names: list[str] = []
    for text in folded, folded.replace(" ", ""):
        names += [match[match.lastindex or 0] for match in _LISTED().finditer(text)]
    firms = "\n".join(set(_FIRM.findall(text)))
    names += _SHORT_FORM.findall(text)
    names += [f"{short}公司" for short in set(re.findall(f"({_HAN}{{2}})公司", text)) if short in firms]
    return re.compile(any_of(list(dict.fromkeys(names))[:_LONGEST_LIST]) if names else "(?!)")


def certain(folded: str, known: re.Pattern[str]) -> list[Span]:
    return [match.span() for each in (known, _DISGUISED, _FIRM, _PARTY) for match in each.finditer(folded)]


def after_roles(folded: str) -> Iterator[Span]:
    """A surname that follows a role, with room for a given name. It may also start a slip: 被告檀自转租."""
    for role in _ROLE.finditer(folded):
        if surname := _surname_at(folded, role.end()):
            yield role.end(), role.end() + len(surname) + 2


def possible(folded: str) -> Iterator[Span]:
    """A common surname that is no part of a word, and what follows; and the names of places.

    Each may as well be a slip, as 程续 is for 程序.
    """
    import rjieba

    yield from (match.span() for match in _PLACE.finditer(folded))
    start = 0
    for word, tag in rjieba.tag(folded, False):
        surname = _surname_at(folded, start)
        if (surname in _TELLING or len(surname) > 1) and (word == surname or tag.startswith("nr")):
            yield start, start + len(surname) + 2
        elif tag == "ns" and len(word) > 1:
            yield start, start + len(word)
        start += len(word)


def _surname_at(folded: str, start: int) -> str:
    for surname in folded[start : start + 2], folded[start : start + 1]:
        if surname in words("chinese.surnames") and surname not in _ALSO_WORDS:
            return surname
    return ""
