"""How Chinese characters sound: toneless pinyin, with v for ü."""

import json
import re
from collections import defaultdict
from functools import cache, lru_cache
from importlib import util
from pathlib import Path

from shared.text.fold import fold

_UMLAUT = re.compile("[üǖǘǚǜ]")
_BLURRED = re.compile("(?<=[zcs])h|(?<=n)g$")  # what many speakers, and so their typing, don't tell apart


@cache
def _table() -> dict[str, str]:
    """pypinyin's table of characters. Importing it would also load its phrases, at twenty times the cost."""
    package = util.find_spec("pypinyin")
    assert package and package.origin
    table: dict[str, str] = json.loads(Path(package.origin).with_name("pinyin_dict.json").read_bytes())
    return table


@lru_cache(maxsize=20_000)
def readings(character: str) -> tuple[str, ...]:
    """The commonest first; none for what is no Chinese character."""
    toned = _table().get(str(ord(character)))
    return tuple(dict.fromkeys(fold(_UMLAUT.sub("v", toned)).split(","))) if toned else ()


@cache
def _everyday_by_sound() -> dict[str, str]:
    """The characters of GB 2312, which are those that an input method offers first."""
    codes = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    by_sound: defaultdict[str, str] = defaultdict(str)
    for character in filter(None, (code.decode("gb2312", "ignore") for code in codes)):
        for reading in readings(character)[:1]:
            by_sound[_BLURRED.sub("", reading)] += character
    return dict(by_sound)


def homophones(character: str) -> str:
    """The everyday characters that sound like it, and itself."""
    alike = (_everyday_by_sound().get(_BLURRED.sub("", each), "") for each in readings(character)[:2])
    return "".join(dict.fromkeys(character + "".join(alike)))
