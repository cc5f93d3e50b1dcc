"""Reads where a text cites an article of a law, and what it quotes from it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from shared.statutes import titles, versions
from shared.statutes.articles import INSERTED, NUMERAL, Number
from shared.text.fold import fold_aligned
from shared.text.numerals import value_of

Span = tuple[int, int]
# In quotation marks after "provides"; so, but after 的 or 关于; after a colon; in the writer's own sentence.
Manner = Literal["quoted", "mentioned", "set out", "reported"]

_LONGEST_QUOTATION, _LONGEST_TERM = 3000, 14  # characters
_LONGEST_LIST = 50  # articles
_TITLE = (
    r"《(?P<title>(?:[^《》。]|《[^《》。]{1,60}》){1,150})》"
    r"(?P<rest>(?:若干问题)?的?(?:司法)?解释(?=[第(])(?:\([一二三四五六]\))?|\([一二三四五六]\)(?=第))?"
)
_VERSION = r"\((?P<version>[^()]{0,30}(?:修[正订改]|\d{4}|年|废止|失效|旧)[^()]{0,30})\)"
_SHORT_FORM = (
    r"\((?:以下|下文)?(?:均|统一)?(?:简称|统称|下称|称)为?:?"
    r"[“《]*(?P<short>[^()“”《》]{1,30}(?:\(.\))?)[”》]*\)"
)
_TO = "[-至到—–~]"
_AND = f"(?:[、和]|{_TO})第?"
_LABEL = rf"第?(?P<numerals>{NUMERAL}(?:{_AND}{NUMERAL}){{0,20}})条(?:{INSERTED})?"
_MENTION = re.compile(rf"{_TITLE}(?:{_VERSION}|{_SHORT_FORM}){{0,2}}|(?P<paragraph>第{NUMERAL}款)|{_LABEL}")
_SUBDIVISIONS = re.compile(
    rf"(?:[、和及之的]?第?(?:\(?{NUMERAL}\)?[、至]?)++[款项目]|\([^()。]{{1,14}}\)|【[^】]{{1,40}}】|[前后]半?段|但书)*"
)
_SUBDIVISION = re.compile(rf"第?(?P<numerals>(?:\(?{NUMERAL}\)?[、至]?)++)(?P<unit>[款项])")
_BETWEEN = re.compile(
    rf"(?:第{NUMERAL}[编章节]|.{{2,5}}编|[之的]?规定|以及|或者|[、,;。和及与或的中]|{_TO})*"
)
_PROVIDES = (
    r"(?:[之的中]|[还亦也则又均已经有]|明确|明文|同时|进一步|对此|作出?了?|专门|具体|特别|如下)*"
    r"(?:规定|指出|载明|要求|明确|内容|原文|表述)?(?:如下|了|为|是)?"
)
_OPENS = re.compile(
    rf"(?:(?P<mention>(?:[中所]*规定)?的|中?(?:关于|有关|所称的?))|{_PROVIDES}[,:]?即?[,:]?)"
    r"(?P<mark>[“\"「‘『(]|(?<=:)”)"  # a scan's opening mark may face the wrong way
)
_RUNS_ON = re.compile(rf"{_PROVIDES}(?P<sign>[,:]|(?<=规定)(?![的之]))")
_WORDS_FOLLOW = re.compile(r"(?!(?:以及|或者|[和及与或至])?[第《]|[之的]?规定)[\w…(]")
_CLOSES = {"“": "”", '"': '"', "「": "」", "‘": "'", "『": "』", "(": ")", "”": "”"}
_QUOTED_BEFORE = re.compile(r"“([^“”]+)”。?\((?:参?见|出自)?《?$")
_THE_SAME = re.compile(rf"(?:该|同|上述|前述)部?({titles.KINDS})律?$")
_UNMARKED = re.compile("[一-鿿]{1,40}(?:法典?|条例|解释)$")
_LEADS_IN = re.compile("v|p|c|d|u.?|zg")  # the parts of speech that may stand before a law's name
_NO_NAME = re.compile(rf"第{NUMERAL}条|(?:本|该|办)(?:法|条例|解释)$")
_SIGN = re.compile("[。;:]")
_KINDS = re.compile(titles.KINDS)


@dataclass(frozen=True, slots=True)
class Named:
    """A law as the text names it."""

    title: str
    span: Span
    key: str  # empty for one that no stored law can stand for
    year: str = ""  # of its version, with the day if that is given


@dataclass(frozen=True, slots=True)
class Subdivision:
    unit: str  # 款, a paragraph, or 项, an item
    numbers: tuple[int, ...]
    span: Span


@dataclass(slots=True)
class Citation:
    law: Named
    number: Number
    span: Span  # of 第十条
    listed_with: list[Number] = field(default_factory=list)  # a quotation after a list may be from any
    subdivisions: list[Subdivision] = field(default_factory=list)
    quotation: Span | None = None
    manner: Manner = "reported"


class Reading:
    """Spans count the characters of `packed`: the text folded, and without the gaps that printing leaves."""

    def __init__(self, text: str) -> None:
        self.text, folded = text, fold_aligned(text)
        self.offsets = [place for place, each in enumerate(folded) if not each.isspace()]
        self.packed = "".join(folded.split())

    def in_text(self, span: Span) -> Span:
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1

    def written(self, span: Span) -> str:
        return "".join(self.text[offset] for offset in self.offsets[span[0] : span[1]])

    def paragraph_end(self, start: int, limit: int) -> int:
        signs = _SIGN.finditer(self.packed, start, limit)
        return next((each.end() for each in signs if "\n" in self.gap_before(each.end())), limit)

    def gap_before(self, place: int) -> str:
        is_inside = 0 < place < len(self.offsets)
        return self.text[self.offsets[place - 1] + 1 : self.offsets[place]] if is_inside else "\n"


def citations(reading: Reading, is_stored: Callable[[str], bool]) -> list[Citation]:
    """`is_stored` is asked about keys, to tell where the name of a law starts that has no title marks."""
    return list(_Reader(reading, is_stored).read())


class _Reader:
    def __init__(self, reading: Reading, is_stored: Callable[[str], bool]) -> None:
        self._reading, self._packed, self._is_stored = reading, reading.packed, is_stored
        self._named: list[Named] = []
        self._short_forms: dict[str, Named] = {}
        self._law: Named | None = None  # that a label may go on citing
        self._reached = 0  # the end of that law's title, last label or last quotation
        self._last: Citation | None = None

    def read(self) -> Iterator[Citation]:
        quoted_until = 0
        for match in _MENTION.finditer(self._packed):
            if match.start() < quoted_until:  # a law's own references
                continue
            if match["title"]:
                self._law, self._reached, self._last = self._titled(match), match.end(), None
                self._named.append(self._law)
            elif match["paragraph"]:  # after a quotation of another paragraph
                if (last := self._last) and last.quotation and self._goes_on(match):
                    self._last = Citation(last.law, last.number, match.span())
                    yield self._completed(self._last, match.start())
                    quoted_until = self._reached
            elif law := self._law_before(match):
                yield from self._cited(law, match)
                quoted_until = self._reached

    def _titled(self, match: re.Match[str]) -> Named:
        span = (match.start(), match.end("rest")) if match["rest"] else match.span("title")
        key = titles.key_of(match["title"] + (match["rest"] or ""))
        meant = self._short_forms.get(key) or (self._latest(key) if _KINDS.fullmatch(key) else None)
        if meant:
            return replace(meant, span=span)
        named = self._versioned(span, key, match.start(), f"{match['title'][-14:]}({match['version'] or ''})")
        if match["short"]:
            self._short_forms[titles.key_of(match["short"])] = named
        return named

    def _versioned(self, span: Span, key: str, start: int, after: str) -> Named:
        """A version that was named once is meant from then on."""
        before = self._packed[max(0, start - 40) : start]
        is_another = versions.is_another("" if self._reading.gap_before(start) else before, after)
        year = versions.year_in(before, after)
        if not year and not versions.is_current(before):
            year = next((each.year for each in self._named[:-30:-1] if each.key == key), "")
        title = self._reading.written(span).replace("《", "〈").replace("》", "〉")
        return Named(title, span, "" if is_another else key, year)

    def _latest(self, kind: str) -> Named | None:
        is_one = re.compile(("(?<!办)法典?" if kind.startswith("法") else kind) + r"(?:\(.{1,4}\))?$")
        return next((each for each in self._named[:-30:-1] if is_one.search(titles.key_of(each.title))), None)

    def _law_before(self, label: re.Match[str]) -> Named | None:
        start = label.start()
        if not label[0].startswith("第"):  # 《刑法》264条
            between = "、" if self._last else ""
            is_next = start == self._reached + len(between) and self._packed.startswith(
                between, self._reached
            )
            return self._law if is_next else None
        if self._law and self._goes_on(label):
            return self._law
        before = self._packed[max(0, start - 40) : start]
        short = max(filter(before.endswith, self._short_forms), key=len, default="")
        same = None if before.endswith("合同法") else _THE_SAME.search(before)
        if meant := self._short_forms.get(short) or (same and self._latest(same[1])):
            return replace(meant, span=(start - len(same[0] if same else short), start))
        if name := self._unmarked(before):
            span = start - len(name), start
            self._named.append(self._versioned(span, titles.key_of(name), span[0], ""))
            return self._named[-1]
        return None

    def _goes_on(self, label: re.Match[str]) -> bool:
        """Whether it is of the same law as the label or the title before it."""
        last, start, end = self._last, label.start(), self._past_subdivisions(label.end())
        is_a_heading = "\n" in self._reading.gap_before(start) and (
            self._reading.gap_before(end)
            or self._packed.startswith(":", end)
            or self._packed.startswith("【", label.end())
            or self._opens_an_article(start, end)
        )
        if is_a_heading and last:  # one article after another is set out, as at the end of a judgment
            is_a_sentence = last.quotation and self._packed.endswith("规定:", 0, last.quotation[0])
            return bool(
                last.manner == "set out"
                and last.quotation
                and start < last.quotation[1]
                and not is_a_sentence
            )
        stop = self._packed.find("。", self._reached, last.quotation[1]) if last and last.quotation else -1
        if start == stop + 1 and self._packed.startswith("规定", end):  # in the very next sentence
            return "\n" not in self._reading.gap_before(start)
        between = (
            _BETWEEN.fullmatch(self._packed, self._reached, start) if start - self._reached < 30 else None
        )
        is_quoting = last and last.manner == "quoted" and not is_a_heading
        return bool(between and ("。" not in between[0] or is_quoting))

    def _past_subdivisions(self, place: int) -> int:
        run = _SUBDIVISIONS.match(self._packed, place, place + 80)
        return run.end() if run else place

    def _opens_an_article(self, start: int, end: int) -> bool:
        """Whether a label heads a line, with the article's words close behind it."""
        starts_a_line = "\n" in self._reading.gap_before(start) and self._packed.endswith(
            ("。", "》"), 0, start
        )
        return starts_a_line and bool(_WORDS_FOLLOW.match(self._packed, end))

    def _unmarked(self, before: str) -> str:
        """The name at its end. In 属于劳动合同法, that is not 合同法, though only that law may be stored."""
        import rjieba

        if not (run := _UNMARKED.search(before)):
            return ""
        names, start = [run[0]], 0
        for word, tag in rjieba.tag(run[0], False):
            start += len(word)
            if (_LEADS_IN.fullmatch(tag) and word not in "不反非") or word.endswith(
                ("条", "我国", "现行", "为", "后", "年")
            ):
                names.append(run[0][start:])
        names = [
            name for name in names if len(name) > 1 and titles.is_a_law(name) and not _NO_NAME.search(name)
        ]
        stored = (name for name in names[-6:] if self._is_stored(titles.key_of(name)))
        return next(stored, "") or next((name for name in reversed(names) if len(name) > 2), "")

    def _cited(self, law: Named, label: re.Match[str]) -> Iterator[Citation]:
        last, reached = self._last, self._reached
        is_listed = last and last.law is law and not last.quotation
        listed = [*last.listed_with, last.number][-_LONGEST_LIST:] if last and is_listed else []
        numerals = list(re.compile(NUMERAL).finditer(self._packed, *label.span("numerals")))
        self._law, self._reached = law, label.end()
        for numeral in numerals:
            is_last = numeral is numerals[-1]
            if number := Number.of(numeral[0], label[label.re.groups] if is_last else None):
                if listed and re.search(_TO, self._packed[reached : numeral.start()]):
                    listed += map(Number, range(listed[-1].main + 1, number.main)[:_LONGEST_LIST])
                span = label.span() if len(numerals) == 1 else numeral.span()
                self._last = Citation(law, number, span, list(listed))
                listed.append(number)
                reached = numeral.end()
                yield self._completed(self._last, label.end()) if is_last else self._last

    def _completed(self, citation: Citation, place: int) -> Citation:
        """With the paragraphs, items and quotation that follow from there."""
        self._reached = self._past_subdivisions(place)
        for each in _SUBDIVISION.finditer(self._packed, place, self._reached):
            numbers = tuple(value_of(numeral) or 0 for numeral in re.findall(NUMERAL, each["numerals"]))
            citation.subdivisions.append(Subdivision(each["unit"], numbers, each.span()))
        self._quote(citation)
        return citation

    def _quote(self, citation: Citation) -> None:
        packed, place = self._packed, self._reached
        limit = min(len(packed), place + _LONGEST_QUOTATION)
        start = citation.law.span[0]
        if packed.startswith(")", place):
            if before := _QUOTED_BEFORE.search(packed, max(0, start - _LONGEST_QUOTATION), start):
                citation.quotation, citation.manner = before.span(1), "mentioned"
            return
        if opens := _OPENS.match(packed, place):
            if end := _closing(packed, opens["mark"], opens.end(), limit):
                citation.quotation, self._reached = (opens.end(), end), end + 1
                is_bare = opens[0] == opens["mark"] and not packed.startswith(("的规定", "之规定"), end + 1)
                is_a_term = is_bare and end - opens.end() < _LONGEST_TERM
                citation.manner = (
                    "mentioned" if opens["mention"] or is_a_term or opens["mark"] == "(" else "quoted"
                )
                return
            if opens["mention"] or opens["mark"] == "(":
                return
            place, citation.manner = opens.end(), "set out"
        elif runs_on := _RUNS_ON.match(packed, place):
            place, citation.manner = runs_on.end(), "set out" if runs_on["sign"] == ":" else "reported"
        elif (
            packed[place - 1] == "】"
            or self._is_set_off(citation, place)
            or self._opens_an_article(citation.span[0], place)
        ):
            citation.manner = "set out"
        else:
            return
        if _WORDS_FOLLOW.match(packed, place):
            citation.quotation = place, limit

    def _is_set_off(self, citation: Citation, end: int) -> bool:
        """By a space, or by a line end unless that only breaks a printed sentence."""
        gap, starts = self._reading.gap_before, (citation.span[0], citation.law.span[0] - 1)
        return bool(gap(end)) and ("\n" not in gap(end) or any("\n" in gap(start) for start in starts))


def _closing(packed: str, mark: str, start: int, limit: int) -> int | None:
    """Of the quotation that `mark` opened. Laws have quotation marks of their own."""
    depth = 1
    for each in re.compile(f"[{mark}{_CLOSES[mark]}]").finditer(packed, start, limit):
        depth += -1 if each[0] == _CLOSES[mark] else 1
        if not depth:
            return each.start() if each.start() > start else None
    return None
