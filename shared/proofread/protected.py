"""What is never changed: names, amounts, dates, case and article numbers, and allowed words."""

import re
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray

from shared.proofread import names

_NUMERAL = "[\\d〇○零一二两三四五六七八九十廿百千万亿壹贰叁肆伍陆柒捌玖拾佰仟]"
_UNIT = "[元圆角分整年月日号时条款项章节编目岁份倍股吨米克亩天周次名人]"
_NUMBERS = re.compile(
    rf"[(\[〔【](?:19|20)\d\d[)\]〕】][^,。;\n]{{1,30}}?号"  # (2021)京0105民初12号
    rf"|[一-鿿]{{1,3}}[\[〔【](?:19|20)\d\d[\]〕】]"  # 法释〔2020〕
    rf"|[京津冀晋蒙辽吉黑沪苏浙皖闽赣鲁豫鄂湘粤桂琼渝川贵云藏陕甘青宁新][a-z][·\dx×*]"  # a number plate
    rf"|(?:第|分之|之){_NUMERAL}+{_UNIT}?|{_NUMERAL}+[余多]?{_UNIT}+|{_NUMERAL}{{2,}}|\({_NUMERAL}\)|^{_NUMERAL}、"
)
_NUMERALS = re.compile(_NUMERAL)
# Courts write the first and statutes the second, so a model of statutes would "correct" them. Both are right.
_COURTS_USAGE = (
    "案涉/涉案 其它/其他 做/作 作/做 谋利/牟利 遂/在 应/应当 应/应该 可/可以 按/按照 依/依照 "
    "或/或者 并/并且 但/但是 如/如果 已/已经 因/因为 虽/虽然 需/需要 须/必须 及/以及 且/并且 且/而且 能/能够"
)
_ALSO_RIGHT = [pair.split("/") for pair in _COURTS_USAGE.split()]


class Protection:
    def __init__(self, folded_text: str, allowed: Collection[str] = ()) -> None:
        self._names = names.introduced(folded_text)
        self._allowed = allowed
        self._slips: set[str] = set()
        self._lengths = {len(word) for word in allowed}
        self._openings = {word[0] for word in allowed}

    def expose(self, slips: Collection[str], sentences: Sequence[str]) -> set[int]:
        """What is a slip elsewhere is no longer guessed to start a name. Returns the sentences concerned."""
        fresh = set(slips) - self._slips
        self._slips |= fresh
        return {
            number
            for number, folded in enumerate(sentences if fresh else ())
            if any(folded[start : start + 2] in fresh for start, _end in names.after_roles(folded))
        }

    def mask(self, folded: str) -> NDArray[np.bool_]:
        """Which characters of a sentence must stay."""
        spans = [match.span() for match in _NUMBERS.finditer(folded)]
        known = names.certain(folded, self._names)
        starts = {start for start, _end in known}
        spans += known + [
            (start, end)
            for start, end in names.after_roles(folded)
            if start not in starts and folded[start : start + 2] not in self._slips
        ]
        spans += [
            (start, start + length)
            for start, opening in enumerate(folded)
            if opening in self._openings
            for length in self._lengths
            if start + length <= len(folded) and folded[start : start + length] in self._allowed
        ]
        mask = np.zeros(len(folded), np.bool_)
        for start, end in spans:
            mask[start:end] = True
        return mask


def makes_a_number(changed: str, start: int, end: int) -> bool:
    """Whether the new characters there would be a part of a figure. Only the original can vouch for one."""
    return any(
        _NUMERALS.search(changed, max(start, number.start()), min(end, number.end()))
        for number in _NUMBERS.finditer(changed, max(0, start - 30), end + 30)
    )


def is_a_matter_of_style(text: str, changed: str, place: int) -> bool:
    """Whether a change at that place only puts one right form for another, as a word of its own."""
    import rjieba

    def stands(word: str, within: str) -> bool:
        return len(word) > 1 or word in rjieba.cut(within[max(0, place - 4) : place + 4], False)

    return any(
        changed == text[:start] + meant + text[start + len(found) :]
        and stands(found, text)
        and stands(meant, changed)
        for found, meant in _ALSO_RIGHT
        for start in range(max(0, place - len(found)), place + 1)
        if text.startswith(found, start)
    )
