"""Proofreads a text with this installation's lexicon. The text is held in memory, and only for the call."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from shared.errors import BoleError
from shared.i18n import _
from shared.index.indexer import Index
from shared.lexicon import terms
from shared.progress import Advance, unwatched
from shared.proofread import allowed, citation_checks, stored_models
from shared.proofread.alphabet import FIRST_HAN, encode
from shared.proofread.correcting import Corrector
from shared.proofread.documents import Change, Document
from shared.proofread.doubts import doubts
from shared.proofread.examples import Example, Examples
from shared.proofread.finding import CitedArticle, Finding
from shared.proofread.findings import find
from shared.proofread.lines import Lines
from shared.proofread.ngrams import ORDER, read_ngrams

_SAMPLE = 3000  # characters that tell which field a text is from


class NoLexicon(BoleError):
    def __init__(self) -> None:
        super().__init__(
            _(
                "Proofreading needs a lexicon. Crawl or import texts of the field (`bole topic add law "
                "--preset legal --seed URL`, then `bole crawl law`), and run `bole lexicon build`."
            )
        )


@dataclass(frozen=True, slots=True)
class Remark:
    """A finding, with what a reader needs to judge it."""

    finding: Finding
    line: int
    column: int
    example: Example | None

    @property
    def change(self) -> Change:
        return Change(self.finding.start, self.finding.end, self.finding.suggestion)

    @property
    def article(self) -> CitedArticle | None:
        return self.finding.article

    def as_json(self) -> dict[str, Any]:
        finding, example, article = self.finding, self.example, self.article
        return {
            "start": finding.start,
            "end": finding.end,
            "line": self.line,
            "column": self.column,
            "found": finding.found,
            "suggestion": finding.suggestion,
            "kind": finding.kind,
            "reason": finding.reason,
            "confidence": finding.confidence,
            "example": example
            and {"text": example.text, "record_id": example.record_id, "title": example.title},
            "article": article
            and {
                name: getattr(article, name) for name in ("law", "label", "text", "record_id", "url", "date")
            }
            | {"parts": [{"text": text, "differs": differs} for text, differs in article.parts]},
        }


@dataclass(frozen=True, slots=True)
class Report:
    remarks: list[Remark]  # in order, and never overlapping
    unchecked: list[str]  # each citation of a law that is not stored, or not that part of it


def proofread(
    index: Index, text: str, own_words: Collection[str] = (), advance: Advance = unwatched
) -> Report:
    """`own_words` are left alone, as are those allowed for everyone and the terms that curators approved."""
    corrector = _best_fitting(stored_models.correctors(index.database), text)
    with index.database.read() as connection:
        words = {*own_words, *allowed.of_owner(connection, None), *terms.approved_keys(connection)}
    lines, examples = Lines(text), Examples(index, corrector.model)
    cited, unchecked = citation_checks.check(index, text)
    covered = {offset for each in cited for offset in range(each.start, each.end)}
    misspelt = find(corrector, text, words, advance)
    found = cited + [each for each in misspelt if covered.isdisjoint(range(each.start, each.end))]
    found.sort(key=lambda each: each.start)
    return Report([Remark(each, *lines.place(each.start), examples.of(each)) for each in found], unchecked)


def with_doubts(report: Report, document: Document) -> Report:
    """What the OCR is unsure of is a finding too, unless another stands there."""
    findings = [remark.finding for remark in report.remarks]
    covered = {offset for each in findings for offset in range(each.start, each.end)}
    lines, doubted = Lines(document.text), doubts(document.text, document.places, covered)
    remarks = [*report.remarks, *(Remark(each, *lines.place(each.start), None) for each in doubted)]
    return replace(report, remarks=sorted(remarks, key=lambda remark: remark.finding.start))


def as_json(document: Document, report: Report) -> dict[str, Any]:
    """The answer of the API, and of the command."""
    findings: dict[str, Any] = {
        "findings": [remark.as_json() for remark in report.remarks],
        "unchecked": report.unchecked,
    }
    return findings | {"text": document.text} if document.is_converted else findings


def _best_fitting(correctors: list[Corrector], text: str) -> Corrector:
    if not correctors:
        raise NoLexicon
    sample = encode(text[:_SAMPLE] + "\n" * ORDER)
    return max(
        correctors, key=lambda each: read_ngrams(each.model.ngrams, sample)[0][sample >= FIRST_HAN].sum()
    )
