"""Finds the institutions and countries in a brief, and whether each is an employer or a school."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from babel import Locale

from shared.index.analyzer import ALIASES
from shared.index.indexer import Index
from shared.index.tree import Constant, any_of
from shared.search.filters import ABROAD, EUROPE
from shared.search.reading import JOINER
from shared.store.institutions import Register
from shared.text import institutions, word_lists, words
from shared.text.fold import fold

DOCTORATE = r"(?:博士(?![后生])|\b(?:ph\.? ?d\.?s?|d\.?phil|doctorates?|doctoral degrees?)(?![a-z]))"
MAX_CANDIDATES = 200

_KIND = (
    r"(?:的?(?:高校|名校|学校|大学|院校|企业|机构|科研院所)"
    r"|(?:-based)? (?:universit\w+|institutions?|compan\w+)|-based)?"
)
_PART = rf"(?:[{words.HAN}]{{1,8}}?(?:学院|研究[院所]|[所系]|实验室))?{_KIND}"
_TAKEN = r"[\0 ()]*"
# The first that fits counts. Each has what may stand before the place, and what may stand after it.
_ROLES = (
    (
        "doctorate",
        rf"{DOCTORATE}(?:学位)?是?(?:毕业|就读)?[于自在]$|(?<![^ ,;])博士[:是]?$"
        r"|博士毕业(?:院校|学校|单位)[:为是]?$"
        rf"|{DOCTORATE}(?: degree)?(?: (?:earned|obtained|awarded|completed))?"
        rf"(?: in [a-z ]{{3,40}}?)?{_TAKEN}(?:from|at|in) (?:the |an? )?$",
        rf"{_PART}{_TAKEN}(?:的|毕业的?|[读念][的过完]?|攻读|获得?|取得|拿[的到]?|了)*(?={DOCTORATE})",
    ),
    (
        "school",
        r"(?:本科|硕士)?(?:毕业|就读)(?:于|(?:院校|学校)[:为是]?)$|(?<![^ ,;])(?:本科|硕士)[:是]?在?$"
        r"|\b(?:undergrad\w*|bachelor|master)(?:'?s)?(?: degree)? (?:at|from) (?:the )?$"
        r"|\b(?:graduated from|studied at|studied in|educated at|trained at|alumn\w+ of"
        r"|degree from) (?:the |an? )?$",
        rf"{_PART}(?:(?:本科|硕士)(?:毕业)?|毕业|校友|留过?学(?:归国|回国)?|-trained|-educated"
        r"| (?:alumn\w+|graduates?)\b)",
    ),
    (
        "past",
        r"(?:曾经?|以前|之前|此前)(?:[在于任]|(?:任职|就职|供职|工作)于)?$|(?<![^ ,\0])前$"
        r"|\b(?:ex-|former |(?:formerly|previously|once) (?:(?:worked |been )?(?:at|with|of|in) )?"
        r"|(?:worked|used to work|used to be|experience|interned|time|stint"
        r"|(?:did a|former) postdoc) (?:at|for|in|with) )(?:the )?$",
        rf"{_PART}(?:(?<=海归)|(?:工作|任职|任教|实习|待|呆|干|做)过|的?(?:工作|任职|研究)?(?:经历|经验|背景)|出来"
        r"|回来|归来|离职|出身| (?:experience|veterans?)\b)",
    ),
    (
        "present",
        r"(?:(?:任职|就职|供职|工作|任教)于|来自|在)$"
        r"|\b(?:(?:based|working|located|employed) )?(?:at|in|from|outside) (?:the |an? )?$",
        rf"(?:[{words.HAN}]{{2,4}}?所(?![有在属]))?{_KIND}(?:工作|任职|任教|在职)?",
    ),
)
_FACETS = {
    "doctorate": ("doctorate_school", "doctorate_country"),
    "school": ("school", "past_country"),
    "past": ("past_organization", "past_country"),
    "present": ("organization", "country"),
}
_COUNTRIES = {
    "CN": "国内|境内|内地|大陆|中国大陆|mainland china", "HK": "香港|hong kong",
    "MO": "澳门|macau", "TW": "台湾",
    "US": "us|usa|u.s.|america", "GB": "uk|u.k.|britain|england", "AU": "澳洲", "KR": "korea",
    ABROAD: "海外|国外|境外|海归|overseas|abroad", EUROPE: "欧洲|europe",
}  # fmt: skip
_ADJECTIVES = {
    "chinese": "CN", "american": "US", "british": "GB", "german": "DE", "french": "FR", "japanese": "JP",
    "canadian": "CA", "australian": "AU", "swiss": "CH", "dutch": "NL", "european": EUROPE,
}  # fmt: skip
_GROUP = re.compile(r"(?<![a-z0-9])(985|c9)(?![a-z0-9])|ivy league|常[春青]藤|藤校")
_PAIRS = {"清北": ("清华大学", "北京大学"), "oxbridge": ("University of Oxford", "University of Cambridge")}
_ENDS_A_NAME = re.compile(r"大学|学院|研究[院所]|实验室|医院|公司|集团|银行|事务所")
_ENGLISH_NAME = re.compile(
    r"\b(?:univ\w+|college|institute|hospital|academy|lab\w*|llp|inc)\b|\b(?:at|from) "
)


class Named(NamedTuple):
    start: int
    end: int
    values: tuple[str, ...]
    names: tuple[str, ...]  # by which a text would mention it
    is_country: bool = False
    is_sure: bool = True


class Role(NamedTuple):
    places: list[Named]
    start: int
    end: int
    name: str
    is_cued: bool  # words around the places gave it

    def facet(self, place: Named) -> str:
        return _FACETS[self.name][place.is_country]


@cache
def _countries() -> tuple[re.Pattern[str], dict[str, str]]:
    codes = {
        fold(name): code
        for language in ("en", "zh")
        for code, name in Locale(language).territories.items()
        if code.isalpha() and code not in ("EU", "EZ", "UN", "ZZ", "GE", "JO", "TD")  # Georgia, Jordan, Chad
    }
    codes |= {name: code for code, names in _COUNTRIES.items() for name in names.split("|")}
    named = rf"{word_lists.any_of(codes)}|(?:{'|'.join(_ADJECTIVES)})(?= universit| institution)"
    return re.compile(rf"(?<![a-z])(?:{named})(?![a-z])"), codes | _ADJECTIVES


def countries(folded: str) -> list[Named]:
    pattern, codes = _countries()
    return [
        Named(*each.span(), (codes[each[0]],), (each[0],), is_country=True)
        for each in pattern.finditer(folded)
    ]


def find(index: Index, register: Register, text: str, left: str) -> list[Named]:
    """In the order of the text. `left` is it folded, with what has been read blanked out."""
    found = []
    unread = "".join(" " if now == "\0" else was for was, now in zip(text, left, strict=True))
    for institution, start, end, is_sure in institutions.find_institutions(unread):
        if is_sure or not text[start].islower():
            names = (institution.name, *institution.other_names)
            found.append(Named(start, end, (register.heir(institution).name,), names, is_sure=is_sure))
    for group in _GROUP.finditer(left):
        found.append(Named(*group.span(), (group[1].upper() if group[1] else "Ivy League",), (group[0],)))
    for pair in re.finditer("|".join(_PAIRS), left):
        found.append(Named(*pair.span(), _PAIRS[pair[0]], _PAIRS[pair[0]]))
    found += _unlisted(index, register, text, left)
    found += (
        each
        for each in countries(left)
        if text[each.start : each.end] != "us" or left.endswith("the ", 0, each.start)
    )
    kept: list[Named] = []
    for each in sorted(found, key=lambda each: each.start - each.end):
        if all(each.end <= other.start or other.end <= each.start for other in kept):
            kept.append(each)
    return sorted(kept)


def _unlisted(index: Index, register: Register, text: str, left: str) -> Iterator[Named]:
    """Whatever looks like a name is looked up among those that the records and the imported register have."""
    spans = [
        (start, ending.end())
        for ending in _ENDS_A_NAME.finditer(left)
        for start in range(max(0, ending.start() - 12), ending.start() - 1)
        if words.HAN_RUN.fullmatch(left, start, ending.end())
    ]
    said = list(re.finditer(rf"[^\W_{words.HAN}]+", left))
    if _ENGLISH_NAME.search(left):
        for at, first in enumerate(said[:MAX_CANDIDATES]):
            for last in said[at : at + 7]:
                span = first.start(), last.end()
                is_cued = left.endswith(("at ", "from "), 0, span[0])
                is_tidy = (
                    words.stop_words().isdisjoint((first[0], last[0])) and "\0" not in left[slice(*span)]
                )
                if is_tidy and (is_cued or (last is not first and _ENGLISH_NAME.search(left, *span))):
                    spans.append(span)
    short = [each.span() for each in said if len(each[0]) > 1 and text[slice(*each.span())].isupper()]
    short += [each.span() for each in re.finditer(rf"(?<![^ ,在\0])[{words.HAN}]{{1,3}}[大院所]", left)]
    keys = {institutions.key_of(left[slice(*span)]): span for span in (spans + short)[:MAX_CANDIDATES]}
    if not keys:
        return
    # A register has an institution for nearly any three capitals.
    imported = register.imported([key for key, span in keys.items() if span not in short])
    known = [(key, register.heir(each).name) for key, each in imported.items()]
    # Until a curator merges 青岚大学 and Qinglan University, either name asks for both.
    romanised = {institutions.romanised_key(left[slice(*span)]): span for span in spans[:MAX_CANDIDATES]}
    having = any_of("institution_keys", filter(None, keys | romanised))
    for alias in index.count_values(Constant(having, 0), [ALIASES], 50)[ALIASES]:
        key, _, name = alias.partition("=")
        known += [(key, name)] * (key in keys or (key in romanised and name.isascii()))
    named: defaultdict[tuple[int, int], set[str]] = defaultdict(set)
    for key, name in known:
        named[keys.get(key) or romanised[key]].add(name)
    for span, names in named.items():
        yield Named(*span, tuple(sorted(names)), (left[slice(*span)], *sorted(names)))


def roles(found: list[Named], left: str) -> Iterator[Role]:
    """清华或北大博士 gives both one role."""
    groups: list[list[Named]] = []
    for each in found:
        last = groups[-1][-1] if groups else None
        if last and last.end == each.start and (last.is_country or each.is_country):
            # 美国斯坦福大学, 中国香港 and 微软中国 are one place each.
            groups[-1][-1] = (each if last.is_country else last)._replace(start=last.start, end=each.end)
        elif last and (last.end == each.start or JOINER.fullmatch(left, last.end, each.start)):
            groups[-1].append(each)
        else:
            groups.append([each])
    for group in groups:
        start, end = group[0].start, group[-1].end
        for name, leading, trailing in _ROLES:
            before, after = re.search(leading, left[:start]), re.compile(trailing).match(left, end)
            if before or after:
                before = before or re.search(_ROLES[-1][1], left[:start])
                if before and "outside" in before[0]:  # left for the reader of denials
                    before = re.search("(?:the )?$", left[:start])
                # The doctorate's own words stay, for its year and for other schools.
                first = before.start() if before and name != "doctorate" else start
                after = after or re.compile(_PART).match(left, end)
                reached = after.end() if after else end
                yield Role(group, first, reached, name, bool(before) or reached > end or name != "present")
                break
