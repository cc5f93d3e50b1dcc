"""Pinyin in the other spellings that people's names go by: Wade-Giles, and Cantonese for surnames."""

import re
from functools import cache

_SYLLABLE = re.compile("([zcs]h|[b-df-hj-np-tw-z]?)(.*)")
# Without the apostrophes and accents, which names leave out.
_INITIALS = {
    "b": "p", "d": "t", "g": "k", "j": "ch", "q": "ch", "x": "hs", "zh": "ch", "r": "j", "z": "ts", "c": "ts",
}  # fmt: skip
_FINALS = {"ian": "ien", "ie": "ieh", "ong": "ung", "iong": "iung", "ue": "ueh", "ve": "ueh", "v": "u"}
_WHOLE = {
    "zhi": "chih", "chi": "chih", "shi": "shih", "ri": "jih", "zi": "tzu", "ci": "tzu", "si": "szu",
    "ge": "ko", "ke": "ko", "he": "ho", "yan": "yen", "ye": "yeh", "you": "yu", "gui": "kuei", "kui": "kuei",
    "guo": "kuo", "kuo": "kuo", "huo": "huo", "shuo": "shuo", "er": "erh",
}  # fmt: skip
_CANTONESE = """
陈:chan 黄:wong 王:wong 汪:wong 李:lee 梁:leung 林:lam 张:cheung 蒋:cheung 刘:lau 吴:ng 伍:ng 何:ho
郑:cheng 周:chow,chau 杨:yeung 郭:kwok 谢:tse 邓:tang 罗:law,lo 曾:tsang 叶:yip,ip 冯:fung 许:hui
蔡:choi,choy 赵:chiu 朱:chu 胡:woo 余:yue 苏:so 卢:lo 潘:poon 麦:mak 谭:tam 钟:chung 黎:lai
萧:siu,shiu 肖:siu 徐:tsui,chui 袁:yuen 阮:yuen 高:ko 莫:mok 姚:yiu 陆:luk 廖:liu 关:kwan 江:kong
唐:tong 汤:tong 方:fong 邝:kwong 彭:pang 温:wan 尹:wan 孙:suen 杜:to 任:yam 严:yim 邱:yau 丘:yau
韩:hon 曹:tso,cho 石:shek 薛:sit 沈:shum,sum 岑:shum 董:tung 洪:hung 孔:hung 熊:hung 甘:kam 金:kam
雷:lui 吕:lui 区:au 欧:au 霍:fok 骆:lok 庄:chong 程:ching 傅:foo 戴:tai 魏:ngai 侯:hau 龙:lung 钱:chin
施:sze 邵:shiu 欧阳:auyeung 司徒:szeto
"""


def wade_giles(syllable: str) -> str:
    parts = _SYLLABLE.fullmatch(syllable)
    assert parts
    initial, final = parts.groups()
    return _WHOLE.get(syllable) or _INITIALS.get(initial, initial) + (
        "o" if final == "uo" else _FINALS.get(final, final)
    )


@cache
def cantonese() -> dict[str, list[str]]:
    """By surname."""
    return {
        surname: sounds.split(",") for surname, sounds in (each.split(":") for each in _CANTONESE.split())
    }
