"""Splits the text of a law into its articles."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from shared.text.fold import fold_aligned
from shared.text.numerals import CHINESE_NUMBER, in_chinese, value_of

NUMERAL = rf"(?:{CHINESE_NUMBER}|\d{{1,5}})"
INSERTED = "之([一二三四五六七八九十])"  # 第十七条之一 was put in after 第十七条
_LABEL = re.compile(rf"第 *({NUMERAL}) *[条條](?:{INSERTED})?\**")
_HEADING = re.compile(
    rf"^(?:[^\S\n]|[#*])*+(?:第{NUMERAL}分?[编章节編節](?:\s[^\n。]*|[^\n。，；]{{0,30}})|附\s*[则則]|附[件录表]?[\s\d一]*(?:[:：].*)?)\**$",
    re.MULTILINE,
)
_CLOSING = re.compile(
    r"本[^,。]{1,12}[自从于][^。]{1,30}(?:施行|生效|实施|执行|试行)|同时废止|负责解释|以本.{1,4}为准|[发公]布施行"
    r"|(?:施行|实施|[发公]布)(?:之日|[之以]?[前后]).*(?:适用本|不再适用)|(?:抵触|不一致).*(?:不再适用|[按照]本..(?:执行|办理))|再审.*不适用本|首都是北京"
)
_SUPPLEMENT = re.compile(r"附\s*[则則]\**$", re.MULTILINE)
_ITEM = re.compile(rf"[(（]({NUMERAL})[)）]|{NUMERAL}[、.．]")
_LONGEST_LAST = 2000  # characters; a page's footer follows it


class Number(NamedTuple):
    main: int
    inserted: int = 0

    @classmethod
    def of(cls, numeral: str, inserted: str | None = None) -> "Number | None":
        main = value_of(numeral)
        return cls(main, value_of(inserted or "0") or 0) if main and main < 100_000 else None

    @property
    def label(self) -> str:
        return f"第{in_chinese(self.main)}条" + (f"之{in_chinese(self.inserted)}" if self.inserted else "")

    def follows(self, other: "Number") -> bool:
        return self in ((other.main + 1, 0), (other.main, other.inserted + 1))


class Split(NamedTuple):
    preamble: str
    articles: list[tuple[Number, str]]
    has_the_end: bool  # of the law: the last article here is its last


def split(title: str, text: str) -> Split:
    labels = list(_labels(text))
    if not labels:
        own = _LABEL.search(title)  # some sites give each article a page
        number = own and Number.of(own[1], own[2])
        return Split("", [(number, text.strip())] if number else [], False)
    ends = [start for _number, start, _end in labels[1:]] + [labels[-1][2] + _LONGEST_LAST]
    articles = [
        (number, _HEADING.split(text[start:end], 1)[0].lstrip(":：").strip().rstrip("#*\n "))
        for (number, _start, start), end in zip(labels, ends, strict=True)
    ]
    is_in_supplement = _SUPPLEMENT.search(text, labels[0][1], labels[-1][1])
    preamble, last = text[: labels[0][1]], fold_aligned(articles[-1][1])
    has_the_end = is_in_supplement or _CLOSING.search(last)
    return Split(preamble, articles, bool(has_the_end))


def paragraphs(article: str) -> list[str]:
    """Its 款, each with its items. Empty if its lines are those of a printed page."""
    found: list[str] = []
    for line in filter(None, (line.strip(" \t\u3000\xa0\u200b\r") for line in article.split("\n"))):
        if found and _ITEM.match(line):
            found[-1] += "\n" + line
        elif line.endswith(("。", "：", ":", "”")):
            found.append(line)
        else:
            return []
    return found


def last_item(words: str) -> int:
    """The number of the last 项, or 0."""
    return max((value_of(each[1]) or 0 for each in _ITEM.finditer(words) if each[1]), default=0)


def _labels(text: str) -> Iterator[tuple[Number, int, int]]:
    """Those that open an article, with their spans. A reference to one may also start a printed line."""
    last = Number(0)
    for match in _LABEL.finditer(text):
        before = text[max(0, match.start() - 12) : match.start()]
        bare, after = before.rstrip(" \t\u3000\xa0\u2002\u2003#*"), text[match.end() : match.end() + 1]
        starts_a_line, is_set_off = not bare or bare.endswith("\n"), after.isspace() or after in ":：【"
        if (starts_a_line or is_set_off) and (number := Number.of(match[1], match[2])):
            may_start = starts_a_line or bare != before or bare.endswith(("。", "；"))
            if (starts_a_line and is_set_off) or (may_start and number.follows(last)):
                last = number
                yield number, *match.span()
