"""Counts a Word file's numbered paragraphs, and writes their numbers as Word shows them: 第一条, 2.1, (a)."""

import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass

_DIGITS = {
    "everyday": ("零一二三四五六七八九", ("", "十", "百", "千")),
    "financial": ("零壹贰叁肆伍陆柒捌玖", ("", "拾", "佰", "仟")),
}
_SERIES = {
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "decimalEnclosedParen": "⑴⑵⑶⑷⑸⑹⑺⑻⑼⑽⑾⑿⒀⒁⒂⒃⒄⒅⒆⒇",
    "decimalEnclosedFullstop": "⒈⒉⒊⒋⒌⒍⒎⒏⒐⒑⒒⒓⒔⒕⒖⒗⒘⒙⒚⒛",
}
_ROMAN_DIGITS = ("", "0", "00", "000", "01", "1", "10", "100", "1000", "02")  # as signs of one, five, ten


@dataclass(frozen=True, slots=True)
class Level:
    form: str  # as .docx names it: "decimal", "chineseCounting", "bullet"
    pattern: str  # 第%1章, or %1.%2
    start: int = 1
    is_legal: bool = False  # it shows every level in digits, so that 第一章 has a 1.1


class Counters:
    def __init__(self) -> None:
        self._counts: defaultdict[Hashable, dict[int, int]] = defaultdict(dict)

    def restart(self, of_list: Hashable, depth: int) -> None:
        self._counts[of_list].pop(depth, None)

    def next_label(self, of_list: Hashable, levels: Mapping[int, Level], depth: int) -> str | None:
        """None for a bullet."""
        if (level := levels.get(depth)) is None:
            return None
        before = self._counts[of_list]
        counts = {n: before.get(n, each.start) for n, each in levels.items() if n < depth}
        self._counts[of_list] = counts = counts | {depth: before.get(depth, level.start - 1) + 1}

        def shown(place: re.Match[str]) -> str:
            n = int(place[1]) - 1
            return written(counts[n], "decimal" if level.is_legal else levels[n].form) if n in counts else ""

        return None if level.form == "bullet" else re.sub(r"%(\d)", shown, level.pattern[:100]).strip()


def written(number: int, form: str) -> str:
    if form in ("none", "bullet"):
        return ""
    if not 0 < number < 4000:
        return str(number)
    if series := _SERIES.get(form.removesuffix("Chinese")):
        return series[number - 1] if number <= len(series) else str(number)
    if "Legal" in form:
        return _in_chinese(number, "financial")
    if "Digital" in form:
        return "".join("〇一二三四五六七八九"[int(digit)] for digit in str(number))
    if "Counting" in form:
        return _in_chinese(number, "everyday")
    if form.endswith(("Letter", "Roman")):
        rounds, letter = divmod(number - 1, 26)
        capitals = chr(ord("A") + letter) * (rounds + 1) if form.endswith("Letter") else _in_roman(number)
        return capitals.lower() if form.startswith("lower") else capitals
    return f"{number:02}" if form == "decimalZero" else str(number)


def _in_chinese(number: int, kind: str) -> str:
    digits, units = _DIGITS[kind]
    places = reversed(list(enumerate(map(int, reversed(str(number))))))
    text = "".join(digits[digit] + (units[place] if digit else "") for place, digit in places)
    return re.sub("^一十", "十", re.sub("零+", "零", text).rstrip("零"))


def _in_roman(number: int) -> str:
    thousands, *rest = map(int, f"{number:04}")
    pairs = zip(("CDM", "XLC", "IVX"), rest, strict=True)
    return "M" * thousands + "".join(signs[int(n)] for signs, digit in pairs for n in _ROMAN_DIGITS[digit])
