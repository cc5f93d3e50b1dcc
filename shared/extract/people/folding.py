"""Traditional characters and full-width letters, folded one for one so that offsets survive."""

import re
from functools import cache

_WORTH_FOLDING = re.compile("[學國為與於們個經歷處長員師專電發會業職稱聯陳張劉黃楊０-９＠]")


def fold(text: str) -> str:
    return text.translate(_table()) if _WORTH_FOLDING.search(text) else text


@cache
def _table() -> dict[int, str]:
    from opencc import OpenCC

    characters = [chr(code) for code in range(0x4E00, 0xA000)]
    simplified = OpenCC("t2s").convert("\n".join(characters)).split("\n")
    pairs = zip(characters, simplified, strict=True)
    table = {ord(old): new for old, new in pairs if old != new and len(new) == 1}
    narrow = (chr(code) for code in range(0x21, 0x7F))
    return table | {ord(letter) + 0xFEE0: letter for letter in narrow if letter.isalnum() or letter in "@."}
