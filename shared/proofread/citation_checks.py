"""Holds a text's citations against the stored laws. What they can't settle is not checked, never wrong."""

from collections.abc import Iterable
from functools import cache
from itertools import takewhile

from shared.i18n import N_
from shared.index.engine import SearchUnavailable
from shared.index.indexer import Index
from shared.privacy.contacts import mask_contacts
from shared.proofread.citations import Citation, Reading, Span, citations
from shared.proofread.finding import CitedArticle, Finding
from shared.proofread.findings import as_written
from shared.proofread.quotations import Comparison, Passage, Wording, compare, passages, turns_the_sense
from shared.statutes.articles import Number, last_item
from shared.statutes.library import Article, Law, Library
from shared.text.fold import fold_aligned
from shared.text.numerals import in_chinese
from shared.text.words import HAN_RUN

_NO_ARTICLE = N_("《{law}》 has no {label}. As stored, it ends with {last}.")
_NO_INSERTED_ARTICLE = N_("《{law}》 as stored has no {label}.")
_DIFFERS = N_("{label} of 《{law}》 has “{enacted}”, not “{quoted}”.")
_OTHER_ARTICLE = N_("The quoted words stand in {other} of 《{law}》, not in {label}.")
_OTHER_LAW = N_("The quoted words stand in {other} of 《{other_law}》, not in 《{law}》.")
_NO_SUBDIVISION = N_("{label} of 《{law}》 has no {part}. As stored, the last is {last}.")
_NOT_THERE = N_("The quoted words are not in {label} of 《{law}》.")

# The likeness from which words are taken for a quotation of an article, however they differ from it.
_ALIKE = {"quoted": 0.6, "set out": 0.75, "mentioned": 0.85, "reported": 0.5}
_NEARLY = 0.9
_SLIP = 6  # tokens by which a rule that is copied, not retold, differs from its article
_TELLING = 10  # tokens; fewer may stand anywhere
MOST = 2000  # citations of one text that are checked, and laws that are looked for
_CLOSEST = 3  # articles of a law that are compared in full


def check(index: Index, text: str) -> tuple[list[Finding], list[str]]:
    """The findings, in order and apart, and the citations that could not be checked."""
    checker, found, unchecked = _Checker(Library(index), Reading(text)), [], []
    for count, citation in enumerate(citations(checker.reading, checker.is_stored)):
        try:
            findings = checker.findings(citation) if count < MOST else None
        except SearchUnavailable:
            findings = None
        if findings is None:
            unchecked.append(f"《{citation.law.title}》{citation.number.label}")
        found += findings or []
    apart: list[Finding] = []
    for finding in sorted(found, key=lambda each: each.start):
        if not apart or apart[-1].end <= finding.start:
            apart.append(finding)
    return apart, list(dict.fromkeys(unchecked))


class _Checker:
    def __init__(self, library: Library, reading: Reading) -> None:
        self.reading, self._library = reading, library
        self._law = cache(library.law)
        self._wording = cache(lambda article: Wording.of(article.text))
        self._chinese = cache(lambda article: "".join(HAN_RUN.findall(fold_aligned(article.text))))

    def is_stored(self, key: str) -> bool:
        try:
            return self._law.cache_info().currsize < MOST and bool(self._law(key, Number(1)).copies)
        except SearchUnavailable:
            return False

    def findings(self, citation: Citation) -> list[Finding] | None:
        """None if it can't be checked."""
        named, number = citation.law, citation.number
        if not named.key:
            return None
        law = self._law(named.key, number)
        is_at_hand = law.is_unbroken and (
            not named.year or any(each.is_of(named.year) for each in law.copies)
        )
        if not law.articles.get(number):
            is_past = number > law.last or (number.inserted and law.articles.get(number._replace(inserted=0)))
            return [self._missing(citation, law)] if is_at_hand and law.is_whole and is_past else None
        found = self._of_quotation(citation, law)
        if not any(each.fault in (_OTHER_ARTICLE, _OTHER_LAW) for each in found):
            found += self._of_subdivisions(citation, law.articles[number])
        may_be_cut = number == law.last and not law.is_whole
        return found if not found or (is_at_hand and not may_be_cut) else None

    def _missing(self, citation: Citation, law: Law) -> Finding:
        if other := self._among(self._passages(citation), _every(law)):
            return self._elsewhere(citation, other)
        is_past = citation.number > law.last
        nearest = law.articles[law.last if is_past else citation.number._replace(inserted=0)][0]
        fault = _NO_ARTICLE if is_past else _NO_INSERTED_ARTICLE
        return self._finding(citation, citation.span, None, fault, nearest, last=law.last.label)

    def _of_subdivisions(self, citation: Citation, versions: list[Article]) -> list[Finding]:
        """A paragraph or an item that no version has, or a paragraph other than the one that is quoted."""
        found, article = [], versions[0]
        for part in citation.subdivisions:
            counts = [
                len(each.paragraphs) if part.unit == "款" else last_item(each.text) for each in versions
            ]
            if all(counts) and max(part.numbers) > max(counts):
                cited, last = (f"第{in_chinese(max(each))}{part.unit}" for each in (part.numbers, counts))
                found.append(
                    self._finding(citation, part.span, None, _NO_SUBDIVISION, article, part=cited, last=last)
                )
        named = [part for part in citation.subdivisions if part.unit == "款"]
        if len(named) != 1 or named[0].numbers[1:] or citation.listed_with or citation.manner == "reported":
            return found
        quoted, (number,) = self._passages(citation), named[0].numbers
        holding = [self._paragraphs_with(quoted, each) for each in versions]
        if not all(len(each) == 1 and number not in each for each in holding):
            return found
        labels = {"label": citation.number.label + f"第{in_chinese(number)}款"}
        meant = f"第{in_chinese(holding[0][0])}款"
        labels["other"] = citation.number.label + meant
        return [self._finding(citation, named[0].span, meant, _OTHER_ARTICLE, article, (), **labels)]

    def _paragraphs_with(self, quoted: list[Passage], article: Article) -> list[int]:
        """The numbers of those that have some of the words."""
        telling = [each.wording.tokens for each in quoted if len(each.wording.tokens) >= _TELLING]
        worded = [Wording.of(each).tokens for each in article.paragraphs] if telling else []
        if not all(any(words in each for each in worded) for words in telling):
            return []
        return [n for n, each in enumerate(worded, 1) if any(words in each for words in telling)]

    def _of_quotation(self, citation: Citation, law: Law) -> list[Finding]:
        quoted, manner = self._passages(citation), citation.manner
        cited = [each for n in (citation.number, *citation.listed_with) for each in law.articles.get(n, ())]
        if not quoted or all(any(self._has(each, passage) for each in cited) for passage in quoted):
            return []
        compared = {each: self._compare(quoted, each) for each in cited}
        article = min(cited, key=lambda each: compared[each].distance)
        own = compared[article]
        is_alike = own.likeness >= _ALIKE[manner]
        is_verbatim = manner in ("quoted", "set out")
        if is_alike and (manner == "reported" or (manner == "mentioned" and own.differences[1:])):  # reworded
            if own.distance > _SLIP or own.length < _TELLING:
                return []
            if self._among(quoted, _every(law), exactly=True):  # it may go on to a like rule nearby
                return []
            found = self._differences(citation, quoted, article)
            return [each for each in found if turns_the_sense(each.found, each.details.get("enacted", ""))]
        other = self._among(quoted, _every(law), exactly=is_alike or not is_verbatim)
        if not other and own.likeness < 0.8 and is_verbatim:
            other = self._in_other_laws(quoted, exactly=is_alike)
        if other and other not in cited:
            return [self._elsewhere(citation, other)]
        if is_alike and (manner == "quoted" or own.length >= _TELLING):
            return self._differences(citation, quoted, article)
        if manner == "quoted" and own.length >= _TELLING:
            return [self._not_there(citation, quoted, article)]
        return []

    def _passages(self, citation: Citation) -> list[Passage]:
        """Without quotation marks: the first sentence, and as many more as follow the article."""
        if not citation.quotation:
            return []
        start, end = citation.quotation
        if citation.manner in ("set out", "reported"):
            law = self._law(citation.law.key, citation.number)
            cited = law.articles.get(citation.number, []) if citation.manner == "set out" else []
            paragraph_end = self.reading.paragraph_end(start, end)
            stop = self.reading.packed.find("。", start + _TELLING, paragraph_end) + 1 or paragraph_end
            first = list(passages(self.reading.packed, (start, stop)))
            further = takewhile(
                lambda passage: any(compare(passage, self._wording(each)).likeness >= 0.8 for each in cited),
                passages(self.reading.packed, (stop, end)),
            )
            return [*first, *further]
        return list(passages(self.reading.packed, (start, end)))

    def _has(self, article: Article, passage: Passage) -> bool:
        wording = self._wording(article)
        return passage.wording.tokens in wording.tokens and compare(passage, wording).is_exact

    def _compare(self, quoted: list[Passage], article: Article) -> Comparison:
        return Comparison.total([compare(passage, self._wording(article)) for passage in quoted])

    def _among(self, quoted: list[Passage], articles: list[Article], exactly: bool = False) -> Article | None:
        """The one that the words are from, if any."""
        if sum(len(each.wording.tokens) for each in quoted) < _TELLING:
            return None
        runs = [run for each in quoted for run in HAN_RUN.findall(each.wording.folded)]
        samples = [run[start : start + 4] for run in runs for start in range(0, len(run) - 3, 3)][:40]
        articles = sorted(articles, key=lambda each: -sum(map(self._chinese(each).__contains__, samples)))
        compared = {each: self._compare(quoted, each) for each in articles[:_CLOSEST]}
        best = min(compared, key=lambda each: compared[each].distance, default=None)
        if best and (compared[best].is_exact or (not exactly and compared[best].likeness >= _NEARLY)):
            return best
        return None

    def _in_other_laws(self, quoted: list[Passage], exactly: bool) -> Article | None:
        runs = [run[:16] for each in quoted for run in HAN_RUN.findall(each.wording.folded)]
        for phrase in sorted(runs, key=len, reverse=True)[:3]:
            articles = [each for copy in self._library.holding(phrase) for each in copy.articles]
            if found := self._among(quoted, articles, exactly):
                return found
        return None

    def _differences(self, citation: Citation, quoted: list[Passage], article: Article) -> list[Finding]:
        found = []
        for passage in quoted:
            comparison = compare(passage, self._wording(article))
            if comparison.likeness < 0.5:
                found += [self._not_there(citation, [passage], article)] * (citation.manner == "quoted")
                continue
            for each in comparison.differences:
                enacted = "".join(article.text[slice(*each.enacted)].split())
                details = {"enacted": enacted, "quoted": self.reading.written(each.quoted)}
                found.append(
                    self._finding(
                        citation, each.quoted, enacted, _DIFFERS, article, [each.enacted], **details
                    )
                )
        return found

    def _not_there(self, citation: Citation, quoted: list[Passage], article: Article) -> Finding:
        span = quoted[0].wording.spans[0][0], quoted[-1].wording.spans[-1][1]
        return self._finding(citation, span, None, _NOT_THERE, article)

    def _elsewhere(self, citation: Citation, other: Article) -> Finding:
        marked = [each.enacted for each in self._compare(self._passages(citation), other).differences]
        label, law = other.number.label, self._law(citation.law.key, citation.number)
        written = self.reading.packed[slice(*citation.span)]
        if not written.isascii() and any(map(str.isdigit, written)):
            label = f"第{other.number.main}条{label.partition('条')[2]}"
        if any(copy.record.id == other.copy.record.id for copy in law.copies):
            meant = label if written.endswith("条") or "之" in written else label[1:].replace("条", "")
            meant = label + written if written.endswith("款") else meant
            return self._finding(citation, citation.span, meant, _OTHER_ARTICLE, other, marked, other=label)
        start, end = citation.law.span
        details = {"other": label, "other_law": other.copy.name}
        is_marked = self.reading.packed[end] == "》"
        if end + is_marked != citation.span[0]:  # the title also serves other articles
            return self._finding(citation, citation.span, None, _OTHER_LAW, other, marked, **details)
        span, meant = (start - is_marked, citation.span[1]), f"《{other.copy.name}》{label}"
        return self._finding(citation, span, meant, _OTHER_LAW, other, marked, **details)

    def _finding(
        self,
        citation: Citation,
        span: Span,
        meant: str | None,
        fault: str,
        article: Article,
        marked: Iterable[Span] = (),
        **details: str,
    ) -> Finding:
        text, (start, end) = self.reading.text, self.reading.in_text(span)
        found = text[start:end]
        return Finding(
            start=start,
            end=end,
            found=found,
            suggestion=found if meant is None else as_written(text, start, found, meant),
            kind="citation",
            confidence=1.0,
            fault=fault,
            details={"law": citation.law.title, "label": citation.number.label} | details,
            article=_shown(article, marked),
        )


def _every(law: Law) -> list[Article]:
    return [article for copy in law.copies for article in copy.articles]


def _shown(article: Article, marked: Iterable[Span]) -> CitedArticle:
    copy, text, parts, done = article.copy, article.text, [], 0
    for start, end in sorted(marked):
        if start >= done:
            parts += [(text[done:start], False), (text[start:end], True)]
            done = end
    parts.append((text[done:], False))
    record = copy.record
    if (masked := mask_contacts(text, record.contacts)) != text:
        parts = [(masked, False)]
    url = record.url and mask_contacts(record.url, record.contacts)
    return CitedArticle(
        copy.name, article.number.label, tuple(each for each in parts if each[0]), record.id, url, copy.date
    )
