"""Chinese names in a line or at the opening of a paragraph, and what speaks for each."""

import re
from collections.abc import Iterator

from shared.extract.people.facts import Found, around
from shared.extract.people.weights import at_least, flags
from shared.text.word_lists import pattern

_NAME = r"<chinese.surnames>[ \u3000]{0,2}[一-鿿]{1,2}?"
_TRANSLITERATED = r"[一-鿿]{1,8}(?:[·•・][一-鿿]{1,8}?){1,3}"
_POST = r"<chinese.post_modifiers>{0,3}(?:<chinese.ranks>|<chinese.posts>)"
_ASIDE = r"(?: ?[（(][^（()）\n]{1,30}[)）])?"
_SEX = r"[男女](?:[，,。；、\s\d]|$)"

_HAN = re.compile("[一-鿿]")
_USUAL = pattern(r"<chinese.surnames>[一-鿿]{1,2}")
_NOT_NAME = pattern("<chinese.not_names>")
_NOT_A_PERSON = pattern(
    r"(?:<chinese.organization_ends>|<chinese.department_ends>|<chinese.ranks>|<chinese.posts>|[院所学网页])$"
)
_FOREIGN = pattern("<chinese.name_syllables>")
# 王明 / 王 明 教授 / 王明的个人主页 / 某大学教师主页 王明 / 王明 Ming Wang
_LINE = pattern(
    rf"(?:.*(?:主页|系统) |欢迎(?:访问|来到)|关于|{_POST}[ ：:]|[A-Za-z .-]+)?"
    rf"({_TRANSLITERATED}|[一-鿿](?:[ \u3000]{{1,2}}[一-鿿]){{1,2}}(?![一-鿿])|[一-鿿]{{2,7}}?)"
    rf"(?:[\s/]{{0,3}}(?:{_POST}|<chinese.honorifics>)){{0,4}}"
    r"(?: ?的?(?:个人|教师|中文|学术)?(?:主页|简介|简历|网站|网页|介绍|信息|履历))?(?: .*"
    r"| ?[A-Z][A-Za-z ,.-]{2,30})?"
)
# 王明，男 and 王明先生， are sure enough for any name; 王明，教授 needs a known surname.
_INTRODUCTION = pattern(
    rf"(?:^|(?<=简介[:：]))[• ]{{0,2}}(?:({_TRANSLITERATED}|[一-鿿]{{2,5}}?|[A-Z][A-Za-z .]{{3,30}})"
    rf"(?:先生|女士|同志|博士|教授)?{_ASIDE}[，,：:；。 \u3000]{{0,3}}(?={_SEX})"
    rf"|({_TRANSLITERATED}|<chinese.surnames>[ \u3000]{{0,2}}[一-鿿]{{0,3}}?|[一-鿿]{{2,3}}(?=..[，：]))"
    r"(?:先生|女士|小姐)"
    rf"|({_NAME}|<chinese.surnames>(?=教授|博士)|{_TRANSLITERATED}|[一-鿿]{{2,7}}(?=，{_POST}[，。、]))"
    rf"(?:<chinese.honorifics>|{_POST})?{_ASIDE}"
    r"(?=[，,：:是系为—]|于 ?\d|现任|现为|曾任|毕业于|兼| ?(?:19|20)\d\d ?年)"
    r"(?=.{0,60}(?:<chinese.biography_cues>|<chinese.posts>|<chinese.ranks>)))",
    re.MULTILINE,
)
_RELATIVE = pattern(
    r"(?<![^\s，。；：的])<chinese.relatives>[^。；\n]*?(?=[。；\n]|，(?:本人|[他她现]|\d{4})|$)"
)
_DESCRIPTION = pattern(rf"{_SEX}|<chinese.ranks>|博士|现任")
_ADVISER = re.compile("(?:(?<![生士])导师|师从|指导教[师授])[为是:： ]*([一-鿿]{2,8})")
_OPENING = 1500


def is_han(name: str) -> bool:
    return bool(_HAN.search(name))


def name_in(part: str) -> str:
    line = _LINE().fullmatch(part)
    if not line or _NOT_A_PERSON().fullmatch(line[1]):
        return ""
    return (
        line[1]
        if is_likely(line[1]) or not (_NOT_NAME().search(line[1]) or _NOT_A_PERSON().search(line[1]))
        else ""
    )


def is_likely(name: str) -> bool:
    name = "".join(name.split())
    is_foreign = "·" in name or (len(name) > 2 and len(_FOREIGN().findall(name)) >= 0.6 * len(name))
    return bool(_USUAL().fullmatch(name) or is_foreign) and not _NOT_NAME().search(name)


def features(name: str, text: str) -> list[str]:
    bare = "".join(name.split())
    return [
        f"characters={min(len(bare), 6)}",
        *at_least("mentions", text.count(bare, 0, 4 * _OPENING), 1, 2, 3),
        *flags(
            surname=_USUAL().fullmatch(bare),
            likely=is_likely(bare),
            dotted="·" in bare,
            word=_NOT_NAME().search(bare),
            institution=_NOT_A_PERSON().search(bare),
            adviser=any(after.startswith(bare) for after in _ADVISER.findall(text, 0, _OPENING)),
        ),
    ]


def introduced(text: str) -> Iterator[tuple[str, Found]]:
    """Names that open a paragraph about their bearer."""
    for order, match in enumerate(_INTRODUCTION().finditer(text, 0, _OPENING)):
        name = Found(match[match.lastindex or 0].strip(), around(text, *match.span(), margin=0))
        if not _NOT_NAME().search(name.value):
            yield "introduced later" if order else "introduced", name
            if match.start() < 12:
                yield "opens the text", name
            if (match.lastindex or 0) < 3:
                yield "addressed", name


def described(text: str) -> set[str]:
    """Everybody who has a paragraph of their own. A paper's first author also opens a line."""
    matches = _INTRODUCTION().finditer(without_relatives(text))
    told = (
        match for match in matches if _DESCRIPTION().search(match.string, match.start(), match.end() + 14)
    )
    names = {"".join(match[match.lastindex or 0].split()) for match in told}
    return {name for name in names if len(name) > 1 and not _NOT_NAME().search(name)}


def sounds_like(one: str, other: str) -> bool:
    """Whether a name in Latin letters begins or ends with the surname of one in characters."""
    from shared.text.names import readings  # its tables take a while to load

    han, latin = (one, other) if is_han(one) else (other, one)
    words = latin.lower().split() or [""]
    return any(reading.surname in (words[0], words[-1]) for reading in readings("".join(han.split())))


def without_relatives(text: str) -> str:
    return _RELATIVE().sub("", text)
